//! Picking records out of the log: by what they are about, by kind of event, and by order.

use std::ops::RangeInclusive;

use holdfast_battle::nearest;
use holdfast_world::text::{Name, quoted};
use holdfast_world::{Command, Path, Record, Subject, World};

use super::error::hint;
use super::scene::is_pattern;
use super::{Error, History, Moment, Result, Story, Viewpoint};

/// Which records are wanted. A record must pass each part that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// The life of one thing, what led to a battle, or the records that changed one value.
    pub about: Path,
    /// It has an event of one of these kinds, such as `goods.moved`; `goods` is all of that family.
    pub kinds: Vec<String>,
    /// It is an order with one of these commands, whether or not it was refused.
    pub orders: Vec<String>,
}

/// A filter that has been checked against a history, and can go on as that grows.
pub(crate) struct Selection {
    viewpoint: Viewpoint,
    filter: Filter,
    about: About,
}

enum About {
    Anything,
    Thing(Story),
    /// With the world as far as the log has been followed.
    Value(Option<Box<World>>),
}

impl History {
    /// The records in `range` that pass `filter`, in order.
    pub fn log(&self, filter: &Filter, range: RangeInclusive<u64>) -> Result<Vec<Record>> {
        let last = self.last_seq().min(*range.end()).max(1);
        self.through_eyes_of(None).select(filter, last)?.records(range)?.collect()
    }
}

impl Viewpoint {
    /// Checks `filter`, in which a name means its latest holder as of record `seq`.
    pub(crate) fn select(&self, filter: &Filter, seq: u64) -> Result<Selection> {
        let (history, path) = (&self.history, &filter.about);
        let commands: Vec<String> = Command::all().iter().map(|it| it.name().to_owned()).collect();
        let filter = Filter {
            about: path.clone(),
            kinds: known("kind of event", &filter.kinds, &event_kinds())?,
            orders: known("order", &filter.orders, &commands)?,
        };
        let scene = || self.seek(history.locate(&Moment::Record(seq))?);
        let about = match path.parts() {
            [] => About::Anything,
            _ if is_pattern(path) => {
                return Err(Error::Invalid(format!(
                    "{path} is many things: put a name for each *"
                )));
            }
            [top, _] if Subject::is_collection(top) => About::Thing(history.story(path, seq)?),
            [top, _, below @ ..] if Name::same(top, "battles") => {
                // A battle never changes, so each of its values comes of what led to it.
                let story = history.story(path, seq)?;
                if !below.is_empty() {
                    self.seek(history.end()?)?.get(path)?;
                }
                About::Thing(story)
            }
            [top] if Subject::is_collection(top) || Name::same(top, "battles") => {
                let form = "name one thing or one value, as in armies/first or lords/alice/gold";
                return Err(Error::Invalid(format!("{} has no story: {form}", quoted(top))));
            }
            _ => {
                self.refuse_slip(scene()?.world(), path)?;
                self.refuse_stranger(path, seq)?;
                About::Value(None)
            }
        };
        Ok(Selection { viewpoint: self.clone(), filter, about })
    }
}

/// Every kind of event, such as `goods.moved`, and then every family, such as `goods`.
pub(super) fn event_kinds() -> Vec<String> {
    let kinds = Record::all_kinds();
    let families = kinds.iter().flat_map(|it| Some(it.split_once('.')?.0.to_owned()));
    kinds.iter().cloned().chain(families).collect()
}

/// Each of `asked` as `all` spells it.
pub(super) fn known(what: &str, asked: &[String], all: &[String]) -> Result<Vec<String>> {
    let spell = |word: &String| {
        let word = word.trim();
        all.iter().find(|it| it.eq_ignore_ascii_case(word)).cloned().ok_or_else(|| {
            let within = all.iter().find(|it| it.split_once('.').is_some_and(|it| it.1 == word));
            let hint = hint(within.or_else(|| nearest(word, all)));
            Error::Invalid(format!("there is no {what} {}{hint}", quoted(word)))
        })
    };
    asked.iter().map(spell).collect()
}

impl Selection {
    /// The records in `range` that pass.
    pub fn records(
        &self,
        range: RangeInclusive<u64>,
    ) -> Result<impl Iterator<Item = Result<Record>> + '_> {
        let history = &self.viewpoint.history;
        let (first, last) = (*range.start().max(&1), history.last_seq().min(*range.end()));
        let records: Box<dyn Iterator<Item = Result<Record>>> = match &self.about {
            About::Thing(story) => Box::new(history.tell(story, range)?),
            About::Value(_) if first <= last => {
                let to = history.locate(&Moment::Record(last))?;
                Box::new(
                    self.viewpoint.changes(&self.filter.about, first - 1, to)?.into_iter().map(Ok),
                )
            }
            _ => Box::new(history.records(first..=last)?),
        };
        Ok(records.filter(|record| record.as_ref().ok().is_none_or(|it| self.is_of_its_kinds(it))))
    }

    /// Takes in what a shard has added to the log, and gives those of them up to `last` that pass.
    pub fn follow(&mut self, history: History, last: u64) -> Result<Vec<Record>> {
        let (seen, last) = (self.viewpoint.history.last_seq(), last.min(history.last_seq()));
        self.viewpoint = history.through_eyes_of(self.viewpoint.lord);
        let history = &self.viewpoint.history;
        let added = || history.records(seen + 1..=last)?.collect::<Result<Vec<Record>>>();
        let mut records = match &mut self.about {
            About::Anything => added()?,
            About::Thing(story) => added()?.into_iter().filter(|it| story.follow(it)).collect(),
            About::Value(world) => {
                let start = history.advance(*world.take().unwrap_or_default(), seen)?;
                let course = self.viewpoint.follow(&self.filter.about, start, (last, None))?;
                *world = Some(Box::new(course.end));
                course.changes.into_iter().map(|change| change.record).collect()
            }
        };
        records.retain(|record| self.is_of_its_kinds(record));
        Ok(records)
    }

    /// The last record of an earlier army of the name that it is about, if there was one.
    pub fn earlier_holder(&self) -> Option<u64> {
        if let About::Thing(story) = &self.about { story.earlier_holder() } else { None }
    }

    fn is_of_its_kinds(&self, record: &Record) -> bool {
        let (Filter { kinds, orders, .. }, lord) = (&self.filter, self.viewpoint.lord);
        let is_of = |kind: String| {
            kinds.iter().any(|it| *it == kind || kind.split('.').next() == Some(it.as_str()))
        };
        // What a rival ordered is not a lord's to know.
        let is_shown = || lord.is_none_or(|lord| record.is_order_of(lord));
        (orders.is_empty()
            || record.command().is_some_and(|it| orders.iter().any(|o| o == it)) && is_shown())
            && (kinds.is_empty() || record.kinds(lord).any(is_of))
    }
}
