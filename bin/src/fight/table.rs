//! A battle's result, for people.

use serde_json::Value;

use super::skirmish::roll_call;

/// Where a skirmish's result has its units.
const ROLLS: [&str; 2] = ["after_moves/units", "units"];

/// The values of `result` outside its lists, a line each, under the paths that a test would use.
pub(crate) fn table(result: &Value) -> String {
    let mut rows = Vec::new();
    gather("", result, &mut rows);
    let width = rows.iter().map(|(path, _)| path.chars().count()).max().unwrap_or(0);
    let lines = rows.iter().map(|(path, value)| format!("  {path:width$}  {value:>9}\n"));
    let rolls = ROLLS.iter().filter_map(|path| {
        Some(format!("\n{}", roll_call(path, result.pointer(&format!("/{path}"))?)))
    });
    lines.chain(rolls).collect()
}

fn gather(path: &str, value: &Value, rows: &mut Vec<(String, String)>) {
    let shown = match value {
        _ if ROLLS.contains(&path) => return,
        Value::Object(table) => {
            let slash = if path.is_empty() { "" } else { "/" };
            return table
                .iter()
                .for_each(|(key, v)| gather(&format!("{path}{slash}{key}"), v, rows));
        }
        Value::Null | Value::Array(_) => return,
        Value::Number(number) if number.is_f64() => {
            format!("{:.2}", number.as_f64().unwrap_or(0.0))
        }
        Value::String(word) => word.clone(),
        plain => plain.to_string(),
    };
    rows.push((path.to_owned(), shown));
}
