//! Geography: provinces and their links, what it costs to cross them, and how maps are generated.
//!
//! Nothing here knows of lords or time. Whose land a province is, and whether it lies under snow,
//! are told to a [`Traveller`] from outside.

pub mod names;

mod collision;
mod gait;
mod generator;
mod land;
mod layout;
mod movement;
mod network;
mod point;
mod route;
mod terrain;

#[cfg(test)]
mod tests;

pub use collision::Collision;
pub use gait::{Gait, Marching};
pub use generator::{GeneratorRules, MAX_LORDS, Seat, generate};
pub use land::{Land, Link, Map};
pub use layout::lay_out;
pub use movement::{Ground, MovementRules, Traveller};
pub use terrain::{PerTerrain, Terrain};

/// The default `[movement]` and `[generator]` tables.
pub const DEFAULT_RULES: &str = include_str!("../../rules/map.toml");
