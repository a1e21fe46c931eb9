//! Keeping the index up with the log, on a thread that nothing waits for.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use crate::folder::Archive;
use crate::index::Job;

/// A shard that is opened for a few orders is closed again before any indexing starts.
const SETTLING: Duration = Duration::from_secs(2);
/// How long a shard goes without a snapshot before it counts as calm.
const CALM: Duration = Duration::from_secs(20);

/// The thread gets a tenth of a core that another wants: little, but enough to stop promptly.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// The indexing thread, which is called off when this is dropped.
#[derive(Debug)]
pub(super) struct Indexer {
    job: Job,
    wakes: Sender<()>,
    /// Dropping the sender ends the thread.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Indexer {
    pub fn start(archive: Archive) -> Indexer {
        let (wakes, woken) = crossbeam_channel::bounded(1);
        let (job, (alive, stops)) = (Job::default(), crossbeam_channel::bounded(0));
        let own = job.clone();
        let thread = thread::Builder::new()
            .name("index".into())
            .spawn(move || keep_up(archive, &own, &woken, &stops))
            .inspect_err(|error| tracing::warn!("the log is not being indexed: {error}"));
        Indexer { job, wakes, thread: thread.ok().map(|thread| (alive, thread)) }
    }

    /// What to call once there is a new snapshot.
    pub fn waker(&self) -> impl FnOnce() + Send + use<> {
        let wakes = self.wakes.clone();
        move || _ = wakes.try_send(())
    }
}

/// The main keys are indexed after each snapshot, and the others once snapshots have stopped coming
/// thick and fast, so that they take nothing from a shard that is playing as fast as it can.
fn keep_up(mut archive: Archive, job: &Job, woken: &Receiver<()>, stops: &Receiver<()>) {
    // Elsewhere this would lower the whole process.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(NICENESS);
    let mut next =
        (stops.recv_timeout(SETTLING) == Err(RecvTimeoutError::Timeout)).then(|| job.clone());
    while let Some(this) = next {
        if archive.refresh().is_ok() {
            archive.try_to_write_index(&this);
        }
        let calm =
            if this.is_full { crossbeam_channel::never() } else { crossbeam_channel::after(CALM) };
        next = crossbeam_channel::select_biased! {
            recv(stops) -> _ => None,
            recv(woken) -> woken => woken.ok().map(|()| job.clone()),
            recv(calm) -> _ => Some(job.in_full()),
        };
    }
}

impl Drop for Indexer {
    fn drop(&mut self) {
        self.job.call_off();
        if let Some((alive, thread)) = self.thread.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}
