//! The [story](super::Story) of one thing in words, a page at a time from its end.

use holdfast_world::{Path, Record};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, Told, Viewpoint};

/// A page of a story.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Life {
    /// Newest first, as the links of a chain in `why`.
    records: Vec<Told>,
    /// The `before` of the next page, or null if this is the last.
    #[schema(required)]
    before: Option<u64>,
    /// The last record of an earlier army of the same name. With that as `at`, the story is its own.
    #[schema(required)]
    earlier_holder: Option<u64>,
}

impl Viewpoint {
    /// The latest `limit` records below `before` of what `path` named as of record `seq`.
    pub(crate) fn life(&self, path: &Path, seq: u64, before: u64, limit: usize) -> Result<Life> {
        let history = &self.history;
        let (story, calendar) = (history.story(path, seq)?, history.calendar()?);
        let is_idle =
            |record: &Record| record.cause().is_some() && record.sentences(None).is_empty();
        let told = |record: Record| match self.lord {
            Some(lord) => Told::to(lord, &record, &calendar),
            None => (!is_idle(&record)).then(|| Told::of(&record, &calendar)),
        };
        let all = history.tell(&story, 1..=seq.min(before.saturating_sub(1)))?.rev();
        let all = all.filter_map(|record| record.map(told).transpose());
        let mut records = all.take(limit + 1).collect::<Result<Vec<_>>>()?;
        let before = records.drain(limit.min(records.len())..).next().map(|next| next.seq + 1);
        Ok(Life { records, before, earlier_holder: story.earlier_holder() })
    }
}
