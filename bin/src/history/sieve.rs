//! Narrowing the news and the battle reports: by whom they are about, by kind, and by their words.

use std::ops::RangeInclusive;

use holdfast_world::battles::{Battle, Engine};
use holdfast_world::text::Name;
use holdfast_world::{BattleReport, Bulletin, LordId, OCCASIONS, Path, Record, Subject};

use super::filter::{event_kinds, known};
use super::{History, Result, Story};
use crate::index::{ChangeKinds, Topic};

/// What is wanted of a list. An entry must pass each part that is given.
///
/// The lord and the army are looked for in the whole record. Kinds and words are looked for in an
/// entry as it is told, so they give away nothing that its reader could not read.
#[derive(Default)]
pub(crate) struct Sieve {
    lord: Option<(LordId, Story)>,
    /// It means every army that has had this name.
    army: Option<String>,
    kinds: Vec<String>,
    words: Vec<String>,
}

/// A list that can be sifted.
#[derive(Clone, Copy)]
pub(crate) enum List {
    News,
    Battles,
}

impl List {
    /// The kinds that its entries come in.
    pub fn kinds(self) -> Vec<String> {
        let mut kinds = match self {
            List::News => event_kinds(),
            List::Battles => {
                let engines = Engine::ALL.iter().map(|engine| engine.name());
                OCCASIONS.iter().copied().chain(engines).map(String::from).collect()
            }
        };
        kinds.sort();
        kinds.dedup();
        kinds
    }
}

impl Sieve {
    /// Lets through what is of one of `kinds`, with commas between them, and has every word of `text`.
    pub fn new(list: List, kinds: Option<&str>, text: Option<&str>) -> Result<Sieve> {
        let words = text.iter().flat_map(|text| text.split_whitespace());
        let spelled = |kinds: &str| {
            known("kind", &Vec::from_iter(kinds.split(',').map(String::from)), &list.kinds())
        };
        Ok(Sieve {
            kinds: kinds.map(spelled).transpose()?.unwrap_or_default(),
            words: words.map(|word| Name::fold(word).into()).collect(),
            ..Sieve::default()
        })
    }

    /// Narrows it to what is about that lord and that army, which must have existed.
    pub fn about(self, history: &History, lord: Option<&str>, army: Option<&str>) -> Result<Sieve> {
        let last = history.last_seq();
        if let Some(army) = army
            && history.holders("armies", army, last).next().transpose()?.is_none()
        {
            return Err(history.never_held(&Path::from_iter(["armies", army]), last));
        }
        let story = |lord: &str| history.story(&Path::from_iter(["lords", lord]), last);
        let lord = history.seen_by(lord)?.lord().zip(lord.map(story).transpose()?);
        Ok(Sieve { lord, army: army.map(String::from), ..self })
    }

    /// The records in `range` that may be about its army or its lord, newest first, if it has either.
    pub fn records<'a>(
        &'a self,
        history: &'a History,
        range: RangeInclusive<u64>,
    ) -> Result<Option<Latest<'a>>> {
        Ok(match (&self.army, &self.lord) {
            (Some(army), _) => Some(history.latest(Topic::named(army), range)),
            (None, Some((_, story))) => Some(Box::new(history.tell(story, range)?.rev())),
            (None, None) => None,
        })
    }

    /// The records up to `last` that may hold a battle which passes and is `viewer`'s, newest first.
    pub fn battle_records<'a>(
        &self,
        history: &'a History,
        viewer: Option<LordId>,
        last: u64,
    ) -> Latest<'a> {
        let of_lord = || Topic::battles(viewer.or(self.lord.as_ref().map(|(lord, _)| *lord)));
        history.latest(self.army.as_deref().map_or_else(of_lord, Topic::named), 1..=last)
    }

    /// Whether `record` is about its lord and its army.
    pub fn concerns(&self, record: &Record) -> bool {
        let has_lord = |lord| record.subjects().any(|(it, _)| it == Subject::Lord(lord));
        let has_army = |army: &str| {
            let mut cast = record.subjects();
            cast.any(|(it, name)| matches!(it, Subject::Army(_)) && Name::same(name, army))
        };
        self.lord.as_ref().is_none_or(|(lord, _)| has_lord(*lord))
            && self.army.as_deref().is_none_or(has_army)
    }

    /// Whether its lord fought in `battle`.
    pub fn has_fought(&self, battle: &Battle) -> bool {
        self.lord.as_ref().is_none_or(|(lord, _)| battle.involves(*lord))
    }

    /// Whether a record's bulletin is of its kinds and has its words.
    pub fn passes_news(&self, Bulletin { events, .. }: &Bulletin) -> bool {
        let kinds = events.iter().map(|event| event.kind.as_str());
        let with_families = kinds.flat_map(|kind| kind.split('.').take(1).chain([kind]));
        self.passes(with_families, events.iter().map(|event| event.text.as_str()))
    }

    /// The same of a battle's report.
    pub fn passes_report(&self, report: &BattleReport) -> bool {
        self.passes(report.kinds().into_iter(), report.sentences())
    }

    fn passes<'a>(
        &self,
        mut kinds: impl Iterator<Item = &'a str>,
        sentences: impl Iterator<Item = &'a str>,
    ) -> bool {
        let has_words = || {
            let text = Name::fold(&Vec::from_iter(sentences).join("\n"));
            self.words.iter().all(|word| text.contains(word.as_str()))
        };
        (self.kinds.is_empty() || kinds.any(|kind| self.kinds.iter().any(|it| it == kind)))
            && (self.words.is_empty() || has_words())
    }
}

/// Records, newest first.
pub(crate) type Latest<'a> = Box<dyn Iterator<Item = Result<Record>> + 'a>;

impl History {
    /// The records in `range` that may be about `topic`.
    pub(super) fn latest(&self, topic: Topic, range: RangeInclusive<u64>) -> Latest<'_> {
        Box::new(self.mentions(topic, ChangeKinds::ANY, range).rev().map(|seq| self.record(seq?)))
    }
}
