//! A world's log in memory, and the one small world that it holds.

use std::cell::RefCell;
use std::sync::LazyLock;

use holdfast_world::{Founding, Game, Record, Ruleset, World, WorldTime};
use serde_json::json;

use crate::bucket::protocol::{Entries, Place, Replica, Snapshot, Source};
use crate::bucket::{Error, Result};

/// The world's first commit, and the world after it.
static FOUNDED: LazyLock<(Entries, World)> = LazyLock::new(|| {
    let stated = json!({
        "provinces": { "Ash": { "owner": "alice" } },
        "lords": { "alice": {} },
        "villages": { "Ashford": { "lord": "alice", "province": "Ash" } },
    });
    let mut records = Vec::new();
    let game = Game::found(&Founding::stated(1, Ruleset::default(), &stated), &mut records);
    (entries_of(&records), game.expect("the world is sound").world().clone())
});

#[derive(Default)]
pub(super) struct Memory(RefCell<Vec<Entry>>);

struct Entry {
    time: Option<u64>,
    bytes: Vec<u8>,
    after: Place,
    ends_commit: bool,
}

pub(super) fn entries_of(records: &[Record]) -> Entries {
    let mut entries = Entries::default();
    records.iter().for_each(|record| entries.push(Some(record.time().millis()), &record.encode()));
    entries
}

impl Memory {
    pub fn found(&self) {
        self.commit(&FOUNDED.0);
    }

    pub fn clear(&self) {
        self.0.take();
    }

    pub fn commit(&self, entries: &Entries) {
        let (mut after, mut log) = (self.end(), self.0.borrow_mut());
        for (time, bytes) in entries.iter() {
            after = after.then(time, bytes);
            log.push(Entry { time, bytes: bytes.to_vec(), after, ends_commit: false });
        }
        log.last_mut().into_iter().for_each(|last| last.ends_commit = true);
    }

    /// The records since the founding.
    pub fn records(&self) -> Vec<Record> {
        let log = self.0.borrow();
        let later = log.iter().filter(|it| it.time.is_some() && it.after.seq > FOUNDED.1.seq());
        later.map(|entry| Record::decode(&entry.bytes).expect("this build encoded it")).collect()
    }

    pub fn game(&self) -> Game {
        let mut world = FOUNDED.1.clone();
        self.records().iter().for_each(|record| world.apply(record));
        Game::resume(world, WorldTime::ZERO)
    }

    /// How many entries come before `place`, if the log passes through it.
    fn count_to(&self, place: &Place) -> Option<usize> {
        let log = self.0.borrow();
        let count = log.partition_point(|entry| !entry.after.is_beyond(place));
        let reached = log[..count].last().map_or_else(Place::default, |entry| entry.after);
        (reached == *place).then_some(count)
    }
}

impl Source for &Memory {
    fn holds(&mut self, place: &Place) -> Result<bool> {
        Ok(self.count_to(place).is_some())
    }

    fn read(&mut self, from: &Place, until: &Place, bytes: usize) -> Result<Entries> {
        let first = self.count_to(from).ok_or_else(|| Error::local("the log has parted"))?;
        let mut entries = Entries::default();
        for entry in self.0.borrow()[first..].iter().take_while(|it| !it.after.is_beyond(until)) {
            entries.push(entry.time, &entry.bytes);
            if entry.ends_commit && entries.bytes().len() >= bytes {
                break;
            }
        }
        Ok(entries)
    }

    fn snapshot_by(&mut self, _: u64) -> Result<Option<u64>> {
        Ok(None)
    }

    fn snapshot(&mut self, _: u64) -> Result<Option<Snapshot>> {
        Ok(None)
    }
}

impl Replica for &Memory {
    fn end(&self) -> Place {
        self.0.borrow().last().map_or_else(Place::default, |entry| entry.after)
    }

    fn append(&mut self, entries: &Entries, to: Place) -> Result {
        self.commit(entries);
        if self.end() == to {
            Ok(())
        } else {
            Err(Error::local("a commit does not end where it says"))
        }
    }

    fn keep_snapshot(&mut self, _: Snapshot) -> Result {
        Err(Error::local("no snapshot was uploaded"))
    }
}
