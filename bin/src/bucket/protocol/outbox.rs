//! What waits to go to the bucket, and when it may be answered.

use std::time::Duration;

use super::Entries;
use crate::tokens::Fact;

/// With [`Ack::Local`], nothing is answered while the bucket lacks something as old as this.
pub(crate) const LOCAL_WINDOW: Duration = Duration::from_secs(2);
/// Nor while this much waits.
const LOCAL_BYTES: usize = 16 << 20;
/// The bucket is away once something has waited this long, or this many uploads have failed.
const AWAY_AFTER: Duration = Duration::from_secs(3);
const AWAY_FAILURES: u32 = 3;

/// What an order waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Ack {
    /// The bucket and this machine's disk. Nothing that is answered can be lost.
    #[default]
    Bucket,
    /// This machine's disk. A take-over can lose the last 2 seconds of answered orders.
    Local,
}

/// What goes into one object.
#[derive(Debug, Default)]
pub(super) struct Parcel {
    pub entries: Entries,
    pub facts: Vec<Fact>,
}

/// Each push gets the next ticket, from 1, and they reach the bucket in that order.
#[derive(Debug, Default)]
pub(crate) struct Outbox {
    ack: Ack,
    /// The least time from one upload of commits to the next.
    gap: Duration,
    /// What has been pushed and not taken, and since when.
    waiting: Option<(Parcel, Duration)>,
    /// The last ticket of what is being uploaded, and when its first was pushed.
    sending: Option<(u64, Duration)>,
    pushed: u64,
    held: u64,
    next_upload: Duration,
    /// No standby will have taken over before this, if clocks run at the same rate.
    sure_until: Duration,
    failures: u32,
    is_closed: bool,
}

impl Outbox {
    pub fn new(ack: Ack, gap: Duration) -> Outbox {
        Outbox { ack, gap, ..Outbox::default() }
    }

    pub fn push(&mut self, entries: &Entries, facts: &[Fact], now: Duration) -> u64 {
        let (parcel, _) = self.waiting.get_or_insert_with(|| (Parcel::default(), now));
        parcel.entries.extend(entries);
        parcel.facts.extend_from_slice(facts);
        self.pushed += 1;
        self.pushed
    }

    /// Has the writer send what is left, and hand over.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    /// Whether the bucket has what `ticket` stands for.
    pub fn is_held(&self, ticket: u64) -> bool {
        ticket <= self.held
    }

    /// Whether what `ticket` stands for may be committed here, shown and answered.
    pub fn may_answer(&self, ticket: u64, now: Duration) -> bool {
        let bytes = self.waiting.as_ref().map_or(0, |(parcel, _)| parcel.entries.bytes().len());
        let is_close = self.lag(now) < LOCAL_WINDOW && bytes < LOCAL_BYTES;
        self.is_held(ticket) || self.ack == Ack::Local && is_close && self.is_sure(now)
    }

    /// How long the oldest thing that the bucket lacks has waited.
    pub fn lag(&self, now: Duration) -> Duration {
        let waiting = self.waiting.as_ref().map(|(_, since)| *since);
        let oldest = self.sending.map(|(_, since)| since).or(waiting);
        oldest.map_or(Duration::ZERO, |since| now.saturating_sub(since))
    }

    /// Whether orders would wait in vain.
    pub fn is_away(&self, now: Duration) -> bool {
        self.failures >= AWAY_FAILURES || self.lag(now) >= AWAY_AFTER
    }

    /// Whether the bucket has lately shown that this shard is still its writer.
    pub fn is_sure(&self, now: Duration) -> bool {
        now < self.sure_until
    }

    /// How many steps have failed since one last succeeded.
    pub fn failures(&self) -> u32 {
        self.failures
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// When what waits is to be uploaded.
    pub fn due(&self) -> Option<Duration> {
        let paced = self.waiting.as_ref().map(|_| self.next_upload);
        if self.is_closed { Some(Duration::ZERO) } else { paced }
    }

    pub(super) fn take(&mut self, now: Duration) -> Parcel {
        let Some((parcel, since)) = self.waiting.take() else { return Parcel::default() };
        (self.sending, self.next_upload) = (Some((self.pushed, since)), now + self.gap);
        parcel
    }

    /// The bucket has all that was taken.
    pub(super) fn confirm(&mut self) {
        self.held = self.sending.take().map_or(self.held, |(ticket, _)| ticket);
    }

    pub(super) fn note_step(&mut self, has_failed: bool, sure_until: Duration) {
        self.failures = if has_failed { self.failures.saturating_add(1) } else { 0 };
        self.sure_until = sure_until;
    }
}
