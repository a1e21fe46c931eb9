//! A unit's numbers with its side's bonuses worked in, once for all who share them.

use super::direction::Direction;
use super::measure::{Exact, Flight, range_squared, squared, travel_ticks};
use crate::castle::{Bonus, Bonuses, PieceKind, Role, Setup, Tuning, Unit};
use crate::{Fixed, Key, Side};

/// The soldiers of one unit and side, either on the ground or on pieces.
pub struct Kind<'a> {
    pub name: &'a Key,
    pub unit: &'a Unit,
    pub side: Side,
    pub role: Role,
    pub elevated: bool,
    /// What he starts with.
    pub hp: Exact,
    /// Whether the front is measured by him.
    pub is_troop: bool,
    /// Ticks from one attack to his next turn.
    pub recovery: u32,
    /// How far he strikes or shoots soldiers.
    pub range_squared: u32,
    /// The steps within which he chases.
    pub aggro: usize,
    pub flight: Flight,
    pub attack_on_pieces: Exact,
    attack_by_role: [Exact; Role::ALL.len()],
    /// The share of an attack that gets through his armour.
    exposure: Fixed,
    /// Onto open ground, ditch and moat; straight and diagonally.
    step_ticks: [[u32; 2]; 3],
}

impl<'a> Kind<'a> {
    pub fn new(
        name: &'a Key,
        unit: &'a Unit,
        side: Side,
        elevated: bool,
        setup: &Setup,
        tuning: &Tuning,
    ) -> Self {
        let (role, attacking) = (unit.role, side == Side::Attacker);
        let bonuses = setup.bonuses(side);
        let own = bonuses.of_unit(name);
        let attack = attack(unit, tuning.swordsmen.contains(name), elevated, bonuses);
        let attack = attack.times(Fixed::ONE + own.attack);
        let range = match role {
            Role::Siege => Fixed::ZERO,
            Role::Ranged if elevated => unit.range + tuning.combat.height_range,
            Role::Ranged => unit.range,
            _ => tuning.combat.reach,
        };
        let aggro = match role {
            _ if !attacking => tuning.chase.defenders,
            Role::Commander => tuning.chase.commanders,
            _ => tuning.chase.attackers,
        };
        let speed = unit.projectile.as_ref().map(|projectile| tuning.projectiles[projectile]);
        let against = |role| unit.vs_role.get(&role).map_or(attack, |&factor| attack.times(factor));
        Kind {
            name,
            unit,
            side,
            role,
            elevated,
            hp: Exact::from(unit.hp).times(Fixed::ONE + own.defence),
            is_troop: attacking && role != Role::Commander && role != Role::Siege,
            recovery: tuning.ticks(unit.seconds),
            range_squared: range_squared(range),
            aggro: aggro as usize,
            flight: Flight::new(speed.unwrap_or(Fixed::ONE)),
            attack_on_pieces: attack.times(unit.vs_structures),
            attack_by_role: Role::ALL.map(against),
            exposure: Fixed::ONE - armour(unit, tuning.pikemen.contains(name), bonuses, tuning),
            step_ticks: step_ticks(unit, side, setup, tuning),
        }
    }

    pub fn attack_on(&self, target: &Kind) -> Exact {
        self.attack_by_role[target.role as usize]
    }

    pub fn after_armour(&self, attack: Exact) -> Exact {
        attack.times(self.exposure)
    }

    pub fn step_ticks(&self, direction: Direction, onto: Option<PieceKind>) -> u32 {
        let going = match onto {
            Some(PieceKind::Ditch) => 1,
            Some(PieceKind::Moat | PieceKind::ShallowMoat) => 2,
            _ => 0,
        };
        self.step_ticks[going][usize::from(direction.is_diagonal())]
    }
}

fn attack(unit: &Unit, swordsman: bool, elevated: bool, bonuses: &Bonuses) -> Exact {
    let mut attack = Exact::from(unit.attack);
    let mut raise = |bonus, applies: bool| {
        if applies {
            attack = attack.times(bonuses.factor(bonus));
        }
    };
    raise(Bonus::PeasantAttack, unit.role == Role::Peasant);
    raise(Bonus::ArcherAttack, unit.role == Role::Ranged);
    raise(Bonus::SwordsmanAttack, swordsman);
    raise(Bonus::CavalryAttack, unit.role == Role::Cavalry);
    raise(Bonus::CatapultDamage, unit.role == Role::Siege);
    raise(Bonus::TowerArcherAttack, unit.role == Role::Ranged && elevated);
    raise(Bonus::AllAttack, true);
    attack
}

fn armour(unit: &Unit, pikeman: bool, bonuses: &Bonuses, tuning: &Tuning) -> Fixed {
    let mut armour = unit.armour;
    if pikeman {
        armour = tuning.combat.pikeman_armour_cap.min(armour + bonuses[Bonus::PikemanDefence]);
    }
    if bonuses[Bonus::AllArmour] != Fixed::ZERO {
        armour = tuning.combat.armour_cap.min(armour + bonuses[Bonus::AllArmour]);
    }
    armour.max(Fixed::ZERO)
}

fn step_ticks(unit: &Unit, side: Side, setup: &Setup, tuning: &Tuning) -> [[u32; 2]; 3] {
    // Dividing the speed by `moat_slow` would not be exact, so the step is lengthened instead.
    let steps = |share, length| {
        let speed = Exact::from(unit.speed).times(share);
        [1, 2].map(|sides| travel_ticks(sides * squared(length), speed, tuning))
    };
    let open = steps(Fixed::ONE, Fixed::ONE);
    if side == Side::Defender {
        return [open; 3];
    }
    let moat = steps(tuning.path.moat_speed, setup.defender.bonuses.factor(Bonus::MoatSlow));
    [open, steps(tuning.path.ditch_speed, Fixed::ONE), moat]
}
