//! The life of one army, village or lord.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use holdfast_battle::nearest;
use holdfast_world::text::{Name, quoted};
use holdfast_world::{Path, PathError, Record, Subject, WorldTime};

use super::error::hint;
use super::{Error, History, Result};
use crate::index::{ChangeKinds, Topic};

/// Which records tell of one subject. An army's story takes in the armies that its men came from
/// and went to, and the orders that named it to no effect.
#[derive(Clone, Debug)]
pub struct Story {
    threads: Vec<Thread>,
    /// For a battle, its record and those that led to it.
    listed: BTreeSet<u64>,
    earlier_holder: Option<u64>,
}

/// One subject, for as long as it is part of a story.
#[derive(Clone, Debug)]
struct Thread {
    /// None if orders have given the name, but nothing has had it.
    subject: Option<Subject>,
    name: String,
    records: RangeInclusive<u64>,
}

impl Thread {
    fn includes(&self, record: &Record) -> bool {
        let is_cast = || record.subjects().any(|(subject, _)| Some(subject) == self.subject);
        let is_named_in_vain =
            || record.names_given_in_vain().iter().any(|name| Name::same(name, &self.name));
        self.records.contains(&record.seq()) && (is_cast() || is_named_in_vain())
    }
}

impl Story {
    /// Whether `record` is part of it.
    #[doc(hidden)]
    pub fn includes(&self, record: &Record) -> bool {
        self.listed.contains(&record.seq()) || self.threads.iter().any(|t| t.includes(record))
    }

    /// Takes in a record that is newer than the story, and says whether it is part of it.
    #[doc(hidden)]
    pub fn follow(&mut self, record: &Record) -> bool {
        for (from, heir) in record.successions() {
            let is_followed = |subject| self.threads.iter().any(|t| t.subject == Some(subject));
            if is_followed(from) && !is_followed(heir) {
                self.threads.extend(thread_in(record, heir, record.seq()..=u64::MAX));
            }
        }
        self.includes(record)
    }

    /// The last record of an earlier army of the same name, if there was one.
    pub(crate) fn earlier_holder(&self) -> Option<u64> {
        self.earlier_holder
    }
}

impl History {
    /// The story of what `path` names, or last named, as of record `seq`.
    #[doc(hidden)]
    pub fn story(&self, path: &Path, seq: u64) -> Result<Story> {
        let mut story =
            Story { threads: Vec::new(), listed: BTreeSet::new(), earlier_holder: None };
        let (collection, name) = match path.parts() {
            [top, number, ..] if Name::same(top, "battles") => {
                let chain = self.causes(self.battle_numbered(number)?.0)?;
                story.listed = chain.iter().map(Record::seq).collect();
                return Ok(story);
            }
            [collection, name, ..] if Subject::is_collection(collection) => (collection, name),
            _ => {
                let form = "name one thing, as in armies/first, lords/alice or battles/3";
                return Err(Error::Invalid(format!(
                    "{} has no story: {form}",
                    quoted(&path.to_string())
                )));
            }
        };
        let mut holders = self.holders(collection, name, seq);
        let renamings = self.renamings()?;
        let subject = holders.next().transpose()?.map(|(_, subject)| subject);
        let subject = subject.or_else(|| renamings.find(collection, name));
        if matches!(subject, Some(Subject::Army(_))) {
            let earlier = holders.find(|held| !matches!(held, Ok((_, s)) if Some(*s) == subject));
            story.earlier_holder = earlier.transpose()?.map(|(seq, _)| seq);
        }
        let records = story.earlier_holder.map_or(1, |seq| seq + 1)..=u64::MAX;
        let own = Thread { subject, name: name.clone(), records };
        story.threads.push(own.clone());
        let names = subject.into_iter().flat_map(|subject| renamings.names_of(subject));
        story.threads.extend(names.map(|name| Thread { name: name.to_string(), ..own.clone() }));
        match subject {
            Some(Subject::Army(_)) => {
                story.threads.extend(self.kin(&own, true)?);
                story.threads.extend(self.kin(&own, false)?);
            }
            None if self.tell(&story, 1..=seq)?.next().is_none() => {
                return Err(self.never_held(path, seq));
            }
            _ => {}
        }
        Ok(story)
    }

