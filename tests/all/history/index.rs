//! The index is only a cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use holdfast::folder::NewWorld;
use holdfast::history::History;
use holdfast::shard::{Options, Shard};
use holdfast_world::{Founding, Game, Order, Ruleset};
use serde_json::json;
use tempfile::TempDir;

use crate::binary::Sandbox;

/// Two full chunks, and part of a third.
const RECORDS: u64 = 8300;

/// A world in which each record is a grant to alice, but for those of `bobs`.
fn world(bobs: &[u64]) -> TempDir {
    let stated = json!({ "provinces": { "Ash": {} }, "lords": { "alice": {}, "bob": {} } });
    let mut records = Vec::new();
    let mut game =
        Game::found(&Founding::stated(1, Ruleset::default(), &stated), &mut records).unwrap();
    let grant =
        |lord| Order::from_json(json!({ "command": "grant", "lord": lord, "renown": 1 })).unwrap();
    let grants = [grant("alice"), grant("bob")];
    while game.world().seq() < RECORDS {
        game.send(&grants[usize::from(bobs.contains(&(game.world().seq() + 1)))], &mut records);
    }
    let folder = TempDir::new().unwrap();
    let mut new = NewWorld::begin(folder.path()).unwrap();
    new.add(&records).unwrap();
    new.finish(game.now()).unwrap();
    folder
}

fn bobs_grants(history: &History) -> Vec<u64> {
    let story = history.story(&"lords/bob".parse().unwrap(), history.last_seq()).unwrap();
    let records = history.tell(&story, 1..=u64::MAX).unwrap().map(Result::unwrap);
    records.filter(|record| record.command().is_some()).map(|record| record.seq()).collect()
}

fn files(folder: &Path) -> [PathBuf; 2] {
    [1, 4097].map(|first| folder.join(format!("index/{first:012}-{:012}.topics", first + 4095)))
}

#[test]
fn files_that_are_missing_damaged_foreign_or_unwritable_change_no_answer() {
    const BOBS: [u64; 4] = [4096, 4097, 8192, 8193];
    let (folder, other) = (world(&BOBS), world(&[50]));
    let [first, second] = files(folder.path());
    let open = || History::open(folder.path()).unwrap();
    [&first, &second].into_iter().for_each(|file| _ = fs::remove_file(file));
    std::thread::scope(|racing| {
        for _ in 0..2 {
            racing.spawn(|| assert_eq!(bobs_grants(&open()), BOBS));
        }
    });
    let sound = [&first, &second].map(|file| fs::read(file).unwrap());

    assert_eq!(bobs_grants(&History::open(other.path()).unwrap()), [50]);
    fs::copy(&files(other.path())[0], &first).unwrap();
    // The head is 33 words, and stays whole.
    let flipped = sound[1].iter().enumerate().map(|(at, byte)| byte ^ u8::from(at >= 33 * 4));
    fs::write(&second, flipped.collect::<Vec<_>>()).unwrap();
    assert_eq!(bobs_grants(&open()), BOBS);
    assert!([&first, &second].map(|file| fs::read(file).unwrap()) == sound);

    // No file can take the name of a folder, whoever is asking.
    fs::remove_file(&first).and_then(|()| fs::create_dir(&first)).unwrap();
    assert_eq!(bobs_grants(&open()), BOBS);
}

#[test]
fn a_summary_spares_reading_most_chunks() {
    // Sixteen chunks make a summary. Bob joins in the first, and is named again in the third and last.
    const BOBS: [u64; 3] = [9000, 65_536, 65_537];
    let sandbox = Sandbox::new();
    sandbox.write("w.toml", "lords = { alice = {}, bob = {} }");
    sandbox.run(&["init", "w", "--from", "w.toml"]).ok();
    let lord = |seq| if BOBS.contains(&seq) { "bob" } else { "alice" };
    let grant = |seq| format!(r#"{{"command":"grant","lord":"{}","renown":1}}"#, lord(seq));
    sandbox.feed(&["send", "w"], Vec::from_iter((2..=65_540).map(grant)).join("\n")).ok();
    sandbox.run(&["index", "w"]).ok();

    let file = |(from, to): (u64, u64)| sandbox.path(format!("w/index/{from:012}-{to:012}.topics"));
    let [second, third, summary] = [(4097, 8192), (8193, 12_288), (1, 65_536)].map(file);
    let sound = [&second, &third, &summary].map(|file| fs::read(file).unwrap());
    let open = || History::open(sandbox.path("w")).unwrap();
    [&second, &third].into_iter().for_each(|file| fs::remove_file(file).unwrap());
    assert_eq!(bobs_grants(&open()), BOBS);
    assert!(!second.exists() && fs::read(&third).unwrap() == sound[1]);

    fs::write(&summary, Vec::from_iter(sound[2].iter().map(|byte| !byte))).unwrap();
    assert_eq!(bobs_grants(&open()), BOBS);
    assert!(fs::read(&second).unwrap() == sound[0] && !summary.exists());

    // An open shard writes it again by itself.
    let _shard = Shard::open(sandbox.path("w"), Options::default()).unwrap();
    let deadline = Instant::now() + Duration::from_secs(120);
    while !summary.exists() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(50));
    }
    assert!(fs::read(&summary).unwrap() == sound[2]);
}
