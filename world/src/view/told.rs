//! The JSON in which records and their events are sent.

use utoipa::openapi::Ref;

use crate::model::log::reply::Reply;
use crate::prelude::*;

/// A record, as far as its reader may see it.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = Record)]
pub struct ToldRecord {
    pub(super) seq: u64,
    pub(super) time: WorldTime,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = order_schema)]
    pub(super) order: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(schema_with = reply_schema)]
    pub(super) reply: Option<Reply>,
    /// What set the record off, as a sentence. A lord has it only with their own order.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) text: Option<String>,
    /// The paths of what it concerns (operator).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) about: Option<Vec<String>>,
    /// The record that set its timer, or null if no timer set it off (operator).
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u64>)]
    pub(super) cause: Option<Option<u64>>,
    pub(super) events: Vec<ToldEvent>,
}

fn order_schema() -> Ref {
    Ref::from_schema_name("Order")
}

fn reply_schema() -> Ref {
    Ref::from_schema_name("Reply")
}

/// A lord, and any brief stream, has events as news. The operator has them as they were logged.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = Event)]
pub(super) enum ToldEvent {
    News(News),
    Logged(LoggedEvent),
}

/// The news in one record.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct Bulletin {
    pub(super) seq: u64,
    pub(super) time: WorldTime,
    /// The paths of what it concerns (operator).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) about: Option<Vec<String>>,
    /// There is at least one.
    pub events: Vec<News>,
}

impl Bulletin {
    /// Nothing, if there are no `events`.
    pub(super) fn of(seq: u64, time: WorldTime, events: Vec<News>) -> Option<Bulletin> {
        (!events.is_empty()).then_some(Bulletin { seq, time, about: None, events })
    }
}

/// An event in words, which all who hear of it may read.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub struct News {
    /// Such as `march.set_out`.
    pub kind: String,
    /// It as a sentence.
    pub text: String,
    /// How much it matters: 0 routine, 1 ordinary, 2 serious or 3 grave.
    pub(super) weight: u8,
    /// The number of the battle that it tells of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) battle: Option<u64>,
    /// The match whose move or end it tells of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) r#match: Option<String>,
}

/// An event with its data, which can hold a lord's secrets (operator).
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
pub(super) struct LoggedEvent {
    /// Such as `march.set_out`.
    pub kind: String,
    /// It as a sentence, if it is worth one.
    #[schema(required)]
    pub text: Option<String>,
    /// Whether any lord hears of it.
    pub news: bool,
    /// Its fields as its kind stores them, with names in place of ids: any JSON.
    pub data: Value,
}
