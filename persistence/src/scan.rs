//! Reading a range of the log in order.

use std::ops::Range;

use crate::block::{Entries, Header};
use crate::reader::{damaged, try_to_mend};
use crate::shelf::Blocks;
use crate::{ChainHash, Position, Reader, Result};

/// A record, borrowed from a [`Scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// Its number, from 1.
    pub seq: u64,
    /// The time it was committed with.
    pub time: u64,
    /// What was committed.
    pub bytes: &'a [u8],
}

/// A record or a note, borrowed from a [`Scan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'a> {
    /// A numbered, chained record.
    Record(Record<'a>),
    /// A note.
    Note {
        /// The last record before it.
        after: u64,
        /// What was committed.
        bytes: &'a [u8],
    },
}

/// A pass over part of the log. It lends each entry from its buffer, so it is not an `Iterator`.
#[derive(Debug)]
pub struct Scan {
    reader: Reader,
    volume: u32,
    volume_end: Position,
    blocks: Blocks,
    /// The end of the block in hand.
    at: Position,
    ends_commit: bool,
    entries: Entries,
    /// The last record passed.
    seq: u64,
    after: u64,
    last: u64,
    checks_chain: bool,
}

impl Scan {
    /// Reads on from `at` in `volume`, and yields what lies between records `after` and `last + 1`.
    pub(crate) fn new(
        reader: Reader,
        volume: u32,
        at: Position,
        after: u64,
        last: u64,
    ) -> Result<Self> {
        Ok(Self {
            blocks: blocks_at(&reader, volume, &at)?,
            volume_end: reader.index(volume)?.end,
            reader,
            volume,
            at,
            ends_commit: false,
            entries: Entries::default(),
            seq: at.seq,
            after,
            last,
            checks_chain: false,
        })
    }

    /// The next record or note.
    pub fn next_entry(&mut self) -> Result<Option<Entry<'_>>> {
        let Some((time, bytes)) = self.step()? else { return Ok(None) };
        let (seq, bytes) = (self.seq, &self.blocks.block()[bytes]);
        Ok(Some(match time {
            Some(time) => Entry::Record(Record { seq, time, bytes }),
            None => Entry::Note { after: seq, bytes },
        }))
    }

    /// The next record, passing over notes.
    pub fn next_record(&mut self) -> Result<Option<Record<'_>>> {
        while let Some((time, bytes)) = self.step()? {
            if let Some(time) = time {
                return Ok(Some(Record {
                    seq: self.seq,
                    time,
                    bytes: &self.blocks.block()[bytes],
                }));
            }
        }
        Ok(None)
    }

    /// Whether the entry last returned was the last of its commit.
    pub fn is_between_commits(&self) -> bool {
        self.ends_commit && self.entries.is_done()
    }

    /// The end of the block in hand. Once a block has been read, its hash may be blank.
    pub(crate) fn blocks_end(&self) -> Position {
        self.at
    }

    pub(crate) fn check_chain(mut self) -> Result<()> {
        self.checks_chain = true;
        while self.next_block()? {}
        match self.at == self.reader.end() {
            true => Ok(()),
            false => Err(damaged(&self.reader.shelf.layout, self.volume, self.at.seq)),
        }
    }

    fn step(&mut self) -> Result<Option<(Option<u64>, Range<usize>)>> {
        while self.seq <= self.last {
            let Some((time, bytes)) = self.entries.next(self.blocks.block()) else {
                if !self.entries.is_done() || self.seq != self.at.seq {
                    return Err(damaged(&self.reader.shelf.layout, self.volume, self.seq));
                }
                if !self.next_block()? {
                    break;
                }
                continue;
            };
            let before = self.seq;
            self.seq += u64::from(time.is_some());
            if before >= self.after && self.seq <= self.last {
                return Ok(Some((time, bytes)));
            }
        }
        Ok(None)
    }

    fn next_block(&mut self) -> Result<bool> {
        if self.at.bytes >= self.volume_end.bytes {
            if self.volume == self.reader.last_volume() {
                return Ok(false);
            }
            self.volume_end = self.reader.index(self.volume + 1)?.end;
            self.blocks = blocks_at(&self.reader, self.volume + 1, &self.at)?;
            self.volume += 1;
        }
        let mut header = self.read_block()?;
        if header.is_none() {
            try_to_mend(&self.reader.shelf.layout, Some(self.volume))?;
            self.blocks = blocks_at(&self.reader, self.volume, &self.at)?;
            header = self.read_block()?;
        }
        let header =
            header.ok_or_else(|| damaged(&self.reader.shelf.layout, self.volume, self.at.seq))?;
        (self.at, self.ends_commit) = (header.after, header.ends_commit);
        self.entries = Entries::of(&header);
        if header.after.seq < self.after {
            (self.entries, self.seq) = (Entries::default(), header.after.seq);
        }
        Ok(true)
    }

    fn read_block(&mut self) -> Result<Option<Header>> {
        let header = self.blocks.advance()?.filter(|header| header.follows(&self.at));
        let Some(header) = header.filter(|_| self.checks_chain) else { return Ok(header) };
        // Of a sealed frame's blocks only the last states its hash, which covers the others.
        let is_stated = header.after.hash != ChainHash::default();
        let after = header.hashed_from(&self.at, self.blocks.block());
        let after = after.filter(|after| !is_stated || *after == header.after);
        Ok(after.map(|after| header.ending_at(after)))
    }
}

fn blocks_at(reader: &Reader, volume: u32, at: &Position) -> Result<Blocks> {
    reader.shelf.blocks(volume, &reader.index(volume)?.start, at)
}
