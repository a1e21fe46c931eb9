//! One entry of the log: an input and what came of it.

use super::cast::Cast;
use super::codec::{self, Unreadable};
use super::dispatch::{AnyEvent, AnyTimer};
use super::order::LoggedOrder;
use super::reply::{Answer, Reply};
use crate::model::battles::{self, Battle};
use crate::model::founding::Founding;
use crate::model::old::StoredEvent;
use crate::model::operator::{self, ShardEffect};
use crate::prelude::*;

/// The version in each record's envelope.
const FORMAT: u8 = 1;

/// One entry of the log: an order or a timer, and the events that came of it.
///
/// Its serde form is the exact one that `export` writes; [`Record::describe`] is for reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub(crate) seq: u64,
    pub(crate) time: WorldTime,
    pub(crate) input: Input,
    pub(crate) cause: Option<u64>,
    pub(crate) events: Vec<Logged>,
    pub(crate) cast: Cast,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    Founding(Box<Founding>),
    Order(LoggedOrder, Answer),
    Timer(AnyTimer),
    /// A build with another rules revision took the world over.
    Upgrade,
}

/// An event, with who may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Logged {
    pub audience: Audience,
    pub event: StoredEvent,
}

/// Who may read an event's sentence. The operator always may.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Audience {
    Operator,
    Everyone,
    Lords(Vec<LordId>),
}

impl Audience {
    pub fn includes(&self, lord: LordId) -> bool {
        match self {
            Audience::Operator => false,
            Audience::Everyone => true,
            Audience::Lords(lords) => lords.contains(&lord),
        }
    }
}

impl From<LordId> for Audience {
    fn from(lord: LordId) -> Audience {
        Audience::Lords(vec![lord])
    }
}

impl From<Option<LordId>> for Audience {
    fn from(lord: Option<LordId>) -> Audience {
        lord.map_or(Audience::Operator, Audience::from)
    }
}

impl<L: Into<Option<LordId>>, const N: usize> From<[L; N]> for Audience {
    fn from(lords: [L; N]) -> Audience {
        Audience::Lords(lords.into_iter().filter_map(Into::into).collect())
    }
}

impl Record {
    /// Its place in the log. The founding is record 1.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// When it happened.
    pub fn time(&self) -> WorldTime {
        self.time
    }

    /// For a timer's record, the record that set the timer.
    pub fn cause(&self) -> Option<u64> {
        self.cause
    }

    /// How many events it holds.
    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// What it is about, with the names those had at the time.
    pub fn subjects(&self) -> impl Iterator<Item = (Subject, &Name)> {
        self.cast.iter()
    }

    /// The battles fought in it.
    pub fn battles(&self) -> impl Iterator<Item = &Battle> {
        self.events.iter().filter_map(|logged| match &*logged.event {
            AnyEvent::Battles(battles::Event::Fought(battle)) => Some(&**battle),
            _ => None,
        })
    }

    /// What it asks of the shard that runs the world.
    #[doc(hidden)]
    pub fn shard_effects(&self) -> impl Iterator<Item = ShardEffect> {
        self.events.iter().filter_map(|logged| match &*logged.event {
            AnyEvent::Operator(event) => operator::effect(event, &self.cast),
            AnyEvent::Revocation(event) => event.effect(),
            _ => None,
        })
    }

    /// How the world was founded, if this is the first record.
    pub fn founding(&self) -> Option<&Founding> {
        match &self.input {
            Input::Founding(founding) => Some(founding),
            _ => None,
        }
    }

    /// What its sender was told, if this is an order's record.
    pub fn reply(&self) -> Option<Reply> {
        match &self.input {
            Input::Order(_, answer) => Some(Reply::logged(self.seq, self.time, answer.clone())),
            _ => None,
        }
    }

    /// Appends its stored form to `bytes`.
    #[doc(hidden)]
    pub fn encode_into(&self, bytes: &mut Vec<u8>) {
        codec::write(bytes, FORMAT, self);
    }

    /// Its stored form.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(256);
        self.encode_into(&mut bytes);
        bytes
    }

    /// Reads a record's stored form.
    pub fn decode(bytes: &[u8]) -> Result<Record, Unreadable> {
        codec::read(bytes, FORMAT)
    }
}
