//! Bringing the two copies back into agreement, or refusing when neither has a record.

mod open;
mod report;
mod sealed;

use std::path::{Path, PathBuf};

pub(crate) use self::open::stamp;
pub use self::report::{Mend, Part};
use crate::head::read_head;
use crate::layout::{Layout, list};
use crate::lock::Mender;
use crate::stamp::Stamp;
use crate::{Disk, Error, Options, Position, RealDisk, Result};

/// Reads both copies of the whole log, checks them and mends what differs. Beside a writer it
/// leaves out the volume being written.
pub fn scrub(folder: &Path) -> Result<Vec<Mend>> {
    let layout = Layout::existing(folder)?;
    let mut mends = Vec::new();
    for volume in 1..=layout.last_volume()? {
        mends.extend(for_reader(&layout, Some(volume))?);
    }
    Ok(mends)
}

/// Mends one suspect volume, or else all whose files have changed, as far as a writer allows.
pub(crate) fn for_reader(layout: &Layout, suspect: Option<u32>) -> Result<Vec<Mend>> {
    let mender = Mender::wait(layout)?;
    let writer = mender.try_writer()?;
    let mut mending = Mending::begin(&RealDisk, layout, writer.is_some())?;
    let through = mending.last - u32::from(writer.is_none());
    match suspect {
        Some(volume) if volume <= through => mending.volume(volume, None).map(drop)?,
        Some(_) => {}
        None => mending.changed_volumes(through, &Options::default()).map(drop)?,
    }
    Ok(mending.mends)
}

/// A round of mending. Whoever begins one holds the mender's lock, and the writer's too if the
/// last volume is to be touched.
pub(crate) struct Mending<'a> {
    disk: &'a dyn Disk,
    layout: &'a Layout,
    head: Option<Position>,
    /// Whether no writer is at work.
    is_alone: bool,
    pub last: u32,
    pub mends: Vec<Mend>,
}

impl<'a> Mending<'a> {
    pub fn begin(disk: &'a dyn Disk, layout: &'a Layout, is_alone: bool) -> Result<Self> {
        let (head, last) = (read_head(layout)?, layout.last_volume()?);
        Ok(Self { disk, layout, head, is_alone, last, mends: Vec::new() })
    }

    /// Checks each volume up to `through` that is not as it was stamped. Returns their end.
    pub fn changed_volumes(&mut self, through: u32, watched: &Options) -> Result<Position> {
        let report =
            |done: u32| watched.report("checking changed volumes", done.into(), through.into());
        let (mut end, mut is_long) = (Position::default(), false);
        for volume in 1..=through {
            let trusted = Stamp::read(self.layout, volume).filter(|stamp| {
                stamp.start == end
                    && (volume < self.last || self.head == Some(stamp.end))
                    && stamp.is_fresh(self.layout, volume)
            });
            is_long |= trusted.is_none() && volume < through;
            end = match trusted {
                Some(stamp) => stamp.end,
                None => self.volume(volume, Some(end))?,
            };
            if is_long {
                report(volume);
            }
        }
        Ok(end)
    }

    /// Reads both copies of a volume, mends them, and returns its end.
    pub fn volume(&mut self, volume: u32, start: Option<Position>) -> Result<Position> {
        let start = start.or_else(|| self.end_before(volume));
        let mended = match self.layout.is_sealed(volume) {
            true => self.sealed_volume(volume, start),
            false => self.open_volume(volume, start),
        };
        if let Err(Error::Io { action: "sync", .. }) = mended {
            // The next to come must rewrite the volume, and not just sync it again.
            let _ = std::fs::remove_file(self.layout.stamp(volume));
        }
        mended
    }

    fn end_before(&self, volume: u32) -> Option<Position> {
        match volume {
            1 => Some(Position::default()),
            _ => Stamp::read(self.layout, volume - 1).map(|stamp| stamp.end),
        }
    }

    /// Keeps a copy that is about to be replaced by `sound`, unless it is only behind.
    fn keep_damaged(&self, name: &str, copy: &[u8], sound: &[u8]) -> Result<Option<PathBuf>> {
        if sound.starts_with(copy) {
            return Ok(None);
        }
        let kept = self.place_aside(name)?;
        self.disk.replace(&kept, copy).map(|()| Some(kept))
    }

    /// An unused name for a damaged file or folder.
    fn place_aside(&self, name: &str) -> Result<PathBuf> {
        let folder = self.layout.damaged();
        self.disk.create_folder(&folder)?;
        let mut names = (list(&folder)?.len() + 1..).map(|n| folder.join(format!("{n}-{name}")));
        Ok(names.find(|path| !path.exists()).expect("the names are endless"))
    }

    fn report(
        &mut self,
        part: Part,
        path: PathBuf,
        last_good: u64,
        end: &Position,
        set_aside: Option<PathBuf>,
    ) {
        let mend = Mend { part, path, last_good, last: end.seq, set_aside };
        tracing::warn!("{mend}");
        self.mends.push(mend);
    }
}
