//! The writer.

use std::fs::File;
use std::io::Seek;
use std::path::Path;
use std::sync::Arc;

use crate::conversion::convert;
use crate::copies::read_segment;
use crate::error::Doing;
use crate::head::{folder_format, head_bytes};
use crate::index::Index;
use crate::keeper::{Full, Keeper};
use crate::layout::Layout;
use crate::lock::{Lock, Mender};
use crate::mend::Mending;
use crate::packer::opening;
use crate::sealer::Sealer;
use crate::stamp::Stamp;
use crate::volume::Volume;
use crate::{Commit, Disk, Error, FORMAT, Mend, Options, Position, Reader, Result};

/// The most memory that is kept between commits for packing them.
const KEPT_BUFFER_BYTES: usize = 4 << 20;

/// The one writer of a log. Dropping it closes it; [`close`](Self::close) also reports errors.
#[derive(Debug)]
pub struct Log {
    layout: Layout,
    options: Options,
    /// `None` once a write has failed.
    active: Option<Active>,
    end: Position,
    head: File,
    keeper: Keeper,
    mends: Vec<Mend>,
    buffer: Vec<u8>,
    _lock: Arc<Lock>,
}

/// The volume being written.
#[derive(Debug)]
struct Active {
    number: u32,
    sled: Volume,
    mirror: File,
    len: u64,
}

impl Log {
    /// Opens the log in a folder, mending either copy from the other if need be. A folder of an
    /// older format is converted first, and any full volume that is not sealed yet is sealed.
    pub fn open(folder: &Path, options: Options) -> Result<Self> {
        let layout = Layout::existing(folder)?;
        let mender = Mender::wait(&layout)?;
        let lock = Arc::new(mender.writer()?);
        let options = Options { format: options.format.max(folder_format(&layout)?), ..options };
        let disk = &*options.disk;
        let mut mending = Mending::begin(disk, &layout, true)?;
        let last = mending.last;
        let mut end = mending.changed_volumes(last, &options)?;
        // Readers may come and go while a long log is converted.
        drop(mender);
        if options.format == FORMAT {
            convert(&layout, &options, last, &end)?;
        }
        let _mender = Mender::wait(&layout)?;
        let open = |end: &Position| {
            // sled writes as it opens, and a sync that fails from here on must leave no stamp.
            Stamp::remove(disk, &layout, last)?;
            Active::open(disk, &layout, last, end)
        };
        let mut active = open(&end)?;
        if active.is_none() {
            // Decay changes neither a file's size nor its date.
            end = mending.volume(last, None)?;
            active = open(&end)?;
        }
        let active = active.ok_or_else(|| layout.lost_after(end.seq))?;
        let mends = mending.mends;
        let mut log = Self::assemble(layout, options, active, end, lock)?;
        log.mends = mends;
        Ok(log)
    }

    /// Starts an empty log.
    pub(crate) fn create(layout: Layout, options: Options, lock: Arc<Lock>) -> Result<Self> {
        options.disk.create_folder(&layout.sled_folder())?;
        options.disk.create_folder(&layout.mirror_folder())?;
        if options.format > 1 {
            options.disk.create_folder(&layout.sealed_folder())?;
        }
        let active = Active::create(&*options.disk, &layout, 1)?;
        Self::assemble(layout, options, active, Position::default(), lock)
    }

    fn assemble(
        layout: Layout,
        options: Options,
        active: Active,
        end: Position,
        _lock: Arc<Lock>,
    ) -> Result<Self> {
        let head = File::options().write(true).create(true).truncate(false).open(layout.head());
        let head = head.doing("open", &layout.head())?;
        let sealer = (options.format > 1).then(|| Sealer::start(&options, &layout, active.number));
        let keeper = Keeper::start(&options, layout.clone(), sealer.transpose()?)?;
        let (active, mends, buffer) = (Some(active), Vec::new(), Vec::new());
        Ok(Self { layout, options, active, end, head, keeper, mends, buffer, _lock })
    }

