//! A time as a follower.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Change, Node, RETRY, Served};
use crate::bucket::protocol::{Follower, Replica, Step};
use crate::bucket::{self, Folder, Membership, Outages, Requests, finish};
use crate::cli::{Failure, Result, note, progress};
use crate::shard::{Clock, Reporter, Role, Standing};
use crate::tokens::Tokens;

/// What readers are being shown.
struct Showing {
    served: Served,
    tokens: Arc<Tokens>,
    /// How many of the bucket's facts the tokens have taken in.
    facts: usize,
}

impl Node<'_> {
    pub(super) fn follow(&mut self) -> Result<Change> {
        let (mut folder, mut showing) = (Folder::open(&self.plan.dir, self.options())?, None);
        let followed = self.keep_up(&mut folder, &mut showing);
        let (closed, seq) = (folder.close(), folder.end().seq);
        showing.into_iter().for_each(|showing| showing.served.join());
        match followed.and_then(|ending| Ok(closed.map(|()| ending)?))? {
            Some(Change::Stop) => {
                note(format!("Stopped following, after record {seq}."));
                Ok(Change::Stop)
            }
            Some(change) => Ok(change),
            None => self.set_aside(seq).map(|()| Change::Follow),
        }
    }

    /// Gives nothing if the folder has to be set aside.
    fn keep_up(
        &mut self,
        folder: &mut Folder,
        showing: &mut Option<Showing>,
    ) -> Result<Option<Change>> {
        let mut outages = Outages::default();
        let mut follower = loop {
            match outages.note(self.join(folder)).map_err(|error| self.reached.failure(error))? {
                Some(follower) => break follower,
                None if self.stop.comes_within(RETRY) => return Ok(Some(Change::Stop)),
                None => {}
            }
        };
        if let Some(patience) = self.plan.conduct.take_over_after {
            follower.stand_by(patience, !self.has_written);
        }
        let (report, mut bar) =
            (Arc::new(self.report()), Some(progress::of_records(follower.head().place.seq)));
        let (mut wait, mut has_waited) = (Duration::ZERO, false);
        while !self.stop.comes_within(wait) {
            let step = outages.note(finish(follower.step(&*self.reached.bucket, folder)));
            let step = step.map_err(|error| self.reached.failure(error))?;
            report.update(&follower, step.is_none());
            bar.iter().for_each(|bar| bar.set_position(folder.end().seq));
            wait = match step {
                None => RETRY,
                Some(Step::Behind) => Duration::ZERO,
                Some(Step::Level(wait)) => {
                    if showing.is_none() {
                        bar = None;
                        *showing = Some(self.show(folder, &follower, report.clone())?);
                    }
                    wait
                }
                Some(Step::Ahead(wait)) => {
                    if !std::mem::replace(&mut has_waited, true) {
                        note(
                            "This folder has more than the bucket; waiting to see if its writer lives.",
                        );
                    }
                    wait
                }
                Some(Step::Diverged) => return self.check_membership(&follower).map(|()| None),
                Some(Step::Promoted(writer)) => {
                    return self.enrol(&follower).map(|()| Some(Change::Write(writer)));
                }
            };
            if let Some(Showing { tokens, facts, .. }) = showing {
                let all = &follower.head().facts;
                tokens.take_in(all.get(*facts..).unwrap_or_default())?;
                *facts = all.len();
            }
        }
        Ok(Some(Change::Stop))
    }

    fn show(
        &mut self,
        folder: &mut Folder,
        follower: &Follower,
        report: Arc<Report>,
    ) -> Result<Showing> {
        self.enrol(follower)?;
        let (handle, head) = (folder.show(report)?, follower.head());
        let tokens = Arc::new(Tokens::open(&self.plan.dir)?);
        tokens.take_in(&head.facts)?;
        let served = self.serve(&handle, tokens.clone())?;
        let (url, seq, dir) = (&self.reached.address, head.place.seq, self.plan.dir.display());
        note(format!("Following {url} into {dir} from record {seq}. Ctrl-C stops it."));
        if let Some(patience) = self.plan.conduct.take_over_after {
            note(format!("Standing by to take over if the writer is silent for {patience:?}."));
        }
        Ok(Showing { served, tokens, facts: head.facts.len() })
    }

    /// Notes in the folder that it is a copy of this bucket.
    fn enrol(&self, follower: &Follower) -> Result {
        let (url, bucket) = (self.reached.address.to_string(), follower.bucket_id());
        let has_raced = self.had_raced || self.plan.conduct.take_over_after.is_some();
        let membership = Membership { url, bucket, folder: self.folder_id, has_raced };
        if Membership::of(&self.plan.dir)?.as_ref() != Some(&membership) {
            membership.write(&self.plan.dir)?;
        }
        Ok(())
    }

    /// Only a folder that has been a copy of the bucket is ever set aside.
    fn check_membership(&self, follower: &Follower) -> Result {
        if Membership::of(&self.plan.dir)?.is_some_and(|had| had.bucket == follower.bucket_id()) {
            return Ok(());
        }
        Err(Failure::unusable(format!(
            "{}: it holds another world than {}, which has the same founding but commits that the \
             bucket lacks. Give a new folder to use the bucket's, or a new bucket to keep this one",
            self.reached.address,
            self.plan.dir.display()
        )))
    }

    fn set_aside(&self, seq: u64) -> Result {
        let place = bucket::set_aside(&self.plan.dir)?;
        note(format!(
            "This folder had commits that the bucket never got, up to record {seq}. That history \
             is set aside, as a world of its own, in {}.",
            place.display()
        ));
        Ok(())
    }

    fn report(&self) -> Report {
        let (bucket, stands_by) =
            (&self.reached.bucket, self.plan.conduct.take_over_after.is_some());
        Report {
            role: if stands_by { Role::Standby } else { Role::Follower },
            seen: Mutex::default(),
            clock: bucket.clock.clone(),
            requests: bucket.store.requests.clone(),
        }
    }
}

#[derive(Debug)]
struct Report {
    role: Role,
    seen: Mutex<Seen>,
    clock: Arc<dyn Clock>,
    requests: Arc<Requests>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    epoch: u64,
    level_at: Duration,
    is_away: bool,
}

impl Report {
    fn update(&self, follower: &Follower, is_away: bool) {
        let (epoch, level_at) = (follower.head().epoch(), follower.level_at().unwrap_or_default());
        *self.seen.lock().unwrap_or_else(PoisonError::into_inner) =
            Seen { epoch, level_at, is_away };
    }
}

impl Reporter for Report {
    fn standing(&self) -> Standing {
        let Seen { epoch, level_at, is_away } =
            *self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let (lag, requests) =
            (self.clock.steady().saturating_sub(level_at), self.requests.by_kind());
        Standing { role: self.role, epoch, lag, is_away, is_sure: false, requests }
    }
}
