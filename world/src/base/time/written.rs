//! Times and durations as they are written and read: `1d 2h`, or milliseconds.

use std::fmt::{self, Write};
use std::str::FromStr;

use holdfast_battle::Invalid;
use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};
use utoipa::openapi::{ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};

use super::{Span, WorldTime};
use crate::base::quoted;

/// Each unit with its spellings, longest unit first. The first spelling is the one shown.
const UNITS: [(Span, &[&str]); 7] = [
    (Span::DAY.times(365), &["y", "yr", "yrs", "year", "years"]),
    (Span::DAY.times(7), &["w", "wk", "wks", "week", "weeks"]),
    (Span::DAY, &["d", "day", "days"]),
    (Span::HOUR, &["h", "hr", "hrs", "hour", "hours"]),
    (Span::MINUTE, &["m", "min", "mins", "minute", "minutes"]),
    (Span::SECOND, &["s", "sec", "secs", "second", "seconds"]),
    (Span(1), &["ms", "millisecond", "milliseconds"]),
];

const TOO_LONG: &str = "the longest is 1,000 years";

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, mut rest) = (String::new(), self.0);
        for (unit, spellings) in UNITS.iter().filter(|(unit, _)| *unit <= Span::DAY) {
            if rest >= unit.0 {
                write!(text, "{}{} ", rest / unit.0, spellings[0])?;
                rest %= unit.0;
            }
        }
        f.pad(if text.is_empty() { "0s" } else { text.trim_end() })
    }
}

impl fmt::Display for WorldTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Span(self.0).fmt(f)
    }
}

impl WorldTime {
    /// As a player reads it, and as the console's clock shows it: `3d 04:05`.
    pub(crate) fn spoken(self) -> String {
        let minutes = self.0 / Span::MINUTE.0;
        format!("{}d {:02}:{:02}", minutes / (24 * 60), minutes / 60 % 24, minutes % 60)
    }
}

impl FromStr for Span {
    type Err = Invalid;
    fn from_str(text: &str) -> Result<Span, Invalid> {
        sum_of_terms(text.trim())
            .map_err(|why| Invalid::new("", format!("{} is not a duration: {why}", quoted(text))))
    }
}

impl FromStr for WorldTime {
    type Err = Invalid;
    fn from_str(text: &str) -> Result<WorldTime, Invalid> {
        Ok(WorldTime::ZERO + text.parse()?)
    }
}

fn sum_of_terms(mut rest: &str) -> Result<Span, &'static str> {
    const FORM: &str = "write numbers with units, like 90s, 30m, 1.5h or 1d 2h";
    match rest {
        "0" => return Ok(Span::ZERO),
        _ if rest.starts_with('-') => return Err("it is negative"),
        _ => {}
    }
    let mut total = Span::ZERO;
    loop {
        let (number, after) = split_while(rest, |c| c.is_ascii_digit() || c == '.');
        let (word, after) = split_while(after.trim_start(), char::is_alphabetic);
        let is_meant = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
        let (unit, _) = UNITS.iter().find(|(_, spellings)| is_meant(spellings)).ok_or(FORM)?;
        total = total + multiple(*unit, number).ok_or(FORM)?;
        if total > Span::LONGEST {
            return Err(TOO_LONG);
        }
        rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        rest = rest.strip_prefix("and ").unwrap_or(rest);
        if rest.is_empty() {
            return Ok(total);
        }
    }
}

fn split_while(text: &str, belongs: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !belongs(c)).unwrap_or(text.len()))
}

/// `number` units, to the nearest millisecond. `number` holds only digits and points.
fn multiple(unit: Span, number: &str) -> Option<Span> {
    const PLACES_KEPT: usize = 18;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') || whole.len() + fraction.len() == 0 {
        return None;
    }
    let value = |digits: &str| {
        digits
            .bytes()
            .fold(0u64, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    let fraction = &fraction[..fraction.len().min(PLACES_KEPT)];
    let scale = 10u128.pow(fraction.len() as u32);
    let part = (u128::from(value(fraction)) * u128::from(unit.0) + scale / 2) / scale;
    Some(unit.times(value(whole)) + Span(part as u64))
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Span, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(Written { longest: Span::LONGEST })
        } else {
            #[derive(Deserialize)]
            #[serde(rename = "Span")]
            struct Stored(u64);
            Stored::deserialize(deserializer).map(|stored| Self(stored.0))
        }
    }
}

impl<'de> Deserialize<'de> for WorldTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<WorldTime, D::Error> {
        if deserializer.is_human_readable() {
            // A due time may lie past the longest span, and must come back from an exported log.
            let span = deserializer.deserialize_any(Written { longest: Span(u64::MAX) })?;
            Ok(WorldTime::ZERO + span)
        } else {
            Span::deserialize(deserializer).map(|span| WorldTime(span.0))
        }
    }
}

struct Written {
    longest: Span,
}

impl Visitor<'_> for Written {
    type Value = Span;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a duration, like \"1d 2h\", or whole milliseconds")
    }

    fn visit_u64<E: de::Error>(self, millis: u64) -> Result<Span, E> {
        if Span(millis) > self.longest {
            return Err(E::custom(format!("{millis} ms is too long: {TOO_LONG}")));
        }
        Ok(Span(millis))
    }

    fn visit_i64<E: de::Error>(self, millis: i64) -> Result<Span, E> {
        let negative = |_| E::custom(format!("{millis} is negative; give 0 or more"));
        self.visit_u64(u64::try_from(millis).map_err(negative)?)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Span, E> {
        text.parse().map_err(E::custom)
    }
}

#[doc(hidden)]
impl utoipa::PartialSchema for Span {
    fn schema() -> RefOr<Schema> {
        let either = OneOfBuilder::new()
            .item(ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)))
            .item(ObjectBuilder::new().schema_type(Type::String))
            .description(Some("World time in milliseconds. Orders may also give text: `1d 2h`."));
        Schema::OneOf(either.build()).into()
    }
}

#[doc(hidden)]
impl utoipa::PartialSchema for WorldTime {
    fn schema() -> RefOr<Schema> {
        Span::schema()
    }
}

#[doc(hidden)]
impl utoipa::ToSchema for Span {}

#[doc(hidden)]
impl utoipa::ToSchema for WorldTime {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for (text, seconds) in [
            ("90s", 90),
            ("1d 2h", 26 * 3600),
            ("3d4h", 76 * 3600),
            (" 7 Days ", 7 * 86_400),
            ("1.5h", 5400),
            (".1m", 6),
            ("1 week, 1 hour and 1 minute", 7 * 86_400 + 3660),
            ("0", 0),
        ] {
            assert_eq!(text.parse(), Ok(Span::SECOND.times(seconds)), "{text}");
        }
    }

    #[test]
    fn what_is_not_a_duration_is_refused() {
        let endless = format!("{}d", "9".repeat(50));
        for text in ["", "5", "h", "-1h", "1h 30", "1..5h", "1,5h", "1 month", "1001y", &endless] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
    }

    #[test]
    fn what_is_shown_reads_back() {
        assert_eq!((Span::DAY + Span::HOUR.times(2)).to_string(), "1d 2h");
        let mut dice = holdfast_battle::Dice::new(1);
        for shift in (0..48).cycle().take(2000) {
            let span = Span(dice.below(Span::LONGEST.0) >> shift);
            assert_eq!(span.to_string().parse(), Ok(span));
        }
    }
}
