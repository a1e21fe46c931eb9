//! Mending a sealed volume, and finishing one whose sealing was interrupted.

use super::{Mending, Part};
use crate::sealed::Pieces;
use crate::sealer::put_in_place;
use crate::shelf::start_of;
use crate::stamp::Stamp;
use crate::{Position, Result};

impl Mending<'_> {
    /// Reads both copies of a sealed volume, mends them, and returns its end.
    pub(super) fn sealed_volume(
        &mut self,
        volume: u32,
        start: Option<Position>,
    ) -> Result<Position> {
        let (disk, layout) = (self.disk, self.layout);
        let next = start_of(layout, volume + 1);
        let pieces = Pieces::read(layout, volume, start, next)?;
        let is_unfinished = layout.has_open_files(volume);
        // A database gives way only to a sealed file that leads to the next volume.
        let is_stranger = |end: Position| is_unfinished && next.is_some_and(|next| next != end);
        let Some(table) = pieces.whole().filter(|table| !is_stranger(table.end)) else {
            if !is_unfinished {
                return Err(layout.lost_after(pieces.sound(start.unwrap_or_default()).end.seq));
            }
            let end = self.open_volume(volume, start)?;
            for path in layout.sealed(volume).iter().filter(|path| path.exists()) {
                disk.move_durably(path, &self.place_aside(&format!("{volume:06}.vol"))?)?;
            }
            return Ok(end);
        };
        let (start, end) = (table.start, table.end);
        if is_unfinished {
            put_in_place(disk, layout, volume, &pieces.file, (start, end))?;
            return Ok(end);
        }
        for (path, copy) in layout.sealed(volume).into_iter().zip(&pieces.copies) {
            if *copy == pieces.file {
                disk.sync_path(&path)?;
                continue;
            }
            let aside = self.keep_damaged(&format!("{volume:06}.vol"), copy, &pieces.file)?;
            disk.create_folder(path.parent().unwrap_or(&layout.log))?;
            disk.replace(&path, &pieces.file)?;
            self.report(Part::Sealed, path, pieces.last_good_in(copy), &end, aside);
        }
        Stamp::write(disk, layout, volume, (start, end))?;
        Ok(end)
    }
}
