//! Mending a volume that is a sled database and a plain segment.

use super::{Mending, Part};
use crate::block::Header;
use crate::copies::{Copies, Sound};
use crate::head::{folder_format, head_bytes};
use crate::index::Index;
use crate::layout::Layout;
use crate::packer::opening;
use crate::shelf::start_of;
use crate::stamp::Stamp;
use crate::volume::Volume;
use crate::{Disk, Position, Result};

impl Mending<'_> {
    /// Reads both copies of a volume that is not sealed, mends them, and returns its end.
    pub(super) fn open_volume(&mut self, volume: u32, start: Option<Position>) -> Result<Position> {
        let copies = Copies::read(self.layout, volume, &self.layout.scratch())?;
        let start = start.or_else(|| copies.start());
        let mut sound = copies.piece_together(start.unwrap_or_default());
        if start.is_none() || self.falls_short(volume, &copies, &sound) {
            return Err(self.layout.lost_after(sound.end.seq));
        }
        if sound.bytes.is_empty() {
            // The writer died while starting this volume.
            sound.end = opening(sound.start, &mut sound.bytes);
        }
        // After a failed sync, Linux serves pages that the disk never got and that no later sync
        // writes, so copies that agree prove nothing. A writer that stops so leaves no stamp.
        let is_in_doubt = self.is_alone && Stamp::read(self.layout, volume).is_none();
        // The mirror comes first: while sled is being replaced it is the only copy.
        if copies.mirror != sound.bytes {
            self.refill_mirror(volume, &copies.mirror, &sound)?;
        } else if is_in_doubt {
            self.disk.replace(&self.layout.segment(volume), &sound.bytes)?;
        }
        if copies.sled != sound.bytes {
            self.rebuild_sled(volume, &copies.sled, &sound)?;
        } else if is_in_doubt {
            Volume::rebuild(self.disk, self.layout, volume, &sound.bytes, None)?;
        } else {
            self.disk.sync_tree(&self.layout.sled(volume))?;
        }
        if volume == self.last && (is_in_doubt || self.head != Some(sound.end)) {
            self.rewrite_head(&sound.end)?;
        }
        stamp(self.disk, self.layout, volume, &sound.end)?;
        Ok(sound.end)
    }

    /// Whether anything shows that the volume once held more than could be pieced together.
    fn falls_short(&self, volume: u32, copies: &Copies, sound: &Sound) -> bool {
        let reach = match volume == self.last {
            true => self.head,
            false => start_of(self.layout, volume + 1),
        };
        let stamped = Stamp::read(self.layout, volume).map(|stamp| stamp.end);
        let known = reach.iter().chain(&stamped).map(|end| end.bytes).max();
        let len = sound.bytes.len();
        // sled stores a commit whole or not at all, but the mirror's tail may be torn.
        let has_remains = copies.sled.len() > len || known.is_none() && copies.mirror.len() > len;
        let may_be_empty = volume == self.last && volume > 1;
        has_remains || known > Some(sound.end.bytes) || len == 0 && !may_be_empty
    }

    fn refill_mirror(&mut self, volume: u32, mirror: &[u8], sound: &Sound) -> Result<()> {
        let path = self.layout.segment(volume);
        let aside = self.keep_damaged(&format!("{volume:06}.seg"), mirror, &sound.bytes)?;
        self.disk.create_folder(&self.layout.mirror_folder())?;
        self.disk.replace(&path, &sound.bytes)?;
        self.report(Part::Mirror, path, last_agreed(mirror, sound), &sound.end, aside);
        Ok(())
    }

    fn rebuild_sled(&mut self, volume: u32, sled: &[u8], sound: &Sound) -> Result<()> {
        let path = self.layout.sled(volume);
        let aside = path.exists().then(|| self.place_aside(&format!("{volume:06}.sled")));
        let aside = aside.transpose()?;
        Volume::rebuild(self.disk, self.layout, volume, &sound.bytes, aside.as_deref())?;
        self.report(Part::Sled, path, last_agreed(sled, sound), &sound.end, aside);
        Ok(())
    }

    fn rewrite_head(&mut self, end: &Position) -> Result<()> {
        self.disk.replace(&self.layout.head(), &head_bytes(folder_format(self.layout)?, end))?;
        if self.head.replace(*end).is_none() {
            self.report(Part::Head, self.layout.head(), 0, end, None);
        }
        Ok(())
    }
}

/// The last record in the blocks with which `copy` starts as it should.
fn last_agreed(copy: &[u8], sound: &Sound) -> u64 {
    let (mut offset, mut seq) = (0, sound.start.seq);
    while let Some(header) = Header::peek(&sound.bytes[offset..]) {
        let block = offset..offset + header.len;
        if copy.get(block.clone()) != sound.bytes.get(block.clone()) {
            break;
        }
        (offset, seq) = (block.end, header.after.seq);
    }
    seq
}

/// Syncs, indexes and stamps a closed volume. One whose mirror does not reach `end` is left
/// unstamped, for the next opening to mend.
pub(crate) fn stamp(disk: &dyn Disk, layout: &Layout, volume: u32, end: &Position) -> Result<()> {
    let segment = layout.segment(volume);
    let Some(index) = Index::build(&segment)?.filter(|index| index.end == *end) else {
        return Ok(());
    };
    disk.sync_path(&segment)?;
    disk.sync_name(&segment)?;
    index.write(disk, &layout.index(volume))?;
    Stamp::write(disk, layout, volume, (index.start, index.end))
}
