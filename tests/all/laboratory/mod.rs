//! `experiment`, and outside bots.

mod experiments;
mod outside_bots;

use serde_json::Value;

use crate::binary::{Ran, Sandbox};

/// A bot that does nothing.
const IDLE: &str = r#"while read -r line; do echo '{"done":true}'; done"#;

/// Runs a command given as `words`, and then `more` that may hold spaces.
fn run(sandbox: &Sandbox, words: &str, more: &[&str]) -> Ran {
    sandbox.run(&Vec::from_iter(words.split(' ').chain(more.iter().copied())))
}

#[track_caller]
fn ask(sandbox: &Sandbox, words: &str) -> Value {
    run(sandbox, words, &["--json"]).json()
}
