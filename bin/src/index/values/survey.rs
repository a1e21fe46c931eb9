//! Replaying one stretch with a watcher on each key of each subject.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault};

use holdfast_world::{Mixer, Name, Record, Span, Subject, World, WorldTime};

use super::flatten::{Flattener, Leaf};
use super::stored::Membership;
use super::{MAIN, TRACKED, lists};
use crate::index::{Follower, Side};

/// A stretch may have this many samples of lords and villages for each of its records.
const SAMPLES_A_RECORD: u64 = 3;

pub(super) struct Survey {
    follower: Follower,
    pub is_full: bool,
    pub entries: Vec<Entry>,
    /// The place of each subject that exists among the `entries`.
    living: BTreeMap<Subject, usize>,
    pub watchers: Vec<Watcher>,
    /// The watchers of the tracked keys.
    tracked: Vec<usize>,
    pub flatteners: BTreeMap<&'static str, Flattener>,
    /// The time of the first sample, the time between two, and how many have been taken.
    pub sampling: (u64, u64, u64),
    text: Vec<u8>,
}

pub(super) struct Entry {
    pub subject: Subject,
    pub name: Name,
    pub membership: Membership,
    /// As [`Changes`](super::stored::Changes) has them, with the numbers of paths. Some repeat.
    pub changes: Vec<u32>,
    is_gone: bool,
}

pub(super) struct Watcher {
    pub entry: usize,
    /// The first of the keys that are worked out together.
    pub key: &'static str,
    /// A hash of the JSON that it last saw, and that JSON's leaves.
    seen: Option<(u64, Vec<Leaf>)>,
    time: WorldTime,
    pub tracks: Option<Vec<Track>>,
}

/// One number under a tracked key.
pub(super) struct Track {
    pub path: u32,
    now: u64,
    pub least: u64,
    pub most: u64,
    pub samples: Vec<u64>,
}

impl Survey {
    /// Starts from `world`, on a stretch of that many `records` that lasts `until` then.
    pub fn new(world: World, is_full: bool, records: u64, until: WorldTime) -> Survey {
        let (subjects, start): (Vec<Subject>, _) = (world.subjects().collect(), world.time());
        let (tracked, length) =
            (subjects.iter().filter(|it| is_tracked(**it)).count(), until.since(start));
        let fits = |step: &u64| {
            (length.millis() / step).saturating_mul(tracked as u64 + 1)
                <= records * SAMPLES_A_RECORD
        };
        let step = [Span::HOUR.millis(), Span::DAY.millis()].into_iter().find(fits);
        let (entries, living, watchers, tracked, flatteners, text) = Default::default();
        let sampling = step.map_or((0, 0, 0), |it| (start.millis().next_multiple_of(it), it, 0));
        let follower = Follower::new(world);
        let mut survey = Survey {
            follower,
            is_full,
            entries,
            living,
            watchers,
            tracked,
            flatteners,
            sampling,
            text,
        };
        subjects.into_iter().for_each(|subject| survey.enter(subject, start, true));
        survey
    }

    pub fn add(&mut self, record: &Record) {
        let time = record.time();
        self.wait_until(time);
        let mut touched = self.follower.foresee(record);
        // What ends must be seen first as it last was, whether or not it read what was written.
        let ahead = self.follower.world(Side::After);
        let cast: Vec<Subject> = record.subjects().map(|(subject, _)| subject).collect();
        let is_ending = |subject: &&Subject| ahead.name_of(**subject).is_none();
        let ending: Vec<usize> =
            cast.iter().filter(is_ending).filter_map(|it| self.living.remove(it)).collect();
        for &entry in &ending {
            let first = self.watchers.partition_point(|watcher| watcher.entry < entry);
            touched.extend(first..self.watchers.partition_point(|watcher| watcher.entry <= entry));
        }
        touched.iter().for_each(|&watcher| self.drift(watcher, time));
        for entry in ending {
            let entry = &mut self.entries[entry];
            (entry.is_gone, entry.membership.is_constant) = (true, false);
            // Samples have no way to say that a subject is gone.
            if is_tracked(entry.subject) {
                self.sampling = (0, 0, 0);
            }
        }
        touched.into_iter().for_each(|watcher| self.look(watcher, Side::After, time));
        for subject in cast {
            let lord = self.follower.world(Side::After).lord_of(subject);
            match self.living.get(&subject) {
                Some(&at) => _ = self.entries[at].membership.lord.take_if(|own| Some(*own) != lord),
                None => self.enter(subject, time, false),
            }
        }
        self.follower.pass(record);
    }

    /// Follows every value to the end of the stretch.
    pub fn finish(&mut self, until: WorldTime) {
        self.wait_until(until);
        (0..self.watchers.len()).for_each(|watcher| self.drift(watcher, until));
    }

