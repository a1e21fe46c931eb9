//! What is true of a world after every record.

use crate::model::{
    World, economy, forts, goods, houses, leave, march, matches, provinces, troops, villages, war,
};

/// A module's check of its own part of the state.
type Check = fn(&World) -> Result<(), String>;

const CHECKS: &[Check] = &[
    troops::check,
    goods::check,
    economy::check,
    villages::check,
    march::check,
    forts::check,
    houses::check,
    leave::check,
    matches::check,
    provinces::check,
    war::check,
];

impl World {
    /// Checks that every soldier and good is accounted for, that every army is somewhere with
    /// something to do, and that each index agrees with what it indexes. It reads the whole world.
    pub fn check_invariants(&self) -> Result<(), String> {
        if let Some((due, timer)) = self.timers.next().filter(|(due, _)| *due < self.time) {
            return Err(format!("{timer:?} was due at {due}, and has not fired"));
        }
        CHECKS.iter().try_for_each(|check| check(self))
    }

    /// Whether more is still to happen in this millisecond.
    pub(crate) fn is_in_cascade(&self) -> bool {
        self.timers.next().is_some_and(|(due, _)| due <= self.time)
    }
}
