//! Summarising the stretches that have no file yet.

use std::collections::BTreeMap;
use std::{fs, io};

use holdfast_world::WorldTime;
use rayon::prelude::*;

use super::Past;
use super::flatten::Flattener;
use super::stored::{self, Changes, Head, Ranges, Roster, Samples, Sections, Stored, Tracks};
use super::survey::{Entry, Survey};
use crate::index::Job;
use crate::panics;

/// Writes the summaries that `log` lacks, latest first, and removes those that are superseded.
pub(crate) fn write(log: &impl Past, job: &Job) -> io::Result<()> {
    let (last, now) = (log.last_seq(), log.now().map_err(unread)?);
    let mut cuts = [vec![1], log.snapshots().map_err(unread)?].concat();
    cuts.dedup();
    let mut wanted: Vec<(u64, u64)> = cuts.windows(2).map(|cut| (cut[0], cut[1])).collect();
    // A log too short for a snapshot is replayed in no time.
    if job.is_final && (job.is_full || cuts.len() > 1) {
        wanted.push((cuts[cuts.len() - 1], last));
    }
    for old in stored::listed(log) {
        let replaces = |new: &(u64, u64)| *new != old && new.0 <= old.1 && old.0 < new.1;
        if !wanted.contains(&old) && wanted.iter().any(replaces) {
            let _ = stored::path(log, old).map(fs::remove_file);
        }
    }

    let (mut missing, mut lineage) = (Vec::new(), stored::Lineage::default());
    for range in wanted.into_iter().rev() {
        // The last stretch goes on past its last record, to the log's clock.
        let until = if job.is_final && range.1 == last { now } else { WorldTime::ZERO };
        let head = Stored::open(log, range).map(|stored| stored.head);
        let head = head.filter(|head| lineage.has(log, range, head));
        if !head.is_some_and(|head| (head.is_full || !job.is_full) && head.until >= until) {
            missing.push((range, until));
        }
    }
    job.expect(missing.iter().map(|((after, last), _)| last - after).sum());
    let one = |(range, until)| {
        panics::catch(|| summarise(log, job, range, until)).map_err(io::Error::other).flatten()
    };
    if job.is_final {
        missing.into_par_iter().with_max_len(1).try_for_each(one)
    } else {
        missing.into_iter().try_for_each(one)
    }
}

fn unread(error: impl ToString) -> io::Error {
    io::Error::other(error.to_string())
}

fn summarise(log: &impl Past, job: &Job, range: (u64, u64), until: WorldTime) -> io::Result<()> {
    if job.is_called_off() {
        return Ok(());
    }
    let (after, last) = range;
    let world = log.world_at(after).map_err(unread)?;
    let times = [world.time(), log.time_of(last).map_err(unread)?];
    let chain = log.chain_at(after).zip(log.chain_at(last)).ok_or(io::ErrorKind::InvalidData)?;
    let (chain, until) = (chain.into(), until.max(times[1]));
    let mut survey = Survey::new(world, job.is_full, last - after, until);
    for record in log.records(after + 1..=last).map_err(unread)? {
        if job.is_called_off() {
            return Ok(());
        }
        survey.add(&record.map_err(unread)?);
    }
    survey.finish(until);
    let head = Head { is_full: survey.is_full, chain, times, until, sampling: survey.sampling };
    sections(survey).write(log, range, &head)?;
    job.did(last - after);
    Ok(())
}

fn sections(mut survey: Survey) -> Sections {
    let (mut sections, mut places) = (Sections::default(), vec![0; survey.entries.len()]);
    for entry in &mut survey.entries {
        entry.changes.sort_unstable();
        entry.changes.dedup();
    }
    for collection in stored::COLLECTIONS {
        let own = survey.entries.iter().enumerate();
        let own: Vec<_> = own.filter(|(_, it)| it.subject.collection() == collection).collect();
        own.iter().zip(0..).for_each(|((entry, _), place)| places[*entry] = place);
        let entries: Vec<&Entry> = own.into_iter().map(|(_, entry)| entry).collect();
        sections.add(collection.into(), &roster(&entries));
        let Some(flattener) = survey.flatteners.get(collection) else { continue };
        for (key, changes) in changes(&entries, flattener) {
            sections.add(format!("{collection}/{key}/changes"), &changes);
        }
        for (key, ranges) in ranges(flattener) {
            sections.add(format!("{collection}/{key}/ranges"), &ranges);
        }
    }
    for ((collection, key), (tracks, samples)) in tracks(&survey, &places) {
        sections.add(format!("{collection}/{key}/tracks"), &tracks);
        sections.add(format!("{collection}/{key}/samples"), &samples);
    }
    sections
}

fn roster(entries: &[&Entry]) -> Roster {
    let mut roster = Roster::default();
    for Entry { name, membership, changes, .. } in entries {
        roster.names.extend([name.as_str(), "\n"]);
        let changed = [0, 1].map(|by_time| changes.iter().any(|change| change % 2 == by_time));
        roster.members.push(stored::Membership { changed, ..*membership });
    }
    roster
}

fn changes<'a>(entries: &[&Entry], flattener: &'a Flattener) -> BTreeMap<&'a str, Changes> {
    let mut by_key: BTreeMap<&str, Changes> = BTreeMap::new();
    let mut numbered: BTreeMap<u32, (&str, u32)> = BTreeMap::new();
    for (entry, place) in entries.iter().zip(0..).filter(|(it, _)| it.membership.is_constant) {
        for change in &entry.changes {
            let (key, number) = *numbered.entry(change / 2).or_insert_with(|| {
                let parts = flattener.paths.parts(change / 2);
                let paths = &mut by_key.entry(parts[0]).or_default().paths;
                paths.push(parts.join("/"));
                (parts[0], paths.len() as u32 - 1)
            });
            let (of, change) = (&mut by_key.entry(key).or_default().of, number * 2 + change % 2);
            match of.last_mut().filter(|(last, _)| *last == place) {
                Some((_, changes)) => changes.push(change),
                None => of.push((place, vec![change])),
            }
        }
    }
    by_key
}

fn ranges(flattener: &Flattener) -> BTreeMap<&str, Ranges> {
    let mut by_key: BTreeMap<&str, Ranges> = BTreeMap::new();
    for (range, shape) in flattener.ranges.iter().zip(0..).skip(1) {
        let (parts, mut range) = (flattener.shapes.parts(shape), range.clone());
        range.words.retain(|_| !range.has_more);
        by_key.entry(parts[0]).or_default().push((parts.join("/"), range));
    }
    by_key
}

type ByKey<T> = BTreeMap<(&'static str, &'static str), T>;

fn tracks(survey: &Survey, places: &[u32]) -> ByKey<(Tracks, Samples)> {
    let mut by_key: ByKey<(Tracks, Samples)> = BTreeMap::new();
    for watcher in &survey.watchers {
        let collection = survey.entries[watcher.entry].subject.collection();
        for track in watcher.tracks.iter().flatten() {
            let (tracks, samples) = by_key.entry((collection, watcher.key)).or_default();
            let part = survey.flatteners[collection].paths.parts(track.path)[1..].concat();
            let known = tracks.parts.iter().position(|known| *known == part);
            let number = known.unwrap_or(tracks.parts.len()) as u32;
            tracks.parts.extend(known.is_none().then_some(part));
            tracks.of.push((places[watcher.entry], number, track.least, track.most - track.least));
            let earlier = [0].iter().chain(&track.samples);
            let steps = track.samples.iter().zip(earlier).map(|(a, b)| a.wrapping_sub(*b) as i64);
            samples.push(steps.collect());
        }
    }
    by_key
}
