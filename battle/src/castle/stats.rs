//! The stat blocks of units and pieces.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Tuning;
use super::limits::*;
use crate::{Fixed, Invalid, Key, within};

/// What a unit does in a castle battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastleRole)]
pub enum Role {
    /// Fights hand to hand, and fills moats.
    Peasant,
    /// Fights hand to hand.
    Infantry,
    /// Shoots soldiers, never pieces.
    Ranged,
    /// Fights hand to hand, mounted.
    Cavalry,
    /// Takes the keep. An army without one loses.
    Commander,
    /// Attacks only pieces: from afar if it has a range, else as a ram.
    Siege,
}

impl Role {
    /// Every role.
    pub const ALL: [Role; 6] =
        [Role::Peasant, Role::Infantry, Role::Ranged, Role::Cavalry, Role::Commander, Role::Siege];

    /// Its name in files.
    pub fn name(self) -> &'static str {
        ["peasant", "infantry", "ranged", "cavalry", "commander", "siege"][self as usize]
    }
}

/// The `castle` stat block of a unit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = CastleUnit)]
pub struct Unit {
    /// What it does.
    pub role: Role,
    /// Hit points.
    pub hp: Fixed,
    /// The damage of one blow or shot, before bonuses and armour.
    pub attack: Fixed,
    /// The share of damage that it shrugs off.
    #[serde(default)]
    pub armour: Fixed,
    /// Seconds between attacks.
    pub seconds: Fixed,
    /// Tiles a second.
    pub speed: Fixed,
    /// What its attack is multiplied by against pieces.
    #[serde(default)]
    pub vs_structures: Fixed,
    /// Whether it may stand on a piece.
    #[serde(default)]
    pub mans_walls: bool,
    /// What its attack is multiplied by against each role; 1 if absent.
    #[serde(default)]
    pub vs_role: BTreeMap<Role, Fixed>,
    /// How far it shoots; 0 if it does not.
    #[serde(default)]
    pub range: Fixed,
    /// What it shoots: an entry of `[castle.projectiles]`.
    #[serde(default)]
    pub projectile: Option<Key>,
    /// How far from where an engine's shot lands defenders are hurt.
    #[serde(default)]
    pub splash: Fixed,
}

impl Unit {
    pub(super) fn check(&self, tuning: &Tuning) -> Result<(), Invalid> {
        within("hp", self.hp, HP)?;
        within("attack", self.attack, DAMAGE)?;
        within("armour", self.armour, SHARE)?;
        within("seconds", self.seconds, SECONDS)?;
        within("speed", self.speed, RATE)?;
        within("vs_structures", self.vs_structures, FACTOR)?;
        within("range", self.range, DISTANCE)?;
        within("splash", self.splash, DISTANCE)?;
        for (role, &factor) in &self.vs_role {
            within(format_args!("vs_role.{}", role.name()), factor, FACTOR)?;
        }
        let shoots = self.range > Fixed::ZERO;
        let refuse = |key, message| Err(Invalid::new(key, message));
        match (self.role, &self.projectile) {
            (Role::Ranged, _) if !shoots => refuse("range", "a ranged unit needs a range above 0"),
            (role, _) if shoots && role != Role::Ranged && role != Role::Siege => {
                refuse("range", "only ranged and siege units shoot: change the role, or give 0")
            }
            (role, _) if self.splash > Fixed::ZERO && role != Role::Siege => {
                refuse("splash", "only siege units splash: change the role, or give 0")
            }
            (_, None) if shoots => refuse("projectile", "a unit with a range needs a projectile"),
            (_, Some(projectile)) => tuning.check_projectile(projectile),
            (_, None) => Ok(()),
        }
    }
}

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastlePieceKind)]
pub enum PieceKind {
    /// What the attackers must reach. It cannot be damaged.
    Keep,
    /// Blocks both sides.
    Wall,
    /// Blocks both sides.
    Tower,
    /// Blocks only attackers.
    Gate,
    /// An oil pot. Blocks both sides.
    Oil,
    /// Stops every attacker but a peasant, who fills it.
    Moat,
    /// Slows attackers; peasants fill it.
    ShallowMoat,
    /// Slows attackers.
    Ditch,
    /// Hurts the first attacker to step on it.
    Trap,
}

