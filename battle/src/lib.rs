//! The four battle engines, their rule data and seeded dice.
//!
//! An engine is a function of rules, set-up and seed. It returns an outcome and tells a
//! recorder what happened on the way. It knows nothing of lords, maps, time or I/O.
//!
//! To fight a battle, use `holdfast_world::battles`, which puts all four behind one set of types.
//!
//! Items hidden from this documentation are public only so that Holdfast's own crates and tests can
//! reach them. They are not part of the promise of compatibility, and may change in any release.

#[doc(hidden)]
pub mod castle;
#[doc(hidden)]
pub mod field;
#[doc(hidden)]
pub mod fort;
#[doc(hidden)]
pub mod skirmish;

mod dice;
mod error;
mod fixed;
mod improvement;
mod key;
mod recorder;
mod schemas;
mod side;

pub use error::Invalid;
pub use side::Side;

#[doc(hidden)]
pub use self::{
    dice::Dice,
    error::nearest,
    error::within,
    fixed::Fixed,
    improvement::Improvement,
    key::Key,
    recorder::{Recorder, Silent},
};
