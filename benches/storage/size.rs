//! What a large world costs.

use std::path::Path;

use holdfast::shard::Shard;
use holdfast_persistence::{ChainHash, Snapshots};
use holdfast_world::{Order, Span};
use serde_json::json;

use crate::{found, megabytes, play, row, seconds};

pub fn measure(folder: &Path) {
    let microseconds_an_event = |shard: &mut Shard| {
        let before = shard.world().event_count();
        play(shard, Span::DAY) * 1e6 / (shard.world().event_count() - before) as f64
    };
    let small = microseconds_an_event(&mut found(&folder.join("small"), 1000));
    let mut shard = found(&folder.join("large"), 10_000);
    let large = microseconds_an_event(&mut shard);
    let measured = format!("{large:.1} µs, in {:.0} MB", megabytes("VmHWM"));
    let baseline = format!("At 1,000 lords: {small:.1}");
    row("An event at 10,000 lords", measured, baseline, large / small, "At most 1.5x, in 1 GB");

    let (world, store) = (shard.world(), Snapshots::of(&folder.join("elsewhere")));
    let writing =
        seconds(|| store.write(world.seq(), ChainHash::default(), &world.snapshot()).unwrap());
    let stall = longest_turn_through_a_snapshot(&mut shard);
    let (measured, baseline) = (format!("{stall:.3} s"), format!("Writing it: {writing:.3}"));
    row("Longest turn through a snapshot", measured, baseline, writing / stall, "5x");
}

/// Each turn plays a second of the war and takes an order, until a snapshot has come and gone.
fn longest_turn_through_a_snapshot(shard: &mut Shard) -> f64 {
    let store = Snapshots::of(shard.folder());
    let order = Order::from_json(json!({ "command": "resume" })).unwrap();
    let (taken, mut longest) = (store.list().unwrap().len(), 0.0_f64);
    // One may be under way already.
    while store.list().unwrap().len() < taken + 2 {
        shard.skip_to(shard.now() + Span::SECOND);
        longest = longest.max(seconds(|| shard.turn([&order]).unwrap()));
    }
    longest
}
