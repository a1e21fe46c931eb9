//! The first record of a world: generated from a seed, or stated by a scenario.

mod excerpt;
pub(crate) mod generated;
mod stated;

use utoipa::PartialSchema;

use crate::model::founding::{Event, Founding, Start};
use crate::model::log::record::{Input, Logged};
use crate::model::{Cast, Record, World};
use crate::prelude::*;
use crate::rules::{Decision, RULES_REVISION, realm, season};

/// Sets the timers that belong to the whole world.
fn set_forces_going(d: &mut Decision) -> Result<(), Invalid> {
    d.book(Event::Revised { revision: RULES_REVISION });
    realm::await_events(d);
    season::begin(d);
    Ok(())
}

/// A founding record in the making. It is decided in stages, each of which sees the last.
struct Draft {
    world: World,
    events: Vec<Logged>,
}

impl Founding {
    /// The JSON Schema of what [`Founding::stated`] takes, and of the named types that it refers to.
    #[doc(hidden)]
    pub fn stated_schema() -> (Value, Vec<(String, Value)>) {
        let mut components = Vec::new();
        stated::Stated::schemas(&mut components);
        let components = components.into_iter().map(|(name, schema)| (name, json!(schema)));
        (json!(stated::Stated::schema()), components.collect())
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
