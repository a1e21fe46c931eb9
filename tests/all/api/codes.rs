//! The manual's codes of refusals and failures, held to those in the source.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::binary::in_repository;

/// Every file under `path`, joined.
fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The argument at `place` of each `call` under `folder`, as it is written.
fn arguments(folder: &str, call: &str, place: usize) -> Vec<String> {
    let source = source(in_repository(folder).as_ref());
    let calls = source.split(call).skip(1);
    calls.map(|rest| rest.split(',').nth(place).unwrap().trim().to_owned()).collect()
}

fn literal(argument: &str) -> Option<String> {
    Some(argument.strip_prefix('"')?.strip_suffix('"')?.to_owned())
}

/// The words in backticks in one column of the manual's table that has this `heading`.
fn documented(heading: &str, column: usize) -> BTreeSet<String> {
    let manual = fs::read_to_string(in_repository("docs/api.md")).unwrap();
    let table = manual.lines().skip_while(|line| *line != heading);
    let cells = table.map_while(|row| row.split('|').nth(column + 1));
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

#[track_caller]
fn assert_same(given: &BTreeSet<String>, documented: &BTreeSet<String>) {
    let (missing, stale) = (given - documented, documented - given);
    assert!(!given.is_empty());
    assert!(missing.is_empty(), "add {missing:?} to docs/api.md");
    assert!(stale.is_empty(), "docs/api.md has {stale:?}, which nothing gives");
}

#[test]
fn the_manual_has_exactly_the_codes_of_refusals() {
    let codes = ["world/src", "bin/src"].map(|folder| arguments(folder, "Refusal::new(", 0));
    let spelled =
        |code: &String| literal(code).unwrap_or_else(|| panic!("write out the code {code}"));
    let given = codes.iter().flatten().map(spelled).collect();
    assert_same(&given, &documented("| Code | Means |", 0));
}

/// A code that is not written out in its call is a refusal's, or is passed on by `too_many`.
#[test]
fn the_manual_has_exactly_the_codes_of_failed_requests() {
    let calls = [("Fault::new(", 1), ("Fault::too_many(", 0)];
    let codes = calls.map(|(call, place)| arguments("bin/src/http", call, place));
    let given = codes.iter().flatten().filter_map(|code| literal(code)).collect();
    assert_same(&given, &documented("| Status | Code | Means |", 1));
}
