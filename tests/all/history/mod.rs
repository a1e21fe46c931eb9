//! Time travel: seeking, `why`, `find`, `verify`, forks and the debugger.

mod asking;
mod bots;
mod forks;
mod index;
mod live;
mod oracle;
mod page;
mod questions;
mod renaming;
mod verify;

use serde_json::Value;

use crate::binary::{Ran, Sandbox, in_repository};

const MINUTE: u64 = 60_000;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// A sandbox whose world `w` is that of a scenario in the repository.
fn played(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "w", "--from", &in_repository(scenario)]).ok();
    sandbox
}

/// A sandbox whose world `w` is that of the scenario `text`.
fn stated(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("scenario.toml", text);
    sandbox.run(&["init", "w", "--from", "scenario.toml"]).ok();
    sandbox
}

/// The world in which alice's raid, sent at 1d, is beaten at Bobton, and her recall is refused.
fn tuesday() -> Sandbox {
    played("docs/examples/tuesday.toml")
}

/// Runs a command with `--json`, and gives its answer.
#[track_caller]
fn ask(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[args, &["--json"]].concat()).json()
}

/// The JSON lines that a command printed, having checked that it succeeded.
#[track_caller]
fn lines(ran: Ran) -> Vec<Value> {
    ran.ok().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The record of the first order in `w` with that command, as an argument.
fn order_seq(sandbox: &Sandbox, command: &str) -> String {
    let records = lines(sandbox.run(&["log", "w", "--json"]));
    records.iter().find(|record| record["order"]["command"] == command).unwrap()["seq"].to_string()
}
