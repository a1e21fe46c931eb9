//! `fight --runs`, on one core and two.

use std::path::Path;

use crate::{holdfast, on_two_cores};

const SETUP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/castle/bench-medium.toml");

pub fn measure(folder: &Path) {
    on_two_cores("`fight --runs`", "1.8x", |threads| {
        let mut fight = holdfast(folder, &["fight", SETUP, "--runs=2000", "--json"]);
        let fought = fight.env("RAYON_NUM_THREADS", threads.to_string()).output().unwrap();
        assert!(fought.status.success() && !fought.stdout.is_empty());
        fought.stdout
    });
}
