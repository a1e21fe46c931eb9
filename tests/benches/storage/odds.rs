//! `fight --runs`, on one core and two.

use std::path::Path;

use crate::{holdfast, row, seconds};

const SETUP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases/castle/bench-medium.toml");

pub fn measure(folder: &Path) {
    let [(one, first), (two, second)] = ["1", "2"].map(|threads| {
        let (mut fight, mut odds) =
            (holdfast(folder, &["fight", SETUP, "--runs=2000"]), Vec::new());
        fight.arg("--json").env("RAYON_NUM_THREADS", threads);
        (seconds(|| odds = fight.output().unwrap().stdout), odds)
    });
    assert!(!first.is_empty() && first == second);
    let (measured, baseline) = (format!("{two:.2} s"), format!("One thread: {one:.2}"));
    row("`fight --runs` on 2 cores", measured, baseline, one / two, "1.8x");
}