    /// The end of the last commit.
    pub fn end(&self) -> Position {
        self.end
    }

    /// What opening had to mend.
    pub fn mends(&self) -> &[Mend] {
        &self.mends
    }

    /// A reader of all that is committed so far.
    pub fn reader(&self) -> Result<Reader> {
        Reader::of(self.layout.clone())
    }

    /// Stores a commit and returns the log's new end. By then the commit survives a power cut
    /// and readers can see it.
    ///
    /// After any error but [`Error::BadCommit`], this commit may or may not be there when the log
    /// is next opened, and the log takes no more.
    pub fn commit(&mut self, commit: &Commit) -> Result<Position> {
        let active = self.active.as_ref().ok_or(Error::Stopped)?;
        if commit.is_empty() {
            return Ok(self.end);
        }
        let is_full = active.len > 0 && active.len >= self.options.volume_bytes;
        self.buffer.clear();
        let mut end = self.end;
        if is_full || active.len == 0 {
            end = opening(end, &mut self.buffer);
        }
        end = commit.pack(end, &mut self.buffer)?;
        if let Err(error) = self.write(is_full, &end) {
            self.stop();
            return Err(error);
        }
        self.end = end;
        self.buffer.clear();
        self.buffer.shrink_to(KEPT_BUFFER_BYTES);
        Ok(end)
    }

    fn write(&mut self, is_full: bool, end: &Position) -> Result<()> {
        self.keeper.check()?;
        let disk = &*self.options.disk;
        let active = self.active.as_mut().ok_or(Error::Stopped)?;
        if is_full {
            let next = Active::create(disk, &self.layout, active.number + 1)?;
            let Active { number, sled, .. } = std::mem::replace(active, next);
            self.keeper.close(Full { number, sled, end: self.end })?;
        }
        active.sled.commit(disk, active.len, &self.buffer)?;
        active.len += self.buffer.len() as u64;

        let appended = disk.write(&active.mirror, &self.buffer);
        appended.doing("write", &self.layout.segment(active.number))?;
        let head = head_bytes(self.options.format, end);
        let marked = self.head.rewind().and_then(|()| disk.write(&self.head, &head));
        marked.doing("write", &self.layout.head())?;
        self.keeper.sync_soon(active.number);
        Ok(())
    }

    /// Takes no more commits, and leaves the volume unstamped, so the next opening rewrites it.
    fn stop(&mut self) {
        self.active.take().into_iter().for_each(|active| active.sled.abandon());
    }

    /// Syncs everything, so that the next opening has nothing to check.
    pub fn close(mut self) -> Result<()> {
        self.shut()
    }

    fn shut(&mut self) -> Result<()> {
        self.keeper.finish().inspect_err(|_| self.stop())?;
        let Some(Active { number, sled, .. }) = self.active.take() else { return Ok(()) };
        self.keeper.close_newest(Full { number, sled, end: self.end })
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        if let Err(error) = self.shut() {
            tracing::debug!("the log did not close cleanly: {error}");
        }
    }
}

impl Active {
    fn create(disk: &dyn Disk, layout: &Layout, number: u32) -> Result<Self> {
        let sled = Volume::create(disk, &layout.sled(number))?;
        let path = layout.segment(number);
        let mirror = File::options().append(true).create_new(true).open(&path);
        Ok(Self { number, sled, mirror: mirror.doing("create", &path)?, len: 0 })
    }

    /// Opens a volume if both its copies are whole up to `end`.
    fn open(disk: &dyn Disk, layout: &Layout, number: u32, end: &Position) -> Result<Option<Self>> {
        let (path, bytes) = (layout.segment(number), read_segment(layout, number)?);
        let len = bytes.len() as u64;
        if !Index::build(&path)?.is_some_and(|index| index.end == *end && index.len() == len) {
            return Ok(None);
        }
        let mirror = File::options().append(true).open(&path).doing("open", &path)?;
        let sled = Volume::open(disk, &layout.sled(number), &bytes)?;
        Ok(sled.map(|sled| Self { number, sled, mirror, len }))
    }
}
