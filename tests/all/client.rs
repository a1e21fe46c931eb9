//! Runs the checks in `docs/examples/client`, which hold the OpenAPI document to real shards.

use std::path::PathBuf;
use std::process::Command;

use crate::binary::{PROGRAM, in_repository};
use crate::browser::skip;

/// Node, in the folder that has `ajv` and TypeScript, or none if those are not installed.
pub fn node() -> Option<Command> {
    let package = PathBuf::from(in_repository("docs/examples/client"));
    if !package.join("node_modules/ajv").is_dir() {
        let missing = "its packages are not installed: run `npm --prefix docs/examples/client ci`";
        skip("a check of the schemas", missing);
        return None;
    }
    let mut node = Command::new("node");
    node.current_dir(package).env("HOLDFAST_BINARY", PROGRAM);
    Some(node)
}

#[test]
fn a_generated_client_plays_and_every_reply_is_as_documented() {
    let Some(mut node) = node() else { return };
    let ran = node.args(["--test-reporter=tap", "check/all.js"]).output().unwrap();
    let said = String::from_utf8_lossy(&ran.stdout) + String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() && said.contains("\nok 1 "), "{said}");
}
