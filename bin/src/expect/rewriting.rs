//! What an expectation would say, had it been written from another value.

use holdfast_world::Span;
use holdfast_world::text::{self, Name};
use serde_json::{Map, Value, json};

use super::{Expectation, are_conditions, same};

/// What is `written`, with each exact value in it taken from `actual`. Ranges and the other
/// conditions say what their author intends, so they stay as they are.
pub(crate) fn rewritten(written: &Value, actual: &Value) -> Value {
    let conditions = written.as_object().filter(|table| are_conditions(table));
    let Some(conditions) = conditions else {
        return Expectation::exactly(&in_the_manner_of(written, actual));
    };
    let size = actual.as_array().map(Vec::len).or(actual.as_object().map(Map::len));
    let rewrite = |(word, value): (&String, &Value)| match (&*Name::fold(word), size) {
        ("equals", _) if !actual.is_null() => (word.clone(), in_the_manner_of(value, actual)),
        ("exists", _) => (word.clone(), json!(!actual.is_null())),
        ("count", Some(size)) => (word.clone(), json!(size)),
        _ => (word.clone(), value.clone()),
    };
    conditions.iter().map(rewrite).collect()
}

/// `actual`, with durations where `written` has them, and whatever has not moved as it is spelt.
fn in_the_manner_of(written: &Value, actual: &Value) -> Value {
    match (written, actual) {
        _ if same(written, actual) => written.clone(),
        (Value::String(span), Value::Number(millis)) if span.parse::<Span>().is_ok() => {
            millis.as_u64().map_or(actual.clone(), |ms| json!(Span::from_millis(ms).to_string()))
        }
        (Value::Object(old), Value::Object(new)) => {
            let kept = old.iter().filter_map(|(key, value)| {
                let now = match text::get(actual, key) {
                    Some(now) => in_the_manner_of(value, now),
                    None if value.is_number() => json!(0),
                    None => return None,
                };
                Some((key.clone(), now))
            });
            let added = new.iter().filter(|(key, _)| text::get(written, key).is_none());
            let added = added.map(|(key, value)| (key.clone(), in_toml(value)));
            kept.chain(added).collect()
        }
        (_, Value::Null) => Value::Null,
        _ => in_toml(actual),
    }
}

/// TOML has no null, so an empty table stands for one.
fn in_toml(value: &Value) -> Value {
    match value {
        Value::Null => json!({}),
        Value::Array(items) => items.iter().map(in_toml).collect(),
        Value::Object(table) => table.iter().map(|(key, v)| (key.clone(), in_toml(v))).collect(),
        plain => plain.clone(),
    }
}
