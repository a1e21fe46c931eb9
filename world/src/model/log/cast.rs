//! Who and what a record is about.

use super::mentions;
use crate::model::World;
use crate::model::names::as_told;
use crate::prelude::*;

/// Few records mention more subjects than this.
const USUAL_MENTIONS: usize = 16;

/// The subjects of one record, with the names they had then. With it a record can be told, and
/// indexed, without the world it came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cast(Vec<(Subject, Name)>);

impl Cast {
    /// Everything in `subjects` or mentioned in `parts`, and the lords who own any of it.
    pub fn gather(
        world: &World,
        parts: &impl Serialize,
        mut subjects: Vec<Subject>,
        name_of: impl Fn(Subject) -> Option<Name>,
    ) -> Cast {
        subjects.reserve(USUAL_MENTIONS);
        mentions::collect(parts, &mut subjects);
        for place in 0..subjects.len() {
            subjects.extend(world.owner_of(subjects[place]).map(Subject::Lord));
        }
        subjects.sort_unstable();
        subjects.dedup();
        let mut cast = Vec::with_capacity(subjects.len());
        cast.extend(subjects.into_iter().filter_map(|subject| Some((subject, name_of(subject)?))));
        Cast(cast)
    }

    /// The name of `subject`, for a sentence.
    pub fn name(&self, subject: impl Into<Subject>) -> &str {
        let subject = subject.into();
        self.find(subject).map_or("(gone)", |name| as_told(subject, name))
    }

    pub fn find(&self, subject: Subject) -> Option<&Name> {
        let place = self.0.binary_search_by_key(&subject, |(subject, _)| *subject).ok()?;
        Some(&self.0[place].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Subject, &Name)> {
        self.0.iter().map(|(subject, name)| (*subject, name))
    }
}
