//! The first record of a world: generated from a seed, or stated by a scenario.

mod excerpt;
mod generated;
mod state;
mod stated;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use self::generated::Timer;
pub(crate) use self::stated::Stated;
use crate::decide::RULES_REVISION;
use crate::log::record::{Input, Logged, Record};
use crate::map::Map;
use crate::prelude::*;
use crate::provinces::Province;

/// All that a world starts from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Founding {
    pub(crate) seed: u64,
    pub(crate) rules: Ruleset,
    start: Start,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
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
    const ALL: [Force; 10] = {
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

/// The geography of a world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart((Map, Vec<Seat>));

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

    pub fn tell(&self, _: &Cast) -> Option<String> {
        match self {
            Event::Revised { revision } => Some(format!("The rules are of revision {revision}")),
            Event::Charted { chart: Chart((map, _)), .. } => {
                Some(format!("The realm has {} provinces", map.len()))
            }
            Event::IdsUsed { .. } | Event::SeatTaken | Event::Restated { .. } => None,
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

    pub(crate) fn decide(&self) -> Result<Record, Invalid> {
        let input = Input::Founding(Box::new(self.clone()));
        let (events, cast) = Default::default();
        let empty = Record { seq: 1, time: WorldTime::ZERO, input, cause: None, events, cast };
        // The draft starts as a replay does, so that each stage sees what its events will meet.
        let mut draft = Draft { world: World::default(), events: Vec::new() };
        draft.world.apply(&empty);
        match &self.start {
            Start::Generated { lords } => {
                generated::found(&mut draft, *lords)?;
                draft.stage(set_forces_going)?;
            }
            Start::Stated(text) => {
                let json = serde_json::from_str(text);
                let json = json.map_err(|error| Invalid::new("", error.to_string()))?;
                stated::found(&mut draft, &crate::text::read(&json)?)?;
            }
        }
        let Draft { world, events } = draft;
        let cast = Cast::gather(&world, &events, Vec::new(), |s| world.name_of(s).cloned());
        Ok(Record { time: world.time, events, cast, ..empty })
    }
}

/// Sets the timers that belong to the whole world.
fn set_forces_going(d: &mut Decision) -> Result<(), Invalid> {
    d.book(Event::Revised { revision: RULES_REVISION });
    crate::realm::await_events(d);
    Ok(())
}

/// A founding record in the making. It is decided in stages, each of which sees the last.
struct Draft {
    world: World,
    events: Vec<Logged>,
}

impl Draft {
    fn stage(
        &mut self,
        decide: impl FnOnce(&mut Decision) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let mut d = Decision::new(&self.world, &self.world.rules, self.world.time);
        decide(&mut d)?;
        let events = d.close();
        events.iter().for_each(|logged| logged.event.apply(&mut self.world));
        self.events.extend(events);
        Ok(())
    }
}
