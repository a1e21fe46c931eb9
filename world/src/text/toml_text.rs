//! TOML text to a value.

use serde_json::{Number, Value};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{MAX_NESTING, Malformed, paste_fault, quoted, too_deep};

/// The value that `text` spells, with each table's keys in the order written.
pub(super) fn parse(text: &str) -> Result<Value, Malformed> {
    let table = DeTable::parse(text).map_err(|error| {
        let line = error.span().map(|span| line_at(text, span.start));
        let shown = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or_default().trim();
        Malformed {
            line,
            message: format!(
                "not valid TOML: {}, in {}",
                paste_fault(shown).unwrap_or(error.message()),
                quoted(shown)
            ),
        }
    })?;
    convert(text, &Spanned::new(0..0, DeValue::Table(table.into_inner())), 0)
}

fn convert(text: &str, written: &Spanned<DeValue>, depth: usize) -> Result<Value, Malformed> {
    let malformed =
        |message| Malformed { line: Some(line_at(text, written.span().start)), message };
    match written.get_ref() {
        DeValue::String(string) => Ok(Value::from(&**string)),
        DeValue::Boolean(flag) => Ok(Value::from(*flag)),
        DeValue::Datetime(date) => Ok(Value::from(date.to_string())),
        DeValue::Integer(whole) => i128::from_str_radix(whole.as_str(), whole.radix())
            .ok()
            .and_then(Number::from_i128)
            .map(Value::Number)
            .ok_or_else(|| malformed(format!("{} is too large a number", quoted(whole.as_str())))),
        DeValue::Float(double) => {
            (double.as_str().parse().ok()).and_then(Number::from_f64).map(Value::Number).ok_or_else(
                || malformed(format!("{} is not a finite number", quoted(double.as_str()))),
            )
        }
        DeValue::Array(_) | DeValue::Table(_) if depth == MAX_NESTING => Err(malformed(too_deep())),
        DeValue::Array(items) => items.iter().map(|item| convert(text, item, depth + 1)).collect(),
        DeValue::Table(table) => {
            let mut entries: Vec<_> = table.iter().collect();
            entries.sort_by_key(|(key, _)| key.span().start);
            entries
                .into_iter()
                .map(|(key, value)| {
                    Ok((key.get_ref().to_string(), convert(text, value, depth + 1)?))
                })
                .collect()
        }
    }
}

/// The line of the value at `place`.
pub(super) fn line_of(text: &str, place: &[&str]) -> Option<usize> {
    let root = Spanned::new(0..0, DeValue::Table(DeTable::parse(text).ok()?.into_inner()));
    let found = place.iter().try_fold(&root, |parent, part| match parent.get_ref() {
        DeValue::Array(items) => items.get(part.parse::<usize>().ok()?),
        table => table.get(*part),
    })?;
    Some(line_at(text, found.span().start))
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
