//! The state and rules of a Holdfast world.

pub mod ids;
pub mod map;
pub mod text;
pub mod time;

pub use time::{Span, WorldTime};
