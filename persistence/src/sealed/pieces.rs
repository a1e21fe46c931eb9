//! The two copies of a sealed volume, and the most that can be pieced together from them.

use std::ops::Range;

use super::{Decoder, Lead, Table};
use crate::block::blocks;
use crate::copies::Sound;
use crate::layout::{Layout, read_if_present};
use crate::packer::Hashes;
use crate::{Error, FORMAT, Position, Result};

/// How many ways are tried of joining the start of one damaged section to the end of its twin.
const MOST_SPLICES: usize = 64;

pub(crate) struct Pieces {
    volume: u32,
    pub copies: [Vec<u8>; 2],
    /// The file, up to the first section that neither copy has.
    pub file: Vec<u8>,
    table: Option<Table>,
}

impl Pieces {
    /// Reads both copies and changes neither. One that does not begin at `start` is of another
    /// log, and if they are of two logs, the one that ends at `end` is taken.
    pub fn read(
        layout: &Layout,
        volume: u32,
        start: Option<Position>,
        end: Option<Position>,
    ) -> Result<Self> {
        let [first, second] = layout.sealed(volume);
        let copies = [read_if_present(&first)?, read_if_present(&second)?];
        // Damage would not give both copies the same version.
        if let [Some(found), Some(twins)] = copies.each_ref().map(|copy| Lead::version(copy))
            && found == twins
            && found > FORMAT
        {
            return Err(Error::NewerFormat { folder: layout.folder.clone(), found });
        }
        let mut pieces = Self { volume, copies, file: Vec::new(), table: None };
        pieces.join(start, end);
        Ok(pieces)
    }

    /// The table, if all that it lists was found.
    pub fn whole(&self) -> Option<&Table> {
        let is_found = |table: &&Table| {
            table.frames.last().is_some_and(|last| last.section.range().end == self.file.len())
        };
        self.table.as_ref().filter(is_found)
    }

    /// The whole commits that were found, if they follow `start`.
    pub fn sound(&self, start: Position) -> Sound {
        unseal(&self.file, self.volume, start)
    }

    /// The last record that a damaged copy could give by itself.
    pub fn last_good_in(&self, copy: &[u8]) -> u64 {
        let Some(table) = &self.table else { return 0 };
        let agreed = copy.iter().zip(&self.file).take_while(|(one, other)| one == other).count();
        let good = table.frames.iter().take_while(|frame| frame.section.range().end <= agreed);
        good.last().map_or(table.start.seq, |frame| frame.end.seq)
    }

    fn join(&mut self, start: Option<Position>, end: Option<Position>) -> Option<()> {
        let volume = self.volume;
        let fits = |bytes: &[u8], end: Option<Position>| {
            Lead::parse(bytes, volume).is_some_and(|lead| {
                start.is_none_or(|start| start == lead.start) && end.is_none_or(|it| it == lead.end)
            })
        };
        self.add(0..Lead::SIZE, |bytes| fits(bytes, end))
            .or_else(|| self.add(0..Lead::SIZE, |bytes| fits(bytes, None)))?;
        let lead = Lead::parse(&self.file, volume)?;
        self.add(lead.table.range(), |bytes| lead.table.is(bytes))?;
        let table = Table::parse(&lead, &self.file[Lead::SIZE..])?;
        self.table = Some(table.clone());
        let frames = table.frames.iter().map(|frame| frame.section);
        let mut sections = [table.dictionary].into_iter().chain(frames);
        sections.try_for_each(|section| self.add(section.range(), |bytes| section.is(bytes)))
    }

    /// Adds the next section from either copy, or else from the start of one and the end of the
    /// other.
    fn add(&mut self, range: Range<usize>, is_sound: impl Fn(&[u8]) -> bool) -> Option<()> {
        let [one, other] = self
            .copies
            .each_ref()
            .map(|copy| &copy[range.start.min(copy.len())..range.end.min(copy.len())]);
        if let Some(sound) = [one, other].into_iter().find(|bytes| is_sound(bytes)) {
            self.file.extend_from_slice(sound);
            return Some(());
        }
        let shared = one.len().min(other.len());
        let differs = |at: &usize| one[*at] != other[*at];
        // A run of damage ends where the copies agree again, or where the other's damage begins.
        let is_edge = |at: &usize| differs(at) && (*at < 2 || !differs(&(at - 2)));
        let joints = (0..shared).filter(is_edge).take(MOST_SPLICES).chain([shared]);
        let mut splices = joints.flat_map(|at| {
            [[&one[..at], &other[at..]].concat(), [&other[..at], &one[at..]].concat()]
        });
        self.file.extend(splices.find(|bytes| is_sound(bytes))?);
        Some(())
    }
}

/// The whole commits in the frames that `file` has, each hashed again on from `start`.
pub(super) fn unseal(file: &[u8], volume: u32, start: Position) -> Sound {
    let mut bytes = Vec::new();
    decode_into(&mut bytes, file, volume, start);
    let last = blocks(&bytes).filter(|(header, _)| header.ends_commit).last();
    let end = last.map_or(start, |(header, _)| header.after);
    bytes.truncate((end.bytes - start.bytes) as usize);
    Sound { bytes, start, end }
}

fn decode_into(out: &mut Vec<u8>, file: &[u8], volume: u32, start: Position) -> Option<()> {
    let lead = Lead::parse(file.get(..Lead::SIZE)?, volume).filter(|lead| lead.start == start)?;
    let table = Table::parse(&lead, file.get(lead.table.range())?)?;
    let dictionary = file.get(table.dictionary.range())?;
    let decoder = Decoder::new(table, dictionary)?;
    for frame in &decoder.table.frames {
        out.extend(decoder.decode(frame, file.get(frame.section.range())?, Hashes::All)?);
    }
    Some(())
}
