//! The one seam through which readers reach a volume, whether it is open or sealed.
//!
//! A volume may be sealed at any moment. Its sealed files are there before its segment goes, so
//! the segment is always looked for first.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::block::Header;
use crate::cursor::Cursor;
use crate::index::{Index, start_of_segment};
use crate::layout::Layout;
use crate::packer::Hashes;
use crate::reader::try_to_mend;
use crate::sealed::{Decoder, Lead, Table};
use crate::{Position, Result};

/// How many sealed volumes are kept ready to read, and how many of their frames are kept decoded.
const VOLUMES_KEPT: usize = 32;
const FRAMES_KEPT: usize = 16;
/// A frame that is larger than this, for the sake of one huge record, is not kept.
const LARGEST_KEPT: usize = 1 << 20;

/// The volumes of one log. The clones of a reader share it.
#[derive(Debug)]
pub(crate) struct Shelf {
    pub layout: Layout,
    volumes: Recent<u32, Decoder>,
    frames: Recent<(u32, u64), Vec<u8>>,
    /// Set once mending has left a copy damaged, as in a folder that cannot be written to.
    cannot_mend: AtomicBool,
}

/// A pass over one volume's blocks.
#[derive(Debug)]
pub(crate) enum Blocks {
    Open(Cursor),
    Sealed(Frames),
}

#[derive(Debug)]
pub(crate) struct Frames {
    shelf: Arc<Shelf>,
    volume: u32,
    /// The place in the log of the next block, in bytes.
    next: u64,
    frame: Arc<Vec<u8>>,
    /// The current block's place in `frame`.
    block: std::ops::Range<usize>,
}

/// Where a volume says that it starts.
pub(crate) fn start_of(layout: &Layout, volume: u32) -> Option<Position> {
    let sealed = || layout.sealed(volume).iter().find_map(|path| Lead::of(path, volume));
    start_of_segment(&layout.segment(volume)).or_else(|| Some(sealed()?.start))
}

impl Shelf {
    pub fn new(layout: Layout) -> Self {
        let (volumes, frames) = (Recent::new(VOLUMES_KEPT), Recent::new(FRAMES_KEPT));
        Self { layout, volumes, frames, cannot_mend: AtomicBool::new(false) }
    }

    /// A volume's index, as far as it has whole commits. `None` if it does not even open.
    pub fn index(&self, volume: u32) -> Result<Option<Index>> {
        match Index::build(&self.layout.segment(volume))? {
            None => self.sealed_index(volume),
            open => Ok(open),
        }
    }

    /// A full volume's index, if it covers the volume. A stored one is used if it fits.
    pub fn full_index(&self, volume: u32) -> Result<Option<Index>> {
        let segment = self.layout.segment(volume);
        let Ok(about) = segment.metadata() else { return self.sealed_index(volume) };
        let (start, next) = (start_of_segment(&segment), start_of(&self.layout, volume + 1));
        let fits = |index: &Index| {
            Some(index.start) == start
                && index.len() == about.len()
                && next.is_none_or(|next| next == index.end)
        };
        match Index::read(&self.layout.index(volume)).filter(fits) {
            Some(index) => Ok(Some(index)),
            None => Ok(self.index(volume)?.filter(fits)),
        }
    }

    pub fn sealed_index(&self, volume: u32) -> Result<Option<Index>> {
        Ok(self.table(volume)?.map(Table::into_index))
    }

    /// The blocks of a volume that starts at `start`, from the one that follows `at`.
    pub fn blocks(
        self: &Arc<Self>,
        volume: u32,
        start: &Position,
        at: &Position,
    ) -> Result<Blocks> {
        let offset = at.bytes.saturating_sub(start.bytes);
        let cursor = Cursor::open(&self.layout.segment(volume), offset)?;
        if cursor.has_file() {
            return Ok(Blocks::Open(cursor));
        }
        let (shelf, frame) = (self.clone(), Arc::default());
        Ok(Blocks::Sealed(Frames { shelf, volume, next: at.bytes, frame, block: 0..0 }))
    }

