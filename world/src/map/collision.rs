//! Two hostile armies on one link, marching towards each other.

use holdfast_battle::Dice;

use super::MovementRules;
use crate::base::ProvinceId;

/// What comes of two armies meeting head on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collision {
    /// They miss each other, and both march on.
    SlipPast,
    /// The army that set out from this province is stopped there, and defends.
    StoppedIn(ProvinceId),
}

impl MovementRules {
    /// Rolls for two armies, each given as the province it is leaving and its total chassis.
    pub fn collide(&self, dice: &mut Dice, armies: [(ProvinceId, u64); 2]) -> Collision {
        let unseen = armies.map(|(_, chassis)| chassis < dice.between(0, self.slip_roll.into()));
        if unseen == [true, true] {
            return Collision::SlipPast;
        }
        let [first, second] = armies.map(|(province, chassis)| {
            let steady = chassis / u64::from(self.push_divisor);
            (steady.saturating_add(open_ended(dice, chassis)), province)
        });
        // In a tie the army from the higher id pushes the other back.
        Collision::StoppedIn(first.min(second).1)
    }
}

/// A die whose top face counts as one less and is rolled again.
fn open_ended(dice: &mut Dice, faces: u64) -> u64 {
    if faces <= 1 {
        return faces;
    }
    let mut total = 0u64;
    loop {
        let roll = dice.between(1, faces);
        if roll < faces {
            return total.saturating_add(roll);
        }
        total = total.saturating_add(faces - 1);
    }
}
