//! Playing seasons: `simulate` against release 1, and `experiment` against `simulate`.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::{best_in_turns, holdfast, on_two_cores, row, seconds};

/// Names release 1's binary, built with `cargo build --release` at its commit.
const RELEASE_1: &str = "HOLDFAST_RELEASE_1";
const SEASON: [&str; 2] = ["--lords=30", "--for=30d"];

pub fn against_release_1(folder: &Path) {
    let Some(old) = std::env::var_os(RELEASE_1) else {
        return eprintln!("`simulate` is not measured: set {RELEASE_1} to release 1's binary");
    };
    let old = std::fs::canonicalize(old).unwrap();
    let new = PathBuf::from(holdfast(folder, &[]).get_program());
    // Release 1 knows no editions, and an empty file of rules means its defaults to both.
    std::fs::write(folder.join("first.json"), "{}").unwrap();
    let founding = ["--lords=500", "--rules=../first.json"];
    let [new, old] = best_in_turns([new, old], |it| simulate(it, folder, &founding, "--for=20d"));
    let (measured, baseline) = (format!("{new:.2} s"), format!("Release 1: {old:.2}"));
    row("`simulate`, 500 bots for 20 days, edition 1", measured, baseline, old / new, "1.5x");
}

pub fn experiments(folder: &Path) {
    let experiment = |seeds: &str, threads: usize| {
        let mut command = holdfast(folder, &["experiment", "--json", seeds]);
        run(command.args(SEASON).env("RAYON_NUM_THREADS", threads.to_string()))
    };
    let binary = PathBuf::from(holdfast(folder, &[]).get_program());
    let [inside, stored] = best_in_turns([true, false], |is_inside| match is_inside {
        true => seconds(|| experiment("--seeds=1", 1)),
        false => simulate(&binary, folder, &SEASON[..1], SEASON[1]),
    });
    let (measured, baseline) = (format!("{inside:.2} s"), format!("`simulate`: {stored:.2}"));
    row("30 bots for 30 days inside `experiment`", measured, baseline, stored / inside, "1.5x");
    on_two_cores("`experiment` of 20 seeds", "1.9x", |threads| {
        experiment("--seeds=1..20", threads)
    });
}

/// The seconds of the whole `simulate` process, on a world that is founded for it.
fn simulate(binary: &Path, folder: &Path, founding: &[&str], span: &str) -> f64 {
    let place = tempfile::tempdir_in(folder).unwrap();
    let holdfast = |args: &[&str], more: &[&str]| {
        run(Command::new(binary).current_dir(place.path()).args(args).args(more).arg("--json"))
    };
    holdfast(&["init", "w", "--seed=1"], founding);
    seconds(|| holdfast(&["simulate", "w"], &[span]))
}

fn run(command: &mut Command) -> Value {
    let ran = command.output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    serde_json::from_slice(&ran.stdout).unwrap()
}
