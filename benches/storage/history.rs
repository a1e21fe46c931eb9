//! Playing a long history, and going back into it.

use std::path::Path;

use holdfast::folder::Archive;
use holdfast::shard::Shard;
use holdfast_world::Span;

use crate::{as_simulate, bytes_in, found, megabytes, play, questions, row, seconds};

const LORDS: u32 = 500;
const EVENTS: u64 = 10_000_000;
const SEEKS: u64 = 20;

pub fn measure(folder: &Path) {
    let mut shard = found(folder, LORDS);
    play_a_season(&mut shard);
    while shard.world().event_count() < EVENTS {
        play(&mut shard, Span::DAY);
    }
    let events = shard.world().event_count();
    shard.close().unwrap();
    go_back(folder, events);
    questions::ask(folder, "20x");
    let plain = Archive::open(folder).unwrap().log().end().bytes;
    let [all, plain] = [bytes_in(folder), plain].map(|bytes| bytes as f64 / events as f64);
    let (measured, baseline) = (format!("{all:.1} bytes"), format!("One plain copy: {plain:.1}"));
    let work = format!("Disk for each event, {LORDS} bots after 90d or more");
    row(&work, measured, baseline, all / plain, "At most 70 bytes");
}

fn play_a_season(shard: &mut Shard) {
    let (start, early) = (play(shard, Span::DAY.times(9)), megabytes("VmRSS"));
    let (took, late) = (start + play(shard, Span::DAY.times(81)), megabytes("VmRSS"));
    let work = format!("`simulate`, {LORDS} bots for 90 days");
    row(&work, format!("{took:.1} s"), "Real time".into(), 90.0 * 86_400.0 / took, "100,000x");
    let (measured, baseline) = (format!("{late:.0} MB"), format!("After 9 days: {early:.0}"));
    row("Memory after 90 days", measured, baseline, late / early, "At most 2x");
}

fn go_back(folder: &Path, events: u64) {
    let open = || Archive::open(folder).unwrap();
    let reading = seconds(|| open().records(..).unwrap().map(Result::unwrap).count());
    let rebuild = seconds(|| open().using_snapshots(false).world().unwrap());
    let (measured, baseline) = (format!("{rebuild:.2} s"), format!("Only decoding: {reading:.2}"));
    let work = format!("Full rebuild of {:.1} million events", events as f64 / 1e6);
    row(&work, measured, baseline, rebuild / reading, "At most 3x");

    let last = open().last_seq();
    let slowest_seek = |first: u64| {
        let seek = |step| seconds(|| open().world_at(first + last / 2 * step / SEEKS).unwrap());
        (1..=SEEKS).map(seek).fold(0.0, f64::max)
    };
    for (work, took) in [
        ("Restart", seconds(|| Shard::open(folder, as_simulate()).unwrap())),
        ("Slowest seek in the first half", slowest_seek(0)),
        ("Slowest seek in the second half", slowest_seek(last / 2)),
    ] {
        row(work, format!("{took:.3} s"), "The full rebuild".into(), rebuild / took, "50x");
    }
}
