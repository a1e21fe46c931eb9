//! A world of bots whose log fills more than one book.

use std::path::PathBuf;
use std::sync::LazyLock;

use holdfast::folder::NewWorld;
use holdfast::history::History;
use holdfast_world::{Founding, Game, Order, Record, Ruleset, Span, World, WorldTime};
use serde_json::json;
use tempfile::TempDir;

use crate::binary::Sandbox;

/// The first book ends with this record. Refused orders fill the log up to it, in mid-game.
const END_OF_BOOK: usize = 1 << 15;
const RECORDS_EACH_SIDE: usize = 1200;

/// A bot world's log, and each record in which anything happened, with the world after it.
pub struct Played {
    pub records: Vec<Record>,
    pub steps: Vec<(Record, World)>,
    pub now: WorldTime,
}

pub static PLAYED: LazyLock<Played> = LazyLock::new(|| {
    let mut records = Vec::new();
    let mut game =
        Game::found(&Founding::generated(5, Ruleset::default(), 4), &mut records).unwrap();
    let futile = Order::from_json(json!({ "command": "unban", "lord": "nobody" })).unwrap();
    while records.len() < END_OF_BOOK + RECORDS_EACH_SIDE {
        game.advance(game.now() + Span::HOUR, &mut records);
        while (RECORDS_EACH_SIDE..END_OF_BOOK - 20).contains(&records.len()) {
            game.send(&futile, &mut records);
        }
    }
    let (mut world, mut steps) = (World::default(), Vec::new());
    for record in &records {
        world.apply(record);
        steps.extend((record.event_count() > 0).then(|| (record.clone(), world.clone())));
    }
    Played { records, steps, now: game.now() }
});

/// The log in a folder, with its index.
pub struct Stored(TempDir);

impl Stored {
    pub fn new() -> Stored {
        let folder = TempDir::new().unwrap();
        let mut new = NewWorld::begin(folder.path()).unwrap();
        new.add(&PLAYED.records).unwrap();
        new.finish(PLAYED.now).unwrap();
        Sandbox::new().run(&["index", folder.path().to_str().unwrap(), "--main"]).ok();
        Stored(folder)
    }

    pub fn books(&self) -> Vec<PathBuf> {
        let files = std::fs::read_dir(self.0.path().join("index")).unwrap();
        let paths = files.map(|file| file.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|kind| kind == "books")).collect()
    }

    pub fn open(&self) -> History {
        History::open(self.0.path()).unwrap()
    }

    /// The log with its books deleted, cut short, damaged, out of reach, or as they are.
    pub fn spoiled(&self, how: u8) -> History {
        for path in self.books() {
            let mut bytes = std::fs::read(&path).unwrap();
            match how {
                0 => std::fs::remove_file(path).unwrap(),
                1 => std::fs::write(path, &bytes[..bytes.len() / 2]).unwrap(),
                2 => {
                    bytes.iter_mut().skip(200).step_by(50).for_each(|byte| *byte ^= 1);
                    std::fs::write(path, bytes).unwrap();
                }
                _ => {}
            }
        }
        if how == 3 { History::in_memory(PLAYED.records.clone(), PLAYED.now) } else { self.open() }
    }
}
