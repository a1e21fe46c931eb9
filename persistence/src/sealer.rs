//! Sealing full volumes: each becomes two compressed files, and then loses its database.
//!
//! Until both files are durable and have been read back, the database and its mirror stay as they
//! are. So a failure at any step loses nothing, and the next opening carries on from it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Sender;

use crate::copies::{Sound, read_segment};
use crate::error::Doing;
use crate::layout::Layout;
use crate::lock::Mender;
use crate::mend::Mending;
use crate::sealed::{self, Effort};
use crate::stamp::Stamp;
use crate::volume::Volume;
use crate::{Disk, Options, Position, Result};

/// A writer that is this many volumes ahead of their sealing waits for it.
const MAX_WAITING: usize = 16;

/// Seals volumes as they fill, on a thread of its own or else on the caller's. Dropping it waits
/// for the volumes in hand.
#[derive(Debug)]
pub(crate) struct Sealer {
    disk: Arc<dyn Disk>,
    layout: Layout,
    thread: Option<(Sender<u32>, JoinHandle<()>)>,
}

impl Sealer {
    /// Starts on a log whose volumes are all sealed before `open`.
    pub fn start(options: &Options, layout: &Layout, mut open: u32) -> Result<Self> {
        let mut sealer = Self { disk: options.disk.clone(), layout: layout.clone(), thread: None };
        if options.background {
            let (send, full) = crossbeam_channel::bounded(MAX_WAITING);
            let (disk, own) = (options.disk.clone(), layout.clone());
            // No player waits for a draft, and its volumes always fill faster than they are sealed.
            let may_hurry = !layout.is_draft();
            let work = move || {
                for newest in &full {
                    let is_behind = may_hurry && !full.is_empty();
                    let effort = if is_behind { Effort::Hasty } else { Effort::Full };
                    // One that could not be sealed is tried again along with each later one.
                    let tried =
                        (open..=newest).map(|it| (it, try_to_seal(&*disk, &own, it, effort)));
                    let failed = tried.filter(|(_, is_sealed)| !is_sealed).map(|(it, _)| it);
                    open = failed.min().unwrap_or(newest + 1);
                }
            };
            let started = thread::Builder::new().name("log-sealer".into()).spawn(work);
            sealer.thread = Some((send, started.doing("start a thread for", &layout.log)?));
        }
        Ok(sealer)
    }

    /// Sees to it that a full volume, whose database is closed, is sealed.
    pub fn take(&self, volume: u32) {
        match &self.thread {
            Some((full, _)) => _ = full.send(volume),
            None => _ = try_to_seal(&*self.disk, &self.layout, volume, Effort::Full),
        }
    }
}

impl Drop for Sealer {
    fn drop(&mut self) {
        if let Some((full, thread)) = self.thread.take() {
            drop(full);
            let _ = thread.join();
        }
    }
}

/// A volume that cannot be sealed is as safe as before, so that stops nothing.
fn try_to_seal(disk: &dyn Disk, layout: &Layout, volume: u32, effort: Effort) -> bool {
    seal(disk, layout, volume, effort)
        .inspect_err(|error| tracing::warn!("volume {volume} will be sealed later: {error}"))
        .is_ok()
}

/// Seals a full volume, unless that is done. The caller is the writer.
pub(crate) fn seal(disk: &dyn Disk, layout: &Layout, volume: u32, effort: Effort) -> Result<()> {
    if !layout.has_open_files(volume) {
        return Ok(());
    }
    let mut sound = stamped_mirror(layout, volume)?;
    if sound.is_err() {
        let _mender = Mender::wait(layout)?;
        Mending::begin(disk, layout, false)?.volume(volume, None)?;
        if !layout.has_open_files(volume) {
            return Ok(());
        }
        sound = stamped_mirror(layout, volume)?;
    }
    let sound = sound.map_err(|last_good| layout.lost_after(last_good))?;
    let file = sealed::encode(volume, &sound, effort).doing("seal", &layout.segment(volume))?;
    let _mender = Mender::wait(layout)?;
    put_in_place(disk, layout, volume, &file, (sound.start, sound.end))?;
    tracing::debug!(volume, from = sound.bytes.len(), to = file.len(), "sealed a volume");
    Ok(())
}

/// A volume's mirror if it holds all that its stamp says, or else its last good record.
fn stamped_mirror(layout: &Layout, volume: u32) -> Result<Result<Sound, u64>> {
    let Some(stamp) = Stamp::read(layout, volume) else { return Ok(Err(0)) };
    let sound = Sound::piece_together(stamp.start, &[&read_segment(layout, volume)?]);
    Ok(if sound.end == stamp.end { Ok(sound) } else { Err(sound.end.seq) })
}

/// Writes both copies of a sealed volume and removes its open files, under the mender's lock.
pub(crate) fn put_in_place(
    disk: &dyn Disk,
    layout: &Layout,
    volume: u32,
    file: &[u8],
    extent: (Position, Position),
) -> Result<()> {
    for path in layout.sealed(volume) {
        disk.create_folder(path.parent().unwrap_or(&layout.log))?;
        disk.replace(&path, file)?;
        if let Err(error) = read_back(&path, file) {
            let _ = fs::remove_file(&path);
            return Err(error).doing("read back", &path);
        }
    }
    Volume::discard(disk, layout, volume)?;
    disk.remove(&layout.index(volume))?;
    disk.remove_durably(&layout.segment(volume))?;
    Stamp::write(disk, layout, volume, extent)
}

fn read_back(path: &Path, expected: &[u8]) -> io::Result<()> {
    let (mut file, mut found) = (File::open(path)?, Vec::new());
    // Otherwise the answer would come from memory, and say nothing of the disk.
    #[cfg(target_os = "linux")]
    rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::DontNeed)?;
    file.read_to_end(&mut found)?;
    match found == expected {
        true => Ok(()),
        false => Err(io::Error::other("the disk gave other bytes than were written; check it")),
    }
}
