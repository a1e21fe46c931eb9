//! No input panics what reads it, and what is accepted reads back the same.
//!
//! For a longer run: `HOLDFAST_FUZZ_SECONDS=180 cargo test --release fuzz:: -- --nocapture`.

use std::path::Path as FilePath;

use holdfast::battle::Dice;
use holdfast::fight::SetupFile;
use holdfast::files::{self, Document, RuleFiles};
use holdfast::history::{Condition, Direction, History, Moment};
use holdfast::scenario::Scenario;
use holdfast::world::text::{self, Name};
use holdfast::world::{Order, Path, Record, Span, World};
use holdfast::{Harness, Value, json};

use crate::binary::in_repository;
use crate::mutation::{self, fuzz};

fn pillage() -> Harness {
    Harness::load(in_repository("tests/cases/world/pillage.toml"))
}

/// Every case that `is_wanted`, without the keys that only make it slow or that name other files.
fn cases(is_wanted: fn(&Value) -> bool) -> Vec<Value> {
    let paths = holdfast::suite::find_files(&[in_repository("tests/cases").into()]).unwrap();
    let paths = paths.iter().filter(|path| !path.to_string_lossy().contains("bench"));
    let mut cases: Vec<Value> =
        paths.map(|path| files::read(path).unwrap().value().clone()).collect();
    cases.retain(is_wanted);
    for case in &mut cases {
        text::take(case, "runs");
        case["rules"].as_object_mut().map(|rules| rules.remove("extends"));
    }
    cases
}

fn document(value: &Value) -> Document {
    Document::parse(value.to_string().as_bytes(), "fuzz").unwrap()
}

#[test]
fn durations() {
    let make = |dice: &mut Dice| {
        mutation::text(&["90s", "1d 2h", "1.5h", "7 days and 1 ms", "999y"], dice)
    };
    fuzz(20_000, make, |text| {
        text.parse::<Span>().is_ok_and(|span| {
            assert_eq!(span.to_string().parse(), Ok(span));
            true
        })
    });
}

#[test]
fn paths_and_names() {
    let world = pillage();
    let samples = [
        "villages/Ashford/troops/swordsman",
        "lords/alice/reports/0",
        "battles/1/winner",
        "provinces/Ash/links/0",
        "time",
    ];
    fuzz(
        3000,
        |dice| mutation::text(&samples, dice),
        |text| {
            assert!(!Name::new(text).is_ok_and(|name| name.contains('/')));
            let Ok(path) = text.parse::<Path>() else { return false };
            assert_eq!(path.to_string().parse(), Ok(path.clone()));
            let view = world.world().view(world.now());
            view.keys(&path).is_ok() & view.get(&path).is_ok()
        },
    );
}

#[test]
fn moments() {
    let world = pillage();
    let history = History::in_memory(world.records(), world.now());
    let samples = [
        "3",
        "#4",
        "3d4h",
        "now",
        "2026-03-03 18:00",
        "2026-03-03T18:00:00.5+01:00",
        "tuesday 18:00",
    ];
    fuzz(
        10_000,
        |dice| mutation::text(&samples, dice),
        |text| {
            text.parse::<Moment>().is_ok_and(|moment| {
                let point = history.locate(&moment).ok();
                assert!(point <= history.end().ok());
                history.first_record_from(&moment).is_ok()
            })
        },
    );
}

#[test]
fn conditions() {
    let world = pillage();
    let history = History::in_memory(world.records(), world.now());
    let (first, last) = (history.locate(&Moment::Record(1)).unwrap(), history.end().unwrap());
    let samples = [
        "lords/*/gold < 280",
        "villages/Ashford/stores/wood>=1.5",
        "armies/* exists",
        "battles/1/winner == 'attacker'",
        "lords/bob/villages contains Bobton",
        "time != 2h",
    ];
    fuzz(
        500,
        |dice| mutation::text(&samples, dice),
        |text| {
            text.parse::<Condition>().is_ok_and(|condition| {
                assert_eq!(condition.to_string().parse::<Condition>().unwrap(), condition);
                history.find(&condition, Direction::Forward, first, last).is_ok()
            })
        },
    );
}

