//! What a world starts from, and the events of its first record.

pub(crate) mod state;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::map::Map;
use crate::model::World;
use crate::model::names::suffixed;
use crate::model::provinces::Province;
use crate::prelude::*;
use crate::ruleset::Ruleset;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// Each founding lord has a record of their own, so that none grows with their number.
    SeatBot { number: u32, of: u32 },
}

/// All that a world starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Founding {
    pub(crate) seed: u64,
    pub(crate) rules: Ruleset,
    pub(crate) start: Start,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Start {
    Generated {
        lords: u32,
    },
    /// As JSON text, so that a scenario can gain keys without a new format.
    Stated(String),
}

/// Something that goes on by itself. A generated world has them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Force {
    Production,
    Upkeep,
    Supply,
    Weather,
    Raiders,
    #[serde(alias = "events", alias = "realm events")]
    RealmEvents,
    #[serde(alias = "site_regrowth", alias = "site regrowth")]
    Regrowth,
    #[serde(alias = "beginner_protection", alias = "beginner protection")]
    Protection,
    /// Leaders' attributes and disobedience.
    Leaders,
    Bots,
}

impl Force {
    pub const ALL: [Force; 10] = {
        use Force::*;
        [
            Production,
            Upkeep,
            Supply,
            Weather,
            Raiders,
            RealmEvents,
            Regrowth,
            Protection,
            Leaders,
            Bots,
        ]
    };
}

/// A place kept for a new lord's village.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub province: ProvinceId,
    pub village: Name,
}

impl Seat {
    /// A seat whose village takes the `name` of its province.
    pub fn named_after(province: ProvinceId, name: &Name) -> Seat {
        Seat { province, village: suffixed(name, "Keep") }
    }
}

/// The geography of a world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart(pub (Map, Vec<Seat>));

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Revised {
        revision: u32,
    },
    IdsUsed {
        up_to: u32,
    },
    Charted {
        chart: Chart,
        forces: BTreeSet<Force>,
    },
    SeatTaken,
    /// A scenario's `[state]` table, as JSON text.
    Restated {
        changes: String,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Revised { revision } => world.revision = *revision,
            Event::IdsUsed { up_to } => world.last_id = *up_to,
            Event::Charted { chart: Chart((map, seats)), forces } => {
                for id in map.ids() {
                    world.names.insert(&map.land(id).name, id);
                    world.provinces.insert(id, Province::default());
                }
                for seat in seats {
                    world.provinces.update(seat.province, |province| province.is_seat = true);
                }
                world.map = Arc::new(map.clone());
                world.seats = seats.iter().cloned().collect();
                world.forces = forces.clone();
            }
            Event::Restated { changes } => state::apply(world, changes),
            Event::SeatTaken => drop(world.seats.pop_front()),
        }
    }
}

impl Founding {
    /// A world on a map made from `seed`, with `lords` bots and every background force.
    pub fn generated(seed: u64, rules: Ruleset, lords: u32) -> Founding {
        Founding { seed, rules, start: Start::Generated { lords } }
    }

    /// A world that holds only what `world` lists: the keys of a scenario other than its seed,
    /// rules and steps. Its faults are found when a [`Game`](crate::Game) is founded on it.
    pub fn stated(seed: u64, rules: Ruleset, world: &Value) -> Founding {
        Founding { seed, rules, start: Start::Stated(world.to_string()) }
    }

    /// The seed from which all of the world's dice come.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The rules that the world began with.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }
}
