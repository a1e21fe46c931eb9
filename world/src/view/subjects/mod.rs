//! What is seen of each kind of subject, and of its parts.

pub(super) mod armies;
pub(super) mod castles;
pub(super) mod economy;
pub(super) mod forts;
pub(super) mod houses;
pub(super) mod lords;
pub(super) mod matches;
pub(super) mod provinces;
pub(super) mod realm;
pub(super) mod scouting;
pub(super) mod season;
pub(super) mod sites;
pub(super) mod troops;
pub(super) mod villages;
