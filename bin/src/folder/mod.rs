//! A world's folder: reading it at any moment, and making a new one.
//!
//! An [`Archive`] reads beside a running shard and takes no lock. A [`NewWorld`] fills an empty
//! folder, all at once or not at all. Only a [`Shard`](crate::shard::Shard) adds to a world that
//! exists.

mod archive;
mod copies;
mod error;
mod indexing;
mod leftovers;
mod marks;
mod new_world;
mod snapshots;
mod transfer;

pub use archive::{Archive, Records};
pub use copies::recover;
pub use error::{Error, Result};
#[doc(inline)]
pub use holdfast_persistence::{Error as LogError, Salvaged};
pub(crate) use leftovers::remove_stored_replays;
pub(crate) use marks::Marks;
#[doc(hidden)]
pub use marks::{Mark, MarkKind};
pub use new_world::NewWorld;
pub(crate) use snapshots::Spacing;
pub use transfer::import;
