//! A village's castle: building it, manning it and fighting over it.

mod defence;
mod masonry;
mod positions;
mod repair;
mod stations;

pub(crate) use self::defence::{
    attack_on_layout, attackers, bonuses, defend_village, storm_layout,
};
pub(crate) use self::masonry::{Demolish, Place, plan};
pub use self::positions::Parade;
pub(crate) use self::repair::Repair;
pub(crate) use self::stations::Station;
