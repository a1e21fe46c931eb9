//! Moments as people write them, and the points of a log that they mean.

use std::fmt;
use std::str::FromStr;
use std::time::SystemTime;

use chrono::{
    DateTime, Datelike, Days, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound,
    TimeZone, Utc, Weekday,
};
use holdfast_world::WorldTime;
use holdfast_world::text::quoted;
use serde::Serialize;
use utoipa::ToSchema;

use super::calendar::local;
use super::{Error, History, Result};

/// A moment of a world's past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// The latest that the log shows.
    #[default]
    Now,
    /// Just after a record.
    Record(u64),
    /// A world time, with all that happened at it.
    Time(WorldTime),
    /// A real date and time.
    Real(SystemTime),
}

/// A place in one log: after record `seq` and before the next, at `time`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[schema(as = LogPoint)]
pub struct Point {
    /// The last record by then.
    pub seq: u64,
    /// The world time.
    pub time: WorldTime,
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (record {})", self.time, self.seq)
    }
}

impl FromStr for Moment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Moment> {
        let text = text.trim();
        if text.eq_ignore_ascii_case("now") {
            return Ok(Moment::Now);
        }
        let time = || text.parse().ok().or_else(|| day_and_clock(text)).map(Moment::Time);
        if let Some(moment) = record_number(text).map(Moment::Record).or_else(time) {
            return Ok(moment);
        }
        let refuse = |why: String| Err(Error::Invalid(format!("{} {why}", quoted(text))));
        match real_times(text, &Local::now()).as_deref() {
            Some([real]) => Ok(Moment::Real((*real).into())),
            Some([first, second]) => refuse(format!(
                "comes twice, as the clocks go back: give {:?} or {:?}",
                local(*first),
                local(*second)
            )),
            Some(_) => refuse(
                "never comes, as the clocks go forward past it: give a time before or after the \
                 change, or add an offset such as +01:00"
                    .into(),
            ),
            None => refuse(
                "is no moment: give a record number (1200), a world time (3d4h or 3d 04:00) or a \
                 real date and time (2026-03-03 18:00, tuesday 18:00, or RFC 3339)"
                    .into(),
            ),
        }
    }
}

/// Reads `3000`, `#3000`, `3,000` or `record 3,000`.
fn record_number(text: &str) -> Option<u64> {
    let text = text.to_ascii_lowercase();
    let digits = text.strip_prefix("record").or(text.strip_prefix('#')).unwrap_or(&text).trim();
    let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
    digits.replace(',', "").parse().ok().filter(|_| is_grouped && !digits.starts_with(','))
}

/// Reads a world time as the console shows one: `1d 01:20`, or with seconds.
fn day_and_clock(text: &str) -> Option<WorldTime> {
    let (days, clock) = text.split_once(['d', 'D'])?;
    let since_midnight = time_of_day(clock)?.signed_duration_since(NaiveTime::MIN);
    format!("{days}d {}ms", since_midnight.num_milliseconds()).parse().ok()
}

fn time_of_day(text: &str) -> Option<NaiveTime> {
    let read = |form| NaiveTime::parse_from_str(text.trim(), form).ok();
    read("%H:%M").or_else(|| read("%H:%M:%S%.f"))
}

/// Reads RFC 3339, or a day with an optional time and offset. With no offset it is in the zone of
/// `now`, whose clocks may show it twice or never.
fn real_times<Z: TimeZone>(text: &str, now: &DateTime<Z>) -> Option<Vec<DateTime<Utc>>> {
    if let Ok(zoned) = DateTime::parse_from_rfc3339(text) {
        return Some(vec![zoned.to_utc()]);
    }
    let zone = now.timezone();
    let showing = |written: NaiveDateTime| {
        let found = zone.from_local_datetime(&written);
        let mut times: Vec<_> = [found.clone().earliest(), found.latest()]
            .iter()
            .flatten()
            .map(DateTime::to_utc)
            .collect();
        // At the very instant of a change, a time is offered that the clocks did not show.
        times.retain(|time| time.with_timezone(&zone).naive_local() == written);
        times.sort();
        times.dedup();
        times
    };
    let is_dated = text.starts_with(|c: char| c.is_ascii_digit());
    let parted = text.split_once(|c: char| c == ' ' || is_dated && c.eq_ignore_ascii_case(&'t'));
    let Some((day, clock)) = parted else {
        // A day starts at its first instant, even if that is not midnight.
        let day = day_named(text, now.date_naive())?;
        let mut times = (0..24).flat_map(|hour| day.and_hms_opt(hour, 0, 0)).flat_map(showing);
        return Some(times.next().into_iter().collect());
    };
    let (clock, offset) = clock.split_at(clock.find(['+', '-', 'Z', 'z']).unwrap_or(clock.len()));
    let written = day_named(day, now.date_naive())?.and_time(time_of_day(clock)?);
    let offset: FixedOffset = match offset {
        "" => return Some(showing(written)),
        "Z" | "z" => FixedOffset::east_opt(0)?,
        offset => offset.parse().ok().filter(|_| offset.len() <= "+00:00".len())?,
    };
    Some(vec![offset.from_local_datetime(&written).single()?.to_utc()])
}

