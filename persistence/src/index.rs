//! What is known of one volume without reading it again. Its file is a cache.
//!
//! ```text
//! file = "HFIX" version(4) signposts(8) start(56) end(56) position(56)* note* crc32(4)
//! note = record_before(8) length(8) bytes
//! ```

use std::path::Path;

use crate::block::{Entries, Header, start_of_volume};
use crate::checked::{self, Kind};
use crate::cursor::Cursor;
use crate::position::{Position, take_u64};
use crate::{Disk, Result};

const INDEX: Kind = *b"HFIX";
const VERSION: u32 = 1;
/// Finding a record reads about this much of its segment at most.
const SIGNPOST_SPACING: u64 = 12 << 10;

/// A note and its place among the records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// The last record before it.
    pub after: u64,
    /// What was committed.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(crate) struct Index {
    pub start: Position,
    /// The end of the last whole commit.
    pub end: Position,
    /// Places between blocks, in order.
    pub signposts: Vec<Position>,
    pub notes: Vec<Note>,
}

impl Index {
    /// Reads a segment as far as it has whole commits. `None` if it does not even open.
    pub fn build(segment: &Path) -> Result<Option<Self>> {
        let mut cursor = Cursor::open(segment, 0)?;
        cursor.advance()?;
        let Some(start) = start_of_volume(cursor.block()) else { return Ok(None) };
        let mut index = Self { start, end: start, signposts: Vec::new(), notes: Vec::new() };
        index.extend(segment)?;
        Ok(Some(index))
    }

    /// Takes in the whole commits that have been appended since.
    pub fn extend(&mut self, segment: &Path) -> Result<()> {
        let mut cursor = Cursor::open(segment, self.len())?;
        let mut at = self.end;
        let (mut signposts, mut notes) = (Vec::new(), Vec::new());
        while let Some(header) = cursor.advance()?.filter(|header| header.follows(&at)) {
            let last = signposts.last().or(self.signposts.last()).unwrap_or(&self.start);
            if at.bytes - last.bytes >= SIGNPOST_SPACING {
                signposts.push(at);
            }
            if header.has_notes {
                collect_notes(&header, cursor.block(), &mut notes);
            }
            at = header.after;
            if header.ends_commit {
                self.end = at;
                self.signposts.append(&mut signposts);
                self.notes.append(&mut notes);
            }
        }
        Ok(())
    }

    /// The size of the segment's whole commits.
    pub fn len(&self) -> u64 {
        self.end.bytes - self.start.bytes
    }

    /// The last signpost that `is_before` holds for, or else the segment's start.
    pub fn signpost(&self, is_before: impl Fn(&Position) -> bool) -> Position {
        let passed = self.signposts.partition_point(is_before);
        passed.checked_sub(1).map_or(self.start, |last| self.signposts[last])
    }

    pub fn write(&self, disk: &dyn Disk, path: &Path) -> Result<()> {
        let bytes = checked::wrap(INDEX, VERSION, |out| {
            out.extend((self.signposts.len() as u64).to_le_bytes());
            [self.start, self.end].iter().chain(&self.signposts).for_each(|place| place.put(out));
            put_notes(&self.notes, out);
        });
        disk.write_cache(path, &bytes)
    }

    pub fn read(path: &Path) -> Option<Self> {
        checked::read(INDEX, VERSION, path, |input| {
            let count = take_u64(input)?;
            let (start, end) = (Position::take(input)?, Position::take(input)?);
            let signposts = (0..count).map(|_| Position::take(input)).collect::<Option<_>>()?;
            Some(Self { start, end, signposts, notes: take_notes(input)? })
        })
    }
}

pub(crate) fn put_notes(notes: &[Note], out: &mut Vec<u8>) {
    for note in notes {
        out.extend(note.after.to_le_bytes());
        out.extend((note.bytes.len() as u64).to_le_bytes());
        out.extend(&note.bytes);
    }
}

/// Reads notes up to the end of the input.
pub(crate) fn take_notes(input: &mut &[u8]) -> Option<Vec<Note>> {
    let mut notes = Vec::new();
    while let Some(after) = take_u64(input) {
        let len = usize::try_from(take_u64(input)?).ok()?;
        notes.push(Note { after, bytes: input.split_off(..len)?.to_vec() });
    }
    Some(notes)
}

pub(crate) fn collect_notes(header: &Header, block: &[u8], notes: &mut Vec<Note>) {
    let (mut entries, mut after) = (Entries::of(header), header.seq_before());
    while let Some((time, bytes)) = entries.next(block) {
        match time {
            Some(_) => after += 1,
            None => notes.push(Note { after, bytes: block[bytes].to_vec() }),
        }
    }
}

/// Where a segment says that it starts.
pub(crate) fn start_of_segment(segment: &Path) -> Option<Position> {
    let mut opening = [0; crate::block::HEADER_BYTES];
    std::io::Read::read_exact(&mut std::fs::File::open(segment).ok()?, &mut opening).ok()?;
    start_of_volume(&opening)
}
