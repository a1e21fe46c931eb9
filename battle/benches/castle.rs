//! The shipped castle engine against the plain reference, on one thread with no replay.
//!
//! Prints a Markdown row for each battle. Name some after `--` to run only those.

#![expect(clippy::disallowed_types, reason = "a benchmark reads the clock")]

#[path = "../tests/all/castle/cases.rs"]
mod cases;
#[path = "../tests/all/castle/reference/mod.rs"]
#[expect(dead_code, reason = "replays are not timed")]
mod reference;

use std::time::{Duration, Instant};

use holdfast_battle::Invalid;
use holdfast_battle::castle::{self, Outcome, Rules, Setup};

type Engine = fn(&Rules, &Setup, u64) -> Result<Outcome, Invalid>;

/// Each seed's time is the best of this many, so that other work on the machine does not count.
const TRIES: usize = 5;

fn main() {
    let rules = cases::rules_with([""]).expect("the default rules are sound");
    let hunt = [("swordsman", 20), ("archer", 9), ("captain", 1)];
    let den = cases::assault(&rules, "wolf_den", &[("wolf", 12), ("pack_leader", 1)], &hunt);
    let battles = [
        ("bench-small", cases::case("bench-small"), 100),
        ("bench-medium", cases::case("bench-medium"), 20),
        ("bench-large", cases::case("bench-large"), 8),
        ("wolf-den", den, 100),
        ("moat-without-peasants", cases::case("moat-without-peasants"), 20),
    ];
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("| Castle battle | Reference | Shipped | Speed-up |\n|---|---|---|---|");
    for (name, setup, seeds) in battles {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let [plain, tuned] = mean_milliseconds(&rules, &setup, seeds);
            println!("| `{name}` | {plain:.2} ms | {tuned:.3} ms | {:.1}x |", plain / tuned);
        }
    }
}

fn mean_milliseconds(rules: &Rules, setup: &Setup, seeds: u64) -> [f64; 2] {
    let engines: [Engine; 2] = [reference::fight, castle::fight];
    let mut best = vec![[Duration::MAX; 2]; seeds as usize];
    // Every other seed is fought between two tries of one, so the processor cannot learn a battle.
    for _ in 0..TRIES {
        let outcomes = [0, 1].map(|engine| {
            let fight = |(seed, best): (u64, &mut [Duration; 2])| {
                let start = Instant::now();
                let outcome = engines[engine](rules, setup, seed);
                best[engine] = best[engine].min(start.elapsed());
                outcome.expect("the set-up is sound")
            };
            (1..).zip(&mut best).map(fight).collect::<Vec<_>>()
        });
        assert_eq!(outcomes[0], outcomes[1], "the engines disagree");
    }
    let total = |engine: usize| best.iter().map(|best| best[engine]).sum::<Duration>();
    [0, 1].map(|engine| total(engine).as_secs_f64() * 1000.0 / seeds as f64)
}
