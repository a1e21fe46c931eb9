//! The whole of history as tables, for questions that no command asks.

use std::io::{self, Write};
use std::str::FromStr;
use std::time::SystemTime;

use holdfast_world::Record;
use holdfast_world::books::{Movement, Selection};
use holdfast_world::text::{quoted, take};
use rayon::prelude::*;
use serde_json::Value;

use super::calendar::Calendar;
use super::{BattleFilter, BattleRow, Error, History, Moment, Point, Result};
use crate::table::parquet::Writer;
use crate::table::{self, Column, Kind};

/// How many records are turned into rows at once, on all cores.
const BATCH: usize = 4096;

const RECORDS: &[Column] = &[
    ("seq", Kind::Whole),
    ("time", Kind::Whole),
    ("real", Kind::Date),
    ("input", Kind::Text),
    ("cause", Kind::Whole),
    ("text", Kind::Text),
    ("about", Kind::Json),
    ("events", Kind::Json),
];

const ORDERS: &[Column] = &[
    ("seq", Kind::Whole),
    ("time", Kind::Whole),
    ("real", Kind::Date),
    ("lord", Kind::Text),
    ("command", Kind::Text),
    ("ok", Kind::Flag),
    ("code", Kind::Text),
    ("fields", Kind::Json),
    ("reply", Kind::Json),
];

const MOVEMENTS: &[Column] = &[
    ("seq", Kind::Whole),
    ("time", Kind::Whole),
    ("since", Kind::Whole),
    ("holder", Kind::Text),
    ("holding", Kind::Text),
    ("lord", Kind::Text),
    ("item", Kind::Text),
    ("amount", Kind::Whole),
    ("reason", Kind::Text),
    ("counterparty", Kind::Text),
    ("counterparty_lord", Kind::Text),
];

/// One table of a world's history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// Every record, with its events.
    Records,
    /// Every order, with its reply.
    Orders,
    /// Every battle.
    Battles,
    /// Every movement of goods, men and Renown, starting with what the founding held.
    Movements,
}

impl Table {
    /// Every table.
    pub const ALL: &[Table] = &[Table::Records, Table::Orders, Table::Battles, Table::Movements];

    /// Its name, such as `orders`.
    pub fn name(self) -> &'static str {
        ["records", "orders", "battles", "movements"][self as usize]
    }

    fn columns(self) -> &'static [Column] {
        [RECORDS, ORDERS, BattleRow::COLUMNS, MOVEMENTS][self as usize]
    }
}

impl FromStr for Table {
    type Err = Error;

    /// Reads a table's name, or that of its file.
    fn from_str(text: &str) -> Result<Table> {
        let name = text.to_ascii_lowercase();
        let found = Table::ALL.iter().find(|it| it.name() == name.trim_end_matches(".parquet"));
        found.copied().ok_or_else(|| {
            let known: Vec<_> = Table::ALL.iter().map(|table| table.name()).collect();
            Error::Invalid(format!("{} is no table: give {}", quoted(text), known.join(", ")))
        })
    }
}

impl History {
    /// Writes `table` to `out` as a Parquet file, and says how many rows it has. The outer error is
    /// the log's, and the inner one that of `out`.
    pub fn write_table(&self, table: Table, out: impl Write) -> Result<io::Result<u64>> {
        let mut file = Writer::new(out, table.columns());
        // After a failed write, this is false and nothing more is written.
        let mut add = |row: &[Value]| {
            if let Ok(Err(error)) = file.as_mut().map(|file| file.add(row)) {
                file = Err(error);
            }
            file.is_ok()
        };
        match table {
            Table::Records => self.each_record(|it, dates| Some(record_row(it, dates)), add)?,
            Table::Orders => self.each_record(order_row, add)?,
            Table::Battles => {
                for battle in self.battles(&BattleFilter::default())? {
                    if !add(&battle?.cells()) {
                        break;
                    }
                }
            }
            Table::Movements => {
                let founded = self.seek(self.locate(&Moment::Record(1))?)?;
                let scenes = [&founded, &self.seek(self.end()?)?];
                let all = Selection::everything();
                let tell = |movement: Movement| _ = add(&movement_row(&all, movement));
                self.movements(&all, scenes, true, tell)?;
            }
        }
        Ok(file.and_then(Writer::finish))
    }

    /// Gives `add` the row of each record that has one, until it wants no more.
    fn each_record(
        &self,
        row: impl Fn(&Record, &Calendar) -> Option<Vec<Value>> + Sync,
        mut add: impl FnMut(&[Value]) -> bool,
    ) -> Result<()> {
        let (calendar, mut records) = (self.calendar()?, self.records(1..=self.last_seq())?);
        loop {
            let batch: Vec<Record> = records.by_ref().take(BATCH).collect::<Result<_>>()?;
            let rows: Vec<_> =
                batch.par_iter().filter_map(|record| row(record, &calendar)).collect();
            if batch.is_empty() || !rows.iter().all(|row| add(row)) {
                return Ok(());
            }
        }
    }
}

/// A record's number, world time and real time.
fn stamp(record: &Record, calendar: &Calendar) -> Vec<Value> {
    let (seq, time) = (record.seq(), record.time());
    let real = calendar.real_at(Point { seq, time });
    let real = real.and_then(|real| real.duration_since(SystemTime::UNIX_EPOCH).ok());
    table::row![seq, time, real.map(|real| real.as_millis() as u64)]
}

fn record_row(record: &Record, calendar: &Calendar) -> Vec<Value> {
    let input = match (record.founding(), record.command()) {
        (Some(_), _) => "founding",
        (_, Some(_)) => "order",
        _ if record.sets_rules() => "upgrade",
        _ => "timer",
    };
    let (mut row, mut told) = (stamp(record, calendar), record.describe(None).unwrap_or_default());
    row.extend(table::row![input, record.cause(), record.headline()]);
    // As text they are quicker to add, and that is done on one core.
    row.extend(["about", "events"].map(|key| Value::from(told[key].take().to_string())));
    row
}

fn order_row(record: &Record, calendar: &Calendar) -> Option<Vec<Value>> {
    let (command, mut row) = (record.command()?, stamp(record, calendar));
    // An order that this build would not take is still told as it was logged.
    let logged = |_| record.describe(None).unwrap_or_default()["order"].take();
    let mut fields = record.order()?.map_or_else(logged, |order| order.to_json());
    let [lord, _] = ["by", "command"].map(|key| take(&mut fields, key));
    let code = record.refusal().map(|refusal| refusal.code());
    row.extend(table::row![lord, command, code.is_none(), code, fields, record.reply()]);
    Some(row)
}

fn movement_row(
    all: &Selection,
    Movement { seq, time, since, account, amount, reason, other }: Movement,
) -> Vec<Value> {
    let (holder, item) = (&account.holder, &account.item);
    let (path, holding, lord) = (all.subject_of(holder), holder.holding.place().1, &holder.lord);
    let (other, its_lord) =
        (other.map(|it| all.subject_of(it)), other.and_then(|it| it.lord.as_ref()));
    table::row![
        seq,
        time,
        since,
        path,
        holding,
        lord,
        item,
        table::sum(amount),
        reason,
        other,
        its_lord
    ]
}
