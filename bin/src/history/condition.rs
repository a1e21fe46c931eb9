//! Conditions on paths, such as `lords/*/gold < 10`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use holdfast_world::text::{Name, quoted};
use holdfast_world::{Path, Span};
use serde_json::Value;

use super::scene::ANY;
use super::{Error, Result};

/// A test of the value at a path, in which `*` matches any name.
///
/// It is `PATH OP VALUE` with one of `< <= > >= == != contains`, or `PATH exists`, or
/// `PATH missing`. Where there is no value, only `missing` holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub(super) path: Path,
    operator: Operator,
    operand: Value,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Compare(&'static [Ordering]),
    Differs,
    Contains,
    Exists,
    Missing,
}

/// A spelling comes before any that it starts with.
const SIGNS: [(&str, Operator); 7] = {
    use Ordering::{Equal, Greater, Less};
    [
        ("<=", Operator::Compare(&[Less, Equal])),
        (">=", Operator::Compare(&[Greater, Equal])),
        ("==", Operator::Compare(&[Equal])),
        ("!=", Operator::Differs),
        ("<", Operator::Compare(&[Less])),
        (">", Operator::Compare(&[Greater])),
        ("=", Operator::Compare(&[Equal])),
    ]
};

/// What a condition makes of one value. A stock that has passed through a wanted amount has
/// another reading than it had, although the condition holds for neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reading {
    pub holds: bool,
    order: Option<Ordering>,
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Condition> {
        let text = text.trim();
        let refuse = |why: &str| Error::Invalid(format!("{} is no condition: {why}", quoted(text)));
        let form =
            "write PATH < 10, with one of < <= > >= == != contains; or PATH exists or missing";
        let (path, operator, operand) = split(text).ok_or_else(|| refuse(form))?;
        let (path, operand): (Path, _) = (path.trim().parse()?, operand.trim());
        let is_unary = matches!(operator, Operator::Exists | Operator::Missing);
        if operand.is_empty() != is_unary || operand.starts_with(['<', '>', '=']) {
            return Err(refuse(form));
        }
        if path.parts().first().is_none_or(|top| top == ANY) {
            return Err(refuse("start its path with what it is about, such as lords or villages"));
        }
        let operand = match serde_json::from_str(operand) {
            Ok(json) => json,
            Err(_) if operand.eq_ignore_ascii_case("none") => Value::Null,
            Err(_) => operand.trim_matches('\'').into(),
        };
        let orders = matches!(operator, Operator::Compare(fits) if fits != [Ordering::Equal]);
        if orders && number(&operand).is_none() {
            return Err(refuse("< and > take a number or a duration"));
        }
        Ok(Condition { path, operator, operand, text: text.to_owned() })
    }
}

/// The path, the operator and the operand. A name may hold a sign, so one between spaces wins.
fn split(text: &str) -> Option<(&str, Operator, &str)> {
    let lowered = text.to_ascii_lowercase();
    let first_of = |pad: &str, operators: &[(&str, Operator)]| {
        let place = |&(word, operator): &(&str, Operator)| {
            let at = lowered.find(&format!("{pad}{word}{pad}"))?;
            Some((&text[..at], operator, &text[at + word.len() + 2 * pad.len()..]))
        };
        operators.iter().filter_map(place).min_by_key(|(path, ..)| path.len())
    };
    let last_word =
        |word: &str, operator| Some((&text[..lowered.strip_suffix(word)?.len()], operator, ""));
    first_of(" ", &[&SIGNS[..], &[("contains", Operator::Contains)]].concat())
        .or_else(|| last_word(" exists", Operator::Exists))
        .or_else(|| last_word(" missing", Operator::Missing))
        .or_else(|| first_of("", &SIGNS))
}

impl Condition {
    /// The same test, of one `path` only.
    pub(super) fn at(&self, path: Path) -> Condition {
        Condition { path, ..self.clone() }
    }

    pub(super) fn read(&self, value: Option<&Value>) -> Reading {
        let order = value.and_then(|value| compare(value, &self.operand));
        let holds = match (self.operator, value) {
            (operator, None) => operator == Operator::Missing,
            (Operator::Missing, _) => false,
            (Operator::Exists, _) => true,
            (Operator::Compare(fits), _) => order.is_some_and(|order| fits.contains(&order)),
            (Operator::Differs, _) => order != Some(Ordering::Equal),
            (Operator::Contains, Some(value)) => contains(value, &self.operand),
        };
        let seeks_one_amount = matches!(self.operator, Operator::Compare([_]) | Operator::Differs);
        Reading { holds, order: order.filter(|_| seeks_one_amount) }
    }

    /// Refuses to order what has no order, since that would quietly never hold.
    pub(super) fn check_against(&self, path: &Path, value: &Value) -> Result<()> {
        let orders = matches!(self.operator, Operator::Compare(fits) if fits != [Ordering::Equal]);
        if orders && !value.is_number() && !value.is_null() {
            let value = super::telling::brief(Some(value));
            return Err(Error::Invalid(format!("{path} is {value}, and < and > need a number")));
        }
        Ok(())
    }
}

/// A number, or a duration in milliseconds.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| Some(value.as_str()?.parse::<Span>().ok()?.millis() as f64))
}

fn compare(value: &Value, operand: &Value) -> Option<Ordering> {
    let is_same = match (value, operand) {
        (Value::Number(value), _) => return value.as_f64()?.partial_cmp(&number(operand)?),
        (Value::String(text), _) => Name::same(text, &spelled(operand)),
        _ => value == operand,
    };
    is_same.then_some(Ordering::Equal)
}

fn contains(value: &Value, operand: &Value) -> bool {
    match value {
        Value::Array(items) => {
            items.iter().any(|item| compare(item, operand).is_some_and(Ordering::is_eq))
        }
        Value::Object(table) => table.keys().any(|key| Name::same(key, &spelled(operand))),
        Value::String(text) => Name::fold(text).contains(&*Name::fold(&spelled(operand))),
        _ => false,
    }
}

/// An operand as a name, for a name may look like a number.
fn spelled(operand: &Value) -> String {
    operand.as_str().map_or_else(|| operand.to_string(), str::to_owned)
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn conditions_read_as_they_are_written() {
        for (text, path, holds_for, fails_for) in [
            ("lords/alice/gold<10", "lords/alice/gold", json!(9), json!(10)),
            ("lords/a<b/gold <= 10", "lords/a<b/gold", json!(10), json!(11)),
            ("villages/Old Ash/lord = BOB", "villages/Old Ash/lord", json!("bob"), json!("al")),
            ("villages/A/lord == 7", "villages/A/lord", json!("7"), json!("8")),
            ("armies/a/arrives > 1h", "armies/a/arrives", json!(3_600_001), json!(null)),
            ("provinces/A/owner != none", "provinces/A/owner", json!("bob"), json!(null)),
            ("lords/a/villages contains \"Ash\"", "lords/a/villages", json!(["ash"]), json!([])),
        ] {
            let condition: Condition = text.parse().unwrap();
            assert_eq!(condition.path.to_string(), path);
            let values = [Some(&holds_for), Some(&fails_for), None];
            assert_eq!(
                values.map(|value| condition.read(value).holds),
                [true, false, false],
                "{text}"
            );
        }
        for text in ["", "lords/a/gold", "lords/a/gold <", "< 3", "a < b", "a =< 3", "*/a == 1"] {
            assert!(text.parse::<Condition>().is_err(), "{text}");
        }
    }
}