    fn enter(&mut self, subject: Subject, time: WorldTime, is_constant: bool) {
        let (world, collection) = (self.follower.world(Side::After), subject.collection());
        let Some(name) = world.name_of(subject).cloned() else { return };
        let (lord, samples_missed) = (world.lord_of(subject), self.sampling.2);
        let membership = Membership { is_constant, lord, samples_missed, changed: [false; 2] };
        let entry = self.entries.len();
        self.entries.push(Entry { subject, name, membership, changes: Vec::new(), is_gone: false });
        self.living.insert(subject, entry);
        for key in World::keys_of(collection).iter().map(|keys| keys[0]) {
            if self.is_full || lists(&MAIN, collection, key) {
                let (watcher, tracks) =
                    (self.watchers.len(), lists(&TRACKED, collection, key).then(Vec::new));
                self.tracked.extend(tracks.as_ref().map(|_| watcher));
                self.watchers.push(Watcher { entry, key, seen: None, time, tracks });
                self.look(watcher, Side::After, time);
            }
        }
    }

    /// Takes the samples that are due before `time`, and follows the turns up to it.
    fn wait_until(&mut self, time: WorldTime) {
        while let (first, step @ 1.., taken) = self.sampling
            && first + step * taken < time.millis()
        {
            for place in 0..self.tracked.len() {
                let watcher = self.tracked[place];
                self.drift(watcher, WorldTime::from_millis(first + step * taken));
                let tracks = self.watchers[watcher].tracks.iter_mut().flatten();
                tracks.for_each(|track| track.samples.push(track.now));
            }
            self.sampling.2 += 1;
        }
        while let Some((watcher, turn)) = self.follower.next_turn(time) {
            self.drift(watcher, WorldTime::from_millis(turn.millis() - 1));
            self.look(watcher, Side::Before, turn);
        }
    }

    fn drift(&mut self, watcher: usize, time: WorldTime) {
        if self.watchers[watcher].time < time {
            self.look(watcher, Side::Before, time);
        }
    }

    /// A difference that is seen before a record is the work of time.
    fn look(&mut self, number: usize, side: Side, time: WorldTime) {
        let watcher = &mut self.watchers[number];
        let entry = &mut self.entries[watcher.entry];
        if entry.is_gone {
            watcher.seen = None;
            return;
        }
        let (subject, key, text) = (entry.subject, watcher.key, &mut self.text);
        self.follower.watch(number, side, time, |view| view.write_keys(subject, key, text));
        // There are too many provinces to follow the sky of each, and it holds no numbers.
        let is_lost = matches!(subject, Subject::Province(_)) && self.follower.forgo_turn(number);
        watcher.time = time;
        let hash = BuildHasherDefault::<Mixer>::default().hash_one(&self.text);
        if watcher.seen.as_ref().is_some_and(|(seen, _)| *seen == hash) && !is_lost {
            return;
        }

        let flattener = self.flatteners.entry(subject.collection()).or_default();
        let (leaves, by_time) = (flattener.flatten(&self.text), side == Side::Before);
        if is_lost {
            entry.changes.extend(leaves.iter().map(|leaf| leaf.path * 2 + 1));
            for leaf in &leaves {
                flattener.give_up_on(leaf.path);
            }
        }
        if let Some(tracks) = &mut watcher.tracks {
            let taken = self.sampling.2.saturating_sub(entry.membership.samples_missed);
            keep_track(tracks, &leaves, watcher.seen.is_none(), taken as usize);
        }
        if let Some((_, before)) = &watcher.seen {
            differences(before, &leaves, |leaf, is_on_one_side| {
                entry.changes.push(leaf.path * 2 + u32::from(by_time));
                // A count that time alone brings into a table, or takes out of it, passes through 1.
                if by_time && is_on_one_side && leaf.shape != 0 {
                    flattener.take_in(leaf.shape, 1.0);
                }
            });
        }
        if entry.changes.len() > 64 && entry.changes.spare_capacity_mut().len() < 32 {
            entry.changes.sort_unstable();
            entry.changes.dedup();
            entry.changes.reserve(entry.changes.len());
        }
        watcher.seen = Some((hash, leaves));
    }
}

fn is_tracked(subject: Subject) -> bool {
    TRACKED.iter().any(|(collection, _)| *collection == subject.collection())
}

/// Tells of each leaf that differs, and whether only one side has it.
fn differences(mut before: &[Leaf], mut after: &[Leaf], mut tell: impl FnMut(&Leaf, bool)) {
    loop {
        match (before.first(), after.first()) {
            (None, None) => return,
            (Some(was), Some(is)) if was.path == is.path => {
                if was.value != is.value {
                    tell(is, false);
                }
                (before, after) = (&before[1..], &after[1..]);
            }
            (Some(was), is) if is.is_none_or(|is| was.path < is.path) => {
                tell(was, true);
                before = &before[1..];
            }
            _ => {
                tell(&after[0], true);
                after = &after[1..];
            }
        }
    }
}

fn keep_track(tracks: &mut Vec<Track>, leaves: &[Leaf], is_first_look: bool, samples: usize) {
    tracks.iter_mut().for_each(|track| track.now = 0);
    for &Leaf { path, value: now, .. } in leaves.iter().filter(|leaf| leaf.shape != 0) {
        match tracks.iter_mut().find(|track| track.path == path) {
            Some(track) => track.now = now,
            None => {
                let least = if is_first_look { now } else { 0 };
                tracks.push(Track { path, now, least, most: now, samples: vec![0; samples] });
            }
        }
    }
    for track in tracks {
        (track.least, track.most) = (track.least.min(track.now), track.most.max(track.now));
    }
}
