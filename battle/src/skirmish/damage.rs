//! What one blow is worth.

use super::{Match, Piece, Rules};
use crate::Fixed;

/// The ways that one attack on one target can go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Odds {
    pub damage: u32,
    pub miss: Fixed,
    pub critical: Fixed,
    pub critical_damage: u32,
}

impl Match {
    /// The odds of `striker` hitting `target` at `multiplier` times the damage.
    pub(super) fn odds(
        &self,
        rules: &Rules,
        striker: &Piece,
        target: &Piece,
        multiplier: Fixed,
        spell: bool,
    ) -> Odds {
        let combat = &rules.combat;
        let height =
            i64::from(self.board.level(striker.at)) - i64::from(self.board.level(target.at));
        let ground = self.board.ground(rules, target.at);
        let walled = self.board.castles.contains(&target.at);
        let attack = i64::from(striker.attack) + height.signum() * i64::from(combat.high_ground);
        let defense = i64::from(target.defense)
            + i64::from(ground.defense)
            + i64::from(walled) * i64::from(combat.castle_defense);
        let least = u32::from(combat.least_damage);
        let base = (attack - defense).max(least.into()) as u128;

        let crowded =
            striker.archer && self.enemies_beside(striker.side, striker.at).next().is_some();
        let hampered = if crowded { combat.crowded_archer } else { Fixed::ONE };
        let damage = |luck| scaled(base, [multiplier, hampered, luck]).max(least);
        let with_stars = |first: Fixed, each: Fixed| {
            first + Fixed::from_millionths(each.millionths() * i64::from(striker.stars))
        };
        let perched = striker.archer && height >= combat.critical_height.into();
        let critical = with_stars(combat.critical_chance, combat.critical_chance_per_star);
        Odds {
            damage: damage(Fixed::ONE),
            miss: if spell { Fixed::ZERO } else { ground.miss },
            critical: if perched { critical } else { Fixed::ZERO },
            critical_damage: damage(with_stars(
                combat.critical_damage,
                combat.critical_damage_per_star,
            )),
        }
    }
}

/// `base` times every multiplier, rounded down once. The limits on rule data keep this in 107 bits.
fn scaled(base: u128, multipliers: [Fixed; 3]) -> u32 {
    let exact = multipliers.iter().fold(base, |product, by| product * by.millionths() as u128);
    u32::try_from(exact / (Fixed::SCALE as u128).pow(3)).unwrap_or(u32::MAX)
}
