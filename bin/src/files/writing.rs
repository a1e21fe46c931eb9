//! TOML laid out as a person would write it.

use serde_json::{Map, Value};

/// A table or list is kept on one line while that line is no longer than this.
const WIDTH: usize = 140;
/// The same in a table of nothing but tables, which reads best with a line for each.
const LISTING_WIDTH: usize = 240;

/// `table` as TOML, with short tables inline and long ones as sections. TOML has no null, so a key
/// that holds one is left out.
pub fn to_toml(table: &Value) -> String {
    let mut text = String::new();
    if let Value::Object(table) = table {
        write_table(&mut text, "", table);
    }
    text.trim_start().to_owned()
}

fn write_table(text: &mut String, place: &str, table: &Map<String, Value>) {
    let mut sections = Vec::new();
    let is_listing = table.values().all(Value::is_object);
    for (key, value) in present(table) {
        let line = format!("{key} = {}\n", inline(value));
        let is_long = line.chars().count() > if is_listing { LISTING_WIDTH } else { WIDTH };
        // The order of what is listed counts, and no line can follow a section.
        let is_long = is_long || is_listing && !sections.is_empty();
        match value {
            Value::Object(_) if is_long || place.is_empty() => sections.push((key, value)),
            Value::Array(items) if place.is_empty() && are_sections(&key, items) => {
                sections.push((key, value));
            }
            Value::Array(items) if is_long && items.iter().any(is_compound) => {
                text.push_str(&format!("{key} = [\n{}\n]\n", filled(items).join("\n")));
            }
            _ => text.push_str(&line),
        }
    }
    for (key, value) in sections {
        let place = if place.is_empty() { key } else { format!("{place}.{key}") };
        let (header, tables) = match value {
            Value::Array(items) => (format!("\n[[{place}]]\n"), items.as_slice()),
            table => (format!("\n[{place}]\n"), std::slice::from_ref(table)),
        };
        for table in tables.iter().filter_map(Value::as_object) {
            let mut body = String::new();
            write_table(&mut body, &place, table);
            // A table that holds only sections is implied by their headers.
            if value.is_array() || !body.starts_with('\n') {
                text.push_str(&header);
            }
            text.push_str(&body);
        }
    }
}

/// The lines of a long list, each with as many `items` as fit.
fn filled(items: &[Value]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(inline) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() + 2 <= WIDTH => *line += &format!(" {item},"),
            _ => lines.push(format!("  {item},")),
        }
    }
    lines
}

/// Whether `items` are a scenario's steps, or other tables of which some hold tables.
fn are_sections(key: &str, items: &[Value]) -> bool {
    let mut inner = items.iter().filter_map(Value::as_object).flat_map(Map::values);
    items.iter().all(Value::is_object) && (key == "steps" || inner.any(Value::is_object))
}

fn is_compound(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn present(table: &Map<String, Value>) -> impl Iterator<Item = (String, &Value)> {
    let is_plain = |b: u8| b.is_ascii_alphanumeric() || b == b'_' || b == b'-';
    table.iter().filter(|(_, value)| !value.is_null()).map(move |(key, value)| {
        let is_bare = !key.is_empty() && key.bytes().all(is_plain);
        (if is_bare { key.clone() } else { quote(key) }, value)
    })
}

/// JSON's escapes are TOML's too, but TOML also wants the delete character escaped.
fn quote(text: &str) -> String {
    Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

/// `value` as TOML, on one line.
pub(crate) fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) => {
            let entries: Vec<_> =
                present(table).map(|(key, value)| format!("{key} = {}", inline(value))).collect();
            if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
        }
        Value::Null => "{}".into(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use holdfast_world::text::Document;
    use serde_json::json;

    use super::*;

    #[test]
    fn short_tables_stay_inline() {
        let table = json!({"lords": {"St. Ann": {"gold": 3}}, "seed": 7, "gone": null});
        assert_eq!(to_toml(&table), "seed = 7\n\n[lords]\n\"St. Ann\" = { gold = 3 }\n");
    }

    #[test]
    fn what_is_listed_stays_in_order() {
        let table = json!({"lords": {"a": {}, "b": {"motto": "x".repeat(300)}, "c": {}}});
        let read = Document::parse(to_toml(&table).as_bytes(), "a").unwrap();
        assert_eq!(read.value().to_string(), table.to_string());
    }

    #[test]
    fn what_is_written_reads_back() {
        let long = "x\"\\\n\u{7f}\u{1}я".repeat(30);
        let table = json!({
            "steps": [{"send": {"a": long, "b": {"c": [long, {"d": 1.5}]}}, "wait": "1h"}, {}],
            "only": {"sections": {"": long}},
            "empty": {},
            "rows": [{"a": long}, {"a": -1}],
        });
        let text = to_toml(&table);
        assert_eq!(Document::parse(text.as_bytes(), "a").unwrap().value(), &table, "{text}");
    }
}
