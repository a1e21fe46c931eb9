//! Bringing the two copies back into agreement, or refusing when neither has a record.

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use crate::block::{Header, opening};
use crate::copies::{Copies, Sound};
use crate::error::Doing;
use crate::index::{Index, start_of_segment};
use crate::layout::{Layout, clear};
use crate::lock::Mender;
use crate::volume::Volume;
use crate::witness::{Stamp, head_bytes, read_head};
use crate::{Disk, Position, RealDisk, Result};

/// A part of the store that can be mended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A sled database, rebuilt from the mirror.
    Sled,
    /// A mirror segment, refilled from sled.
    Mirror,
    /// The file that says how far the log reaches.
    Head,
}

/// One repair. Each is also logged as a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mend {
    /// What was hurt.
    pub part: Part,
    /// Its file or folder.
    pub path: PathBuf,
    /// The last record before the hurt.
    pub last_good: u64,
    /// The last record that it holds now.
    pub last: u64,
    /// Where the damaged version is kept, unless it was missing or only behind.
    pub set_aside: Option<PathBuf>,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { last_good, last, .. } = self;
        let path = self.path.display();
        let hurt = if self.set_aside.is_some() { "damaged" } else { "missing or cut short" };
        let (name, source) = match self.part {
            Part::Head => return write!(f, "mended {path}, which was missing or damaged"),
            Part::Sled => ("sled database", "the mirror"),
            Part::Mirror => ("mirror segment", "sled"),
        };
        write!(f, "mended the {name} {path} from {source}: it was {hurt} ")?;
        write!(f, "after record {last_good} and is whole up to record {last}")?;
        match &self.set_aside {
            Some(aside) => write!(f, "; the old one is kept as {}", aside.display()),
            None => Ok(()),
        }
    }
}

/// Reads both copies of the whole log, checks the chain in them and mends what differs. Beside a
/// writer it leaves out the volume being written.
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
    let mut mending = Mending::begin(&RealDisk, layout)?;
    let through = mending.last - u32::from(writer.is_none());
    match suspect {
        Some(volume) if volume <= through => mending.volume(volume, None).map(drop)?,
        Some(_) => {}
        None => mending.changed_volumes(through).map(drop)?,
    }
    Ok(mending.mends)
}

/// A round of mending. Whoever begins one holds the mender's lock, and the writer's too if the
/// last volume is to be touched.
pub(crate) struct Mending<'a> {
    disk: &'a dyn Disk,
    layout: &'a Layout,
    head: Option<Position>,
    pub last: u32,
    pub mends: Vec<Mend>,
}

impl<'a> Mending<'a> {
    pub fn begin(disk: &'a dyn Disk, layout: &'a Layout) -> Result<Self> {
        let head = read_head(layout)?;
        Ok(Self { disk, layout, head, last: layout.last_volume()?, mends: Vec::new() })
    }

    /// Checks each volume up to `through` that is not as it was stamped. Returns their end.
    pub fn changed_volumes(&mut self, through: u32) -> Result<Position> {
        let mut end = Position::default();
        for volume in 1..=through {
            let trusted = Stamp::read(self.layout, volume).filter(|stamp| {
                stamp.start == end
                    && (volume < self.last || self.head == Some(stamp.end))
                    && stamp.is_fresh(self.layout, volume)
            });
            end = match trusted {
                Some(stamp) => stamp.end,
                None => self.volume(volume, Some(end))?,
            };
        }
        Ok(end)
    }

    /// Reads both copies of a volume, mends them, and returns its end.
    pub fn volume(&mut self, volume: u32, start: Option<Position>) -> Result<Position> {
        let copies = Copies::read(self.layout, volume, &self.layout.scratch())?;
        let start = start.or_else(|| self.end_before(volume)).or_else(|| copies.start());
        let mut sound = copies.piece_together(start.unwrap_or_default());
        if start.is_none() || self.falls_short(volume, &copies, &sound) {
            return Err(self.layout.lost_after(sound.end.seq));
        }
        if sound.bytes.is_empty() {
            // The writer died while starting this volume.
            sound.end = opening(sound.start, &mut sound.bytes);
        }
        // The mirror comes first: while sled is being replaced it is the only copy.
        self.refill_mirror(volume, &copies.mirror, &sound)?;
        self.rebuild_sled(volume, &copies.sled, &sound)?;
        if volume == self.last {
            self.rewrite_head(&sound.end)?;
        }
        stamp(self.disk, self.layout, volume, &sound.end)?;
        Ok(sound.end)
    }

    fn end_before(&self, volume: u32) -> Option<Position> {
        match volume {
            1 => Some(Position::default()),
            _ => Stamp::read(self.layout, volume - 1).map(|stamp| stamp.end),
        }
    }

    /// Whether anything shows that the volume once held more than could be pieced together.
    fn falls_short(&self, volume: u32, copies: &Copies, sound: &Sound) -> bool {
        let reach = match volume == self.last {
            true => self.head,
            false => start_of_segment(&self.layout.segment(volume + 1)),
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
        if mirror == sound.bytes {
            return Ok(());
        }
        let mut aside = None;
        if !sound.bytes.starts_with(mirror) {
            let kept = aside.insert(self.place_aside(&format!("{volume:06}.seg"))?);
            self.disk.replace(kept, mirror)?;
        }
        self.disk.create_folder(&self.layout.mirror_folder())?;
        self.disk.replace(&path, &sound.bytes)?;
        self.report(Part::Mirror, path, last_agreed(mirror, sound), &sound.end, aside);
        Ok(())
    }

    fn rebuild_sled(&mut self, volume: u32, sled: &[u8], sound: &Sound) -> Result<()> {
        let (path, scratch) = (self.layout.sled(volume), self.layout.scratch());
        if sled == sound.bytes {
            return self.disk.sync_tree(&path);
        }
        Volume::build(self.disk, &scratch, &sound.bytes).inspect_err(|_| drop(clear(&scratch)))?;
        let mut aside = None;
        if path.exists() {
            let kept = aside.insert(self.place_aside(&format!("{volume:06}.sled"))?);
            self.disk.move_durably(&path, kept)?;
        }
        self.disk.create_folder(&self.layout.sled_folder())?;
        self.disk.move_durably(&scratch, &path)?;
        self.report(Part::Sled, path, last_agreed(sled, sound), &sound.end, aside);
        Ok(())
    }

    fn rewrite_head(&mut self, end: &Position) -> Result<()> {
        if self.head != Some(*end) {
            self.disk.replace(&self.layout.head(), &head_bytes(end))?;
        }
        if self.head.replace(*end).is_none() {
            self.report(Part::Head, self.layout.head(), 0, end, None);
        }
        Ok(())
    }

    /// An unused name for a damaged file or folder.
    fn place_aside(&self, name: &str) -> Result<PathBuf> {
        let folder = self.layout.damaged();
        self.disk.create_folder(&folder)?;
        let earlier = fs::read_dir(&folder).doing("list", &folder)?.count();
        let mut names = (earlier + 1..).map(|number| folder.join(format!("{number}-{name}")));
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
