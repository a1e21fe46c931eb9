//! What the sender of an order is told.

use serde::Serializer;
use serde::ser::SerializeMap;

use super::refusal::Refusal;
use crate::prelude::*;

/// What came of an order, as its record stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Accepted(Vec<(Key, Detail)>),
    Refused(Refusal),
}

/// One more field of an accepted order's reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Detail {
    Number(u64),
    Text(String),
    Names(Vec<Name>),
    Counts(Counts),
}

impl From<u64> for Detail {
    fn from(number: u64) -> Detail {
        Detail::Number(number)
    }
}

impl From<WorldTime> for Detail {
    fn from(time: WorldTime) -> Detail {
        Detail::Number(time.millis())
    }
}

impl From<String> for Detail {
    fn from(text: String) -> Detail {
        Detail::Text(text)
    }
}

impl From<Name> for Detail {
    fn from(name: Name) -> Detail {
        Detail::Text(name.as_str().to_owned())
    }
}

impl From<Vec<Name>> for Detail {
    fn from(names: Vec<Name>) -> Detail {
        Detail::Names(names)
    }
}

impl From<Counts> for Detail {
    fn from(counts: Counts) -> Detail {
        Detail::Counts(counts)
    }
}

/// The reply to an order. It serializes as `{"ok":true,"seq":41,...}` or
/// `{"ok":false,"code":"...","message":"..."}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    record: Option<(u64, WorldTime)>,
    answer: Answer,
}

impl Reply {
    pub(crate) fn logged(seq: u64, time: WorldTime, answer: Answer) -> Reply {
        Reply { record: Some((seq, time)), answer }
    }

    pub(crate) fn unlogged(answer: Answer) -> Reply {
        Reply { record: None, answer }
    }

    /// Whether the order was accepted.
    pub fn is_ok(&self) -> bool {
        self.refusal().is_none()
    }

    /// The order's record. A malformed order and a preview have none.
    pub fn seq(&self) -> Option<u64> {
        self.record.map(|(seq, _)| seq)
    }

    /// Why the order was refused, if it was.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.answer {
            Answer::Accepted(_) => None,
            Answer::Refused(refusal) => Some(refusal),
        }
    }
}

/// The reply to an order that never reached the log.
impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Reply {
        Reply::unlogged(Answer::Refused(refusal))
    }
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reply = serializer.serialize_map(None)?;
        reply.serialize_entry("ok", &self.is_ok())?;
        if let Some((seq, time)) = &self.record {
            reply.serialize_entry("seq", seq)?;
            reply.serialize_entry("time", time)?;
        }
        match &self.answer {
            Answer::Refused(refusal) => {
                reply.serialize_entry("code", refusal.code())?;
                reply.serialize_entry("message", refusal.message())?;
                if let Some(text) = refusal.text() {
                    reply.serialize_entry("text", &text)?;
                }
            }
            Answer::Accepted(details) => {
                for (key, detail) in details {
                    match detail {
                        Detail::Number(number) => reply.serialize_entry(key, number)?,
                        Detail::Text(text) => reply.serialize_entry(key, text)?,
                        Detail::Names(names) => reply.serialize_entry(key, names)?,
                        Detail::Counts(counts) => reply.serialize_entry(key, counts)?,
                    }
                }
            }
        }
        reply.end()
    }
}
