//! How a log is written.

use std::fmt::Debug;
use std::sync::Arc;

use crate::{Disk, FORMAT, RealDisk};

/// How a log is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The storage underneath.
    pub disk: Arc<dyn Disk>,
    /// A volume of this size takes no more commits.
    pub volume_bytes: u64,
    /// Whether chores have threads of their own. Without them the order of steps is fixed, and
    /// the mirror is synced only when its volume closes.
    pub background: bool,
    /// The format that a new or older folder is given. With 1, nothing is sealed or converted, so
    /// that tests and benchmarks can have the folders of release 1.
    pub format: u32,
    /// Who is told how far a long job has come.
    pub progress: Option<Arc<dyn Progress>>,
}

/// A watcher of long jobs, such as a progress bar.
pub trait Progress: Debug + Send + Sync {
    /// `done` steps of `all` are behind the job. Unless it fails, its last report has all done.
    fn report(&self, job: &'static str, done: u64, all: u64);
}

impl Default for Options {
    fn default() -> Self {
        let disk = Arc::new(RealDisk);
        Self { disk, volume_bytes: 8 << 20, background: true, format: FORMAT, progress: None }
    }
}

impl Options {
    /// Options for injecting faults: the given disk, and no background thread.
    pub fn on(disk: Arc<dyn Disk>) -> Self {
        Self { disk, background: false, ..Self::default() }
    }

    /// The same with volumes of another size.
    #[must_use]
    pub fn with_volume_bytes(self, volume_bytes: u64) -> Self {
        Self { volume_bytes, ..self }
    }

    /// The same in another [`format`](Self::format).
    #[must_use]
    pub fn in_format(self, format: u32) -> Self {
        Self { format, ..self }
    }

    /// Tells whoever is watching how far a job has come.
    pub fn report(&self, job: &'static str, done: u64, all: u64) {
        self.progress.iter().for_each(|progress| progress.report(job, done, all));
    }
}
