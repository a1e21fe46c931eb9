//! Who fights, and where.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Terrain, Weather};
use crate::{Key, Side};

/// The most companies that one side can bring to a battle.
pub const MOST_COMPANIES: u32 = 20_000;

/// A field battle before it is fought.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldSetup)]
pub struct Setup {
    /// The ground.
    #[serde(default)]
    pub terrain: Terrain,
    /// The weather.
    #[serde(default)]
    pub weather: Weather,
    /// Whether the attacker crosses a river.
    #[serde(default)]
    pub river: bool,
    /// Ends the battle after this round, sooner than the rules would.
    #[serde(default)]
    pub rounds: Option<u32>,
    /// The side that started the fight.
    pub attacker: Army,
    /// The side that was attacked.
    pub defender: Army,
}

impl Setup {
    /// The army on one side.
    pub fn army(&self, side: Side) -> &Army {
        side.pick(&self.attacker, &self.defender)
    }
}

/// One side of a battle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldArmy)]
pub struct Army {
    /// Its companies, in the order in which they fill regiments.
    pub companies: Vec<Company>,
    /// The leader in command, if any.
    #[serde(default)]
    pub leader: Option<Leader>,
    /// How many levels it has dug in. Only a defender can have any.
    #[serde(default)]
    pub fortification: u32,
    /// It has nowhere to flee to, so a company that flees is captured.
    #[serde(default)]
    pub cornered: bool,
}

/// A company, or `count` like companies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = FieldCompany)]
pub struct Company {
    /// The unit that its men are.
    pub unit: Key,
    /// Its men; a full company if absent.
    #[serde(default)]
    pub men: Option<u32>,
    /// Its experience, which sets its level.
    #[serde(default)]
    pub xp: u32,
    /// Points of morale lost before the battle.
    #[serde(default)]
    pub morale_lost: u32,
    /// Its promotions, at most one for each level above the first, and the research that improves it.
    #[serde(default)]
    pub promotions: Vec<Key>,
    /// How many such companies stand here, one after another.
    #[serde(default = "one")]
    pub count: u32,
}

fn one() -> u32 {
    1
}

impl Company {
    /// One fresh company with no experience.
    pub fn new(unit: Key, men: u32) -> Company {
        Company { unit, men: Some(men), xp: 0, morale_lost: 0, promotions: Vec::new(), count: 1 }
    }
}

/// The leader of a side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = FieldLeader)]
pub struct Leader {
    /// The name that reports use.
    pub name: String,
    /// The kind of commander, one of the ruleset's `field.commanders`.
    pub unit: Option<Key>,
    /// Experience, which sets the leader's level.
    pub xp: u32,
    /// Inborn strengths and flaws.
    pub attributes: Vec<Key>,
    /// Skills learnt: at most one for each level above the first.
    pub promotions: Vec<Key>,
    /// Honours granted.
    pub titles: Vec<Key>,
}
