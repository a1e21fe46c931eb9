//! Finding whatever has had a name, by part of that name.

use std::collections::BTreeSet;

use holdfast_world::text::Name;
use holdfast_world::{Path, Record, World};
use serde::Serialize;
use utoipa::ToSchema;

use super::scene::ANY;
use super::{History, Point, Result};
use crate::index::Topic;
use crate::index::values::{COLLECTIONS, Summary};

/// A whole name is looked for in this many of the latest records that mention it.
const MENTIONS_READ: usize = 32;

/// Something that has had a name.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Named {
    /// The first part of its path, such as `armies`.
    collection: &'static str,
    /// Its present name, or its last.
    name: String,
    /// The name that was found, if it has had another since.
    #[schema(required)]
    formerly: Option<String>,
    /// The point of its last record, if it is gone.
    #[schema(required)]
    gone: Option<Point>,
}

/// The names that hold a text, with the best fits first.
struct Fits {
    text: String,
    /// Where in the name the text stands, the name's length, the name and its collection.
    found: BTreeSet<(usize, usize, String, &'static str)>,
}

impl Fits {
    fn try_name(&mut self, collection: &'static str, name: &str) {
        if let Some(place) = Name::fold(name).find(&self.text) {
            self.found.insert((place, name.len(), name.into(), collection));
        }
    }

    fn try_record(&mut self, record: &Record) {
        record.subjects().for_each(|(subject, name)| self.try_name(subject.collection(), name));
    }

    /// Tries all who existed in a stretch, unless its summary cannot list them.
    fn try_summary(&mut self, summary: &Summary) -> Option<()> {
        for collection in COLLECTIONS {
            let members = summary.members(&Path::from_iter([collection, ANY]))?;
            members.iter().for_each(|member| self.try_name(collection, member.name));
        }
        Some(())
    }
}

impl History {
    /// Up to `limit` things that have had `text` in their names. What is still in `world` is tried
    /// first, and then the past from the latest back, until there are enough. A whole name is always
    /// found.
    pub(crate) fn names(&self, world: &World, text: &str, limit: usize) -> Result<Vec<Named>> {
        let mut fits = Fits { text: Name::fold(text).into(), found: BTreeSet::new() };
        for record in self.latest(Topic::named(text), 2..=world.seq()).take(MENTIONS_READ) {
            fits.try_record(&record?);
        }
        for subject in world.subjects() {
            world.name_of(subject).inspect(|name| fits.try_name(subject.collection(), name));
        }
        let end = Point { seq: world.seq(), time: world.time() };
        for stretch in self.stretches(1, end)?.iter().rev() {
            if fits.found.len() >= limit {
                break;
            } else if stretch.summary.as_ref().and_then(|it| fits.try_summary(it)).is_none() {
                for record in self.records(stretch.after + 1..=stretch.last)? {
                    fits.try_record(&record?);
                }
            }
        }
        let mut found: Vec<Named> = Vec::new();
        for (_, _, name, collection) in fits.found.into_iter().take(limit) {
            let named = self.named(world, collection, name)?;
            // Several of one thing's names may fit.
            if !found.iter().any(|it| it.collection == collection && it.name == named.name) {
                found.push(named);
            }
        }
        Ok(found)
    }

    fn named(&self, world: &World, collection: &'static str, name: String) -> Result<Named> {
        let last = match world.subject(collection, &name) {
            Some(subject) => Some((world.seq(), subject)),
            None => self.holders(collection, &name, world.seq()).next().transpose()?,
        };
        if let Some(present) = last.and_then(|(_, subject)| world.name_of(subject)) {
            let formerly = (!Name::same(present, &name)).then_some(name);
            return Ok(Named { collection, name: present.to_string(), formerly, gone: None });
        }
        let seq = last.map_or(1, |(seq, _)| seq);
        let gone = Some(Point { seq, time: self.time_of(seq)? });
        Ok(Named { collection, name, formerly: None, gone })
    }
}
