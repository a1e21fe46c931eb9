//! Saving what is left of a log that cannot be opened.

use std::path::Path;

use crate::block::{Entries, Header};
use crate::copies::Copies;
use crate::head::read_head;
use crate::layout::Layout;
use crate::sealed::{Lead, Pieces};
use crate::shelf::start_of;
use crate::stamp::Stamp;
use crate::{Commit, Draft, Options, Position, Result};

/// Small commits are grouped up to this size.
const COMMIT_BYTES: usize = 256 << 10;

/// What a salvage saved.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Salvaged {
    /// The last record of the new log.
    pub kept: u64,
    /// The last record that the old log is known to have had.
    pub known: u64,
}

/// Founds a log in `to` with every whole commit of `from` up to the first that neither copy has.
/// Nothing in `from` is changed.
pub fn salvage(from: &Path, to: &Path, options: Options) -> Result<Salvaged> {
    let layout = Layout::existing(from)?;
    let (head, last) = (read_head(&layout)?, layout.last_volume()?);
    let mut draft = Draft::begin(to, options)?;
    let mut end = Position::default();
    for volume in 1..=last {
        // A volume whose sealing was interrupted has both forms.
        let mut sound = Pieces::read(&layout, volume, Some(end), None)?.sound(end);
        if layout.has_open_files(volume) {
            let open =
                Copies::read(&layout, volume, &draft.layout().scratch())?.piece_together(end);
            sound = std::cmp::max_by_key(sound, open, |sound| sound.end.bytes);
        }
        if sound.bytes.is_empty() {
            break;
        }
        copy_blocks(&sound.bytes, &mut draft)?;
        end = sound.end;
    }
    if end.seq == 0 {
        return Err(crate::Error::NothingToSalvage(from.to_owned()));
    }
    let sealed_end = layout.sealed(last - 1).iter().find_map(|path| Lead::of(path, last - 1));
    let sealed_end = sealed_end.map(|lead| lead.end);
    let stamped = Stamp::read(&layout, last).map(|stamp| stamp.end);
    let reached = [head, stamped, start_of(&layout, last), sealed_end];
    let known = reached.iter().flatten().map(|place| place.seq).fold(end.seq, u64::max);
    Ok(Salvaged { kept: draft.publish()?.seq, known })
}

fn copy_blocks(mut blocks: &[u8], draft: &mut Draft) -> Result<()> {
    let mut commit = Commit::new();
    while let Some(header) = Header::peek(blocks) {
        let mut entries = Entries::of(&header);
        while let Some((time, bytes)) = entries.next(blocks) {
            match time {
                Some(time) => commit.record(time, &blocks[bytes]),
                None => commit.note(&blocks[bytes]),
            };
        }
        if header.ends_commit && commit.bytes() >= COMMIT_BYTES {
            draft.commit(&commit)?;
            commit.clear();
        }
        blocks = &blocks[header.len..];
    }
    draft.commit(&commit).map(drop)
}
