//! Who fights, and how they have been told to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Fixed, Key};

/// One battle, as a set-up file states it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FortSetup)]
pub struct Setup {
    /// Shortens the battle to this many rounds.
    #[serde(default)]
    pub rounds: Option<u32>,
    /// The side that attacks.
    pub attacker: Army,
    /// The defenders who stand in the open.
    #[serde(default)]
    pub defender: Army,
    /// The defender's fort, if there is one.
    #[serde(default)]
    pub fort: Option<Fort>,
}

/// One side's units in the open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = FortArmy)]
pub struct Army {
    /// Its units.
    pub units: Vec<Body>,
    /// Its standing orders, which its garrison shares.
    pub tactics: Tactics,
}

/// One unit: a body of men of one kind, or five stated stats.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = FortBody)]
pub struct Body {
    /// Its kind in the ruleset. Without one, `strength`, `toughness` and `morale` are needed.
    pub unit: Option<Key>,
    /// Its men; a standard body if absent.
    pub men: Option<u32>,
    /// Repeats it.
    pub count: Option<u32>,
    /// Replaces the kind's Strength.
    pub strength: Option<Fixed>,
    /// Replaces the kind's Toughness.
    pub toughness: Option<Fixed>,
    /// Replaces the kind's Speed.
    pub speed: Option<u32>,
    /// Replaces the kind's Morale.
    pub morale: Option<u32>,
    /// Replaces the kind's Range.
    pub range: Option<u32>,
    /// Points added to its stats.
    pub upgrades: Upgrades,
    /// The units of a side that name the same formation form it together.
    pub formation: Option<Key>,
    /// The enemy that it goes for first, counted from 0, with the garrison last.
    pub target: Option<u32>,
}

impl Body {
    /// `men` of the kind `unit`.
    pub fn of(unit: Key, men: u32) -> Body {
        Body { unit: Some(unit), men: Some(men), ..Body::default() }
    }
}

/// Points added to a unit's stats outside battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = FortUpgrades)]
pub struct Upgrades {
    /// Added to Strength.
    pub strength: u32,
    /// Added to Toughness.
    pub toughness: u32,
    /// Added to Morale.
    pub morale: u32,
}

/// A fort and the one unit inside it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = FortWorks)]
pub struct Fort {
    /// Its kind in the ruleset. Without one, `toughness` is needed.
    pub kind: Option<Key>,
    /// Replaces the kind's Strength.
    pub strength: Option<Fixed>,
    /// Replaces the kind's Toughness, as when it is damaged.
    pub toughness: Option<Fixed>,
    /// How many of each piece it is fitted with.
    pub artillery: BTreeMap<Key, u32>,
    /// The unit that holds it. An empty fort does not fight.
    pub garrison: Option<Body>,
    /// Whole months that it has been cut off.
    pub months_starved: u32,
}

/// How a side's units choose what to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FortTactics)]
pub struct Tactics {
    /// What an outranged unit does.
    #[serde(default)]
    pub approach: Approach,
    /// What a spent unit does.
    #[serde(default)]
    pub when_spent: WhenSpent,
    /// When a unit tries to rout a shaken enemy instead of attacking it.
    #[serde(default)]
    pub force_rout: ForceRout,
}

/// What an outranged unit does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FortApproach)]
pub enum Approach {
    /// Advances until it is outranged no longer.
    #[default]
    Close,
    /// Attacks from where it stands, at the penalty.
    Stand,
}

/// What a unit does when it has fought as long as it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FortWhenSpent)]
pub enum WhenSpent {
    /// Recuperates.
    #[default]
    Rest,
    /// Fights on, worse each round.
    Press,
}

/// When a unit tries to rout a shaken enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FortForceRout)]
pub enum ForceRout {
    /// When that is likelier to succeed than an attack is to hit.
    #[default]
    WhenLikelier,
    /// Whenever the rules allow it.
    Always,
    /// Never.
    Never,
}
