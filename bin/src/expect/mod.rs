//! What a test expects to find at a path.

mod result;
mod rewriting;

use std::fmt;

use holdfast_battle::Invalid;
use holdfast_world::Span;
use holdfast_world::text::{self, Name};
use serde_json::{Map, Value, json};

pub(crate) use rewriting::rewritten;

/// What may stand in a table of conditions, in place of a value.
pub(crate) const CONDITIONS: [&str; 7] =
    ["equals", "min", "max", "exists", "not", "contains", "count"];

/// One line of an `expect` table.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub path: String,
    conditions: Vec<Condition>,
}

#[derive(Clone, Debug)]
enum Condition {
    Equals(Value),
    Not(Value),
    Min(Value),
    Max(Value),
    Exists(bool),
    Contains(Value),
    Count(usize),
}

impl Expectation {
    /// Reads an `expect` table.
    pub fn read_all(table: &Value) -> Result<Vec<Expectation>, Invalid> {
        let form = || Invalid::new("", "expected a table of paths, each with what it should be");
        let lines = table.as_object().ok_or_else(form)?.iter();
        lines.map(|(path, wanted)| Expectation::read(path, wanted)).collect()
    }

    /// Reads what is `wanted` at `path`: a value, or a table of conditions.
    pub fn read(path: &str, wanted: &Value) -> Result<Expectation, Invalid> {
        let conditions = match wanted {
            Value::Null => vec![Condition::Exists(false)],
            Value::Object(table) if are_conditions(table) => {
                read_conditions(table).map_err(|invalid| invalid.under(path))?
            }
            value => vec![Condition::Equals(value.clone())],
        };
        Ok(Expectation { path: path.to_owned(), conditions })
    }

    /// How to write that `value` is expected, even if it is nothing or looks like conditions.
    pub fn exactly(value: &Value) -> Value {
        match value {
            Value::Null => json!({ "exists": false }),
            Value::Object(table) if are_conditions(table) => json!({ "equals": value }),
            _ => value.clone(),
        }
    }

    /// Whether `actual` is as expected. It is an error to expect what could never be there.
    pub fn is_met_by(&self, actual: Option<&Value>) -> Result<bool, Invalid> {
        let actual = actual.filter(|actual| !actual.is_null());
        self.conditions.iter().try_fold(true, |all, condition| {
            let holds = condition.holds(actual).map_err(|invalid| invalid.under(&self.path))?;
            Ok(all && holds)
        })
    }

    /// Whether it says anything of the value, beyond its being there or not.
    pub fn needs_a_value(&self) -> bool {
        self.conditions.iter().any(|condition| !matches!(condition, Condition::Exists(_)))
    }
}

fn are_conditions(table: &Map<String, Value>) -> bool {
    let is_condition = |key: &String| CONDITIONS.iter().any(|word| Name::same(word, key));
    // `count` is also a field of many things, so beside other keys it settles nothing.
    table.keys().any(|key| is_condition(key) && (table.len() == 1 || !Name::same(key, "count")))
}

fn read_conditions(table: &Map<String, Value>) -> Result<Vec<Condition>, Invalid> {
    let read = |word: &str, value: &Value| match word {
        "equals" => Ok(Condition::Equals(value.clone())),
        "min" => bound(value).map(Condition::Min),
        "max" => bound(value).map(Condition::Max),
        "exists" => text::read(value).map(Condition::Exists),
        "not" => Ok(Condition::Not(value.clone())),
        "contains" => Ok(Condition::Contains(value.clone())),
        "count" => text::read(value).map(Condition::Count),
        _ => Err(Invalid::unknown("", "condition", word, CONDITIONS)),
    };
    let conditions = table
        .iter()
        .map(|(key, value)| read(&Name::fold(key), value).map_err(|invalid| invalid.under(key)));
    conditions.collect()
}

fn bound(written: &Value) -> Result<Value, Invalid> {
    match number(written) {
        Some(_) => Ok(written.clone()),
        None => Err(Invalid::new("", format!("expected a number or a duration, not {written}"))),
    }
}

/// A number, or a duration in milliseconds.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| Some(value.as_str()?.parse::<Span>().ok()?.millis() as f64))
}