#[test]
fn files_in_any_encoding() {
    let toml = std::fs::read_to_string(in_repository("tests/cases/world/pillage.toml")).unwrap();
    let json = Document::parse(toml.as_bytes(), "a").unwrap().value().to_string();
    let utf16 = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let samples = [toml.into_bytes(), json.into_bytes(), utf16];
    fuzz(
        500,
        |dice| mutation::bytes(&samples, dice),
        |bytes| {
            Document::parse(bytes, "a").is_ok_and(|document| {
                document.line_of("steps.0.expect.battles/1/winner");
                let written = files::to_toml(document.value());
                assert_eq!(
                    Document::parse(written.as_bytes(), "a").unwrap().value(),
                    document.value()
                );
                true
            })
        },
    );
}

#[test]
fn stored_records() {
    let world = pillage();
    let records: Vec<_> = world.records()[1..].iter().map(Record::encode).collect();
    fuzz(
        5000,
        |dice| mutation::bytes(&records, dice),
        |bytes| {
            Record::decode(bytes).is_ok_and(|record| {
                assert_eq!(Record::decode(&record.encode()).as_ref(), Ok(&record));
                record.describe(None).is_some()
            })
        },
    );
}

#[test]
fn snapshots() {
    // The stored rules are most of a small world's bytes, and have tests of their own.
    let world = pillage();
    let snapshot = world.world().snapshot();
    let (head, state) = snapshot.split_at(world.world().rules().to_json().to_string().len());
    fuzz(
        1000,
        |dice| [head, &mutation::bytes(&[state.to_vec()], dice)].concat(),
        |bytes| {
            World::from_snapshot(bytes).is_ok_and(|read| {
                assert_eq!(World::from_snapshot(&read.snapshot()).unwrap().digest(), read.digest());
                true
            })
        },
    );
}

#[test]
fn orders_as_text_read_as_their_json_does() {
    let samples = [
        r#"{"by":"alice","command":"march","from":"Ashford","to":"Birch","troops":{"archer":5}}"#,
        r#"{"Command":" GRANT","lord":"bob","gold":5.0,"id":7,"village":null,"ID":"a"}"#,
        r#" {"comm\u0061nd":"pause","by":null}"#,
        r#"{"command":"ban","lord":"a","lord":"b"}"#,
    ];
    fuzz(
        5000,
        |dice| mutation::text(&samples, dice),
        |line| {
            let by_json = text::parse_json(line).map_err(Into::into).and_then(Order::from_json);
            let [direct, by_json] = [line.parse(), by_json].map(|read| read.map(|o| o.to_json()));
            assert_eq!(direct, by_json);
            direct.is_ok()
        },
    );
}

#[test]
fn orders() {
    let scenarios = cases(|case| case["steps"].is_array());
    let steps = scenarios.iter().flat_map(|case| case["steps"].as_array().unwrap());
    let orders: Vec<Value> =
        steps.map(|step| step["send"].clone()).filter(Value::is_object).collect();
    let world = pillage();
    fuzz(
        2000,
        |dice| mutation::value(&orders, dice),
        |order| {
            Order::from_json(order.clone())
                .is_ok_and(|order| world.world().preview(world.now(), &order).is_ok())
        },
    );
}

#[test]
fn setups() {
    let setups = cases(|case| case["engine"].is_string());
    fuzz(
        150,
        |dice| mutation::value(&setups, dice),
        |setup| {
            let file =
                SetupFile::read(document(setup), FilePath::new("fuzz"), &RuleFiles::default());
            file.and_then(|file| file.replay(file.seed))
                .is_ok_and(|replay| !replay.report().is_empty())
        },
    );
}

#[test]
fn scenarios() {
    let scenarios = cases(|case| case["steps"].is_array());
    let make = |dice: &mut Dice| {
        let mut scenario = mutation::value(&scenarios, dice);
        for step in scenario["steps"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|step| step["wait"] == "1000y")
        {
            step["wait"] = json!("20d");
        }
        scenario
    };
    fuzz(100, make, |scenario| {
        let scenario =
            Scenario::read(document(scenario), FilePath::new("fuzz"), &RuleFiles::default());
        scenario.and_then(|scenario| scenario.play(None)).is_ok_and(|played| {
            played.world.check_invariants().unwrap();
            true
        })
    });
}
