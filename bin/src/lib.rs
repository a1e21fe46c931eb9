//! Holdfast as a library: run a shard of a persistent medieval war game inside your own program,
//! ask about its past, or test its rules. This crate holds no game rule; those are in [`world`].
//!
//! | To | Start from |
//! |---|---|
//! | Test a world in a `#[test]` | [`Harness`], or a [`scenario::Scenario`] |
//! | Play a world in memory | [`world::Game`], [`world::Order`], [`world::View`] |
//! | Run one on disk | [`folder::NewWorld`], [`shard::Shard`] |
//! | Ask what happened, and why | [`history::History`] |
//! | Fight one battle | [`world::battles::Setup`] |
//!
//! Set `overflow-checks = true` in your release profile, as the binary does. Should a sum in the
//! rules overflow, a shard then refuses the order and does not log a wrapped amount.
//!
//! Items hidden from this documentation are public only so that Holdfast's own crates and tests can
//! reach them. They are not part of the promise of compatibility, and may change in any release.

pub mod folder;
pub mod history;
pub mod scenario;
pub mod shard;

#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod extract;
#[doc(hidden)]
pub mod fight;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod suite;

mod bucket;
mod console;
mod duel;
mod expect;
mod experiment;
mod harness;
mod http;
mod index;
mod lines;
mod outbound;
mod outside;
mod panics;
mod schema;
mod signals;
mod soak;
mod table;
mod tokens;
mod webhook;

#[doc(inline)]
pub use files::RuleFiles;
pub use harness::Harness;
#[doc(hidden)]
pub use holdfast_battle as battle;
pub use holdfast_world as world;
/// What the binary allocates with. A third of its time goes in the system allocator otherwise.
#[doc(hidden)]
pub use mimalloc::MiMalloc as Allocator;
pub use serde_json::{Value, json};
