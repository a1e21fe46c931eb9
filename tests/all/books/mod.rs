//! `ledger`, `battles`, `why battles/N` and the tables of `export`.

mod battles;
mod bots;
mod ledgers;
mod replay;
mod tables;

use serde_json::{Value, json};

use crate::binary::{Sandbox, in_repository};

const FARMING: &str = "docs/examples/farming.toml";

/// A sandbox whose world `w` is that of a scenario in the repository.
fn played(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "w", "--from", &in_repository(scenario)]).ok();
    sandbox
}

/// The world of [`FARMING`], with some texts in its scenario replaced by others.
fn farming_with(changes: &[(&str, &str)]) -> Sandbox {
    let (sandbox, text) =
        (Sandbox::new(), std::fs::read_to_string(in_repository(FARMING)).unwrap());
    sandbox.write(
        "scenario.toml",
        changes.iter().fold(text, |text, (from, to)| text.replace(from, to)),
    );
    sandbox.run(&["init", "w", "--from", "scenario.toml"]).ok();
    sandbox
}

/// The words of a command, with the world `w` after the first.
fn on_w(command: &str) -> Vec<&str> {
    let mut words: Vec<&str> = command.split(' ').collect();
    words.insert(1, "w");
    words
}

/// Runs a command on `w` with `--json`, and gives its answer.
#[track_caller]
fn ask(sandbox: &Sandbox, command: &str) -> Value {
    sandbox.run(&on_w(&format!("{command} --json"))).json()
}

/// The sum of a table's or a list's numbers, or the number itself.
fn sum(value: &Value) -> i64 {
    match value {
        Value::Object(table) => table.values().map(sum).sum(),
        Value::Array(items) => items.iter().map(sum).sum(),
        number => number.as_i64().unwrap_or(0),
    }
}
