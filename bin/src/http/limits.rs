//! How much a client may ask for.

use std::time::Duration;

/// The largest body from a lord, in bytes.
pub(super) const LORDS_BODY: usize = 256 << 10;
/// The longest text or key in a lord's body, in bytes. No name or id is nearly as long.
pub(super) const LORDS_TEXT: usize = 512;
/// The largest body from the operator, a batch aside.
pub(super) const OPERATORS_BODY: usize = 1 << 20;
/// The largest body from someone with no token.
pub(super) const STRANGERS_BODY: usize = 4 << 10;
/// The largest batch of orders, in bytes and in orders.
pub(super) const BATCH_BODY: usize = 8 << 20;
pub(super) const BATCH_ORDERS: usize = 4096;
/// The largest request line and headers together.
pub(super) const HEAD: usize = 32 << 10;
/// A body counts against the rate as one more request for each so many bytes.
pub(super) const BYTES_A_REQUEST: usize = 1024;
/// How many event streams a lord may have open.
pub(super) const STREAMS: usize = 16;
/// File descriptors left to the log, the snapshots and the connections that are past the limit.
const SPARE_FILES: u64 = 480;

/// The limits that an operator can set. Those of a lord hold for all of their tokens together, do
/// not bind the operator, and are lifted by 0.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// A lord's requests a second.
    pub rate: u32,
    /// Milliseconds a second that a lord's orders may take to decide.
    pub deciding: u32,
    /// Milliseconds a second that a lord's reads may take.
    pub reading: u32,
    /// Megabytes a day that a lord's orders, and what follows from them, may add to the log.
    pub logging: u32,
    /// A lord's orders a day of which the whole realm is told.
    pub announcements: u32,
    /// Megabytes of responses that a lord may leave unread.
    pub unread: u32,
    /// A lord's connections open at once.
    pub lords_connections: u32,
    /// Lords a minute who may join by one invitation.
    pub joins: u32,
    /// All connections open at once.
    pub connections: u32,
    /// Megabytes of the disk that lords' orders must leave free.
    pub disk_reserve: u32,
    /// How long a client may stay idle, take over a request, or leave a response unread.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            rate: 500,
            deciding: 10,
            reading: 50,
            logging: 20,
            announcements: 24,
            unread: 16,
            lords_connections: 100,
            joins: 60,
            connections: 65_536,
            disk_reserve: 256,
            patience: Duration::from_secs(30),
        }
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

pub(super) fn megabytes(count: u32) -> u64 {
    u64::from(count) * 1_000_000
}