impl Condition {
    fn holds(&self, actual: Option<&Value>) -> Result<bool, Invalid> {
        let misfit =
            |needed: &str| Err(Invalid::new("", format!("the value here is not {needed}")));
        Ok(match (self, actual) {
            (Condition::Exists(wanted), _) => *wanted == actual.is_some(),
            (_, None) => false,
            (Condition::Equals(Value::Object(table)), Some(actual)) if !actual.is_object() => {
                let Some(key) = table.keys().next() else { return misfit("a table") };
                return Err(Invalid::unknown(key, "condition", key, CONDITIONS));
            }
            (Condition::Equals(wanted), Some(actual)) => same(wanted, actual),
            (Condition::Not(unwanted), Some(actual)) => !same(unwanted, actual),
            (Condition::Min(least), Some(Value::Number(n))) => n.as_f64() >= number(least),
            (Condition::Max(most), Some(Value::Number(n))) => n.as_f64() <= number(most),
            (Condition::Min(_) | Condition::Max(_), _) => return misfit("a number"),
            (Condition::Contains(Value::String(part)), Some(Value::String(text))) => {
                Name::fold(text).contains(&*Name::fold(part))
            }
            (Condition::Contains(Value::String(key)), Some(table @ Value::Object(_))) => {
                text::get(table, key).is_some()
            }
            (Condition::Contains(wanted), Some(Value::Array(items))) => {
                items.iter().any(|item| same(wanted, item))
            }
            (Condition::Count(count), Some(Value::Array(items))) => items.len() == *count,
            (Condition::Count(count), Some(Value::Object(table))) => table.len() == *count,
            (Condition::Contains(_), _) => return misfit("a text, a list or a table"),
            (Condition::Count(_), _) => return misfit("a list or a table"),
        })
    }
}

/// Letter case and the order of keys do not count, and an entry of 0 is as good as none.
fn same(wanted: &Value, actual: &Value) -> bool {
    match (wanted, actual) {
        (Value::String(wanted), Value::String(actual)) => Name::same(wanted, actual),
        (Value::Number(a), Value::Number(b)) if !a.is_f64() && !b.is_f64() => a == b,
        (_, Value::Number(actual)) => number(wanted) == actual.as_f64(),
        (Value::Array(wanted), Value::Array(actual)) => {
            wanted.len() == actual.len() && wanted.iter().zip(actual).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).all(|key| {
            match (text::get(wanted, key), text::get(actual, key)) {
                (Some(wanted), Some(actual)) => same(wanted, actual),
                (Some(alone), None) | (None, Some(alone)) => alone.as_f64() == Some(0.0),
                (None, None) => true,
            }
        }),
        // TOML has no null, so in a list an empty table stands for it.
        (Value::Object(table), Value::Null) => table.is_empty(),
        _ => wanted == actual,
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let told = self.conditions.iter().map(|condition| match condition {
            Condition::Equals(value) => value.to_string(),
            Condition::Not(value) => format!("anything but {value}"),
            Condition::Min(least) => format!("at least {least}"),
            Condition::Max(most) => format!("at most {most}"),
            Condition::Exists(true) => "something".to_owned(),
            Condition::Exists(false) => "nothing".to_owned(),
            Condition::Contains(part) => format!("something that contains {part}"),
            Condition::Count(count) => format!("{count} entries"),
        });
        f.write_str(&told.collect::<Vec<_>>().join(" and "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(wanted: &Value, actual: &Value) -> Result<bool, String> {
        let met = Expectation::read("p", wanted).and_then(|e| e.is_met_by(Some(actual)));
        met.map_err(|invalid| invalid.to_string())
    }

    #[test]
    fn each_condition_can_hold_and_can_fail() {
        for (wanted, meets, misses) in [
            (json!(5.0), json!(5), json!(6)),
            (json!(0), json!(0), Value::Null),
            (json!(u64::MAX), json!(u64::MAX), json!(u64::MAX - 1)),
            (json!("ASH"), json!("Ash"), json!("Ashford")),
            (json!("1.5m"), json!(90_000), json!(90_001)),
            (json!({"a": 1, "b": 0}), json!({"A": 1}), json!({"a": 1, "c": 2})),
            (json!([1, 2]), json!([1, 2]), json!([1, 2, 3])),
            (json!({"Min": 2, "max": 3}), json!(2), json!(3.5)),
            (json!({"min": "1s"}), json!(1000), json!(999)),
            (json!({"exists": false}), Value::Null, json!(0)),
            (json!({"exists": true}), json!(0), Value::Null),
            (json!({"not": "bob"}), json!("alice"), json!("Bob")),
            (json!({"contains": "ash"}), json!(["Ash"]), json!(["Ashford"])),
            (json!({"contains": "ash"}), json!("Ashford"), json!({"Birch": 1})),
            (json!({"count": 1}), json!([7]), json!({})),
        ] {
            let results = (check(&wanted, &meets), check(&wanted, &misses));
            assert_eq!(results, (Ok(true), Ok(false)), "{wanted}");
        }
    }

    #[test]
    fn a_condition_that_could_never_hold_is_an_error() {
        for (wanted, actual, message) in [
            (
                json!({"mni": 1}),
                json!(1),
                "p.mni: there is no condition \"mni\"; did you mean \"min\"?",
            ),
            (json!({"min": 1, "mx": 2}), json!(1), "p.mx: there is no condition \"mx\""),
            (json!({"min": "many"}), json!(1), "p.min: expected a number or a duration"),
            (json!({"max": 1}), json!("Ash"), "p: the value here is not a number"),
        ] {
            let error = check(&wanted, &actual).unwrap_err();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
