//! The rules of a world, in words. Every number in it comes from the ruleset.

mod commanders;
mod home;
mod realm;
mod skirmish;
mod troops;
mod war;

use std::fmt::Display;

pub(super) use self::realm::goal;
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::{Price, Ruleset};

/// What everything in a world does and costs, and how its battles are won.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rulebook {
    chapters: Vec<Chapter>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct Chapter {
    title: &'static str,
    /// Its paragraphs.
    text: Vec<String>,
    lists: Vec<List>,
}

/// The kinds of one thing. Those that have a price come cheapest first.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = RulebookList)]
struct List {
    /// Such as `units`. No two lists of the book have the same.
    key: &'static str,
    title: &'static str,
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = RulebookEntry)]
struct Entry {
    /// Its name in orders.
    key: String,
    /// What it does.
    text: String,
    /// For one.
    cost: Counts,
    #[schema(required)]
    time: Option<Span>,
    /// The buildings and research that must come first.
    needs: Vec<String>,
    /// Labels, each with its value.
    #[schema(value_type = Vec<Vec<String>>)]
    facts: Vec<(&'static str, String)>,
}

impl World {
    /// Its rules, as a player reads them.
    #[doc(hidden)]
    pub fn rulebook(&self) -> Rulebook {
        let (rules, mut chapters) = (&self.rules, vec![realm::aim(self)]);
        let others: [fn(&Ruleset) -> Chapter; 11] = [
            home::villages,
            troops::soldiers,
            home::castles,
            home::learning,
            war::raids,
            war::sieges,
            war::armies,
            commanders::commanders,
            war::forts,
            skirmish::skirmishes,
            realm::lords,
        ];
        chapters.extend(others.map(|write| write(rules)));
        chapters.extend(realm::leave(rules));
        for list in chapters.iter_mut().flat_map(|chapter| &mut chapter.lists) {
            // What money cannot buy comes last.
            list.entries.sort_by_key(|entry| rules.in_gold(&entry.cost));
        }
        Rulebook { chapters }
    }
}

fn list(key: &'static str, title: &'static str, entries: impl IntoIterator<Item = Entry>) -> List {
    List { key, title, entries: entries.into_iter().collect() }
}

fn entry(key: &str, text: impl Into<String>) -> Entry {
    Entry { key: key.into(), text: text.into(), ..Entry::default() }
}

/// Those of `parts` that there are, one after another.
fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

impl Entry {
    fn costing(self, cost: &Counts, time: Option<Span>) -> Entry {
        Entry { cost: cost.clone(), time, ..self }
    }

    fn priced(self, price: Option<&Price>) -> Entry {
        let Some(Price { cost, time, needs }) = price else { return self };
        Entry {
            needs: needs.iter().map(Key::to_string).collect(),
            ..self.costing(cost, Some(*time))
        }
    }

    fn fact(self, label: &'static str, value: impl Display) -> Entry {
        self.fact_if(true, label, value)
    }

    fn fact_if(mut self, holds: bool, label: &'static str, value: impl Display) -> Entry {
        self.facts.extend(holds.then(|| (label, value.to_string())));
        self
    }
}
