//! How much a client may ask for.

use std::time::{Duration, Instant};

/// The largest body from a lord, in bytes.
pub(super) const LORDS_BODY: usize = 256 << 10;
/// The largest body from the operator, a batch aside.
pub(super) const OPERATORS_BODY: usize = 1 << 20;
/// The largest batch of orders, in bytes and in orders.
pub(super) const BATCH_BODY: usize = 8 << 20;
pub(super) const BATCH_ORDERS: usize = 4096;
/// The largest request line and headers together.
pub(super) const HEAD: usize = 32 << 10;
/// A body counts against the rate as one more request for each so many bytes.
pub(super) const BYTES_A_REQUEST: usize = 1024;
/// How many event streams a lord's token may have open.
pub(super) const STREAMS: usize = 16;
/// How many slow reads a lord's token may have waiting.
pub(super) const WAITING_READS: usize = 64;
/// How many seconds' worth of its rate a token may spend at once.
const BURST_SECONDS: f64 = 2.0;
/// File descriptors that connections leave to the log and the snapshots.
const SPARE_FILES: u64 = 384;

/// The limits that an operator can set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Requests a second for each lord's token, or 0 for any number. The operator has no limit.
    pub rate: u32,
    /// Connections open at once.
    pub connections: u32,
    /// How long a client may stay idle, take over a request, or leave a response unread.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { rate: 500, connections: 16_384, patience: Duration::from_secs(30) }
    }
}

impl Limits {
    /// The same, with no more connections than the process has file descriptors for: a shard that
    /// cannot open its next log file has to stop.
    pub(super) fn within_open_files(self) -> Limits {
        let wanted = u64::from(self.connections) + SPARE_FILES;
        let allowed = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted);
        if allowed >= wanted {
            return self;
        }
        let connections = allowed.saturating_sub(SPARE_FILES).max(allowed / 4) as u32;
        tracing::info!(
            "the limit of {allowed} open files leaves room for {connections} connections"
        );
        Limits { connections, ..self }
    }
}

/// What a token has spent of its rate.
#[derive(Debug)]
pub(super) struct Allowance {
    spent: f64,
    as_of: Instant,
}

impl Allowance {
    pub fn new(now: Instant) -> Allowance {
        Allowance { spent: 0.0, as_of: now }
    }

    /// Spends one request, or says how long it is until one can be.
    pub fn spend(&mut self, rate: u32, now: Instant) -> Result<(), Duration> {
        let (rate, passed) = (f64::from(rate), now.saturating_duration_since(self.as_of));
        self.spent = (self.spent - passed.as_secs_f64() * rate).max(0.0);
        self.as_of = self.as_of.max(now);
        let excess = self.spent + 1.0 - rate * BURST_SECONDS;
        if excess > 0.0 {
            return Err(Duration::from_secs_f64(excess / rate));
        }
        self.spent += 1.0;
        Ok(())
    }

    /// Adds to the cost of a request that has been let in.
    pub fn surcharge(&mut self, requests: usize) {
        self.spent += requests as f64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_spends_two_seconds_at_once_and_then_keeps_to_its_rate() {
        let start = Instant::now();
        let mut allowance = Allowance::new(start);
        let mut granted_at = |seconds: f64| {
            let now = start + Duration::from_secs_f64(seconds);
            (0..100).filter(|_| allowance.spend(4, now).is_ok()).count()
        };
        // 4 x 2 at once, 4 x 0.5 half a second later, and rest saves up no more than the burst.
        assert_eq!([0.0, 0.5, 60.0].map(&mut granted_at), [8, 2, 8]);
        allowance.surcharge(3);
        // (3 + 1) requests over, at 4 a second.
        assert_eq!(allowance.spend(4, start), Err(Duration::from_secs(1)));
    }
}
