//! Armies on the map: mustering, setting out and coming home.

mod baggage;
mod homeward;
mod loyalty;
mod mustering;
mod orders;
mod routing;

pub(crate) use self::baggage::{carry_off, overload};
pub(crate) use self::homeward::{flee, house_the_homeless, leave_the_walls, rehome};
pub(crate) use self::loyalty::{objection, test_loyalty};
pub(crate) use self::mustering::{Departure, Marcher};
pub(crate) use self::orders::{March, Recall, marching_order};
pub(crate) use self::routing::Way;
