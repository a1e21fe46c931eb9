//! Every lord's Renown at some times of the past.
//!
//! The times are whole multiples of a step that doubles as the world ages, so a sample serves for
//! long. Each is taken in the background and kept as a file, which is a cache, so that no request
//! replays the log.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use holdfast_world::{Span, World, WorldTime};
use tokio::sync::{Notify, watch};

use super::api::{Api, locked};
use super::fault::Result;
use crate::folder::{self, Archive};

/// A chart has from half this many steps to this many.
const STEPS: u64 = 64;
/// How long a request waits for samples that are still being taken.
const PATIENCE: Duration = Duration::from_secs(1);
const EXTENSION: &str = "renown";

/// Each lord's Renown, in the order they joined.
type Sample = Arc<[u64]>;
type Taken = Arc<BTreeMap<WorldTime, Sample>>;

#[derive(Default)]
pub(super) struct Samples {
    taken: watch::Sender<Taken>,
    wanted: Notify,
    /// The world as it was when every sample had last been taken. The next is a short way on.
    latest: Mutex<World>,
}

/// The times to sample before `now`. At `now` itself, more may yet happen.
pub(super) fn times(now: WorldTime) -> impl Iterator<Item = WorldTime> {
    let minute = Span::MINUTE.millis();
    let step = now.millis().div_ceil(STEPS * minute).next_power_of_two() * minute;
    (0..now.millis().div_ceil(step)).map(move |n| WorldTime::from_millis(n * step))
}

impl Samples {
    /// The samples that there are, once those before `now` are among them or a moment has passed.
    pub async fn before(&self, now: WorldTime) -> Taken {
        let has_all = |taken: &Taken| times(now).all(|time| taken.contains_key(&time));
        let mut taken = self.taken.subscribe();
        if !has_all(&taken.borrow()) {
            self.wanted.notify_one();
            let _ = tokio::time::timeout(PATIENCE, taken.wait_for(has_all)).await.map(drop);
        }
        self.taken.borrow().clone()
    }

    /// Resolves when a request has missed a sample.
    pub async fn wanted(&self) {
        self.wanted.notified().await;
    }

    /// Takes the samples that are missing, and drops those that are no longer wanted.
    pub fn catch_up(&self, api: &Api) -> Result<()> {
        let live = api.shard.live();
        let (mut world, times) = (locked(&self.latest).clone(), Vec::from_iter(times(live.now)));
        let taken = self.taken.borrow().clone();
        let missing: Vec<_> = times.iter().filter(|time| !taken.contains_key(*time)).collect();
        if !missing.is_empty() {
            let archive = api.archive(live.world.seq())?;
            for &time in missing {
                let sample = sample_at(&archive, time, &mut world)?;
                self.taken.send_modify(|taken| _ = Arc::make_mut(taken).insert(time, sample));
            }
            self.taken.send_modify(|taken| Arc::make_mut(taken).retain(|at, _| times.contains(at)));
            remove_all_but(archive.folder(), &times);
        }
        *locked(&self.latest) = live.world;
        Ok(())
    }
}

/// Reads a sample from its file, or else brings `world` on to `time` and stores what it finds.
fn sample_at(archive: &Archive, time: WorldTime, world: &mut World) -> folder::Result<Sample> {
    let (seq, path) = (archive.seq_at(time)?, path(archive.folder(), time));
    let chain = archive.log().position(seq)?.hash.0;
    if let Ok(file) = fs::read(&path)
        && let Some((checksum, words)) = file.split_first_chunk::<32>()
        && blake3::keyed_hash(&chain, words) == *checksum
    {
        return Ok(words.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect());
    }
    let between = world.seq() + 1..=seq;
    // Loading a snapshot takes about as long as replaying the records between two.
    if world.seq() > seq
        || archive.snapshots()?.iter().filter(|at| between.contains(*at)).count() > 1
    {
        *world = archive.nearest_snapshot(seq)?;
    }
    for record in archive.records(world.seq() + 1..=seq)? {
        world.apply(&record?);
    }
    let sample: Sample = world.renown().map(|(_, renown)| renown).collect();
    let words: Vec<u8> = sample.iter().flat_map(|renown| renown.to_le_bytes()).collect();
    let file = [&blake3::keyed_hash(&chain, &words).as_bytes()[..], &words].concat();
    let _ = fs::create_dir(folder_in(archive.folder()));
    if let Err(error) = fs::write(&path, file) {
        tracing::debug!("{} was not stored: {error}", path.display());
    }
    Ok(sample)
}

fn remove_all_but(folder: &Path, times: &[WorldTime]) {
    let kept: Vec<PathBuf> = times.iter().map(|time| path(folder, *time)).collect();
    for entry in fs::read_dir(folder_in(folder)).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|it| it == EXTENSION) && !kept.contains(&path) {
            let _ = fs::remove_file(path);
        }
    }
}

fn folder_in(folder: &Path) -> PathBuf {
    folder.join("index")
}

fn path(folder: &Path, time: WorldTime) -> PathBuf {
    folder_in(folder).join(format!("{}.{EXTENSION}", time.millis()))
}
