//! Why an order was not carried out.

use holdfast_battle::{Invalid, Key, nearest};
use serde::{Deserialize, Serialize};

use crate::text::{cut_short, cut_to, quoted};

/// Why an order was not carried out. A refusal changes nothing in the world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    code: Key,
    message: String,
}

impl Refusal {
    /// A refusal with a lower-case `code` for programs and a `message` for people.
    #[doc(hidden)]
    pub fn new(code: &'static str, message: impl Into<String>) -> Refusal {
        Refusal { code: Key::new(code), message: cut_short(message.into()) }
    }

    /// The refusal of an order that makes no sense as it stands.
    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Refusal {
        Refusal::new("invalid", message)
    }

    /// There is no `what` called `name`. `known` must hold only names that the sender may see.
    pub(crate) fn unknown<N: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = N>,
    ) -> Refusal {
        let hint = nearest(name, known).map(|near| format!("; did you mean {:?}?", near.as_ref()));
        let message = format!("there is no {what} {}{}", quoted(name), hint.unwrap_or_default());
        Refusal::new("unknown_name", message)
    }

    /// The same with a message of at most that many bytes, unless it is no longer than that.
    pub(crate) fn cut_to(&self, bytes: usize) -> Option<Refusal> {
        cut_to(&self.message, bytes).map(|message| Refusal { code: self.code.clone(), message })
    }

    /// The same fault, as one at `key` in a file.
    pub(crate) fn at(self, key: &str) -> Invalid {
        Invalid::new(key, self.message)
    }

    /// The reason for programs, such as `not_enough_troops`.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The reason for people.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The message for one who filled in a form and never saw the order's fields, if that differs:
    /// without the path that it begins with. Rules are written by hand, so their paths stay.
    pub(crate) fn text(&self) -> Option<String> {
        let (key, fault) = self.message.split_once(": ")?;
        let path = key.split_once(" (").map_or(key, |(path, _)| path);
        let is_of_path = |c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '.');
        if !path.chars().all(is_of_path) || path.split('.').next() == Some("rules") {
            return None;
        }
        // A fault that begins with its value needs to say of what.
        let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let text = match path.rsplit('.').find(|part| !is_number(part)) {
            Some(field) if is_number(fault) => format!("{}: {fault}", field.replace('_', " ")),
            _ => fault.into(),
        };
        (text != self.message).then_some(text)
    }
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Refusal {
        Refusal::invalid(if invalid.key.is_empty() { invalid.message } else { invalid.to_string() })
    }
}
