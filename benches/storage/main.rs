//! The shard's speed and size, each against a baseline measured in the same run.
//!
//! `cargo bench --bench storage` prints a Markdown table; name modules after `--`
//! to run only those. Folders are made under `TMPDIR`, which should be on the disk to be measured.

mod books;
mod bucket;
mod history;
mod laboratory;
mod odds;
mod orders;
mod questions;
mod sealing;
mod serving;
mod size;
mod travel;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use holdfast::folder::NewWorld;
use holdfast::shard::{Options, Shard};
use holdfast_world::{Founding, Game, Ruleset, Span, WorldTime};

#[global_allocator]
static ALLOCATOR: holdfast::Allocator = holdfast::Allocator;

/// Prints some rows, given an empty folder.
type Part = fn(&Path);

fn main() {
    let asked: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|");
    // A process's memory does not shrink, so the smaller worlds come first.
    let parts: [(&str, Part); 13] = [
        ("history", history::measure),
        ("sealing", sealing::measure),
        ("travel", travel::measure),
        ("questions", questions::measure),
        ("simulate", laboratory::against_release_1),
        ("experiment", laboratory::experiments),
        ("odds", odds::measure),
        ("orders", orders::measure),
        ("serving", serving::measure),
        ("bucket", bucket::orders),
        ("followers", bucket::followers),
        ("requests", bucket::requests),
        ("size", size::measure),
    ];
    for (name, measure) in parts {
        if asked.is_empty() || asked.iter().any(|asked| asked == name) {
            measure(tempfile::tempdir().unwrap().path());
        }
    }
}

fn row(work: &str, measured: String, baseline: String, ratio: f64, target: &str) {
    let digits = if ratio < 100.0 { 2 } else { 0 };
    println!("| {work} | {measured} | {baseline} | {ratio:.digits$}x | {target} |");
}

/// How many seconds `work` takes.
fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    let done = std::hint::black_box(work());
    let took = began.elapsed().as_secs_f64();
    drop(done);
    took
}

/// The least that `time` gives for each of `rivals` in five rounds. They take turns, so that a
/// machine whose speed drifts favours none.
fn best_in_turns<R, const N: usize>(rivals: [R; N], mut time: impl FnMut(&R) -> f64) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..5 {
        best.iter_mut().zip(&rivals).for_each(|(best, rival)| *best = best.min(time(rival)));
    }
    best
}

/// Times `answer` on one thread and on two, which must agree.
fn on_two_cores<T: PartialEq>(work: &str, target: &str, answer: impl Fn(usize) -> T) {
    let mut answers = Vec::new();
    let [one, two] = best_in_turns([1, 2], |&threads| seconds(|| answers.push(answer(threads))));
    assert!(answers.iter().all(|answer| *answer == answers[0]), "{work} gave different answers");
    let work = format!("{work} on 2 cores");
    row(&work, format!("{two:.2} s"), format!("One thread: {one:.2}"), one / two, target);
}

/// A figure of this process's memory, such as `VmRSS`, in megabytes. Only Linux gives one.
fn megabytes(figure: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(figure));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok()).unwrap_or(f64::NAN) / 1024.0
}

/// The size of a stopped world's whole folder, once its index lacks nothing.
fn indexed_bytes(folder: &Path) -> u64 {
    assert!(holdfast(folder, &["index", "."]).output().unwrap().status.success());
    bytes_in(folder)
}

fn bytes_in(path: &Path) -> u64 {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| bytes_in(&entry.unwrap().path())).sum(),
        Err(_) => path.metadata().unwrap().len(),
    }
}

/// The binary, to be run in `folder`.
fn holdfast(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_holdfast"));
    command.args(args).current_dir(folder);
    command
}

/// Founds a world of bots, and opens it.
fn found(folder: &Path, lords: u32) -> Shard {
    found_with(folder, lords, as_simulate())
}

/// How `simulate` opens a world: it leaves the index for later.
fn as_simulate() -> Options {
    let mut options = Options::default();
    options.keeps_index = false;
    options
}

fn found_with(folder: &Path, lords: u32, options: Options) -> Shard {
    let mut records = Vec::new();
    Game::found(&Founding::generated(1, Ruleset::default(), lords), &mut records).unwrap();
    let mut new = NewWorld::begin_on(folder, options.log.clone()).unwrap();
    new.add(&records).unwrap();
    new.finish(WorldTime::ZERO).unwrap();
    Shard::open(folder, options).unwrap()
}

/// Plays `span` as `simulate` does, and returns the seconds taken.
fn play(shard: &mut Shard, span: Span) -> f64 {
    seconds(|| shard.play_until(shard.now() + span, |_| true).unwrap())
}
