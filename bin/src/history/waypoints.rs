//! Worlds that one search has passed through, and is likely to come back to.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use holdfast_world::World;

use super::History;

/// The latest few. Each shares most of its state with its neighbours.
#[derive(Debug, Default)]
pub(super) struct Waypoints(Mutex<VecDeque<World>>);

impl Waypoints {
    /// How many records are folded between two.
    pub const APART: u64 = 4096;
    const MOST: usize = 8;

    pub fn keep(&self, world: &World) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.len() == Waypoints::MOST {
            kept.pop_front();
        }
        kept.push_back(world.clone());
    }

    /// The last world that stands after one of `records`.
    pub fn within(&self, records: RangeInclusive<u64>) -> Option<World> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().filter(|world| records.contains(&world.seq())).max_by_key(|w| w.seq()).cloned()
    }
}

impl History {
    /// The same history, for one search: it keeps waypoints until it is dropped.
    pub(super) fn with_waypoints(&self) -> History {
        History { waypoints: Some(Arc::default()), ..self.clone() }
    }
}
