//! The front of a sealed volume, which says where everything else in it is.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use crate::checked::{self, Kind};
use crate::compression::decompress;
use crate::index::{Index, put_notes, take_notes};
use crate::position::{take_u32, take_u64};
use crate::{Note, Position};

const SEALED: Kind = *b"HFSV";
const VERSION: u32 = 1;

/// A checksummed stretch of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section {
    offset: usize,
    len: usize,
    crc: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub start: Position,
    pub end: Position,
    pub(super) table: Section,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub start: Position,
    pub end: Position,
    pub section: Section,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub start: Position,
    pub end: Position,
    pub dictionary: Section,
    pub(super) frames: Vec<Frame>,
    notes: Vec<Note>,
}

impl Section {
    /// Its bytes in the file at `path`, unless they are damaged or cannot be read.
    pub fn read(&self, path: &Path) -> Option<Vec<u8>> {
        read_range(path, self.range()).filter(|bytes| self.is(bytes))
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.len
    }

    pub(super) fn is(&self, bytes: &[u8]) -> bool {
        bytes.len() == self.len && crc32fast::hash(bytes) == self.crc
    }

    fn put(bytes: &[u8], out: &mut Vec<u8>) {
        out.extend((bytes.len() as u64).to_le_bytes());
        out.extend(crc32fast::hash(bytes).to_le_bytes());
    }

    fn take(offset: usize, input: &mut &[u8]) -> Option<Self> {
        let len = usize::try_from(take_u64(input)?).ok()?;
        offset.checked_add(len)?;
        Some(Self { offset, len, crc: take_u32(input)? })
    }
}

impl Lead {
    /// Kind, version, volume, two positions, a section and a checksum.
    pub(super) const SIZE: usize = 12 + 2 * Position::SIZE + 12 + 4;

    /// The lead of the file at `path`, if that is sound and of this volume.
    pub fn of(path: &Path, volume: u32) -> Option<Self> {
        Self::parse(&read_range(path, 0..Self::SIZE)?, volume)
    }

    /// The version that a file states, whether or not it is sound.
    pub(super) fn version(file: &[u8]) -> Option<u32> {
        take_u32(&mut file.strip_prefix(&SEALED)?)
    }

    pub(super) fn parse(bytes: &[u8], volume: u32) -> Option<Self> {
        let (VERSION, mut payload) = checked::unwrap(SEALED, bytes)? else { return None };
        let input = &mut payload;
        (take_u32(input)? == volume).then_some(())?;
        let (start, end) = (Position::take(input)?, Position::take(input)?);
        Some(Self { start, end, table: Section::take(Self::SIZE, input)? })
    }
}

impl Table {
    /// The table of the file at `path`, if that is sound and of this volume.
    pub fn of(path: &Path, volume: u32) -> Option<Self> {
        let lead = Lead::of(path, volume)?;
        Self::parse(&lead, &lead.table.read(path)?)
    }

    pub(super) fn parse(lead: &Lead, stored: &[u8]) -> Option<Self> {
        let bytes = decompress(stored, &[])?;
        let input = &mut &bytes[..];
        let dictionary = Section::take(lead.table.range().end, input)?;
        let (mut frames, mut start, mut offset) = (Vec::new(), lead.start, dictionary.range().end);
        for _ in 0..take_u64(input)? {
            let (section, end) = (Section::take(offset, input)?, Position::take(input)?);
            frames.push(Frame { start, end, section });
            (start, offset) = (end, section.range().end);
        }
        let notes = take_notes(input).filter(|_| start == lead.end)?;
        Some(Self { start: lead.start, end: lead.end, dictionary, frames, notes })
    }

    /// The frame in which the byte at `place` of the log lies.
    pub fn frame_at(&self, place: u64) -> Option<&Frame> {
        let passed = self.frames.partition_point(|frame| frame.end.bytes <= place);
        self.frames.get(passed).filter(|frame| frame.start.bytes <= place)
    }

    pub fn into_index(self) -> Index {
        let signposts = self.frames.iter().map(|frame| frame.start).collect();
        Index { start: self.start, end: self.end, signposts, notes: self.notes }
    }
}

/// A whole file, from its compressed dictionary and its compressed frames, each with its end.
pub(super) fn assemble(
    volume: u32,
    start: Position,
    dictionary: &[u8],
    frames: &[(Vec<u8>, Position)],
    notes: &[Note],
) -> io::Result<Vec<u8>> {
    let mut table = Vec::new();
    Section::put(dictionary, &mut table);
    table.extend((frames.len() as u64).to_le_bytes());
    for (stored, end) in frames {
        Section::put(stored, &mut table);
        end.put(&mut table);
    }
    put_notes(notes, &mut table);
    let table = zstd::bulk::compress(&table, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    let lead = checked::wrap(SEALED, VERSION, |out| {
        out.extend(volume.to_le_bytes());
        start.put(out);
        frames.last().map_or(start, |(_, end)| *end).put(out);
        Section::put(&table, out);
    });
    let frames = frames.iter().map(|(stored, _)| &stored[..]);
    Ok([&lead, &table, dictionary].into_iter().chain(frames).collect::<Vec<_>>().concat())
}

fn read_range(path: &Path, range: Range<usize>) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    bytes.try_reserve_exact(range.len()).ok()?;
    file.seek(SeekFrom::Start(range.start as u64)).ok()?;
    file.take(range.len() as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
