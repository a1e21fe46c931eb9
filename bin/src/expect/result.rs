//! Paths into a battle's result, or an order's reply.

use holdfast_battle::{Invalid, nearest};
use holdfast_world::Ruleset;
use holdfast_world::text::{self, Name};
use serde_json::{Value, json};

use super::Expectation;
use crate::scenario::Problem;

impl Expectation {
    /// What is wrong, if `result` does not meet it.
    pub fn check(&self, result: &Value, rules: &Ruleset) -> Result<Option<Problem>, Invalid> {
        let actual = look_up(result, &self.path, rules, self.needs_a_value())
            .map_err(|fault| fault.under(&self.path))?;
        Ok((!self.is_met_by(actual.as_ref())?).then(|| Problem::unmet(self, actual)))
    }
}

/// The value at `path` in `result`, or nothing if a list is too short or a part is absent. A key
/// that it lacks is an error if a value `is_needed`, or if it looks like a slip.
fn look_up(
    result: &Value,
    path: &str,
    rules: &Ruleset,
    is_needed: bool,
) -> Result<Option<Value>, Invalid> {
    let (mut value, mut parent) = (result, "");
    let mut parts = path.split('/').map(str::trim).filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let inner = match value {
            Value::Null => None,
            Value::Array(items) => items.get(part.parse::<usize>().map_err(|_| {
                Invalid::new("", format!("{parent} is a list: give a number from 0, not {part:?}"))
            })?),
            Value::Object(table) => match table.iter().find(|(key, _)| Name::same(key, part)) {
                Some((_, inner)) => Some(inner),
                None if !is_needed
                    && !is_counts(parent)
                    && nearest(part, table.keys()).is_none() =>
                {
                    None
                }
                None if parts.peek().is_some() => return Err(unknown(part, table.keys())),
                None => return uncounted(parent, part, table.keys(), rules).map(Some),
            },
            _ => {
                return Err(Invalid::new(
                    "",
                    format!("{parent} is one value, with no {part:?} in it"),
                ));
            }
        };
        let Some(inner) = inner else { return Ok(None) };
        (value, parent) = (inner, part);
    }
    Ok(Some(value.clone()))
}

fn is_counts(table: &str) -> bool {
    Name::fold(table).ends_with("_by_unit")
}

/// A table of counts leaves out what did not happen, which reads 0 if it could have.
fn uncounted<'a>(
    table: &str,
    key: &str,
    present: impl Iterator<Item = &'a String>,
    rules: &Ruleset,
) -> Result<Value, Invalid> {
    if !is_counts(table) {
        return Err(unknown(key, present));
    }
    let rules = rules.to_json();
    let tables = [&rules["units"], &rules["skirmish"]["units"]];
    if tables.iter().any(|units| text::get(units, key).is_some()) {
        return Ok(json!(0));
    }
    let units = tables.into_iter().filter_map(Value::as_object).flat_map(|units| units.keys());
    Err(Invalid::unknown("", "unit", key, units))
}

fn unknown<'a>(part: &str, present: impl Iterator<Item = &'a String>) -> Invalid {
    let present: Vec<&str> = present.map(String::as_str).collect();
    let hint = match nearest(part, &present) {
        Some(near) => format!("did you mean {near:?}?"),
        None => format!("there it has {}", present.join(", ")),
    };
    Invalid::new("", format!("the result has no {part:?}; {hint}"))
}
