//! An order as the log holds it.

use serde_json::Map;
use smol_str::SmolStr;

use super::cast::Cast;
use crate::prelude::*;

/// An order's id, with a hash of the rest by which a retry is told from a reuse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ticket {
    pub id: SmolStr,
    pub fingerprint: u64,
}

pub(crate) fn table_in(fields: &str) -> Map<String, Value> {
    serde_json::from_str(fields).unwrap_or_default()
}

pub(crate) fn texts_in(fields: &str) -> Vec<String> {
    table_in(fields).values().filter_map(Value::as_str).map(str::to_owned).collect()
}

pub(crate) fn whole_order(
    by: Option<&Name>,
    command: &str,
    fields: Map<String, Value>,
    ticket: Option<&Ticket>,
) -> Value {
    let mut order = Map::new();
    order.extend(by.map(|by| ("by".into(), json!(by))));
    order.insert("command".into(), command.into());
    order.extend(fields);
    order.extend(ticket.map(|ticket| ("id".into(), ticket.id.as_str().into())));
    order.into()
}

/// An order in the log. Its fields stay JSON text, so a command can gain a field without a new
/// format, and a rebuild never has to understand them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LoggedOrder {
    pub by: Option<LordId>,
    pub ticket: Option<Ticket>,
    pub command: Key,
    pub fields: String,
}

impl LoggedOrder {
    pub fn to_json(&self, cast: &Cast) -> Value {
        let by = self.by.and_then(|lord| cast.find(lord.into()));
        whole_order(by, &self.command, table_in(&self.fields), self.ticket.as_ref())
    }

    /// The texts among its fields.
    pub fn names_given(&self) -> Vec<String> {
        texts_in(&self.fields)
    }
}
