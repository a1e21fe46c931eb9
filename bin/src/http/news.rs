//! Finding news in the log, through its index.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use holdfast_world::{Bulletin, LordId, Record, Tidings};

use super::api::{Api, locked};
use super::events::{self, Telling};
use super::fault::Result;
use crate::history::{self, History};
use crate::index::Heard;

/// Which end of a stretch of the log to start from.
#[derive(Clone, Copy)]
pub(super) enum End {
    Oldest,
    Newest,
}

/// What lords hear of the first record. That holds the whole map, so it is read only once.
#[derive(Default)]
pub(super) struct FoundingNews(Mutex<Option<Tidings>>);

/// The records in `range` that come under any of `topics`, each once.
pub(super) fn records<'a>(
    history: &'a History,
    topics: &[Heard],
    range: RangeInclusive<u64>,
    from: End,
) -> impl Iterator<Item = Result<u64>> + use<'a> {
    let list = |topic: &Heard| -> Box<dyn Iterator<Item = history::Result<u64>> + 'a> {
        let (topic, kind) = topic.key();
        let seqs = history.mentions(topic, kind, range.clone());
        match from {
            End::Oldest => Box::new(seqs),
            End::Newest => Box::new(seqs.rev()),
        }
    };
    let mut lists: Vec<_> = topics.iter().map(|topic| list(topic).peekable()).collect();
    std::iter::from_fn(move || {
        if let Some(Err(error)) = lists.iter_mut().find_map(|list| list.next_if(|it| it.is_err())) {
            return Some(Err(error.into()));
        }
        let heads = lists.iter_mut().filter_map(|list| list.peek()?.as_ref().ok().copied());
        let next = match from {
            End::Oldest => heads.min(),
            End::Newest => heads.max(),
        }?;
        for list in &mut lists {
            list.next_if(|head| matches!(head, Ok(seq) if *seq == next));
        }
        Some(Ok(next))
    })
}

/// Record `seq`, as a stream sends it. Of the founding, a lord has only the news.
pub(super) fn frame(
    api: &Api,
    history: &History,
    seq: u64,
    telling: Telling,
) -> Result<Option<String>> {
    if seq == 1 && telling.viewer.is_some() {
        return Ok(bulletin(api, history, seq, telling.viewer)?.map(|it| events::frame(seq, &it)));
    }
    Ok(telling.frame(&record(history, seq)?))
}

/// The news that record `seq` has for `viewer`.
pub(super) fn bulletin(
    api: &Api,
    history: &History,
    seq: u64,
    viewer: Option<LordId>,
) -> Result<Option<Bulletin>> {
    let Some(lord) = viewer.filter(|_| seq == 1) else {
        return Ok(record(history, seq)?.bulletin(viewer));
    };
    let mut founding = locked(&api.founding.0);
    if founding.is_none() {
        *founding = Some(record(history, 1)?.tidings());
    }
    Ok(founding.as_ref().and_then(|tidings| tidings.bulletin(lord)))
}

fn record(history: &History, seq: u64) -> Result<Record> {
    Ok(history.archive().expect("a shard's history is in a folder").record(seq)?)
}
