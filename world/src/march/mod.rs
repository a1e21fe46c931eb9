//! Armies on the map: setting out, going leg by leg, arriving, and coming home.

mod army;
mod events;
mod homeward;
mod orders;
mod progress;
mod routing;
mod stated;
mod view;

pub(crate) use self::army::{Army, Camp, Errand, Home, Leg, Target, check};
pub(crate) use self::events::Event;
pub(crate) use self::homeward::{flee, house_the_homeless, leave_the_walls, rehome};
pub(crate) use self::orders::{March, Recall, marching_order};
pub(crate) use self::progress::Timer;
pub(crate) use self::routing::{Departure, Marcher, Way, duration};
pub(crate) use self::stated::{StatedArmy, place_stated, send_stated};
pub(crate) use self::view::view;
