//! Keeping a replica up with the bucket, and taking over from its writer.

use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::watch::{ASK, Watch};
use super::{Bucket, Entries, HISTORY, Head, Identity, Kind, LOG, Place, Replica, Store};
use super::{Writer, frame, number_in, numbered};
use crate::bucket::{Error, Result};

/// The most objects that are asked for at once.
const READ_AHEAD: u64 = 16;
/// After this long without a record, the bucket is read only every [`IDLE_POLL`].
const IDLE_AFTER: Duration = Duration::from_secs(10);
const IDLE_POLL: Duration = Duration::from_secs(1);
/// One who has not been level for this long may be waiting for an object that is already removed.
const LAPSE: Duration = Duration::from_secs(5);
/// A silence of this length is looked into, in case it is a gap.
const SUSPICIOUS: Duration = Duration::from_secs(90);

/// What a step found.
#[derive(Debug)]
pub(crate) enum Step {
    /// There is more to do at once.
    Behind,
    /// The replica has just what the bucket has. The next step is due after this long.
    Level(Duration),
    /// The replica has more than the bucket, which it will upload if it takes over.
    Ahead(Duration),
    /// The replica has commits that the bucket never will.
    Diverged,
    /// This shard is the writer. Its replica has all that the bucket has, and perhaps more.
    Promoted(Box<Writer>),
}

#[derive(Debug)]
pub(crate) struct Follower {
    me: Identity,
    poll: Duration,
    /// With none, it never takes over.
    watch: Option<Watch>,
    /// Whether a writer that had this same folder is known to be gone.
    resumes: bool,
    checkpoint: Checkpoint,
    head: Head,
    /// Whether the head is the checkpoint's, and the replica may yet lack some of its segments.
    lacks_segments: bool,
    /// How many objects have been read since one was last found missing.
    streak: u64,
    /// The head's number when the replica was last found to have more than the bucket.
    ahead_of: Option<u64>,
    level_at: Option<Duration>,
    /// When an object last came, or the bucket was last surveyed.
    sure_at: Duration,
    record_at: Duration,
}

impl Follower {
    /// Begins from the latest checkpoint, and will read the bucket every `poll`.
    pub async fn join(
        bucket: &Bucket<impl Store>,
        replica: &mut impl Replica,
        me: Identity,
        poll: Duration,
    ) -> Result<Follower> {
        let (checkpoint, now) = (bucket.checkpoint().await?, bucket.now());
        if replica.end().seq > 0 && !replica.holds(&checkpoint.founding)? {
            return Err(Error::OtherWorld);
        }
        Ok(Follower {
            me,
            poll,
            watch: None,
            resumes: false,
            head: checkpoint.head.clone(),
            checkpoint,
            lacks_segments: true,
            streak: 0,
            ahead_of: None,
            level_at: None,
            sure_at: now,
            record_at: now,
        })
    }

