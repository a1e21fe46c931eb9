//! The options of the commands that use a bucket.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use holdfast_world::Span;

use crate::bucket::protocol::{Ack, Outbox};
use crate::bucket::{self, Address, Bucket};
use crate::cli::{Failure, Result};

/// How often `--ack local` uploads, unless told.
const LOCAL_GAP: Duration = Duration::from_millis(200);
/// How often a follower reads the bucket, unless told.
const POLL: Duration = Duration::from_millis(200);

/// How a bucket is reached.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "The bucket")]
pub(in crate::cli) struct Access {
    /// With no AWS_ACCESS_KEY_ID, take credentials from this machine's, pod's or task's own role
    #[arg(long, requires = "url")]
    machine_role: bool,
}

/// How a shard follows a bucket, and writes to it.
#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "The bucket")]
pub(in crate::cli) struct Conduct {
    /// Become the writer once the writer has been silent this long [default: 10s for `run`; never
    /// for `follow`]
    #[arg(long, value_name = "DURATION", requires = "url")]
    #[arg(value_parser = |text: &str| duration(text, 1000..=3_600_000, "1s to 1h"))]
    pub take_over_after: Option<Duration>,
    /// What an order waits for before it is answered [default: bucket]
    #[arg(long, value_enum, ignore_case = true, requires = "url")]
    ack: Option<Ack>,
    /// The least time between two uploads; longer is cheaper [default: 0s; 200ms with --ack local]
    #[arg(long, value_name = "DURATION", requires = "url")]
    #[arg(value_parser = |text: &str| duration(text, 0..=1000, "0s to 1s"))]
    upload_every: Option<Duration>,
    /// How often the bucket is read while following a world that is not idle [default: 200ms]
    #[arg(long, value_name = "DURATION", requires = "url")]
    #[arg(value_parser = |text: &str| duration(text, 10..=4000, "10ms to 4s"))]
    poll_every: Option<Duration>,
    #[command(flatten)]
    pub access: Access,
}

impl Conduct {
    pub fn is_acked_locally(&self) -> bool {
        self.ack == Some(Ack::Local)
    }

    /// Whether any option was given that only a writer uses.
    pub fn is_for_a_writer(&self) -> bool {
        self.ack.is_some() || self.upload_every.is_some()
    }

    pub(super) fn outbox(&self) -> Outbox {
        let usual = if self.is_acked_locally() { LOCAL_GAP } else { Duration::ZERO };
        Outbox::new(self.ack.unwrap_or_default(), self.upload_every.unwrap_or(usual))
    }

    pub(super) fn poll(&self) -> Duration {
        self.poll_every.unwrap_or(POLL)
    }
}

/// A bucket, and the name by which messages call it.
#[derive(Clone)]
pub(in crate::cli) struct Reached {
    pub address: Address,
    pub bucket: Arc<Bucket>,
}

impl Access {
    /// The URL is read here and not by clap, which would repeat one that has a password in it.
    pub fn reach(self, url: &str) -> Result<Reached> {
        let address = Address::new(url, self.machine_role).map_err(Failure::unusable)?;
        let bucket = Bucket::at(&address);
        let bucket = bucket.map_err(|cause| Failure::unusable(format!("{address}: {cause}")))?;
        Ok(Reached { address, bucket: Arc::new(bucket) })
    }
}

impl Reached {
    pub fn failure(&self, error: bucket::Error) -> Failure {
        match error {
            bucket::Error::Local(cause) => Failure::unusable(cause),
            error => Failure::unusable(format!("{}: {error}", self.address)),
        }
    }
}

fn duration(
    text: &str,
    millis: RangeInclusive<u64>,
    range: &str,
) -> std::result::Result<Duration, String> {
    let given = text.parse::<Span>().map_err(|error| error.to_string())?.millis();
    millis.contains(&given).then(|| Duration::from_millis(given)).ok_or(format!("give {range}"))
}
