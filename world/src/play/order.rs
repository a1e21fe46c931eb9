//! Orders, and how they are read.

use std::str::FromStr;

use smol_str::{SmolStr, ToSmolStr};

use super::commands::{COMMANDS, Command, Parsed};
use crate::model::log::order::{LoggedOrder, Ticket, table_in, texts_in, whole_order};
use crate::model::log::record::Input;
use crate::model::{Cast, Record, Refusal};
use crate::prelude::*;
use crate::text::{self, Fields};

const LONGEST_ID: usize = 128;

/// A well-formed order, not yet decided.
#[derive(Clone, Debug)]
pub struct Order {
    pub(crate) by: Option<Name>,
    pub(crate) ticket: Option<Ticket>,
    command: (&'static Key, &'static Command),
    /// The command's own fields, as they were sent, in JSON.
    fields: String,
    pub(crate) parsed: Parsed,
}

impl Order {
    /// Reads an order from its JSON, such as `{"by":"alice","command":"recall","army":"first"}`.
    pub fn from_json(order: Value) -> Result<Order, Refusal> {
        match order {
            Value::Object(fields) => Order::from_fields(fields.into()),
            _ => Err(Refusal::invalid("an order is a JSON object with a \"command\"")),
        }
    }

    fn from_fields(mut fields: Fields) -> Result<Order, Refusal> {
        let command = find_command(fields.take("command"))?;
        let by = fields.take("by").map(|by| text::read::<Name>(&by)).transpose();
        let by = by.map_err(|invalid| Invalid::new("by", invalid.message))?;
        let id = fields.take("id").map(read_id).transpose()?;
        let parsed = (command.1.parse)(&fields)?;
        let ticket = id.map(|id| Ticket { id, fingerprint: fingerprint(command.1, &fields) });
        Ok(Order { by, ticket, command, fields: printed(&fields), parsed })
    }

    /// The lord who gives it; with none, it is the operator's.
    pub fn by(&self) -> Option<&Name> {
        self.by.as_ref()
    }

    /// The same order, given by `lord`.
    #[must_use]
    pub fn given_by(self, lord: Name) -> Order {
        Order { by: Some(lord), ..self }
    }

    /// Which kind of order it is.
    pub fn command(&self) -> &'static Command {
        self.command.1
    }

    /// The order as JSON that [`Order::from_json`] reads.
    pub fn to_json(&self) -> Value {
        whole_order(self.by(), self.command.0, table_in(&self.fields), self.ticket.as_ref())
    }

    /// The texts among its fields.
    pub(crate) fn names_given(&self) -> Vec<String> {
        texts_in(&self.fields)
    }

    /// The order as it is logged, with the name that was made up for it, if one was.
    pub(crate) fn logged(&self, by: Option<LordId>, made_up: Option<&Name>) -> LoggedOrder {
        let named = |name: &Name| {
            // Only an order that spells out a null name has to be read again.
            let mut keys = self.fields.as_bytes().windows(b"name\":".len());
            if let Some(open) = self.fields.strip_suffix('}').filter(|open| *open != "{")
                && !keys.any(|key| key.eq_ignore_ascii_case(b"name\":"))
            {
                return format!("{open},\"name\":{}}}", json!(name));
            }
            let mut fields = Fields::from(table_in(&self.fields));
            fields.take("name");
            fields.push("name", json!(name));
            printed(&fields)
        };
        let fields = made_up.map_or_else(|| self.fields.clone(), named);
        let command = self.command.0.clone();
        LoggedOrder { by, ticket: self.ticket.clone(), command, fields }
    }
}

/// Reads an order from JSON text. Unlike `serde_json`, this refuses a key given twice.
impl FromStr for Order {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Order, Refusal> {
        match Fields::parse(text) {
            Some(fields) => Order::from_fields(fields),
            None => Order::from_json(text::parse_json(text)?),
        }
    }
}

fn printed(fields: &Fields) -> String {
    serde_json::to_string(fields).expect("a JSON value always prints")
}

fn find_command(name: Option<Value>) -> Result<(&'static Key, &'static Command), Refusal> {
    let Some(Value::String(name)) = name else {
        return Err(Refusal::invalid("an order needs a \"command\", such as \"march\""));
    };
    let names = COMMANDS.iter().map(Command::name);
    Command::named(&name).ok_or_else(|| Invalid::unknown("", "command", &name, names).into())
}

fn read_id(id: Value) -> Result<SmolStr, Refusal> {
    match id {
        Value::String(id) if (1..=LONGEST_ID).contains(&id.len()) => Ok(id.into()),
        Value::Number(id) => Ok(id.to_smolstr()),
        _ => Err(Refusal::invalid(format!("id: give a text of 1 to {LONGEST_ID} bytes"))),
    }
}

/// A hash of an order's meaning: key order, letter case and `5.0` for 5 make no difference.
fn fingerprint(command: &Command, fields: &Fields) -> u64 {
    fn spell_table<'a>(fields: impl Iterator<Item = (&'a str, &'a Value)>, out: &mut Vec<u8>) {
        let given = fields.filter(|(_, value)| !value.is_null());
        let mut sorted: Vec<_> = given.map(|(key, value)| (Name::fold(key), value)).collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        out.push(b'{');
        for (key, value) in sorted {
            out.extend(key.bytes().chain([0]));
            spell(value, out);
        }
    }
    fn spell(value: &Value, out: &mut Vec<u8>) {
        match value {
            Value::Object(table) => spell_table(table.iter().map(|(k, value)| (&**k, value)), out),
            Value::Array(items) => {
                out.push(b'[');
                items.iter().for_each(|item| spell(item, out));
            }
            Value::String(text) => out.extend([b'"'].into_iter().chain(Name::fold(text).bytes())),
            Value::Number(number) => out.extend(number.as_f64().unwrap_or(0.0).to_le_bytes()),
            Value::Bool(flag) => out.push(u8::from(*flag)),
            Value::Null => {}
        }
        out.push(0xff);
    }
    let mut spelled = Vec::with_capacity(128);
    spelled.extend(command.name().bytes());
    spell_table(fields.iter(), &mut spelled);
    blake3::hash(&spelled).as_bytes().first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

impl LoggedOrder {
    pub fn reopen(&self, cast: &Cast) -> Result<Order, Refusal> {
        Ok(Order { ticket: self.ticket.clone(), ..Order::from_json(self.to_json(cast))? })
    }
}

impl Record {
    /// The order, ready to be sent again, if this is an order's record.
    pub fn order(&self) -> Option<Result<Order, Refusal>> {
        match &self.input {
            Input::Order(order, _) => Some(order.reopen(&self.cast)),
            _ => None,
        }
    }
}
