//! What a shard knows of the bucket that it writes to or follows.

use std::fmt::Debug;
use std::time::Duration;

use holdfast_persistence::Commit;

use super::Unavailable;
use crate::tokens::Fact;

/// Somewhere off the machine that must have things before anyone is told of them. Each call blocks
/// for as long as that takes, and after an error nothing more is held.
pub(crate) trait Backing: Reporter {
    fn hold_commit(&self, commit: &Commit) -> Result<(), String>;

    fn hold_facts(&self, facts: &[Fact]) -> Result<(), String>;
}

/// Says how a shard stands with its bucket. It is asked for each order, so it must be quick.
pub(crate) trait Reporter: Debug + Send + Sync {
    fn standing(&self) -> Standing;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Writer,
    /// A follower that will take over.
    Standby,
    Follower,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub role: Role,
    /// How many writers the bucket has had.
    pub epoch: u64,
    /// For the writer, the age of the oldest commit that the bucket lacks. For others, how long it
    /// is since they were last seen to have all that the bucket had.
    pub lag: Duration,
    pub is_away: bool,
    /// Whether the bucket has lately shown this shard to be its writer.
    pub is_sure: bool,
    /// How many requests of each kind the bucket has been sent.
    pub requests: [(&'static str, u64); 4],
}

impl Role {
    pub const ALL: [Role; 3] = [Role::Writer, Role::Standby, Role::Follower];

    pub fn name(self) -> &'static str {
        match self {
            Role::Writer => "writer",
            Role::Standby => "standby",
            Role::Follower => "follower",
        }
    }
}

impl Standing {
    /// Why an order would get no reply just now.
    pub fn refusal(&self) -> Option<Unavailable> {
        match self.role {
            Role::Writer => self.is_away.then_some(Unavailable::BucketAway),
            Role::Standby | Role::Follower => Some(Unavailable::Following),
        }
    }
}

impl dyn Reporter {
    /// Resolves once a reply is no longer worth waiting for.
    pub(super) async fn refusal(&self) -> Unavailable {
        loop {
            tokio::time::sleep(Duration::from_millis(250)).await;
            if let Some(refusal) = self.standing().refusal() {
                return refusal;
            }
        }
    }
}
