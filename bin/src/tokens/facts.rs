//! What is stored about tokens and invitations, in a folder and in a bucket.
//!
//! A fact is never changed or taken back, and their order does not matter, so any two stores of
//! them are merged by taking all that either has. Every hash is in hexadecimal.

use chrono::{DateTime, Utc};
use holdfast_world::text::Name;
use holdfast_world::{LordId, Subject, World};
use serde::{Deserialize, Serialize};

/// How much of a hash names its token or invitation in public.
const ID_DIGITS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fact {
    Invitation(Invitation),
    /// A `join` is about to be given. The world knows whether it was carried out.
    Claim(Joining),
    /// It was, which the world will forget.
    Use(Joining),
    /// The token or the invitation with this hash is void.
    Revoked(String),
    #[serde(untagged)]
    Pass(Pass),
}

/// What a token stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub hash: String,
    /// The name that they had then. With none, the operator.
    pub lord: Option<Name>,
    /// The record that issued it, or the last before it was made.
    pub seq: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Invitation {
    pub hash: String,
    pub uses: u32,
    pub note: Option<String>,
    /// The last record before it was made.
    pub seq: u64,
    pub made: DateTime<Utc>,
    pub expires: DateTime<Utc>,
}

/// One newcomer's use of an invitation.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Joining {
    /// The hash of their request, by which a retry is known.
    pub key: String,
    /// The invitation's hash.
    pub invitation: String,
    pub lord: Name,
    /// For a claim, the last record before it. For a use, that of the `join`.
    pub seq: u64,
    pub made: DateTime<Utc>,
}

impl Fact {
    /// Whether it is about the operator's token, which each folder has for itself.
    pub(super) fn is_operators(&self) -> bool {
        matches!(self, Fact::Pass(Pass { lord: None, .. }))
    }

    /// Whether it holds in a copy of the world that ends at record `last`. Going back in time
    /// revives nothing that was revoked.
    pub(super) fn holds_by(&self, last: u64) -> bool {
        match self {
            Fact::Pass(Pass { seq, .. })
            | Fact::Invitation(Invitation { seq, .. })
            | Fact::Claim(Joining { seq, .. })
            | Fact::Use(Joining { seq, .. }) => *seq <= last,
            Fact::Revoked(_) => true,
        }
    }
}

impl Pass {
    /// One for the operator.
    pub fn operators(hash: String, seq: u64) -> Pass {
        Pass { hash, lord: None, seq, label: None, made: None }
    }

    /// Its holder in `world`, unless an order has revoked it. The operator is `Some(None)`.
    pub fn holder(&self, world: &World) -> Option<Option<LordId>> {
        let lord = match &self.lord {
            None => None,
            Some(name) => Some(lord_once_named(world, name)?),
        };
        world.honours_token(lord, self.seq).then_some(lord)
    }
}

pub(super) fn lord_once_named(world: &World, name: &Name) -> Option<LordId> {
    match world.subject("lords", name)? {
        Subject::Lord(lord) => Some(lord),
        _ => None,
    }
}

/// What a token or an invitation with this hash is called in lists.
pub(crate) fn id_of(hash: &str) -> &str {
    hash.get(..ID_DIGITS).unwrap_or(hash)
}

/// Whether `id`, as someone has typed it, names what has this hash.
pub(super) fn is_id_of(id: &str, hash: &str) -> bool {
    id.trim().eq_ignore_ascii_case(id_of(hash))
}
