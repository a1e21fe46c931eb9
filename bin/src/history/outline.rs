//! A whole value for people: like things as a table, and anything else as indented lines.

use std::collections::HashMap;
use std::fmt::Write;

use holdfast_world::Path;
use serde_json::Value;

use super::scene::{ANY, is_pattern};
use super::telling::{LINE, inline};
use crate::table;

/// A table that is wider than this loses columns, other than those of short single values.
const WIDEST: usize = 120;
const SHORT: usize = 40;

/// A key of a table or a place in a list, with its value.
type Entry<'a> = (String, &'a Value);

/// The value that is at `path`. Its keys and the labels of its rows are the parts of paths.
pub(crate) fn outline(path: &Path, value: &Value) -> String {
    let rows = entries(value);
    if rows.is_empty() {
        return inline(value);
    } else if is_pattern(path) && are_like_singles(&rows) {
        let lines = rows.iter().map(|(label, value)| vec![one_line(label), cell(value)]);
        let is_text = !rows.iter().any(|(_, value)| value.is_number());
        return table::aligned(&Vec::from_iter(lines), |column| column == 0 || is_text);
    } else if let Some(columns) = columns(&rows, is_one_key_of_many(path)) {
        return tabulate(&rows, columns);
    }
    let mut text = String::new();
    write_lines(&rows, 0, &mut text);
    text
}

fn entries(value: &Value) -> Vec<Entry<'_>> {
    match value {
        Value::Object(table) => table.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(items) => items.iter().zip(0..).map(|(v, n)| (format!("{n}"), v)).collect(),
        _ => Vec::new(),
    }
}

/// As `villages/*/troops` is, and `villages/Ashford/*` is not.
fn is_one_key_of_many(path: &Path) -> bool {
    is_pattern(path) && path.parts().last().is_some_and(|last| last != ANY)
}

/// Whether, nulls aside, they are all numbers, all texts or all flags.
fn are_like_singles(rows: &[Entry]) -> bool {
    let all = |is: fn(&Value) -> bool| rows.iter().all(|(_, value)| value.is_null() || is(value));
    all(Value::is_number) || all(Value::is_string) || all(Value::is_boolean)
}

/// One key of some like tables.
struct Column<'a> {
    key: &'a str,
    width: usize,
    has_numbers: bool,
    /// It holds a list, a table or a long text.
    is_bulky: bool,
    /// It holds only nulls, and empty lists and tables.
    is_blank: bool,
}

/// The keys of `rows`, if those are alike: tables or nulls that have on average a third of all the
/// keys. Unless they are known to be `of_one_kind`, two of them must share a key.
fn columns<'a>(rows: &[Entry<'a>], of_one_kind: bool) -> Option<Vec<Column<'a>>> {
    let (mut columns, mut places) = (Vec::<Column>::new(), HashMap::new());
    let (mut filled_rows, mut cells) = (0, 0);
    for &(_, row) in rows.iter().filter(|(_, row)| !row.is_null()) {
        let row = row.as_object()?;
        filled_rows += usize::from(!row.is_empty());
        cells += row.len();
        for (key, value) in row {
            let place = *places.entry(key).or_insert(columns.len());
            if place == columns.len() {
                let width = table::width(key);
                columns.push(Column {
                    key,
                    width,
                    has_numbers: false,
                    is_bulky: false,
                    is_blank: true,
                });
            }
            let (column, text) = (&mut columns[place], cell(value));
            let (width, is_nested) = (table::width(&text), value.is_array() || value.is_object());
            column.width = column.width.max(width);
            column.has_numbers |= value.is_number();
            column.is_bulky |= is_nested || width > SHORT;
            column.is_blank &= value.is_null() || is_nested && matches!(&*text, "[]" | "{}");
        }
    }
    let are_kin = cells > columns.len() || of_one_kind && cells > 0;
    (are_kin && cells * 3 >= filled_rows * columns.len()).then_some(columns)
}

fn tabulate(rows: &[Entry], columns: Vec<Column>) -> String {
    let labels = rows.iter().map(|(label, _)| table::width(label)).max().unwrap_or(0);
    let (shown, left_out) = fitted(columns, labels);
    let header = [String::new()].into_iter().chain(shown.iter().map(|it| one_line(it.key)));
    let line = |(label, row): &Entry| {
        let cells = shown.iter().map(|it| row.get(it.key).map(cell).unwrap_or_default());
        Vec::from_iter([one_line(label)].into_iter().chain(cells))
    };
    let lines = Vec::from_iter([header.collect()].into_iter().chain(rows.iter().map(line)));
    let mut text = table::aligned(&lines, |column| column == 0 || !shown[column - 1].has_numbers);
    if !left_out.is_empty() {
        let keys = Vec::from_iter(left_out.iter().map(|it| one_line(it.key))).join(", ");
        let _ = writeln!(text, "\nNot shown: {keys}. Ask for one row, or add --json.");
    }
    text
}

/// The columns to show, and the rest. The blank ones go first, and then the widest bulky ones.
fn fitted(columns: Vec<Column>, labels: usize) -> (Vec<Column>, Vec<Column>) {
    let mut width = labels + columns.iter().map(|it| it.width + table::GAP.len()).sum::<usize>();
    let mut spare = Vec::from_iter(columns.iter().filter(|it| it.is_blank || it.is_bulky));
    spare.sort_by_key(|it| (it.is_blank, it.width));
    let mut dropped = Vec::new();
    while width > WIDEST
        && dropped.len() + 1 < columns.len()
        && let Some(column) = spare.pop()
    {
        width -= column.width + table::GAP.len();
        dropped.push(column.key);
    }
    columns.into_iter().partition(|it| !dropped.contains(&it.key))
}

fn cell(value: &Value) -> String {
    one_line(&inline(value))
}

/// So that no text can pass for a row or a column of its own.
fn one_line(text: &str) -> String {
    text.replace(['\n', '\t'], " ")
}

fn write_lines(rows: &[Entry], depth: usize, text: &mut String) {
    for (key, value) in rows {
        let (indent, line) = ("  ".repeat(depth), inline(value));
        let is_table = |value: &Value| value.as_object().is_some_and(|table| !table.is_empty());
        let nests = match value {
            Value::Object(table) => table.values().any(is_table) || line.len() > LINE,
            Value::Array(items) => items.iter().any(is_table),
            _ => false,
        };
        if nests {
            let _ = writeln!(text, "{indent}{key}:");
            write_lines(&entries(value), depth + 1, text);
        } else {
            let _ = writeln!(text, "{indent}{key}: {line}");
        }
    }
}