    /// The frame in which the byte at `place` of the log lies, as blocks, and where it starts.
    fn frame(&self, volume: u32, place: u64) -> Result<Option<(u64, Arc<Vec<u8>>)>> {
        let Some(decoder) = self.decoder(volume)? else { return Ok(None) };
        let Some(frame) = decoder.table.frame_at(place) else { return Ok(None) };
        let key = (volume, frame.start.bytes);
        let mut blocks = self.frames.get(key);
        if blocks.is_none() {
            let stored = self.read_sealed(volume, |path| frame.section.read(path))?;
            blocks = stored
                .and_then(|stored| decoder.decode(frame, &stored, Hashes::LastOnly))
                .map(Arc::new);
            if let Some(blocks) = blocks.as_ref().filter(|blocks| blocks.len() <= LARGEST_KEPT) {
                self.frames.put(key, blocks.clone());
            }
        }
        Ok(blocks.map(|blocks| (frame.start.bytes, blocks)))
    }

    fn decoder(&self, volume: u32) -> Result<Option<Arc<Decoder>>> {
        if let Some(decoder) = self.volumes.get(volume) {
            return Ok(Some(decoder));
        }
        let Some(table) = self.table(volume)? else { return Ok(None) };
        let stored = self.read_sealed(volume, |path| table.dictionary.read(path))?;
        let decoder = stored.and_then(|stored| Decoder::new(table, &stored)).map(Arc::new);
        Ok(decoder.inspect(|decoder| self.volumes.put(volume, decoder.clone())))
    }

    fn table(&self, volume: u32) -> Result<Option<Table>> {
        match self.layout.is_sealed(volume) {
            true => self.read_sealed(volume, |path| Table::of(path, volume)),
            false => Ok(None),
        }
    }

    /// Reads from the first copy of a sealed volume. Damage is mended, or else read around.
    fn read_sealed<T>(&self, volume: u32, read: impl Fn(&Path) -> Option<T>) -> Result<Option<T>> {
        let [first, second] = self.layout.sealed(volume);
        let mut found = read(&first);
        if found.is_none() && !self.cannot_mend.load(Relaxed) {
            try_to_mend(&self.layout, Some(volume))?;
            found = read(&first);
            self.cannot_mend.store(found.is_none(), Relaxed);
        }
        Ok(found.or_else(|| read(&second)))
    }
}

impl Blocks {
    /// Moves to the next block, unless the volume ends or the block is torn or damaged.
    pub fn advance(&mut self) -> Result<Option<Header>> {
        match self {
            Self::Open(cursor) => cursor.advance(),
            Self::Sealed(frames) => frames.advance(),
        }
    }

    pub fn block(&self) -> &[u8] {
        match self {
            Self::Open(cursor) => cursor.block(),
            Self::Sealed(frames) => &frames.frame[frames.block.clone()],
        }
    }
}

impl Frames {
    fn advance(&mut self) -> Result<Option<Header>> {
        let mut offset = self.block.end;
        if offset == self.frame.len() {
            let found = self.shelf.frame(self.volume, self.next)?;
            let Some((start, frame)) = found else { return Ok(None) };
            (offset, self.frame, self.block) = ((self.next - start) as usize, frame, 0..0);
        }
        let rest = &self.frame[offset..];
        let header = Header::peek(rest).filter(|header| header.len <= rest.len());
        Ok(header.inspect(|header| {
            (self.block, self.next) = (offset..offset + header.len, header.after.bytes);
        }))
    }
}

/// The values that were used last.
#[derive(Debug)]
struct Recent<K, V> {
    most: usize,
    kept: Mutex<VecDeque<(K, Arc<V>)>>,
}

impl<K: PartialEq, V> Recent<K, V> {
    fn new(most: usize) -> Self {
        Self { most, kept: Mutex::default() }
    }

    fn get(&self, key: K) -> Option<Arc<V>> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let place = kept.iter().position(|(other, _)| *other == key)?;
        let (key, value) = kept.remove(place)?;
        kept.push_front((key, value.clone()));
        Some(value)
    }

    fn put(&self, key: K, value: Arc<V>) {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.truncate(self.most - 1);
        kept.push_front((key, value));
    }
}
