//! An answer to `why`, for people.

use std::fmt;

use holdfast_world::{Path, Term};
use serde_json::Value;

use super::{Flow, Loss, Trend, Why};
use crate::history::Told;
use crate::history::diff::differences;
use crate::history::telling::{brief, count};

/// The most changes within a table that are listed.
const CHANGES_SHOWN: usize = 10;

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Why { path, at, seq, time, .. } = self;
        match &self.value {
            // A battle has a sentence that says more than the start of its report would.
            Some(value) if path.starts_with("battles/") && value["text"].is_string() => {
                writeln!(f, "{}.", value["text"].as_str().unwrap_or_default())?
            }
            Some(value) => writeln!(f, "{path} is {} at {at}.", brief(Some(value)))?,
            None => writeln!(f, "{path} no longer exists at {at}.")?,
        }
        write!(f, "Record {seq}, at {time}, ")?;
        match (&self.before, &self.after) {
            (None, None) => writeln!(f, "set it going:")?,
            (None, Some(Value::Object(_))) if self.after == self.value => {
                writeln!(f, "brought it into being:")?
            }
            (None, after) => writeln!(f, "brought it into being as {}:", brief(after.as_ref()))?,
            (Some(Value::Object(_)), None) => writeln!(f, "ended it:")?,
            (before, None) => writeln!(f, "ended it; it was {}:", brief(before.as_ref()))?,
            (Some(before @ Value::Object(_)), Some(after)) => {
                writeln!(f, "last changed it:")?;
                let changed = differences(&Path::default(), before, after);
                changed.iter().take(CHANGES_SHOWN).try_for_each(|it| writeln!(f, "  {it}"))?;
                if let more @ 1.. = changed.len().saturating_sub(CHANGES_SHOWN) {
                    writeln!(f, "  ... and {more} more, which --json shows")?;
                }
            }
            (before, after) => {
                let [before, after] = [before, after].map(|value| brief(value.as_ref()));
                writeln!(f, "changed it from {before} to {after}:")?;
            }
        }
        let told = &mut Vec::new();
        write_chain(f, &self.chain, told)?;
        if let Some(cause) = self.chain_goes_on {
            writeln!(f, "The chain goes on at record {cause}.")?;
        }
        if self.value != self.after {
            let [from, to] = [&self.after, &self.value].map(|value| brief(value.as_ref()));
            let by = if self.course.is_empty() { "." } else { ", on a course last set by:" };
            writeln!(f, "\nSince then time alone has taken it from {from} to {to}{by}")?;
        }
        write_chain(f, &self.course, told)?;
        if let Some(reached) = self.reached.filter(|_| self.flow.is_none()) {
            writeln!(f, "It last moved at {reached}.")?;
        }
        if let Some(flow) = &self.flow {
            writeln!(f)?;
            flow.write(f, told)?;
        }
        self.inquest.iter().try_for_each(|inquest| write!(f, "\n{inquest}"))
    }
}

/// Writes a chain, folding the runs of uneventful links in a long one, such as a march's legs. One
/// that starts at a record which has been `told` is only pointed to.
fn write_chain(f: &mut fmt::Formatter<'_>, chain: &[Told], told: &mut Vec<u64>) -> fmt::Result {
    const NEAREST_SHOWN: usize = 3;
    match chain.first() {
        Some(first) if told.contains(&first.seq) => {
            return writeln!(f, "{:>7}  (as above)", first.seq);
        }
        first => told.extend(first.map(|first| first.seq)),
    }
    let is_shown = |place: usize| {
        place < NEAREST_SHOWN || place + 1 == chain.len() || !chain[place].battles.is_empty()
    };
    let places: Vec<usize> = (0..chain.len()).collect();
    for run in places.chunk_by(|a, b| !is_shown(*a) && !is_shown(*b)) {
        if run[0] == 1 {
            writeln!(f, "That came of:")?;
        }
        match run {
            [place] => writeln!(f, "{}", chain[*place])?,
            _ => writeln!(f, "{:>7}  ({} on the way)", "...", count(run.len(), "more record"))?,
        }
    }
    Ok(())
}

impl Flow {
    fn write(&self, f: &mut fmt::Formatter<'_>, told: &mut Vec<u64>) -> fmt::Result {
        let room = self.room.map(|room| format!(", with room for {room}")).unwrap_or_default();
        let since = self.since.map(|since| format!(" since {since}")).unwrap_or_default();
        let until =
            |end| self.until.map(|at| format!(", and will be {end} at {at}")).unwrap_or_default();
        match self.trend {
            Trend::Full => writeln!(f, "The store has been full{since}{room}.")?,
            Trend::Empty => writeln!(f, "The store has been empty{since}.")?,
            Trend::Rising => writeln!(f, "The store is growing{room}{}.", until("full"))?,
            Trend::Falling => writeln!(f, "The store is dwindling{}.", until("empty"))?,
            Trend::Still => writeln!(f, "The store stands still.")?,
        }
        match self.terms.is_empty() {
            true => writeln!(f, "Nothing makes it or uses it.")?,
            false => writeln!(f, "Its rate is {:+} a day, made of:", self.per_day)?,
        }
        for Term { source, name, count, per_day, .. } in &self.terms {
            let kind = name.replace('_', " ");
            match *source {
                "village" => writeln!(f, "{per_day:>+9}  {name} itself")?,
                "corruption" => writeln!(f, "{per_day:>+9}  corruption in {count} villages")?,
                "upkeep" => writeln!(f, "{per_day:>+9}  upkeep of {count} {kind}")?,
                "research" => writeln!(f, "{per_day:>+9}  research in {kind}")?,
                _ => writeln!(f, "{per_day:>+9}  {count} {kind}")?,
            }
        }
        for Loss { village, building, until, chain } in &self.losses {
            let building = building.replace('_', " ");
            let by = if chain.is_empty() { "." } else { ", by:" };
            match until {
                Some(until) => {
                    writeln!(f, "One {building} in {village} is damaged until {until}{by}")?
                }
                None => writeln!(f, "{village} lost its last {building}{by}")?,
            }
            write_chain(f, chain, told)?;
        }
        Ok(())
    }
}
