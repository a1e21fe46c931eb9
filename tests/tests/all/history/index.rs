//! The index is only a cache.

use std::fs;
use std::path::{Path, PathBuf};

use holdfast::folder::NewWorld;
use holdfast::history::History;
use holdfast_world::{Founding, Game, Order, Ruleset};
use serde_json::json;
use tempfile::TempDir;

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
    let story = history.story(&"lords/bob".parse().unwrap(), RECORDS).unwrap();
    let records = history.tell(&story, 1..=RECORDS).unwrap().map(Result::unwrap);
    records.filter(|record| record.command().is_some()).map(|record| record.seq()).collect()
}

fn files(folder: &Path) -> [PathBuf; 2] {
    [1, 4097].map(|first| folder.join(format!("log/mirror/{first:012}.subjects")))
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
    // The head is 34 words, and stays whole.
    let flipped = sound[1].iter().enumerate().map(|(at, byte)| byte ^ u8::from(at >= 34 * 8));
    fs::write(&second, flipped.collect::<Vec<_>>()).unwrap();
    assert_eq!(bobs_grants(&open()), BOBS);
    assert!([&first, &second].map(|file| fs::read(file).unwrap()) == sound);

    // No file can take the name of a folder, whoever is asking.
    fs::remove_file(&first).and_then(|()| fs::create_dir(&first)).unwrap();
    assert_eq!(bobs_grants(&open()), BOBS);
}
