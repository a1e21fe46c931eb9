//! The losses in any engine's outcome, in one shape.

use std::collections::BTreeMap;

use super::engines::Outcome;
use crate::prelude::*;

impl Outcome {
    /// The killed and captured of `side`, by unit. A unit that lost nobody is left out.
    pub fn lost_by_unit(&self, side: Side) -> BTreeMap<String, u64> {
        let mut lost = BTreeMap::new();
        let mut add = |unit: &str, men: u64| {
            if men > 0 {
                *lost.entry(unit.to_owned()).or_default() += men;
            }
        };
        match self {
            Outcome::Castle(outcome) => {
                outcome.losses(side).lost_by_unit.iter().for_each(|(unit, men)| add(unit, *men));
            }
            Outcome::Field(outcome) => {
                for company in &outcome.side(side).companies {
                    add(&company.unit, (company.killed + company.captured).into());
                }
            }
            Outcome::Fort(outcome) => {
                for body in &outcome.side(side).units {
                    add(
                        body.unit.as_deref().unwrap_or("garrison"),
                        (body.killed + body.captured).into(),
                    );
                }
            }
            Outcome::Skirmish(outcome) => {
                let tally =
                    if side == Side::Attacker { &outcome.attacker } else { &outcome.defender };
                for (piece, count) in &tally.lost_by_unit {
                    // A piece is no soldier of the world, though it may share a unit's name.
                    add(&format!("{piece} (skirmish)"), (*count).into());
                }
            }
        }
        lost
    }
}
