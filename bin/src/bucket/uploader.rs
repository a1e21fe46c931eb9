//! The threads of a writer: one that uploads, and one that makes checkpoints.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use holdfast_persistence::Commit;

use super::protocol::{Compaction, Entries, Head, Outbox, Place, Source, Writer};
use super::{Bucket, Error, Outages, Reading, Requests, Result, finish};
use crate::shard::{Backing, Clock, Reporter, Role, Standing};
use crate::tokens::Fact;

/// How long a shard that is stopping goes on trying a bucket that is away.
const PARTING: Duration = Duration::from_secs(3);
/// The wait between two tries at a checkpoint.
const RETRY: Duration = Duration::from_secs(1);
/// The wait for the folder to commit what the bucket already has.
const SETTLING: Duration = Duration::from_millis(20);

/// What a shard hands its commits to.
#[derive(Debug)]
pub(crate) struct Uploader {
    outbox: Mutex<Outbox>,
    /// Told of each push, and of each step.
    pushed: Condvar,
    stepped: Condvar,
    /// Why nothing more will be uploaded.
    ended: OnceLock<Result>,
    gives_up_at: OnceLock<Duration>,
    epoch: u64,
    clock: Arc<dyn Clock>,
    requests: Arc<Requests>,
}

impl Uploader {
    pub fn new(bucket: &Bucket, outbox: Outbox, epoch: u64) -> Uploader {
        Uploader {
            outbox: Mutex::new(outbox),
            pushed: Condvar::new(),
            stepped: Condvar::new(),
            ended: OnceLock::new(),
            gives_up_at: OnceLock::new(),
            epoch,
            clock: bucket.clock.clone(),
            requests: bucket.store.requests.clone(),
        }
    }

    /// Uploads until it has handed over, is deposed or gives up. Makes checkpoints of the log in
    /// `folder` meanwhile. `ending` is dropped as soon as the uploads are over.
    pub fn run(
        &self,
        writer: Writer,
        bucket: &Bucket,
        folder: &Path,
        ending: Sender<()>,
    ) -> Result {
        std::thread::scope(|scope| {
            let (due, heads) = crossbeam_channel::unbounded();
            scope.spawn(move || compact(bucket, folder, &heads));
            let uploaded = crate::panics::catch(|| self.upload(writer, bucket, &due));
            let uploaded = uploaded.unwrap_or_else(|cause| Err(Error::Local(cause)));
            let _outbox = self.outbox();
            let _ = self.ended.set(uploaded.clone());
            self.stepped.notify_all();
            drop(ending);
            uploaded
        })
    }

    /// Uploads what `source` has after `from`, and waits until the bucket has it.
    pub fn catch_up(&self, source: &mut Reading, mut from: Place, bytes: usize) -> Result {
        let end = source.end()?;
        while from != end {
            let entries = source.read(&from, &end, bytes)?;
            from = entries.end(from);
            self.send(&entries, &[], Outbox::is_held)?;
        }
        Ok(())
    }

    /// From now on a bucket that is away is not waited for long.
    pub fn hurry(&self) {
        self.gives_up_at.get_or_init(|| self.clock.steady() + PARTING);
    }

    /// Has it upload what is left, and hand over.
    pub fn close(&self) {
        self.hurry();
        self.outbox().close();
        self.pushed.notify_one();
    }

    fn upload(&self, mut writer: Writer, bucket: &Bucket, due: &Sender<Head>) -> Result {
        let mut outages = Outages::default();
        loop {
            let step = finish(writer.step(bucket, &self.outbox));
            if self.gives_up_at.get().is_some_and(|at| bucket.now() >= *at) {
                step.clone()?;
            }
            outages.note(step)?;
            self.stepped.notify_all();
            if writer.has_released() {
                return Ok(());
            } else if let Some(head) = writer.take_checkpoint(&bucket.spacing, bucket.now()) {
                let _ = due.send(head);
            }
            let (mut outbox, rested_from) = (self.outbox(), bucket.now());
            while let Some(wait) = writer.next_step(&outbox, rested_from).checked_sub(bucket.now())
            {
                let woken = self.pushed.wait_timeout(outbox, wait);
                outbox = woken.unwrap_or_else(PoisonError::into_inner).0;
            }
        }
    }

    /// Pushes, and waits until `is_enough` holds for the ticket.
    fn send(
        &self,
        entries: &Entries,
        facts: &[Fact],
        is_enough: impl Fn(&Outbox, u64) -> bool,
    ) -> Result {
        let mut outbox = self.outbox();
        let ticket = outbox.push(entries, facts, self.clock.steady());
        self.pushed.notify_one();
        loop {
            match self.ended.get() {
                Some(_) if outbox.is_held(ticket) => return Ok(()),
                Some(ended) => return ended.clone().and(Err(Error::Deposed)),
                None if is_enough(&outbox, ticket) => return Ok(()),
                None => outbox = self.stepped.wait(outbox).unwrap_or_else(PoisonError::into_inner),
            }
        }
    }

    fn hold(&self, entries: &Entries, facts: &[Fact]) -> Result<(), String> {
        let is_enough = |outbox: &Outbox, ticket| outbox.may_answer(ticket, self.clock.steady());
        self.send(entries, facts, is_enough).map_err(|error| error.to_string())
    }

    fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backing for Uploader {
    fn hold_commit(&self, commit: &Commit) -> Result<(), String> {
        let mut entries = Entries::default();
        commit.entries().for_each(|(time, bytes)| entries.push(time, bytes));
        self.hold(&entries, &[])
    }

    fn hold_facts(&self, facts: &[Fact]) -> Result<(), String> {
        self.hold(&Entries::default(), facts)
    }
}

impl Reporter for Uploader {
    fn standing(&self) -> Standing {
        let (outbox, now) = (self.outbox(), self.clock.steady());
        Standing {
            role: Role::Writer,
            epoch: self.epoch,
            lag: outbox.lag(now),
            is_away: outbox.is_away(now),
            is_sure: outbox.is_sure(now),
            requests: self.requests.by_kind(),
        }
    }
}

/// Makes a checkpoint at the latest of `heads`, until they end. One that fails costs only room.
fn compact(bucket: &Bucket, folder: &Path, heads: &Receiver<Head>) {
    while let Ok(head) = heads.recv() {
        let head = heads.try_iter().last().unwrap_or(head);
        if let Err(error) = checkpoint(bucket, folder, &head, heads) {
            tracing::warn!("no checkpoint was made in the bucket: {error}");
        }
    }
}

fn checkpoint(bucket: &Bucket, folder: &Path, head: &Head, heads: &Receiver<Head>) -> Result {
    // The heads that come meanwhile are dropped, since the next is never far off.
    let rest = |time| !matches!(heads.recv_timeout(time), Err(RecvTimeoutError::Disconnected));
    let (mut source, mut outages) = (Reading::open(folder)?, Outages::default());
    while !source.holds(&head.place)? {
        if !rest(SETTLING) {
            return Ok(());
        }
    }
    let begun = super::persist(|| finish(Compaction::up_to(bucket, head)))?;
    let Some(mut compaction) = begun else { return Ok(()) };
    loop {
        match outages.note(finish(compaction.step(bucket, &mut source)))? {
            Some(false) if rest(Duration::ZERO) => {}
            None if rest(RETRY) => {}
            _ => return Ok(()),
        }
    }
}
