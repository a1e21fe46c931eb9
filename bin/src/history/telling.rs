//! Records and values in words.

use std::fmt;
use std::time::SystemTime;

use holdfast_world::battles::Battle;
use holdfast_world::{LordId, Record, Span, WorldTime};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;
use utoipa::openapi::{ObjectBuilder, OneOfBuilder, Ref, Type};

use super::Point;
use super::calendar::{Calendar, local};

/// A value on one line is cut to about this many characters.
pub(super) const LINE: usize = 100;

/// A record in the game's words.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Told {
    /// Its number.
    pub seq: u64,
    /// Its world time.
    pub time: WorldTime,
    /// Its real time, if the log has clock marks.
    #[serde(serialize_with = "super::calendar::rfc3339")]
    #[schema(required, value_type = Option<String>, format = DateTime)]
    pub real: Option<SystemTime>,
    /// The order, or what fell due.
    pub text: String,
    /// What came of that.
    pub sentences: Vec<String>,
    /// The order as JSON, if it was one.
    #[schema(required, schema_with = order_or_null)]
    pub order: Option<Value>,
    /// The battles fought in it.
    pub battles: Vec<u64>,
}

fn order_or_null() -> OneOfBuilder {
    OneOfBuilder::new()
        .item(ObjectBuilder::new().schema_type(Type::Null))
        .item(Ref::from_schema_name("Order"))
        .description(Some("The order, if it was one."))
}

impl Told {
    pub(super) fn of(record: &Record, calendar: &Calendar) -> Told {
        let (seq, time) = (record.seq(), record.time());
        Told {
            seq,
            time,
            real: calendar.real_at(Point { seq, time }),
            text: record.headline(),
            // A founding sets up every lord and village, which explains no one value.
            sentences: if seq == 1 { Vec::new() } else { record.sentences(None) },
            order: record.order().and_then(Result::ok).map(|order| order.to_json()),
            battles: record.battles().map(Battle::number).collect(),
        }
    }

    /// What `lord` knows of a record, if anything: that it is their order, and what they were told.
    pub(super) fn to(lord: LordId, record: &Record, calendar: &Calendar) -> Option<Told> {
        let (untold, mut seen) = (Told::untold(record, calendar), record.describe(Some(lord))?);
        if record.seq() == 1 {
            return Some(Told { text: record.headline(), ..untold });
        }
        let (order, mut sentences) =
            (seen.get_mut("order").map(Value::take), record.sentences(Some(lord)));
        let fought = record.battles().filter(|battle| battle.involves(lord));
        Some(Told {
            text: if order.is_some() { record.plain_headline() } else { sentences.remove(0) },
            battles: fought.map(Battle::number).collect(),
            sentences,
            order,
            ..untold
        })
    }

    /// A record of which a lord knows only that it changed what they see.
    pub(super) fn untold(record: &Record, calendar: &Calendar) -> Told {
        let (seq, time) = (record.seq(), record.time());
        let (text, real) =
            ("No word of the cause was sent".into(), calendar.real_at(Point { seq, time }));
        Told { seq, time, real, text, sentences: Vec::new(), order: None, battles: Vec::new() }
    }
}

impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let date = self.real.filter(|_| self.order.is_some());
        let date = date.map(|real| format!(" [{}]", local(real))).unwrap_or_default();
        let lines = [format!("{}{date}", self.text)].into_iter().chain(self.sentences.clone());
        f.write_str(&stamped(self.seq, self.time, lines))
    }
}

/// How much of a record is told.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Detail {
    /// Orders and news.
    News,
    /// Those, and each movement of goods and men.
    Books,
    /// Every timer too, even if nothing came of it.
    All,
    /// What one lord was told.
    SeenBy(LordId),
}

/// A record as lines of a log, or nothing if it has nothing to tell in that detail.
pub(crate) fn passage(record: &Record, detail: Detail) -> Option<String> {
    let is_timer = record.cause().is_some();
    let (is_headed, sentences) = match detail {
        Detail::All => (true, record.sentences(None)),
        Detail::News | Detail::Books if record.seq() == 1 => (true, Vec::new()),
        Detail::News => (!is_timer, record.news()),
        Detail::Books => (!is_timer, record.sentences(None)),
        Detail::SeenBy(lord) => (record.is_order_of(lord), record.sentences(Some(lord))),
    };
    let is_for_lord = matches!(detail, Detail::SeenBy(_));
    let headline = || if is_for_lord { record.plain_headline() } else { record.headline() };
    let lines = is_headed.then(headline).into_iter().chain(sentences);
    Some(stamped(record.seq(), record.time(), lines)).filter(|passage| !passage.is_empty())
}

/// `lines` beside a record's number and its time to the second, both of which are moments.
fn stamped(seq: u64, time: WorldTime, lines: impl Iterator<Item = String>) -> String {
    let stamp = format!("{seq:>7} {:>13}  ", clock(time));
    let indent = " ".repeat(stamp.len());
    let margins = [&stamp].into_iter().chain(std::iter::repeat(&indent));
    let lines = margins.zip(lines).map(|(margin, line)| margin.clone() + &line.replace('\n', " "));
    lines.collect::<Vec<_>>().join("\n")
}

/// A time to the second, in a form that lines up.
pub(super) fn clock(time: WorldTime) -> String {
    let seconds = time.millis() / Span::SECOND.millis();
    let (days, hours, minutes) = (seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60);
    format!("{days}d{hours:02}h{minutes:02}m{:02}s", seconds % 60)
}

/// A value on one line, cut short if it is long.
pub(crate) fn brief(value: Option<&Value>) -> String {
    let text = value.map_or("(nothing)".into(), inline);
    match text.char_indices().nth(LINE) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text,
    }
}

pub(super) fn inline(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) => {
            let entries = table.iter().map(|(key, value)| format!("{key}: {}", inline(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// `number` things, as in "1 battle" and "2 battles".
pub(crate) fn count(number: impl TryInto<u64>, thing: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// Writes a heading with a count and the first few `items` under it, unless there are none.
pub(super) fn list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    items: &[impl fmt::Display],
) -> fmt::Result {
    const SHOWN: usize = 20;
    if items.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n{heading} ({}):", items.len())?;
    items.iter().take(SHOWN).try_for_each(|item| writeln!(f, "  {item}"))?;
    match items.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(f, "  ... and {more} more, which --json lists"),
    }
}
