//! Clock marks, which tie world time to real time.
//!
//! ```text
//! mark = "m" kind(1) paused(1) world_millis(8) unix_millis(8) speed(8)
//! ```
//!
//! Numbers are little-endian, and the speed is an IEEE double. Any bytes after these are passed
//! over, and so is a mark of an unknown kind, so marks can grow within a format.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use holdfast_world::{ShardEffect, Span, WorldTime};
use serde::{Deserialize, Serialize};

/// The first byte of a stored mark. A note that starts with another is not a mark.
const MARK: u8 = b'm';

/// A reading of both clocks. Marks are stored among the records, but have no number and are
/// outside the chain and the digest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mark {
    /// Why it was written.
    pub kind: MarkKind,
    /// The world time, up to which everything had happened.
    pub time: WorldTime,
    /// The real time.
    pub real: DateTime<Utc>,
    /// World seconds for each real second, when the world is not paused.
    pub speed: f64,
    /// Whether the world was paused.
    pub paused: bool,
}

/// Why a mark was written. A variant's number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MarkKind {
    /// No shard is running from here on.
    Stopped = 0,
    /// A shard started where the world had stopped.
    Started = 1,
    /// A shard started, and played the time that had passed since the mark before.
    CaughtUp = 2,
    /// A shard is running, perhaps at a new speed.
    Running = 3,
    /// Orders follow that were given while the clock stood still. It dates them, and no more.
    Dated = 4,
}

const KINDS: [MarkKind; 5] =
    [MarkKind::Stopped, MarkKind::Started, MarkKind::CaughtUp, MarkKind::Running, MarkKind::Dated];

impl Mark {
    /// A world that stands at `time` as of `real`, and will run at real speed once started.
    pub fn stopped(time: WorldTime, real: impl Into<DateTime<Utc>>) -> Mark {
        let real = real.into().trunc_subsecs(3);
        Mark { kind: MarkKind::Stopped, time, real, speed: 1.0, paused: false }
    }

    /// The world time at `real`, had the clock run on from this mark undisturbed.
    pub fn run_on(&self, real: DateTime<Utc>) -> WorldTime {
        let passed = if self.paused { 0 } else { (real - self.real).num_milliseconds() };
        self.time + Span::from_millis((passed as f64 * self.speed) as u64)
    }

    /// Takes on the speed or the pause that an order asks for, and says whether it asks for one.
    pub(crate) fn obey(&mut self, effect: &ShardEffect) -> bool {
        match effect {
            ShardEffect::Speed(speed) => self.speed = *speed,
            ShardEffect::Pause => self.paused = true,
            ShardEffect::Resume => self.paused = false,
            _ => return false,
        }
        true
    }

    /// Whether it says how the clock goes on from here.
    pub(super) fn sets_clock(&self) -> bool {
        self.kind != MarkKind::Dated
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        let words = [self.time.millis(), self.real.timestamp_millis() as u64, self.speed.to_bits()];
        let head = [MARK, self.kind as u8, self.paused.into()];
        head.into_iter().chain(words.into_iter().flat_map(u64::to_le_bytes)).collect()
    }

    pub(crate) fn decode(note: &[u8]) -> Option<Mark> {
        let [MARK, kind, paused, words @ ..] = note else { return None };
        let ([time, real, speed, ..], _) = words.as_chunks() else { return None };
        Some(Mark {
            kind: *KINDS.get(usize::from(*kind))?,
            time: WorldTime::from_millis(u64::from_le_bytes(*time)),
            real: DateTime::from_timestamp_millis(i64::from_le_bytes(*real))?,
            speed: f64::from_le_bytes(*speed),
            paused: *paused != 0,
        })
    }
}

/// The marks that set a world's clock, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Marks {
    pub(super) marks: Vec<Mark>,
    /// The latest world time that the log shows.
    pub(super) now: WorldTime,
}

