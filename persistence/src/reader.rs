//! Reading the log, with or without a writer beside us.

use std::ops::{Bound, RangeBounds};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::head::read_head;
use crate::index::Index;
use crate::layout::Layout;
use crate::shelf::{Shelf, start_of};
use crate::{ChainHash, Error, Note, Position, Result, Scan, mend};

/// A view of the log up to some whole commit. It is cheap to clone, holds no lock, and stays as
/// it is until [`refresh`](Self::refresh)ed.
///
/// Every block is checked as it is read. Damage is mended from the other copy on the spot if no
/// writer is using that volume.
#[derive(Clone, Debug)]
pub struct Reader {
    pub(crate) shelf: Arc<Shelf>,
    /// The indexes of the volumes before the newest, loaded when first needed.
    closed: Arc<Vec<Arc<OnceLock<Arc<Index>>>>>,
    newest: Arc<Index>,
}

impl Reader {
    /// Opens the log in a folder, first mending whatever a crash or a changed file calls for.
    pub fn open(folder: &Path) -> Result<Self> {
        let layout = Layout::existing(folder)?;
        try_to_mend(&layout, None)?;
        Self::of(layout.clone()).or_else(|error| match error {
            Error::MirrorDamaged { .. } => {
                try_to_mend(&layout, Some(layout.last_volume()?))?;
                Self::of(layout)
            }
            other => Err(other),
        })
    }

    pub(crate) fn of(layout: Layout) -> Result<Self> {
        let shelf = Arc::new(Shelf::new(layout));
        let mut volume = shelf.layout.last_segment()?;
        let mut newest = shelf.index(volume)?;
        if newest.is_none() && volume > 1 {
            // The writer may be just starting that volume.
            volume -= 1;
            newest = shelf.index(volume)?;
        }
        let newest = Arc::new(newest.ok_or_else(|| damaged(&shelf.layout, volume, 0))?);
        let closed = Arc::new((1..volume).map(|_| Arc::default()).collect());
        let mut reader = Self { shelf, closed, newest };
        reader.refresh()?;
        Ok(reader)
    }

