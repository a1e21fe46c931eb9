//! Sentences about orders, and the operator's doings.

use serde_json::Map;

use crate::model::log::order::{LoggedOrder, table_in};
use crate::model::rule_change::{self, UNDER_WAY};
use crate::model::{Cast, operator, revocation};
use crate::prelude::*;
use crate::view::wording::words;

impl revocation::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Revoked { lord } = self;
        let holder = lord.map_or("the operator", |lord| cast.name(lord));
        Some(format!("Every token of {holder} is revoked"))
    }
}

impl operator::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::SpeedSet { speed } => format!("The world now runs at speed {speed}"),
            Self::Paused => "The world is paused".into(),
            Self::Resumed => "The world runs again".into(),
            Self::TokenIssued { lord } => format!("{} is given a token", cast.name(lord)),
            Self::Granted { lord, gifts, reason } if reason.is_empty() => {
                format!("{} is granted {gifts}", cast.name(lord))
            }
            Self::Granted { lord, gifts, reason } => {
                format!("{} is granted {gifts} ({reason})", cast.name(lord))
            }
            Self::SkipOrdered { timer, .. } => format!("To be skipped: {}", timer.tell(cast)),
            Self::Skipped { .. } => "It is skipped, as the operator ordered".into(),
        })
    }
}

impl LoggedOrder {
    pub fn tell(&self, cast: &Cast) -> String {
        let sender = self.by.map_or("The operator", |lord| cast.name(lord));
        match table_in(&self.fields) {
            fields if fields.is_empty() => format!("{sender} orders {}", self.command),
            fields => format!("{sender} orders {}: {}", self.command, list_fields(&fields)),
        }
    }

    /// The same as its lord reads it, who may have filled in a form and never seen the order.
    pub fn tell_plainly(&self, cast: &Cast) -> String {
        let sender = self.by.map_or("The operator", |lord| cast.name(lord));
        let told = format!("{sender} orders {}", self.command.words());
        match table_in(&self.fields) {
            fields if fields.is_empty() => told,
            fields => format!("{told}: {}", list_plainly(&fields, false)),
        }
    }
}

/// Keys stay as an order spells them, so that the operator can search for one or send it again.
fn list_fields(fields: &Map<String, Value>) -> String {
    let given = fields.iter().filter(|(_, value)| !value.is_null());
    let told = given.map(|(key, value)| match value {
        Value::Array(items) if items.len() > 6 => format!("{} {key}", items.len()),
        value => format!("{key} {}", spell(value)),
    });
    told.collect::<Vec<_>>().join(", ")
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(fields) => format!("({})", list_fields(fields)),
        Value::Array(items) if !items.iter().all(Value::is_number) => {
            format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(", "))
        }
        other => other.to_string(),
    }
}

/// The fields of a lord's order whose text is a word of the rules. Any other may be a name.
const KEYED: &[&str] = &[
    "artillery",
    "building",
    "card",
    "kind",
    "move",
    "promotion",
    "queue",
    "stat",
    "title",
    "topic",
];

/// Keys are put into words, names are left as they are, and a list of tables is only counted. A
/// table within an order holds no names.
fn list_plainly(fields: &Map<String, Value>, is_within: bool) -> String {
    let told = fields.iter().map(|(key, value)| {
        let is_keyed = is_within || KEYED.iter().any(|keyed| keyed.eq_ignore_ascii_case(key));
        let key = words(key);
        match value {
            Value::String(text) if is_keyed => format!("{key} {}", words(text)),
            Value::String(text) => format!("{key} {text}"),
            Value::Object(inner) => format!("{key} ({})", list_plainly(inner, true)),
            Value::Array(items) if items.iter().all(Value::is_number) => format!("{key} {value}"),
            Value::Array(items) => format!("{key} ({} listed)", items.len()),
            other => format!("{key} {other}"),
        }
    });
    told.collect::<Vec<_>>().join(", ")
}

impl rule_change::Event {
    pub fn tell(&self, _: &Cast) -> Option<String> {
        Some(format!("The rules have changed: {UNDER_WAY}"))
    }
}