impl Marks {
    /// The world time at a real time, across pauses, downtime and changes of speed; none if that
    /// is before the founding. A real time that the system clock passed twice means the later.
    pub fn time_at(&self, real: DateTime<Utc>) -> Option<WorldTime> {
        let place = self.marks.iter().rposition(|mark| mark.real <= real)?;
        let mark = &self.marks[place];
        let limit = self.marks.get(place + 1).map_or(self.now, |next| next.time);
        Some(if self.runs_after(place) { mark.run_on(real).min(limit) } else { mark.time })
    }

    /// The real time at which the world reached `time`.
    pub fn real_at(&self, time: WorldTime) -> Option<DateTime<Utc>> {
        let reached = self.marks.partition_point(|mark| mark.time < time);
        let next = self.marks.get(reached).map(|mark| mark.real);
        let paced = reached.checked_sub(1).filter(|&place| self.runs_after(place)).and_then(|at| {
            let mark = &self.marks[at];
            let passed = (time.since(mark.time).millis() as f64 / mark.speed).ceil();
            mark.real.checked_add_signed(TimeDelta::try_milliseconds(passed as i64)?)
        });
        paced.into_iter().chain(next).min().or(self.marks.last().map(|mark| mark.real))
    }

    fn runs_after(&self, place: usize) -> bool {
        let (mark, next) = (&self.marks[place], self.marks.get(place + 1));
        let made_up_for = next.is_some_and(|next| next.kind == MarkKind::CaughtUp);
        !mark.paused && (mark.kind != MarkKind::Stopped || made_up_for)
    }
}

#[cfg(test)]
mod tests {
    use super::MarkKind::*;
    use super::*;

    fn real(seconds: i64) -> DateTime<Utc> {
        DateTime::from_timestamp(seconds, 0).unwrap()
    }

    fn time(seconds: u64) -> WorldTime {
        WorldTime::from_millis(seconds * 1000)
    }

    #[test]
    fn a_marks_bytes_are_pinned() {
        let mark = Mark { kind: CaughtUp, time: time(1), real: real(2), speed: 2.0, paused: true };
        // 1,000 is 0x03e8, 2,000 is 0x07d0, and 2.0 is 0x4000 followed by zeros.
        let bytes = b"m\x02\x01\xe8\x03\0\0\0\0\0\0\xd0\x07\0\0\0\0\0\0\0\0\0\0\0\0\0\x40";
        assert_eq!(mark.encode(), bytes);
        assert_eq!(Mark::decode(bytes), Some(mark));
    }

    #[test]
    fn real_and_world_times_convert_across_speeds_pauses_and_downtime() {
        let marks = [
            (Started, 100, 0, 10.0, false),
            (Running, 110, 100, 2.0, false),
            (Running, 120, 120, 2.0, true),
            (Running, 130, 120, 2.0, false),
            (Stopped, 140, 140, 2.0, false),
            (Started, 200, 140, 2.0, false),
            (Stopped, 210, 160, 2.0, false),
            (CaughtUp, 300, 340, 2.0, false),
        ];
        let marks = marks.map(|(kind, at, world, speed, paused)| Mark {
            kind,
            time: time(world),
            real: real(at),
            speed,
            paused,
        });
        let marks = Marks { marks: marks.into(), now: time(350) };
        // 5 x 10; 100 + 5 x 2; 120 + 5 x 2; 140 + 5 x 2; 160 + 40 x 2; 340 + 2 x 2.
        for (at, world) in [(105, 50), (115, 110), (135, 130), (205, 150), (250, 240), (302, 344)] {
            assert_eq!(marks.time_at(real(at)), Some(time(world)));
            assert_eq!(marks.real_at(time(world)), Some(real(at)));
        }
        // Paused, stopped, and later than the log reaches.
        for (at, world) in [(125, 120), (170, 140), (999, 350)] {
            assert_eq!(marks.time_at(real(at)), Some(time(world)));
        }
        assert_eq!(marks.time_at(real(99)), None);
    }
}
