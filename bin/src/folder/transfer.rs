//! A whole log as JSON Lines, and back.
//!
//! ```text
//! {"export":{"format":1}}
//! {"seq":1,"time":0,...}                     a record
//! {"mark":{"kind":"stopped",...}}            a clock mark
//! {"end":{"records":1,"chain":"9f2c..."}}
//! ```

use std::io::{self, Read};
use std::path::Path;

use holdfast_persistence::{ChainHash, Entry};
use holdfast_world::{Record, World};
use serde::{Deserialize, Serialize};

use super::archive::decode;
use super::{Archive, Error, Mark, NewWorld, Result};
use crate::lines::Lines;
use crate::panics;

/// The version of the export's layout.
const FORMAT: u32 = 1;
/// The founding of the largest world is one line.
const LONGEST_LINE: usize = 1 << 30;

/// A line that is not a record.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Frame {
    Export { format: u32 },
    Mark(Mark),
    End { records: u64, chain: String },
}

impl Archive {
    /// Gives `write` each line of the export, for as long as it returns true.
    pub fn export(&self, mut write: impl FnMut(&str) -> bool) -> Result<()> {
        let mut scan = self.log().scan(..)?;
        let mut goes_on = write(&to_line(&Frame::Export { format: FORMAT }));
        while goes_on && let Some(entry) = scan.next_entry()? {
            let line = match entry {
                Entry::Record(it) => Some(to_line(&decode(self.folder(), it.seq, it.bytes)?)),
                Entry::Note { bytes, .. } => Mark::decode(bytes).map(|m| to_line(&Frame::Mark(m))),
            };
            goes_on = line.is_none_or(|line| write(&line));
        }
        if goes_on {
            let end = self.log().end();
            write(&to_line(&Frame::End { records: end.seq, chain: end.hash.to_string() }));
        }
        Ok(())
    }
}

fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every stored type has a JSON form")
}

/// Makes a world in `folder` from an export. Unless `is_edited`, the export must be whole and have
/// the chain hash that its last line states. After an error the folder holds no world.
pub fn import(folder: impl AsRef<Path>, source: impl Read, is_edited: bool) -> Result<Archive> {
    let new = NewWorld::begin(folder)?;
    let (world, chain) = (World::default(), ChainHash::default());
    let mut import = Import { new, world, chain, is_edited, has_ended: false };
    let (mut lines, mut last) = (Lines::new(source, LONGEST_LINE), 0);
    loop {
        let unreadable =
            |error: io::Error| Error::Export { line: last + 1, cause: error.to_string() };
        let batch = lines.next_batch().map_err(unreadable)?;
        if batch.is_empty() {
            return import.finish(last);
        }
        for line in batch {
            last = line.number;
            let record = line.text.and_then(|text| import.read(&text));
            import.new.add(&record.map_err(|cause| Error::Export { line: last, cause })?)?;
        }
    }
}

struct Import {
    new: NewWorld,
    world: World,
    chain: ChainHash,
    is_edited: bool,
    has_ended: bool,
}

impl Import {
    /// Takes in a line, and returns its record if it has one.
    fn read(&mut self, line: &str) -> Result<Option<Record>, String> {
        if self.has_ended {
            return Err("there is more after the export's end".into());
        }
        let Ok(frame) = serde_json::from_str(line) else {
            let record = serde_json::from_str(line).map_err(|error| {
                format!("this is not a line that `holdfast export` writes: {error}")
            })?;
            return self.fold(&record).map(|()| Some(record));
        };
        match frame {
            Frame::Export { format: ..=FORMAT } => {}
            Frame::Export { format } => {
                return Err(format!("format {format} is newer than this holdfast reads; upgrade"));
            }
            Frame::Mark(mark) if mark.speed > 0.0 => self.new.mark(mark),
            Frame::Mark(_) => return Err("a mark's speed must be more than 0".into()),
            Frame::End { records, chain } => self.end(records, &chain)?,
        }
        Ok(None)
    }

    fn fold(&mut self, record: &Record) -> Result<(), String> {
        let (seq, expected) = (record.seq(), self.world.seq() + 1);
        if seq != expected {
            return Err(format!("record {expected} should be here, not record {seq}"));
        }
        if record.time() < self.world.time() || record.founding().is_some() != (seq == 1) {
            return Err(format!("record {seq} is out of place"));
        }
        self.chain = self.chain.then(record.time().millis(), &record.encode());
        panics::catch(|| self.world.apply(record))
            .map_err(|cause| format!("record {seq} does not fit the world: {cause}"))
    }

    fn end(&mut self, records: u64, chain: &str) -> Result<(), String> {
        self.has_ended = true;
        let (seq, found) = (self.world.seq(), self.chain.to_string());
        if self.is_edited || (records, chain) == (seq, &found) {
            return Ok(());
        }
        Err(format!(
            "the export had {records} records with chain {chain}, but these are {seq} with chain \
             {found}; if you changed it on purpose, add --edited"
        ))
    }

    fn finish(self, line: u64) -> Result<Archive> {
        let cause = match self.world.seq() {
            0 => "there is no record; give it what `holdfast export` writes".into(),
            _ if self.has_ended || self.is_edited => return self.new.publish(),
            seq => format!("it is cut short after record {seq}; to import that much, add --edited"),
        };
        Err(Error::Export { line: line.max(1), cause })
    }
}