/// A date, `today`, `yesterday`, or the latest day to have had a weekday's name.
fn day_named(name: &str, today: NaiveDate) -> Option<NaiveDate> {
    let ago = match (name.to_ascii_lowercase().as_str(), name.parse::<Weekday>()) {
        ("today", _) => 0,
        ("yesterday", _) => 1,
        (_, Ok(weekday)) => today.weekday().days_since(weekday),
        _ => return name.parse().ok(),
    };
    today.checked_sub_days(Days::new(ago.into()))
}

impl History {
    /// The point that `moment` means in this log.
    pub fn locate(&self, moment: &Moment) -> Result<Point> {
        let end = self.end()?;
        match *moment {
            Moment::Now => Ok(end),
            Moment::Record(seq) if (1..=end.seq).contains(&seq) => {
                Ok(Point { seq, time: self.time_of(seq)? })
            }
            Moment::Record(seq) => Err(self.outside(format!("there is no record {seq}"))),
            Moment::Time(time) => match self.seq_at(time)? {
                seq if seq > 0 && time <= end.time => Ok(Point { seq, time }),
                _ => Err(self.outside(format!("{time} is out of range"))),
            },
            Moment::Real(real) => {
                let real = DateTime::<Utc>::from(real);
                // Dates are shown to the second, and that of the founding must be in range.
                let began = self.calendar()?.began().filter(|began| began.trunc_subsecs(0) == real);
                let real = began.unwrap_or(real);
                let archive = self.archive().filter(|_| real <= Utc::now());
                match archive.map(|archive| archive.at_real_time(real)).transpose()?.flatten() {
                    Some((seq, time)) if seq > 0 => Ok(Point { seq, time }),
                    _ => Err(self.outside(format!("{} is out of range", local(real)))),
                }
            }
        }
    }

    /// The first record at or after `moment`. It is one past the last if there is none yet.
    #[doc(hidden)]
    pub fn first_record_from(&self, moment: &Moment) -> Result<u64> {
        let just_before = match *moment {
            Moment::Record(seq) if seq <= self.last_seq() + 1 => return Ok(seq.max(1)),
            Moment::Time(time) if time <= self.end()?.time => match time.millis().checked_sub(1) {
                Some(earlier) => self.seq_at(WorldTime::from_millis(earlier))?,
                None => 0,
            },
            Moment::Real(real)
                if self.calendar()?.began().is_some_and(|began| real <= began.into()) =>
            {
                0
            }
            _ => self.locate(moment)?.seq,
        };
        Ok(just_before + 1)
    }

    /// The error for a moment that the log does not have, with the range that it does.
    pub(super) fn outside(&self, what: String) -> Error {
        let range = || -> Result<String> {
            let (end, calendar) = (self.end()?, self.calendar()?);
            let first = if end.seq == 0 { end.time } else { self.time_of(1)? };
            let real = calendar.began().map(|began| format!(", real time {} to now", local(began)));
            let real = real.unwrap_or_default();
            Ok(format!("records 1 to {}, world time {first} to {}{real}", end.seq, end.time))
        };
        range().map_or_else(
            |error| error,
            |range| Error::Outside(format!("{what}; the log has {range}")),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_read_as_the_console_prints_it() {
        let time = |seconds: u64| Moment::Time(WorldTime::from_millis(seconds * 1000));
        for (text, meant) in [
            ("3,000", Moment::Record(3000)),
            ("Record 1,234,567", Moment::Record(1_234_567)),
            ("#12", Moment::Record(12)),
            ("1d 01:20", time(86_400 + 80 * 60)),
            ("0d 00:00:05", time(5)),
            ("12D 23:59", time(13 * 86_400 - 60)),
        ] {
            assert_eq!(text.parse::<Moment>().unwrap(), meant, "{text}");
        }
        for text in ["3,00", "1,5", ",300", "record", "1d 24:00", "1d 01:60", "d 01:20"] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_real_time_is_read_in_the_local_zone_unless_it_names_one() {
        // A Thursday, two hours east of Greenwich.
        let now = DateTime::parse_from_rfc3339("2026-03-05T09:00:00+02:00").unwrap();
        for (text, meant) in [
            ("2026-03-03 18:00", "2026-03-03T16:00:00Z"),
            ("2026-03-03T18:00:30", "2026-03-03T16:00:30Z"),
            ("2026-03-03T18:00:00-01:00", "2026-03-03T19:00:00Z"),
            ("2026-03-03", "2026-03-02T22:00:00Z"),
            ("Tuesday 18:00", "2026-03-03T16:00:00Z"),
            ("saturday", "2026-02-27T22:00:00Z"),
            ("yesterday 12:00", "2026-03-04T10:00:00Z"),
        ] {
            assert_eq!(real_times(text, &now), Some(vec![meant.parse().unwrap()]), "{text}");
        }
        for text in ["", "2026-02-30", "tuesday 25:00", "soon", "-1"] {
            assert_eq!(real_times(text, &now), None, "{text}");
        }
    }
}