impl PieceKind {
    /// Whether it stands in the attackers' way, and has hit points.
    pub fn blocks(self) -> bool {
        matches!(self, Self::Keep | Self::Wall | Self::Tower | Self::Gate | Self::Oil)
    }
}

/// An entry of `[pieces]`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = CastlePiece)]
pub struct Piece {
    /// What it is.
    pub kind: PieceKind,
    /// Tiles along each side.
    pub size: u32,
    /// Its full hit points; 0 for moats, ditches and traps.
    #[serde(default)]
    pub hp: u32,
    /// How many soldiers can stand on it.
    #[serde(default)]
    pub slots: u32,
    /// Whether only siege engines can hurt it.
    #[serde(default)]
    pub engines_only: bool,
    /// What it shoots by itself, if anything.
    #[serde(default)]
    pub attack: Option<PieceAttack>,
    /// What a trap does to its victim.
    #[serde(default)]
    pub damage: Fixed,
    /// Whether a trap leaves fire.
    #[serde(default)]
    pub burns: bool,
}

/// The weapon of a ballista tower or oil pot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schema(as = CastlePieceAttack)]
pub struct PieceAttack {
    /// The damage of a shot, before armour.
    pub damage: Fixed,
    /// How far it shoots, from the piece's centre.
    pub range: Fixed,
    /// Seconds between shots.
    pub seconds: Fixed,
    /// How far from where a shot lands attackers are hurt; 0 to hurt only the target.
    #[serde(default)]
    pub splash: Fixed,
    /// Whether a shot leaves fire.
    #[serde(default)]
    pub burns: bool,
    /// What it shoots: an entry of `[castle.projectiles]`.
    pub projectile: Key,
}

impl Piece {
    pub(super) fn check(&self, tuning: &Tuning) -> Result<(), Invalid> {
        if self.kind.blocks() {
            within("size", self.size, 1..=MAX_SIZE)?;
            within("hp", self.hp, 1..=MAX_HP)?;
            within("slots", self.slots, 0..=MAX_SLOTS_PER_TILE * self.size * self.size)?;
        } else {
            let misfits = [
                ("size", self.size != 1),
                ("hp", self.hp != 0),
                ("slots", self.slots != 0),
                ("attack", self.attack.is_some()),
            ];
            if let Some((key, _)) = misfits.into_iter().find(|&(_, wrong)| wrong) {
                let message = "a moat, ditch or trap has size 1, and no hp, slots or attack";
                return Err(Invalid::new(key, message));
            }
        }
        if self.engines_only && !self.kind.blocks() {
            return Err(Invalid::new("engines_only", "nobody strikes a moat, ditch or trap"));
        }
        within("damage", self.damage, DAMAGE)?;
        if self.kind != PieceKind::Trap && (self.burns || self.damage > Fixed::ZERO) {
            let key = if self.burns { "burns" } else { "damage" };
            return Err(Invalid::new(key, "only a trap has this; other pieces take an `attack`"));
        }
        let attack = self.attack.as_ref().map_or(Ok(()), |attack| attack.check(tuning));
        attack.map_err(|invalid| invalid.under("attack"))
    }
}

impl PieceAttack {
    fn check(&self, tuning: &Tuning) -> Result<(), Invalid> {
        within("damage", self.damage, DAMAGE)?;
        within("range", self.range, DISTANCE)?;
        within("seconds", self.seconds, SECONDS)?;
        within("splash", self.splash, DISTANCE)?;
        tuning.check_projectile(&self.projectile)
    }
}