    /// Takes in what has been committed since, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool> {
        let before = self.end();
        // The head is written after the mirror, so the mirror must reach where it points.
        let head = read_head(&self.shelf.layout)?;
        loop {
            let volume = self.last_volume();
            // A volume is complete before the next begins, so the next is looked for first.
            let next = self.shelf.index(volume + 1)?;
            let segment = self.shelf.layout.segment(volume);
            if segment.metadata().is_ok_and(|file| file.len() > self.newest.len()) {
                Arc::make_mut(&mut self.newest).extend(&segment)?;
            }
            if !segment.exists()
                && let Some(sealed) = self.shelf.sealed_index(volume)?
            {
                self.newest = Arc::new(sealed);
            }
            let Some(next) = next.filter(|next| next.start == self.end()) else { break };
            let full = std::mem::replace(&mut self.newest, Arc::new(next));
            Arc::make_mut(&mut self.closed).push(Arc::new(full.into()));
        }
        if head.is_some_and(|head| head.bytes > self.end().bytes) {
            return Err(damaged(&self.shelf.layout, self.last_volume(), self.end().seq));
        }
        Ok(self.end() != before)
    }

    /// The end of the last commit in view.
    pub fn end(&self) -> Position {
        self.newest.end
    }

    /// The records in a range, with the notes that precede or follow any of them. The part of the
    /// range that is past the end is empty.
    pub fn scan(&self, range: impl RangeBounds<u64>) -> Result<Scan> {
        let after = match range.start_bound() {
            Bound::Included(first) => first.saturating_sub(1),
            Bound::Excluded(after) => *after,
            Bound::Unbounded => 0,
        };
        let last = match range.end_bound() {
            Bound::Included(last) => *last,
            Bound::Excluded(beyond) => beyond.saturating_sub(1),
            Bound::Unbounded => u64::MAX,
        };
        self.scan_from(&|place| place.seq < after, after, last)
    }

    /// One record's bytes.
    pub fn get(&self, seq: u64) -> Result<Vec<u8>> {
        let bytes = self.scan(seq..=seq)?.next_record()?.map(|record| record.bytes.to_vec());
        bytes.ok_or(Error::NoSuchRecord { seq, last: self.end().seq })
    }

    /// The last record whose time is `time` or earlier; 0 if there is none.
    pub fn seq_at(&self, time: u64) -> Result<u64> {
        let mut scan = self.scan_from(&|place| place.time <= time, 0, u64::MAX)?;
        while let Some(record) = scan.next_record()? {
            if record.time > time {
                return Ok(record.seq - 1);
            }
        }
        Ok(self.end().seq)
    }

    /// The place just after a record. Its `bytes` is exact only to within a block.
    pub fn position(&self, seq: u64) -> Result<Position> {
        if seq > self.end().seq {
            return Err(Error::NoSuchRecord { seq, last: self.end().seq });
        }
        let mut scan = self.scan_from(&|place| place.seq < seq, 0, seq)?;
        let mut position = scan.blocks_end();
        while let Some(record) = scan.next_record()? {
            position.pass_record(record.time, record.bytes);
        }
        Ok(Position { bytes: scan.blocks_end().bytes, ..position })
    }

    /// Every note, in order. Only the indexes are read.
    pub fn notes(&self) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        for volume in 1..=self.last_volume() {
            notes.extend_from_slice(&self.index(volume)?.notes);
        }
        Ok(notes)
    }

    /// The latest note that `read` makes something of. Older indexes are left unread.
    pub fn last_note<T>(&self, read: impl Fn(&[u8]) -> Option<T>) -> Result<Option<T>> {
        for volume in (1..=self.last_volume()).rev() {
            let found = self.index(volume)?.notes.iter().rev().find_map(|note| read(&note.bytes));
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Hashes every record again, compares the chain with what each block states, and returns it.
    pub fn check_chain(&self) -> Result<ChainHash> {
        self.scan(..)?.check_chain()?;
        Ok(self.end().hash)
    }

    pub(crate) fn last_volume(&self) -> u32 {
        self.closed.len() as u32 + 1
    }

    /// A scan from the last indexed place that `is_before` holds for.
    fn scan_from(
        &self,
        is_before: &dyn Fn(&Position) -> bool,
        after: u64,
        last: u64,
    ) -> Result<Scan> {
        let (mut low, mut high) = (1, self.last_volume());
        while low < high {
            let middle = (low + high).div_ceil(2);
            match is_before(&self.start(middle)?) {
                true => low = middle,
                false => high = middle - 1,
            }
        }
        Scan::new(self.clone(), low, self.index(low)?.signpost(is_before), after, last)
    }

    fn start(&self, volume: u32) -> Result<Position> {
        let known = match self.closed.get(volume as usize - 1) {
            Some(slot) => slot.get(),
            None => Some(&self.newest),
        };
        let start = known.map(|index| index.start);
        match start.or_else(|| start_of(&self.shelf.layout, volume)) {
            Some(start) => Ok(start),
            None => Ok(self.index(volume)?.start),
        }
    }

    pub(crate) fn index(&self, volume: u32) -> Result<&Index> {
        let Some(slot) = self.closed.get(volume as usize - 1) else { return Ok(&self.newest) };
        if let Some(index) = slot.get() {
            return Ok(index);
        }
        let mut index = self.shelf.full_index(volume)?;
        if index.is_none() {
            try_to_mend(&self.shelf.layout, Some(volume))?;
            index = self.shelf.full_index(volume)?;
        }
        let index = index.ok_or_else(|| damaged(&self.shelf.layout, volume, 0))?;
        Ok(slot.get_or_init(|| Arc::new(index)))
    }
}

/// Mends what it can. A folder that cannot be written to may still be read.
pub(crate) fn try_to_mend(layout: &Layout, suspect: Option<u32>) -> Result<()> {
    match mend::for_reader(layout, suspect) {
        Err(error @ Error::Io { .. }) => {
            tracing::warn!("reading one copy of the log without checking the other: {error}");
            Ok(())
        }
        other => other.map(drop),
    }
}

pub(crate) fn damaged(layout: &Layout, volume: u32, last_good: u64) -> Error {
    let [sealed, _] = layout.sealed(volume);
    let file = if layout.is_sealed(volume) { sealed } else { layout.segment(volume) };
    Error::MirrorDamaged { file, last_good }
}