    /// The records of `story` in `range`, in order. No others are read but their namesakes'.
    #[doc(hidden)]
    pub fn tell(
        &self,
        story: &Story,
        range: RangeInclusive<u64>,
    ) -> Result<impl DoubleEndedIterator<Item = Result<Record>>> {
        let mut seqs: BTreeSet<u64> = story.listed.clone();
        seqs.retain(|seq| range.contains(seq));
        for Thread { name, records, .. } in &story.threads {
            let both = *records.start().max(range.start())..=*records.end().min(range.end());
            for seq in self.mentions(Topic::named(name), ChangeKinds::ANY, both) {
                seqs.insert(seq?);
            }
        }
        let records = seqs.into_iter().map(|seq| self.record(seq));
        Ok(records.filter(|record| record.as_ref().ok().is_none_or(|r| story.includes(r))))
    }

    /// Each record up to `seq` that is about a holder of `name`, with that holder, latest first.
    pub(super) fn holders(
        &self,
        collection: &str,
        name: &str,
        seq: u64,
    ) -> impl Iterator<Item = Result<(u64, Subject)>> {
        let holder =
            move |seq| Ok(holder_in(&self.record(seq)?, collection, name).map(|s| (seq, s)));
        let mentions = self.mentions(Topic::named(name), ChangeKinds::ANY, 1..=seq).rev();
        mentions.filter_map(move |seq| seq.and_then(holder).transpose())
    }

    /// The armies that the men of `own` went on to, or else those that they came from.
    fn kin(&self, own: &Thread, onwards: bool) -> Result<Vec<Thread>> {
        let (mut kin, mut pending) = (Vec::new(), vec![own.clone()]);
        while let Some(thread) = pending.pop() {
            let topic = Topic::named(&thread.name);
            for seq in self.mentions(topic, ChangeKinds::LINEAGE, thread.records.clone()) {
                let record = self.record(seq?)?;
                for (from, heir) in record.successions() {
                    let (near, far, records) = match onwards {
                        true => (from, heir, record.seq()..=u64::MAX),
                        false => (heir, from, 1..=record.seq()),
                    };
                    let covers = |known: &Thread| {
                        known.subject == Some(far) && known.records.contains(&record.seq())
                    };
                    if Some(near) == thread.subject && !kin.iter().chain([own]).any(covers) {
                        kin.extend(thread_in(&record, far, records.clone()));
                        pending.extend(thread_in(&record, far, records));
                    }
                }
            }
            kin.retain(|known| known.subject != own.subject);
        }
        Ok(kin)
    }

    /// The error for a path that has had no value up to record `seq`. It suggests the nearest
    /// name among the living and the lately gone.
    pub(super) fn never_held(&self, path: &Path, seq: u64) -> Error {
        const RECORDS_SEARCHED: u64 = 5000;
        let explain = || -> Result<Error> {
            let scene = self.scene(self.world_at(seq)?, WorldTime::ZERO);
            let (collection, name) = match path.parts() {
                [top, name, ..] if Subject::is_collection(top) => (top, name),
                _ => {
                    return scene
                        .get(path)
                        .map(|_| Error::Invalid(format!("{path} never changes")));
                }
            };
            if let Some((held, _)) = self.holders(collection, name, seq).next().transpose()? {
                // It had the name on one side or the other of its last record.
                let was_held = scene.world().subject(collection, name).is_some();
                let world = if was_held { scene.world().clone() } else { self.world_at(held - 1)? };
                self.scene(world, WorldTime::ZERO).get(path)?;
            }
            let mut names = scene.keys(&[collection].into_iter().collect())?;
            for record in self.records(seq.saturating_sub(RECORDS_SEARCHED).max(2)..=seq)? {
                let record = record?;
                let kin = record.subjects().filter(|(s, _)| Name::same(s.collection(), collection));
                names.extend(kin.map(|(_, name)| name.to_string()));
            }
            let (name, hint) = (quoted(name), hint(nearest(name, names)));
            Ok(PathError::Absent(format!("{collection} had no {name} up to record {seq}{hint}"))
                .into())
        };
        explain().unwrap_or_else(|error| error)
    }
}

fn holder_in(record: &Record, collection: &str, name: &str) -> Option<Subject> {
    let mut kin =
        record.subjects().filter(|(s, _)| s.collection().eq_ignore_ascii_case(collection));
    kin.find(|(_, held)| Name::same(held, name)).map(|(subject, _)| subject)
}

fn thread_in(record: &Record, subject: Subject, records: RangeInclusive<u64>) -> Option<Thread> {
    let (_, name) = record.subjects().find(|(cast, _)| *cast == subject)?;
    Some(Thread { subject: Some(subject), name: name.to_string(), records })
}
