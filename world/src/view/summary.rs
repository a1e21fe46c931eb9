//! A battle as one row of a table.

use crate::model::battles::{Battle, Engine, Fight, Party};
use crate::prelude::*;

/// What brings a battle about.
pub const OCCASIONS: &[&str] = &[
    "raid",
    "host",
    "siege",
    "sally",
    "relief",
    "field",
    "storm",
    "surrender",
    "skirmish",
    "tournament",
];

/// What both sides are told of a battle, in the same shape for every engine.
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    /// Its number.
    pub number: u64,
    /// When it was fought.
    pub time: WorldTime,
    /// The engine that fought it.
    pub engine: Engine,
    /// One of the [`OCCASIONS`].
    pub occasion: Key,
    /// Where it was fought.
    pub place: Name,
    /// Who won.
    pub winner: Side,
    /// How, in its engine's word.
    pub ending: Key,
    /// The attacker and the defender.
    pub sides: [Muster; 2],
    /// What the attacker carried off.
    pub loot: Vec<(Key, u64)>,
}

/// One side of a [`Summary`]. No soldier of the world fights in a skirmish or a tournament.
#[derive(Clone, Debug, PartialEq)]
pub struct Muster {
    /// Its army, village, fort, site or lord.
    pub name: Name,
    /// Its lord.
    pub lord: Option<Name>,
    /// Its men.
    pub troops: Vec<(Key, u64)>,
    /// Its dead and captured.
    pub lost: Vec<(Key, u64)>,
    /// The Renown that it won or lost.
    pub renown: i64,
}

impl Battle {
    /// It as one row of a table.
    #[doc(hidden)]
    pub fn summary(&self) -> Summary {
        let ending = match &self.fight {
            Fight::Castle(fought) => json!(fought.1.ending),
            Fight::Field(fought) => json!(fought.1.ending),
            Fight::Fort(fought) => json!(fought.1.ending),
            Fight::Skirmish(fought) => json!(fought.1.ending),
        };
        let muster = |party: &Party| Muster {
            name: party.body.1.clone(),
            lord: party.lord.as_ref().map(|(_, name)| name.clone()),
            troops: party.troops.pairs().collect(),
            lost: party.lost.pairs().collect(),
            renown: party.renown,
        };
        Summary {
            number: self.number,
            time: self.time,
            engine: self.engine(),
            occasion: self.occasion.clone(),
            place: self.place.1.clone(),
            winner: self.winner(),
            ending: Key::new(ending.as_str().unwrap_or_default()),
            sides: [&self.attacker, &self.defender].map(muster),
            loot: self.loot.pairs().collect(),
        }
    }
}
