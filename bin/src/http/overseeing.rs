//! The operator's stream, which has every record.
//!
//! It keeps the number of the last record that it has dealt with. It takes what follows from the
//! shard's broadcast when that is next in line, and from the mirror when it is not, so there is
//! never a gap or a repeat, and nothing is queued for a slow reader.

use std::sync::Arc;

use holdfast_world::Record;
use tokio::time::{Instant, sleep_until, timeout_at};

use super::api::Api;
use super::caller::Caller;
use super::events::{KEEP_ALIVE, Next, PACE, READ_BYTES, Telling};
use super::fault::{Fault, Result};
use super::reading::Lane;
use crate::shard::{Commits, Gap};

/// One read of the mirror ends after this many records.
const READ_RECORDS: u64 = 8192;
/// A commit with more events than this is put into words off the runtime.
const INLINE_EVENTS: usize = 512;

pub(super) struct Overseeing {
    api: Arc<Api>,
    caller: Caller,
    telling: Telling,
    commits: Commits,
    /// The last record that has been sent or passed over.
    done: u64,
    /// The last record known to be committed.
    committed: u64,
    woke: Option<Instant>,
}

impl Overseeing {
    /// A stream of the records after `done`.
    pub fn new(api: Arc<Api>, caller: Caller, telling: Telling, done: u64) -> Overseeing {
        // Subscribing comes first, so that each commit is counted or is still to be broadcast.
        let (commits, committed) = (api.shard.subscribe(), api.shard.peek(|world| world.seq()));
        Overseeing { api, caller, telling, commits, done, committed, woke: None }
    }

    /// The next frames, or none if the stream is over.
    pub async fn next(&mut self) -> Result<Option<Next>> {
        let quiet_until = Instant::now() + KEEP_ALIVE;
        loop {
            let frames = if self.done < self.committed {
                self.read_mirror().await?
            } else {
                self.rest().await;
                match timeout_at(quiet_until, self.commits.recv()).await {
                    Ok(Ok(records)) => self.tell(&records),
                    Ok(Err(Gap::Lagged)) => self.start_afresh(),
                    Ok(Err(Gap::Stopped)) => return Ok(None),
                    Err(_) => String::new(),
                }
            };
            if self.caller.is_revoked(&self.api) {
                return Ok(None);
            } else if !frames.is_empty() {
                return Ok(Some(Next::Frames(frames)));
            } else if Instant::now() >= quiet_until {
                return Ok(Some(Next::Nothing { through: self.done }));
            }
        }
    }

    /// Lets commits gather, once those that had gathered are dealt with.
    async fn rest(&mut self) {
        if self.commits.is_empty() {
            if let Some(woke) = self.woke {
                sleep_until(woke + PACE).await;
            }
            self.woke = Some(Instant::now());
        }
    }

    /// The frames of a commit. One that is large, or not next in line, is left to the mirror.
    fn tell(&mut self, records: &[Record]) -> String {
        let mut frames = String::new();
        let new = &records[records.partition_point(|record| record.seq() <= self.done)..];
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return frames };
        self.committed = last.seq();
        let events: usize = new.iter().map(|record| record.event_count().max(1)).sum();
        if first.seq() == self.done + 1 && events <= INLINE_EVENTS {
            frames.extend(new.iter().filter_map(|record| self.telling.frame(record)));
            self.done = last.seq();
        }
        frames
    }

    fn start_afresh(&mut self) -> String {
        self.commits = self.api.shard.subscribe();
        self.committed = self.api.shard.peek(|world| world.seq());
        String::new()
    }

    async fn read_mirror(&mut self) -> Result<String> {
        let (telling, first) = (self.telling, self.done + 1);
        let last = self.committed.min(self.done + READ_RECORDS);
        let read = self.api.aside(&self.caller, Lane::Long, move |api, _| {
            let (mut frames, mut done) = (String::new(), None);
            for record in api.archive(last)?.records(first..=last)? {
                let record = record?;
                frames.extend(telling.frame(&record));
                done = Some(record.seq());
                if frames.len() >= READ_BYTES {
                    break;
                }
            }
            let missing = || Fault::internal(format!("the mirror lacks record {first}"));
            Ok((frames, done.ok_or_else(missing)?))
        });
        let (frames, done) = read.await?;
        self.done = done;
        Ok(frames)
    }
}
