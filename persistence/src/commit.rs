use crate::block::BLOCK_BYTES;
use crate::packer::Packer;
use crate::{Error, Position, Result};

/// The largest record or note.
const MAX_ENTRY_BYTES: usize = 1 << 30;

/// Records and notes that become durable together or not at all.
#[derive(Debug, Default)]
pub struct Commit {
    bytes: Vec<u8>,
    /// For each entry, its time if it is a record, and where it ends in `bytes`.
    entries: Vec<(Option<u64>, usize)>,
}

impl Commit {
    /// An empty commit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next record. Times never decrease along the log.
    pub fn record(&mut self, time: u64, bytes: &[u8]) -> &mut Self {
        self.record_with(time, |out| out.extend_from_slice(bytes))
    }

    /// Adds the next record, which `write` appends to the buffer that it is given.
    pub fn record_with(&mut self, time: u64, write: impl FnOnce(&mut Vec<u8>)) -> &mut Self {
        write(&mut self.bytes);
        self.entries.push((Some(time), self.bytes.len()));
        self
    }

    /// Adds a note, which has no number and is outside the chain.
    pub fn note(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self.entries.push((None, self.bytes.len()));
        self
    }

    /// Whether there is neither a record nor a note.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The size of the records and notes.
    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Empties the commit and keeps its memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.entries.clear();
    }

    /// The records, in order.
    pub fn records(&self) -> impl Iterator<Item = &[u8]> {
        self.entries().filter_map(|(time, bytes)| time.map(|_| bytes))
    }

    /// An empty commit with room for as much as this one holds.
    #[must_use]
    pub fn of_the_same_size(&self) -> Self {
        let (bytes, entries) = (self.bytes.len(), self.entries.len());
        Self { bytes: Vec::with_capacity(bytes), entries: Vec::with_capacity(entries) }
    }

    /// The records, each with its time, and the notes, in order.
    pub fn entries(&self) -> impl Iterator<Item = (Option<u64>, &[u8])> {
        self.entries.iter().scan(0, |start, &(time, end)| {
            Some((time, &self.bytes[std::mem::replace(start, end)..end]))
        })
    }

    /// Appends the commit to `out` as blocks that follow `before`, and returns where they end.
    pub(crate) fn pack(&self, before: Position, out: &mut Vec<u8>) -> Result<Position> {
        let mut packer = Packer::new(before, out);
        for (time, bytes) in self.entries() {
            check(time, bytes, packer.position())?;
            if packer.body_len() > 0 && packer.body_len() + bytes.len() > BLOCK_BYTES {
                packer.next_block(false);
            }
            packer.add(time, bytes);
        }
        Ok(packer.finish())
    }
}

fn check(time: Option<u64>, bytes: &[u8], before: &Position) -> Result<()> {
    let (size, seq) = (bytes.len(), before.seq + 1);
    let problem = match time {
        _ if size > MAX_ENTRY_BYTES => {
            format!("an entry of {size} bytes is over the limit of {MAX_ENTRY_BYTES}")
        }
        Some(time) if time < before.time => {
            format!("record {seq} has time {time}, earlier than the last ({})", before.time)
        }
        _ => return Ok(()),
    };
    Err(Error::BadCommit(problem))
}
