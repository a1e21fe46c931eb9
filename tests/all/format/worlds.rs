//! The golden worlds: folders that released builds wrote, with their exports and their answers.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use holdfast::world::{Command, Record};
use serde::Deserialize;
use serde_json::Value;

use super::shape;
use crate::binary::{Sandbox, in_repository};

/// What a path must give at a moment.
#[derive(Deserialize)]
struct Answer {
    at: String,
    path: String,
    is: Value,
}

pub fn golden_worlds() -> Vec<PathBuf> {
    let entries = fs::read_dir(in_repository("tests/golden")).unwrap();
    let folders = entries.map(|entry| entry.unwrap().path());
    let worlds: Vec<_> = folders.filter(|folder| folder.join("world").is_dir()).collect();
    assert!(!worlds.is_empty());
    worlds
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

pub fn sandbox_with(golden: &Path) -> Sandbox {
    let sandbox = Sandbox::new();
    copy(golden, &sandbox.path(""));
    sandbox
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Whether `now` has all that `frozen` had. A later release may add keys to a table.
fn upholds(now: &Value, frozen: &Value) -> bool {
    match (now, frozen) {
        (Value::Object(now), Value::Object(frozen)) => {
            frozen.iter().all(|(key, was)| now.get(key).is_some_and(|is| upholds(is, was)))
        }
        (Value::Array(now), Value::Array(frozen)) => {
            now.len() == frozen.len() && now.iter().zip(frozen).all(|(is, was)| upholds(is, was))
        }
        _ => now == frozen,
    }
}

fn check_answers(sandbox: &Sandbox, world: &str) {
    // A world's answers are never rewritten, so more of them go in a second file.
    let more = fs::read_to_string(sandbox.path("answers-2.jsonl")).unwrap_or_default();
    let answers = fs::read_to_string(sandbox.path("answers.jsonl")).unwrap() + &more;
    assert!(!answers.is_empty());
    for line in answers.lines() {
        let Answer { at, path, is } = serde_json::from_str(line).unwrap();
        let given = sandbox.run(&["state", world, &path, "--at", &at, "--json"]).json();
        assert!(upholds(&given, &is), "{path} at {at} was {is}, and is now {given}");
    }
}

#[test]
fn each_world_opens_whole_and_carries_on() {
    for golden in golden_worlds() {
        let sandbox = sandbox_with(&golden);
        let frozen = lines(&fs::read_to_string(sandbox.path("export.jsonl")).unwrap());
        let exported = lines(&sandbox.run(&["export", "world"]).ok());
        assert!(exported[1..] == frozen[1..], "{golden:?} no longer reads as its export");
        sandbox.run(&["verify", "world"]).ok();
        let before = sandbox.run(&["status", "world", "--json"]).json();
        sandbox.run(&["simulate", "world", "--for", "2d"]).ok();
        let after = sandbox.run(&["status", "world", "--json"]).json();
        assert!(after["seq"].as_u64() > before["seq"].as_u64());
        sandbox.run(&["verify", "world"]).ok();
        check_answers(&sandbox, "world");
        assert!(!sandbox.path("world/damaged").exists(), "{golden:?} had to be mended");
    }
}

/// A client may be retrying while its shard is upgraded.
#[test]
fn an_order_from_before_an_upgrade_is_known_by_its_id() {
    let sandbox = sandbox_with(in_repository("tests/golden/stated").as_ref());
    let send = |order: &str| sandbox.feed(&["send", "world"], order).json();
    let last = sandbox.run(&["status", "world", "--json"]).json()["seq"].as_u64();
    let again = send(r#"{"command":"join","lord":"Éowa","id":"j-1"}"#);
    assert!(again["ok"] == true && again["seq"].as_u64() < last, "{again}");
    assert_eq!(send(r#"{"command":"join","lord":"Eowa","id":"j-1"}"#)["code"], "id_reused");
}

/// An index that an earlier build wrote must be read rightly, or else done without.
#[test]
fn a_kept_index_changes_no_answer() {
    let sandbox = sandbox_with(in_repository("tests/golden/edition-2").as_ref());
    let questions: [&[&str]; 4] = [
        &["ledger", "world", "lords/*/gold", "--json"],
        &["series", "world", "lords/*/gold", "--every", "3h", "--sum", "--json"],
        &["find", "world", "lords/*/gold < 500", "--all", "--json"],
        &["battles", "world", "--json"],
    ];
    let answers = || questions.map(|question| sandbox.run(question).ok());
    let with_it = answers();
    fs::remove_dir_all(sandbox.path("world/index")).unwrap();
    assert_eq!(answers(), with_it);
}

/// `import` encodes every record afresh, and refuses unless it comes to the export's chain hash.
#[test]
fn each_record_still_encodes_to_its_stored_bytes() {
    for golden in golden_worlds() {
        let sandbox = sandbox_with(&golden);
        sandbox.run(&["import", "imported", "export.jsonl"]).ok();
        let digest = |world| sandbox.run(&["status", world, "--json"]).json()["digest"].clone();
        assert_eq!(digest("imported"), digest("world"));
    }
}

#[test]
fn every_kind_of_order_event_timer_and_wait_is_in_some_world() {
    let mut missing =
        BTreeSet::from_iter(Command::all().iter().map(|c| format!("order {}", c.name())));
    for part in shape::of::<Record>() {
        let names: Vec<_> =
            part.iter().map(|label| shape::variant(label).unwrap_or(label)).collect();
        match names[..] {
            ["04 events", "each", "01 event", subject, kind] => {
                missing.insert(format!("event {subject}.{kind}"))
            }
            ["04 events", "each", "01 event", "waits", "begun", "01 wait", wait] => {
                missing.insert(format!("wait {wait}"))
            }
            ["02 input", "timer", subject, kind] => {
                missing.insert(format!("timer {subject}.{kind}"))
            }
            ["02 input", input] => missing.insert(format!("input {input}")),
            _ => false,
        };
    }
    for known in ["event march.mustered", "timer siege.assault", "wait beaten", "input upgrade"] {
        assert!(missing.contains(known), "{known} is not where it was in the shape");
    }
    for golden in golden_worlds() {
        for record in lines(&fs::read_to_string(golden.join("export.jsonl")).unwrap()) {
            for logged in record["events"].as_array().into_iter().flatten() {
                missing.remove(&format!("event {}", kind(&logged["event"])));
                if let Some(wait) = logged.pointer("/event/waits/begun/wait") {
                    missing.remove(&format!("wait {}", variant(wait)));
                }
            }
            if let Some(input) = record.get("input") {
                missing.remove(&format!("input {}", variant(input)));
            }
            if let Some(timer) = record["input"].get("timer") {
                missing.remove(&format!("timer {}", kind(timer)));
            }
            if let Some([order, answer]) = record["input"]["order"].as_array().map(Vec::as_slice)
                && answer.get("accepted").is_some()
            {
                missing.remove(&format!("order {}", order["command"].as_str().unwrap()));
            }
        }
    }
    assert!(missing.is_empty(), "add a golden world that holds {missing:#?}");
}

/// The subject and variant of an event or a timer, such as `march.mustered`.
fn kind(tagged: &Value) -> String {
    let subject = variant(tagged);
    format!("{subject}.{}", variant(&tagged[subject]))
}

fn variant(tagged: &Value) -> &str {
    tagged.as_str().or_else(|| Some(tagged.as_object()?.keys().next()?)).unwrap()
}