    /// Has it take over from a writer who is silent for `patience`. If it `resumes`, it does not
    /// wait for one that had this folder, whose lock is now ours.
    pub fn stand_by(&mut self, patience: Duration, resumes: bool) {
        (self.watch, self.resumes) = (Some(Watch::new(patience, self.sure_at)), resumes);
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    /// What tells this bucket from any other that holds the same world.
    pub fn bucket_id(&self) -> u64 {
        self.checkpoint.bucket
    }

    /// When the bucket was last seen to have nothing more.
    pub fn level_at(&self) -> Option<Duration> {
        self.level_at
    }

    /// Checks that the bucket has every segment, even those that the replica does not need.
    pub async fn find_gaps(&self, bucket: &Bucket<impl Store>) -> Result {
        let names = bucket.store.list(HISTORY, None).await?;
        let mut segments = self.checkpoint.segments.iter();
        match segments.find(|segment| names.binary_search(&segment.name).is_err()) {
            Some(lost) if bucket.generation().await? == self.checkpoint.generation => {
                Err(lost.gap())
            }
            _ => Ok(()),
        }
    }

    /// Reads some more. After [`Error::Away`] it can be called again.
    pub async fn step(
        &mut self,
        bucket: &Bucket<impl Store>,
        replica: &mut impl Replica,
    ) -> Result<Step> {
        let step = match self.lacks_segments {
            true => self.read_segment(bucket, replica).await,
            false => self.read_objects(bucket, replica).await,
        };
        if let (Err(_), Some(watch)) = (&step, &mut self.watch) {
            watch.disregard(bucket.now());
        }
        step
    }

    async fn read_segment(
        &mut self,
        bucket: &Bucket<impl Store>,
        replica: &mut impl Replica,
    ) -> Result<Step> {
        let end = replica.end();
        let next = self.checkpoint.segments.iter().find(|segment| segment.to.is_beyond(&end));
        let Some(segment) = next.cloned() else {
            self.lacks_segments = false;
            self.heard(bucket.now());
            let is_held = replica.holds(&self.head.place)?;
            return Ok(if is_held { Step::Behind } else { Step::Diverged });
        };
        let Some(object) = bucket.store.get(&segment.name).await? else {
            return if self.skip(bucket).await? { Ok(Step::Behind) } else { Err(segment.gap()) };
        };
        let entries = segment.open(&object)?;
        let snapshot = match &segment.snapshot {
            Some((seq, name)) if *seq > end.seq => bucket.snapshot(name).await?,
            _ => None,
        };
        let step = take(replica, segment.from, &entries, segment.to)?;
        if let (Step::Behind, Some(snapshot)) = (&step, snapshot) {
            replica.keep_snapshot(snapshot)?;
        }
        Ok(step)
    }

    async fn read_objects(
        &mut self,
        bucket: &Bucket<impl Store>,
        replica: &mut impl Replica,
    ) -> Result<Step> {
        // Each object that is asked for and is not there is a request wasted.
        let count = (self.streak / 2).clamp(1, READ_AHEAD);
        let names = Vec::from_iter((1..=count).map(|n| numbered(LOG, self.head.number + n)));
        let (began, from, number) = (bucket.now(), self.head.place, self.head.number);
        let mut found = bucket.store.get_all(&names).await?.into_iter().map_while(|found| found);
        let mut entries = Entries::default();
        let passed =
            found.try_for_each(|object| self.head.pass(&object).map(|e| entries.extend(&e)));
        let read = self.head.number - number;
        self.streak = if read == count { self.streak + read } else { 0 };
        if read > 0 {
            self.heard(bucket.now());
            if self.head.place.seq > from.seq {
                self.record_at = began;
            }
            // The head has moved, so this must come before any request that may fail.
            if let Step::Diverged = take(replica, from, &entries, self.head.place)? {
                return Ok(Step::Diverged);
            }
        }
        match passed {
            Err(error) if !self.skip(bucket).await? => Err(error),
            Err(_) => Ok(Step::Behind),
            Ok(()) if read == count => Ok(Step::Behind),
            Ok(()) => self.at_the_end(bucket, replica.end() != self.head.place, began).await,
        }
    }

    /// The next object was not there when it was asked for, at `began`.
    async fn at_the_end(
        &mut self,
        bucket: &Bucket<impl Store>,
        is_ahead: bool,
        began: Duration,
    ) -> Result<Step> {
        self.watch.iter_mut().for_each(|watch| watch.heard_nothing(began));
        let has_claimed = self.head.writer == self.me;
        let is_own = self.resumes && self.head.writer.folder == self.me.folder;
        let is_vacant = self.watch.as_ref().is_some_and(|watch| {
            self.head.kind == Kind::Release || is_own || watch.has_given_up(&self.head)
        });
        let is_in_doubt = self.level_at.is_none_or(|at| began >= at + LAPSE)
            || began >= self.sure_at + SUSPICIOUS;
        if (has_claimed || is_vacant || is_in_doubt) && self.survey(bucket).await? {
            return Ok(Step::Behind);
        }
        self.level_at = Some(began);
        if has_claimed {
            let writer = Writer::new(self.head.clone(), &self.checkpoint.head, bucket.now());
            return Ok(Step::Promoted(Box::new(writer)));
        } else if is_vacant {
            // Whoever has won, the next step reads the claim and finds out.
            let (beat, nothing) = (self.head.beat(), Entries::default());
            let claim = self.head.compose(Kind::Claim, self.me, beat, &nothing, Vec::new());
            bucket.store.create(&self.head.next_name(), &claim).await?;
            return Ok(Step::Behind);
        }
        self.resumes = false;
        let is_idle = began >= self.record_at + IDLE_AFTER;
        let mut wait = if is_idle { self.poll.max(IDLE_POLL) } else { self.poll };
        if let Some(watch) = &mut self.watch {
            if let Some(ask) = watch.ask(&self.head, self.me.run) {
                bucket.store.put(ASK, &frame::encode(&ask, &[])).await?;
                watch.has_asked(&ask, bucket.now());
            }
            wait = wait.min(watch.longest_wait());
        }
        // A writer who has been heard since is alive, and will never take what we have.
        let may_upload =
            self.watch.is_some() && self.ahead_of.is_none_or(|n| n == self.head.number);
        self.ahead_of = is_ahead.then_some(self.head.number);
        Ok(match (is_ahead, may_upload) {
            (false, _) => Step::Level(wait),
            (true, true) => Step::Ahead(wait),
            (true, false) => Step::Diverged,
        })
    }

    /// Finds out why the next object is not there, and says whether there is more after all.
    async fn survey(&mut self, bucket: &Bucket<impl Store>) -> Result<bool> {
        // In this order: an object is made before any later one, and removed after its checkpoint.
        let (last, name) = (numbered(LOG, self.head.number), self.head.next_name());
        let listed = bucket.store.list(LOG, Some(&last)).await?;
        let has_later = listed.iter().any(|name| number_in(name) > Some(self.head.number));
        let is_missing = has_later && bucket.store.get(&name).await?.is_none();
        let has_skipped = self.skip(bucket).await?;
        if is_missing && !has_skipped {
            return Err(Error::Gap { name, last_good: self.head.place.seq });
        }
        self.sure_at = bucket.now();
        Ok(has_skipped || has_later)
    }

    /// Moves to the latest checkpoint, if that is not behind the head, and says whether it did.
    async fn skip(&mut self, bucket: &Bucket<impl Store>) -> Result<bool> {
        if let Some(later) = bucket.checkpoint_after(self.checkpoint.generation).await? {
            if later.bucket != self.checkpoint.bucket {
                return Err(Error::OtherWorld);
            }
            self.checkpoint = later;
        }
        let theirs = &self.checkpoint.head;
        let is_further = theirs.number >= self.head.number && theirs.hash != self.head.hash;
        if is_further {
            (self.head, self.lacks_segments) = (theirs.clone(), true);
        }
        Ok(is_further)
    }

    fn heard(&mut self, now: Duration) {
        self.sure_at = now;
        self.watch.iter_mut().for_each(|watch| watch.heard(&self.head, now));
    }
}

/// Gives `replica` those of `entries`, which lead from `from` to `to`, that it lacks.
fn take(replica: &mut impl Replica, from: Place, entries: &Entries, to: Place) -> Result<Step> {
    let end = replica.end();
    if !to.is_beyond(&end) {
        let is_held = to == end || replica.holds(&to)?;
        return Ok(if is_held { Step::Behind } else { Step::Diverged });
    }
    match entries.after(from, end) {
        Some(rest) => replica.append(&rest, to).map(|()| Step::Behind),
        None => Ok(Step::Diverged),
    }
}
