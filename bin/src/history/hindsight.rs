//! Following a lord, a village or a house through its names.
//!
//! A question over a stretch of time reads every world with hindsight: whatever is ever renamed
//! goes by its latest name throughout, and any of its names finds it.

use std::sync::{Arc, Mutex, PoisonError};

use holdfast_world::{Name, Path, Renamings, World};

use super::scene::ANY;
use super::{History, Result};
use crate::index::{ChangeKinds, Topic};

/// The renamings of a log, as far as some record.
#[derive(Debug, Default)]
pub(super) struct RenamingsSeen(Mutex<(u64, Arc<Renamings>)>);

impl History {
    /// Every renaming in the log.
    pub(super) fn renamings(&self) -> Result<Arc<Renamings>> {
        let mut seen = self.renamings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (last, mut renamings) = seen.clone();
        for seq in self.mentions(Topic::renamings(), ChangeKinds::ANY, last + 1..=u64::MAX) {
            Arc::make_mut(&mut renamings).add(&self.record(seq?)?);
        }
        *seen = (last.max(self.last_seq()), renamings.clone());
        Ok(renamings)
    }

    /// The same history, whose worlds are read with hindsight, or else as they were.
    pub(super) fn reading_with_hindsight(&self, has_hindsight: bool) -> History {
        History { has_hindsight, ..self.clone() }
    }

    /// The renamings that its worlds are read with.
    pub(super) fn hindsight(&self) -> Result<Arc<Renamings>> {
        if self.has_hindsight { self.renamings() } else { Ok(Arc::default()) }
    }

    /// `path` as it is spelt in `world`, if it names something by a name that it got only later.
    pub(crate) fn as_named_in(&self, world: &World, path: &Path) -> Result<Option<Path>> {
        let [top, name, below @ ..] = path.parts() else { return Ok(None) };
        let can_be_renamed = ["lords", "villages", "houses"].iter().any(|it| Name::same(it, top));
        let is_past = world.seq() < self.last_seq();
        if !can_be_renamed || !is_past || name == ANY || world.subject(top, name).is_some() {
            return Ok(None);
        }
        let then = self.renamings()?.find(top, name).and_then(|subject| world.name_of(subject));
        let below = below.iter().map(String::as_str);
        Ok(then.map(|name| [top.as_str(), name.as_str()].into_iter().chain(below).collect()))
    }
}
