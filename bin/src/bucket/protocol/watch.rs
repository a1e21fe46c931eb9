//! How a standby judges that the writer is gone.
//!
//! A writer with no standby has no heartbeat, since each beat is a request to be paid for. So a
//! standby first asks for one, in an object that the writer reads every [`ASK_INTERVAL`].

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Head;

/// The object in which a standby asks for a heartbeat.
pub(super) const ASK: &str = "standby";
/// How often a writer reads it.
pub(super) const ASK_INTERVAL: Duration = Duration::from_secs(2);
/// How long a standby gives the writer to answer.
pub(super) const ASK_PATIENCE: Duration = Duration::from_secs(4);
/// A writer is given up when it has missed this many beats.
pub(super) const BEATS: u32 = 3;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ask {
    /// The epoch of the writer who is asked.
    pub epoch: u64,
    pub beat_ms: u64,
    /// The asker's run and the head that it had seen, which tell a new ask from the last.
    pub run: u64,
    pub number: u64,
}

#[derive(Debug)]
pub(super) struct Watch {
    patience: Duration,
    /// How long the bucket has been seen to get nothing new.
    silence: Duration,
    /// The epoch whose writer has been asked, and for how long it has not answered.
    asked: Option<(u64, Duration)>,
    looked_at: Duration,
}

impl Watch {
    pub fn new(patience: Duration, now: Duration) -> Watch {
        Watch { patience, silence: Duration::ZERO, asked: None, looked_at: now }
    }

    /// The bucket has moved on to `head`.
    pub fn heard(&mut self, head: &Head, now: Duration) {
        let is_pending = |&(epoch, waited): &(u64, Duration)| {
            epoch == head.epoch() && waited < ASK_PATIENCE && !self.is_promised(head)
        };
        (self.asked, self.silence) = (self.asked.filter(is_pending), Duration::ZERO);
        self.looked_at = now;
    }

    /// The bucket had nothing new at `now`. A long time between two looks counts for little, since
    /// a store that kept us waiting may have kept the writer waiting too.
    pub fn heard_nothing(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.looked_at).min(self.patience / 2);
        self.silence += passed;
        self.asked.iter_mut().for_each(|(_, waited)| *waited += passed);
        self.looked_at = now;
    }

    /// The time up to `now` says nothing of the writer.
    pub fn disregard(&mut self, now: Duration) {
        self.looked_at = now;
    }

    /// What to ask of the writer, if that is needed and has not been done.
    pub fn ask(&self, head: &Head, run: u64) -> Option<Ask> {
        let (epoch, beat_ms) = (head.epoch(), (self.patience / BEATS).as_millis() as u64);
        let is_needed = self.asked.is_none() && !self.is_promised(head);
        is_needed.then_some(Ask { epoch, beat_ms, run, number: head.number })
    }

    pub fn has_asked(&mut self, ask: &Ask, now: Duration) {
        (self.asked, self.looked_at) = (Some((ask.epoch, Duration::ZERO)), now);
    }

    pub fn has_given_up(&self, head: &Head) -> bool {
        let is_unanswered = self.asked.is_some_and(|(_, waited)| waited >= ASK_PATIENCE);
        self.silence >= self.patience && (self.is_promised(head) || is_unanswered)
    }

    /// The longest to wait before looking again.
    pub fn longest_wait(&self) -> Duration {
        let left = self.patience.checked_sub(self.silence).filter(|left| !left.is_zero());
        left.unwrap_or(Duration::MAX).min(self.patience / 4)
    }

    fn is_promised(&self, head: &Head) -> bool {
        head.beat().is_some_and(|beat| beat <= self.patience / BEATS)
    }
}
