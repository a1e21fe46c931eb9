//! The four battle engines, their rule data and seeded dice.
//!
//! An engine is a function of rules, set-up and seed. It returns an outcome and tells a
//! [`Recorder`] what happened on the way. It knows nothing of lords, maps, time or I/O.

pub mod castle;
pub mod field;
pub mod fort;
pub mod skirmish;

mod dice;
mod error;
mod fixed;
mod key;
mod recorder;
mod side;

pub use dice::Dice;
pub use error::{Invalid, nearest};
pub use fixed::Fixed;
pub use key::Key;
pub use recorder::{Recorder, Silent};
pub use side::Side;
