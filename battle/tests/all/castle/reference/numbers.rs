//! The formulas for damage, time and distance.

use super::*;

/// A number with twelve decimal places.
pub type Exact = i128;

pub fn exact(number: Fixed) -> Exact {
    Exact::from(number.millionths()) * Exact::from(Fixed::SCALE)
}

pub fn times(number: Exact, factor: Fixed) -> Exact {
    number * Exact::from(factor.millionths()) / Exact::from(Fixed::SCALE)
}

/// One plus what `soldier`'s own unit has of a bonus: `attack` or `defence`.
fn improved(setup: &Setup, soldier: &Soldier, what: &str) -> Fixed {
    let bonuses = soldier.side.pick(&setup.attacker.bonuses, &setup.defender.bonuses);
    let name = format!("{what}_of_{}", soldier.name);
    Fixed::ONE
        + bonuses.named().filter(|(it, _)| *it == name).map(|(_, share)| share).sum::<Fixed>()
}

pub(super) fn full_hp(setup: &Setup, soldier: &Soldier) -> Exact {
    times(exact(soldier.unit.hp), improved(setup, soldier, "defence"))
}

/// Rounded up, so that only the dead show 0.
pub fn shown(hp: Exact) -> Fixed {
    Fixed::from_millionths((hp.max(0) as u128).div_ceil(Fixed::SCALE as u128) as i64)
}

pub fn squared(length: Fixed) -> i64 {
    length.millionths().pow(2)
}

pub fn distance_squared(from: impl Into<Point>, to: impl Into<Point>) -> i64 {
    let (from, to) = (from.into(), to.into());
    squared(from.0 - to.0) + squared(from.1 - to.1)
}

impl<R> Battle<'_, R> {
    pub fn ticks(&self, seconds: Fixed) -> u32 {
        let tick = self.tuning.clock.tick_seconds.millionths();
        ((seconds.millionths() * 2 / tick + 1) / 2).max(1) as u32
    }

    /// `max(1, round(distance / speed / tick))`, given the distance squared.
    pub fn travel_ticks(&self, distance_squared: i64, speed: Exact) -> u32 {
        let per_tick = times(speed, self.tuning.clock.tick_seconds);
        let twice_the_distance = (4 * Exact::from(distance_squared) * exact(Fixed::ONE)).isqrt();
        ((twice_the_distance / per_tick + 1) / 2).clamp(1, 1 << 30) as u32
    }

    pub(super) fn step_ticks(&self, soldier: &Soldier, to: Tile) -> u32 {
        let (mut speed, mut stretch) = (exact(soldier.unit.speed), Fixed::ONE);
        match (soldier.side, self.ground.kind_on(to)) {
            (Side::Attacker, Some(PieceKind::Ditch)) => {
                speed = times(speed, self.tuning.path.ditch_speed);
            }
            (Side::Attacker, Some(PieceKind::Moat | PieceKind::ShallowMoat)) => {
                speed = times(speed, self.tuning.path.moat_speed);
                stretch = self.boost(Side::Defender, Bonus::MoatSlow);
            }
            _ => {}
        }
        let sides = if ground::is_diagonal(soldier.tile, to) { 2 } else { 1 };
        self.travel_ticks(sides * squared(stretch), speed)
    }

    fn bonus(&self, side: Side, bonus: Bonus) -> Fixed {
        match side {
            Side::Attacker => self.setup.attacker.bonuses[bonus],
            Side::Defender => self.setup.defender.bonuses[bonus],
        }
    }

    pub fn boost(&self, side: Side, bonus: Bonus) -> Fixed {
        Fixed::ONE + self.bonus(side, bonus)
    }

    fn attack(&self, soldier: &Soldier) -> Exact {
        let role = soldier.unit.role;
        let bonuses = [
            (Bonus::PeasantAttack, role == Role::Peasant),
            (Bonus::ArcherAttack, role == Role::Ranged),
            (Bonus::SwordsmanAttack, self.tuning.swordsmen.contains(soldier.name)),
            (Bonus::CavalryAttack, role == Role::Cavalry),
            (Bonus::CatapultDamage, role == Role::Siege),
            (Bonus::TowerArcherAttack, role == Role::Ranged && soldier.on.is_some()),
            (Bonus::AllAttack, true),
        ];
        let earned = bonuses.into_iter().filter(|&(_, applies)| applies);
        let shared = earned.fold(exact(soldier.unit.attack), |attack, (bonus, _)| {
            times(attack, self.boost(soldier.side, bonus))
        });
        times(shared, improved(self.setup, soldier, "attack"))
    }

    pub fn attack_on_soldier(&self, id: usize, target: usize) -> Exact {
        let soldier = &self.soldiers[id];
        let factor = soldier.unit.vs_role.get(&self.soldiers[target].unit.role);
        times(self.attack(soldier), factor.copied().unwrap_or(Fixed::ONE))
    }

    pub fn attack_on_piece(&self, id: usize) -> Exact {
        times(self.attack(&self.soldiers[id]), self.soldiers[id].unit.vs_structures)
    }

    pub fn after_armour(&self, attack: Exact, target: usize) -> Exact {
        let Soldier { side, name, unit, .. } = self.soldiers[target];
        let mut armour = unit.armour;
        if self.tuning.pikemen.contains(name) {
            armour += self.bonus(side, Bonus::PikemanDefence);
            armour = armour.min(self.tuning.combat.pikeman_armour_cap);
        }
        if self.bonus(side, Bonus::AllArmour) != Fixed::ZERO {
            armour += self.bonus(side, Bonus::AllArmour);
            armour = armour.min(self.tuning.combat.armour_cap);
        }
        times(attack, Fixed::ONE - armour.max(Fixed::ZERO))
    }
}
