//! Adding to the bucket's log, for as long as nobody else has.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::watch::{ASK, ASK_INTERVAL, ASK_PATIENCE, Ask, BEATS};
use super::{Bucket, Head, Kind, Outbox, Spacing, Store, frame};
use crate::bucket::{Error, Result};

/// A heartbeat stops this long after it was asked for. A standby that is still there asks again.
const ASK_LASTS: Duration = Duration::from_secs(600);
/// The wait after a step that failed doubles from the first of these to the second.
const FIRST_RETRY: Duration = Duration::from_millis(25);
const LAST_RETRY: Duration = Duration::from_millis(400);

#[derive(Debug)]
pub(crate) struct Writer {
    head: Head,
    /// The next object and when it was made, from the first try until it is known to be there.
    in_doubt: Option<(Vec<u8>, Duration)>,
    /// The heartbeat that standbys want, and until when.
    beat: Option<(Duration, Duration)>,
    /// When the last object was made; none if a standby has asked for one since.
    wrote_at: Option<Duration>,
    /// The last ask that was read, when the last look for one began, and when the next is due.
    ask: Option<Vec<u8>>,
    looked_at: Option<Duration>,
    next_look: Duration,
    /// The number and the bytes of the head at the last checkpoint, and when the next may be.
    checkpointed: (u64, u64),
    rested_at: Duration,
}

impl Writer {
    /// The writer whose claim is `head`. It keeps up the heartbeat of the one before.
    pub(super) fn new(head: Head, checkpoint: &Head, now: Duration) -> Writer {
        Writer {
            beat: head.beat().map(|beat| (beat, now + ASK_LASTS)),
            head,
            in_doubt: None,
            wrote_at: None,
            ask: None,
            looked_at: None,
            next_look: now,
            checkpointed: (checkpoint.number, checkpoint.bytes),
            rested_at: now,
        }
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    /// Whether it has handed over, and has no more to do.
    pub fn has_released(&self) -> bool {
        self.head.kind == Kind::Release
    }

    /// Does whatever is due. After [`Error::Away`] it can be called again.
    pub async fn step(&mut self, bucket: &Bucket<impl Store>, outbox: &Mutex<Outbox>) -> Result {
        let outbox = || outbox.lock().unwrap_or_else(PoisonError::into_inner);
        let now = bucket.now();
        let is_due = self.next_object(&outbox()).is_some_and(|due| due <= now);
        // An upload that is in doubt comes first, and otherwise a busy writer still looks for asks.
        let stepped = if self.in_doubt.is_none() && self.next_look <= now {
            self.look_for_ask(bucket).await
        } else if is_due {
            if self.in_doubt.is_none() {
                self.in_doubt = Some((self.compose(&mut outbox(), now), now));
            }
            self.upload(bucket).await.inspect(|()| outbox().confirm())
        } else {
            return Ok(());
        };
        let sure_until = match stepped {
            Err(Error::Deposed) => Duration::ZERO,
            _ => self.sure_until(),
        };
        outbox().note_step(stepped.is_err(), sure_until);
        stepped
    }

    /// When the next step is due, unless something is pushed before then.
    pub fn next_step(&self, outbox: &Outbox, now: Duration) -> Duration {
        match outbox.failures() {
            0 => self.next_object(outbox).unwrap_or(Duration::MAX).min(self.next_look),
            failures => now + (FIRST_RETRY * (1 << (failures - 1).min(8))).min(LAST_RETRY),
        }
    }

    /// The head, if a checkpoint is now due there.
    pub fn take_checkpoint(&mut self, spacing: &Spacing, now: Duration) -> Option<Head> {
        let (number, bytes) = self.checkpointed;
        let is_due = self.head.number - number >= spacing.objects
            || self.head.bytes - bytes >= 4 * spacing.segment_bytes as u64;
        (is_due && now >= self.rested_at).then(|| {
            self.checkpointed = (self.head.number, self.head.bytes);
            self.rested_at = now + spacing.rest;
            self.head.clone()
        })
    }

    fn next_object(&self, outbox: &Outbox) -> Option<Duration> {
        if self.in_doubt.is_some() {
            return Some(Duration::ZERO);
        }
        let beat = self.beat.map(|(beat, _)| self.wrote_at.map_or(Duration::ZERO, |at| at + beat));
        beat.into_iter().chain(outbox.due()).min()
    }

    /// A standby waits out the beats that were promised, or else its ask.
    fn sure_until(&self) -> Duration {
        match self.beat {
            Some((beat, _)) => self.wrote_at.map(|at| at + beat * BEATS),
            None => self.looked_at.map(|at| at + ASK_PATIENCE),
        }
        .unwrap_or_default()
    }

    fn compose(&mut self, outbox: &mut Outbox, now: Duration) -> Vec<u8> {
        self.beat = self.beat.filter(|(_, until)| now < *until);
        let kind = if outbox.is_closed() { Kind::Release } else { Kind::Commits };
        let (parcel, beat) = (outbox.take(now), self.beat.map(|(beat, _)| beat));
        self.head.compose(kind, self.head.writer, beat, &parcel.entries, parcel.facts)
    }

    async fn upload(&mut self, bucket: &Bucket<impl Store>) -> Result {
        let Some((object, made_at)) = &self.in_doubt else { return Ok(()) };
        if !bucket.create_or_find(&self.head.next_name(), object).await? {
            return Err(Error::Deposed);
        }
        self.head.pass(object)?;
        (self.wrote_at, self.in_doubt) = (Some(*made_at), None);
        Ok(())
    }

    async fn look_for_ask(&mut self, bucket: &Bucket<impl Store>) -> Result {
        let began = bucket.now();
        let found = bucket.store.get(ASK).await?;
        (self.looked_at, self.next_look) = (Some(began), bucket.now() + ASK_INTERVAL);
        if found == self.ask {
            return Ok(());
        }
        let ask = found.as_ref().and_then(|object| frame::decode::<Ask>(ASK, object).ok());
        // An ask of a later epoch shows that we are deposed, which the heartbeat will confirm.
        if let Some((ask, _)) = ask.filter(|(ask, _)| ask.epoch >= self.head.epoch()) {
            let asked = Duration::from_millis(ask.beat_ms).min(Duration::from_secs(3600));
            let beat = self.beat.map_or(asked, |(beat, _)| beat.min(asked));
            (self.beat, self.wrote_at) = (Some((beat, began + ASK_LASTS)), None);
        }
        self.ask = found;
        Ok(())
    }
}
