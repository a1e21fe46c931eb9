//! Tables of rows: for people, as CSV and as Parquet.

pub(crate) mod csv;
pub(crate) mod parquet;

use serde_json::{Number, Value};
use unicode_width::UnicodeWidthStr;

/// What a column holds, besides nulls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Whole,
    Flag,
    Text,
    /// A list or a table, or the JSON text of one.
    Json,
    /// Milliseconds since 1970, in UTC.
    Date,
}

pub(crate) type Column = (&'static str, Kind);

pub(crate) fn names(columns: &[Column]) -> Vec<&'static str> {
    columns.iter().map(|(name, _)| *name).collect()
}

/// A sum as a cell. One that 64 bits cannot hold is rounded.
pub(crate) fn sum(sum: i128) -> Value {
    Number::from_i128(sum).map_or_else(|| (sum as f64).into(), Value::Number)
}

/// What stands between two columns for people.
pub(crate) const GAP: &str = "  ";

/// `rows` as lines for people. The columns that `is_text` stand to the left, and the rest to the
/// right.
pub(crate) fn aligned(rows: &[Vec<String>], is_text: impl Fn(usize) -> bool) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| rows.iter().filter_map(|row| row.get(column).map(width)).max();
    let widths: Vec<usize> = (0..columns).filter_map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, widest))| {
            let padding = " ".repeat(widest - width(cell));
            if is_text(column) { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        format!("{}\n", cells.collect::<Vec<_>>().join(GAP).trim_end())
    };
    rows.iter().map(line).collect()
}

/// How many columns of a terminal `cell` takes.
pub(crate) fn width(cell: impl AsRef<str>) -> usize {
    UnicodeWidthStr::width(cell.as_ref())
}

/// A row of cells, from values of any types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$(serde_json::json!($cell)),*] };
}
pub(crate) use row;
