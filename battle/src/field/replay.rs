//! A battle as it went, for reports and viewers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Class, Condition, Outcome, Standing, Terrain, Weather};
use crate::{Fixed, Key, Side};

/// Everything needed to show a battle without its rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldReplay)]
pub struct Replay {
    /// The ground.
    pub terrain: Terrain,
    /// The weather.
    pub weather: Weather,
    /// Whether the attacker crossed a river.
    pub river: bool,
    /// The attacker before the first blow.
    pub attacker: Lineup,
    /// The defender before the first blow.
    pub defender: Lineup,
    /// What happened, in order.
    pub events: Vec<Event>,
    /// How it ended.
    pub outcome: Outcome,
}

impl Replay {
    /// One side before the first blow.
    pub fn lineup(&self, side: Side) -> &Lineup {
        side.pick(&self.attacker, &self.defender)
    }
}

/// One side as it was drawn up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldLineup)]
pub struct Lineup {
    /// What a force of this size is called: a regiment, a brigade and so on.
    pub formation: String,
    /// Its leader's name and standing.
    #[schema(required)]
    pub leader: Option<(String, Standing)>,
    /// How many companies it can control.
    pub command: u32,
    /// Levels dug in.
    pub fortification: u32,
    /// Whether it had nowhere to flee to.
    pub cornered: bool,
    /// The configuration that each regiment earned, if any.
    pub regiments: Vec<Option<Key>>,
    /// Its companies. Events name them by their place here.
    pub companies: Vec<Muster>,
}

/// One company as it was drawn up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldMuster)]
pub struct Muster {
    /// The unit that its men are.
    pub unit: Key,
    /// Their arm.
    pub class: Class,
    /// Its regiment, from 0.
    pub regiment: u32,
    /// Its slot there, from `A`.
    pub slot: char,
    /// Its men.
    pub men: u32,
    /// Its level's name.
    pub level: Key,
    /// Its morale, bonuses included.
    pub morale: u32,
    /// Disrupted if it is past its side's command rating, otherwise ready.
    pub condition: Condition,
    /// Its promotions.
    pub promotions: Vec<Key>,
}

/// One thing that happened in a battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = FieldEvent)]
pub enum Event {
    /// A round began.
    Round {
        /// Its number, from 1.
        number: u32,
    },
    /// A leader tried to rally a company.
    Rally {
        /// The leader's side.
        side: Side,
        /// The company.
        company: u32,
        /// The morale that it gained first.
        boost: u32,
        /// Its morale with that.
        morale: u32,
        /// The d100.
        roll: u32,
        /// Whether it is ready again.
        rallied: bool,
    },
    /// The companies of one initiative began to strike.
    Tier {
        /// That initiative.
        initiative: i32,
    },
    /// One company attacked another.
    Attack(Attack),
    /// A company left the field at the end of a tier.
    Left {
        /// Its side.
        side: Side,
        /// The company.
        company: u32,
        /// Fled, captured or destroyed.
        condition: Condition,
        /// The men who got away or were taken.
        men: u32,
    },
}

/// One attack, with every term of its damage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldAttack)]
pub struct Attack {
    /// The striker's side.
    pub side: Side,
    /// The striking company.
    pub striker: u32,
    /// The enemy company struck.
    pub target: u32,
    /// The striker's men when the tier began.
    pub striker_men: u32,
    /// The target's men when the tier began.
    pub target_men: u32,
    /// Damage for each striker.
    pub damage: u32,
    /// Armour for each of the target's men, after piercing and tokens.
    pub armour: u32,
    /// The percentages in A.
    pub attack: Vec<Modifier>,
    /// The percentages in D.
    pub defence: Vec<Modifier>,
    /// Hit points dealt.
    pub hp: u64,
    /// Men killed.
    pub killed: u32,
    /// Men taken prisoner.
    pub captured: u32,
    /// The striker was too few to cause a token, a check or a morale drop.
    pub slight: bool,
    /// The morale check that it caused.
    #[schema(required)]
    pub check: Option<Check>,
    /// The target's men afterwards.
    pub men: u32,
    /// The target's morale afterwards.
    pub morale: u32,
    /// The target's condition afterwards.
    pub condition: Condition,
}

/// One percentage in an attack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldModifier)]
pub struct Modifier {
    /// Where it comes from: `terrain`, `tokens`, a regiment, a promotion and so on.
    pub source: Key,
    /// Its size; 0.15 is +15%.
    pub amount: Fixed,
}

/// One morale check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
#[schema(as = FieldCheck)]
pub struct Check {
    /// Why it was made.
    pub cause: Cause,
    /// The d100. A roll over `morale` fails.
    pub roll: u32,
    /// The morale rolled against.
    pub morale: u32,
    /// A free pass turned its failure into success.
    pub free_pass: bool,
}

/// The reason for a morale check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = FieldCause)]
pub enum Cause {
    /// Horse struck men on foot.
    Charge,
    /// The company was already disrupted or routed.
    Shaken,
    /// It had been attacked before in this round.
    AttackedAgain,
    /// The attack took a large share of its strength.
    HeavyLosses,
}
