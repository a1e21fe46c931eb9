//! One world stored as release 1 stored it, and converted: its size, and the cost of reading it.

use std::fs;
use std::path::Path;

use holdfast::folder::Archive;
use holdfast::shard::Shard;
use holdfast_world::Span;

use crate::{as_simulate, best_in_turns, bytes_in, found_with, indexed_bytes, play, row, seconds};

const LORDS: u32 = 200;
const AGE: Span = Span::DAY.times(45);
const SEEKS: u64 = 20;

/// Reads a world from a fresh opening.
type Reading = fn(&Path);

const READINGS: [(&str, Reading); 2] = [
    ("Full rebuild", |folder| drop(open(folder).using_snapshots(false).world().unwrap())),
    ("Twenty seeks", |folder| {
        let last = open(folder).last_seq();
        (1..=SEEKS).for_each(|step| drop(open(folder).world_at(last * step / SEEKS).unwrap()));
    }),
];

pub fn measure(folder: &Path) {
    let [old, new] = ["format-1", "format-2"].map(|name| folder.join(name));
    let mut options = as_simulate();
    options.log.format = 1;
    let mut shard = found_with(&old, LORDS, options);
    let played = play(&mut shard, AGE);
    let events = shard.world().event_count() as f64;
    shard.close().unwrap();
    let before = indexed_bytes(&old) as f64 / events;
    copy(&old, &new);
    // The copies have new dates, so this checks them all.
    let chain = open(&new).log().end().hash;

    let converted = seconds(|| Shard::open(&new, as_simulate()).unwrap().close().unwrap());
    assert_eq!(open(&new).log().check_chain().unwrap(), chain);
    let (work, baseline) = ("Converting from format 1", format!("Playing it: {played:.1}"));
    row(work, format!("{converted:.1} s"), baseline, converted / played, "None");

    let after = indexed_bytes(&new) as f64 / events;
    let work = format!("Disk for each event, {LORDS} bots after {AGE}");
    let baseline = format!("Format 1: {before:.0}");
    row(&work, format!("{after:.1} bytes"), baseline, after / before, "At most 90 bytes");
    for part in ["snapshots", "index"] {
        let [before, after] = [&old, &new].map(|at| bytes_in(&at.join(part)) as f64 / events);
        let (work, baseline) = (format!("Of that, `{part}/`"), format!("Format 1: {before:.1}"));
        row(&work, format!("{after:.1} bytes"), baseline, after / before, "None");
    }

    for (work, read) in READINGS {
        let [before, after] = best_in_turns([&old, &new], |at| seconds(|| read(at)));
        let (work, baseline) = (format!("{work}, sealed"), format!("Format 1: {before:.2}"));
        row(&work, format!("{after:.2} s"), baseline, after / before, "At most 1.2x");
    }
}

fn open(folder: &Path) -> Archive {
    Archive::open(folder).unwrap()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy(&from, &to) } else { _ = fs::copy(from, to).unwrap() }
    }
}
