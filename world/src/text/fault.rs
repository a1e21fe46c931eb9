//! What the reader finds wrong, in plain words.

use std::fmt::{self, Display};

use holdfast_battle::{Invalid, nearest};
use serde::de::{self, Expected, Unexpected};
use serde_json::Value;

use super::quoted;

/// An [`Invalid`] that gathers its key on the way out, so that reading good input builds none.
#[derive(Debug)]
pub(crate) struct Fault(pub(super) Box<Invalid>);

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Fault {
        Fault(Box::new(Invalid::new("", message)))
    }

    pub(crate) fn into_invalid(self) -> Invalid {
        *self.0
    }

    pub(crate) fn under(self, key: &dyn Display) -> Fault {
        Fault(Box::new(self.0.under(key)))
    }

    pub(crate) fn expected(what: &str, found: &Value) -> Fault {
        let found = match found {
            Value::Null => "nothing".to_owned(),
            Value::String(text) => format!("the text {}", quoted(text)),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "a table".to_owned(),
            plain => plain.to_string(),
        };
        Fault::new(format!("expected {what}, but found {found}"))
    }

    pub(super) fn unknown(what: &str, typed: &str, known: &[&str]) -> Fault {
        const MOST_LISTED: usize = 16;
        let hint = match nearest(typed, known) {
            Some(near) => format!("; did you mean {near:?}?"),
            None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
            None => format!("; the choices are {}", known.join(", ")),
        };
        Fault::new(format!("there is no {what} {}{hint}", quoted(typed)))
    }

    pub(super) fn doubled(key: &str) -> Fault {
        Fault::new("this key is given twice (letter case does not count); keep one").under(&key)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Fault {
        Fault::new(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Fault {
        let found = match found {
            Unexpected::Str(text) => format!("the text {}", quoted(text)),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Float(number) => number.to_string(),
            Unexpected::Bool(flag) => flag.to_string(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a table".to_owned(),
            Unexpected::Unit => "nothing".to_owned(),
            other => other.to_string(),
        };
        Fault::new(format!("expected {expected}, but found {found}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Fault {
        Fault::invalid_type(found, expected)
    }

    fn unknown_variant(variant: &str, known: &'static [&'static str]) -> Fault {
        Fault::unknown("choice", variant, known)
    }

    fn unknown_field(field: &str, known: &'static [&'static str]) -> Fault {
        Fault::unknown("key", field, known).under(&field)
    }

    fn missing_field(field: &'static str) -> Fault {
        Fault::new("this key is missing").under(&field)
    }

    fn duplicate_field(field: &'static str) -> Fault {
        Fault::doubled(field)
    }
}
