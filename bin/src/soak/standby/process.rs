//! One shard, from its start until it stops: what `run --replicate` does, without its threads.

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::pin::pin;
use std::sync::{Mutex, MutexGuard};
use std::task::Poll;
use std::time::Duration;

use holdfast_world::Order;
use serde_json::json;

use super::memory::entries_of;
use super::stage::{Machine, Stage};
use super::store::Link;
use crate::bucket::protocol::{Ack, Bucket, Compaction, Entries, Follower, Head, Identity};
use crate::bucket::protocol::{Outbox, Replica, Source, Step, Writer};
use crate::bucket::{self, Error};
use crate::soak::{Fault, Result, insist};
use crate::tokens::{Fact, Pass};

pub(super) const POLL: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_millis(250);

pub(super) async fn live(stage: &Stage, machine: &Machine) -> Result {
    let shard = Shard { stage, machine, bucket: Link::bucket(stage, machine) };
    let mut has_written = false;
    while let Some(writer) = shard.follow(!has_written).await? {
        let is_deposed = shard.write(writer).await?;
        machine.inbox.take();
        if !is_deposed {
            break;
        }
        stage.count("deposed_writers");
        shard.did("finds that it is deposed");
        has_written = true;
    }
    Ok(())
}

struct Shard<'a> {
    stage: &'a Stage,
    machine: &'a Machine,
    bucket: Bucket<Link<'a>>,
}

/// What the tasks of one writer share.
struct Desk {
    outbox: Mutex<Outbox>,
    checkpoint: Cell<Option<Head>>,
}

impl Desk {
    fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().expect("there is one thread")
    }
}

impl Shard<'_> {
    fn did(&self, doing: &str) {
        self.stage.did(format!("shard {} {doing}", self.machine.index));
    }

    /// What a step gave, or nothing after a rest if it is to be taken again.
    async fn tried<T>(&self, step: bucket::Result<T>) -> Result<Option<T>> {
        match step {
            Err(Error::Away(_)) => self.stage.sleep(RETRY).await,
            step => return Ok(Some(step?)),
        }
        Ok(None)
    }

    async fn join(&self) -> Result<Follower> {
        let (stage, mut log) = (self.stage, &self.machine.log);
        let me = Identity { folder: self.machine.folder_id.get(), run: stage.below(u64::MAX) };
        loop {
            let joined = Follower::join(&self.bucket, &mut log, me, POLL).await;
            if let Err(Error::Empty) = joined {
                if log.end().seq == 0 {
                    log.found();
                }
                let mut first = Compaction::first(stage.below(u64::MAX), log.end());
                while self.tried(first.step(&self.bucket, &mut log).await).await? != Some(true) {}
            } else if let Some(follower) = self.tried(joined).await? {
                return Ok(follower);
            }
        }
    }

    /// Follows until it is the writer, or is told to stop.
    async fn follow(&self, resumes: bool) -> Result<Option<Writer>> {
        let (stage, mut log) = (self.stage, &self.machine.log);
        let mut follower = self.join().await?;
        follower.stand_by(stage.patience, resumes);
        while !self.machine.is_stopping.get() {
            match self.tried(follower.step(&self.bucket, &mut log).await).await? {
                None | Some(Step::Behind) => {}
                Some(Step::Level(wait)) => {
                    stage.books.borrow_mut().show(log.end());
                    stage.sleep(wait).await;
                }
                Some(Step::Ahead(wait)) => stage.sleep(wait).await,
                Some(Step::Diverged) => {
                    insist(stage.ack == Ack::Local, || {
                        format!("shard {} has commits that the bucket lacks", self.machine.index)
                    })?;
                    stage.count("logs_set_aside");
                    self.did("sets its log aside");
                    log.clear();
                    follower = self.join().await?;
                    follower.stand_by(stage.patience, resumes);
                }
                Some(Step::Promoted(writer)) => return Ok(Some(*writer)),
            }
        }
        Ok(None)
    }

    /// Writes until it has handed over or is deposed, and says whether it was deposed.
    async fn write(&self, writer: Writer) -> Result<bool> {
        let (stage, head) = (self.stage, writer.head().clone());
        stage.count("take_overs");
        self.did(&format!("is the writer of epoch {}, from object {}", head.epoch(), head.number));
        stage.books.borrow_mut().promote(head.epoch())?;
        self.machine.inbox.replace(Some(Vec::new()));
        let outbox = Mutex::new(Outbox::new(stage.ack, stage.gap));
        let desk = Desk { outbox, checkpoint: Cell::new(None) };
        let mut playing = pin!(self.play(&desk, &head));
        let mut compacting = pin!(self.compact(&desk));
        let mut uploading = pin!(self.upload(&desk, writer));
        // Only uploading ends without a fault.
        poll_fn(|context| {
            match (playing.as_mut().poll(context)?, compacting.as_mut().poll(context)?) {
                (Poll::Pending, Poll::Pending) => uploading.as_mut().poll(context),
                _ => Poll::Ready(Err(Fault("a writer's task has ended".into()))),
            }
        })
        .await
    }

    async fn upload(&self, desk: &Desk, mut writer: Writer) -> Result<bool> {
        let stage = self.stage;
        while !writer.has_released() {
            match writer.step(&self.bucket, &desk.outbox).await {
                Err(Error::Deposed) => return Ok(true),
                Err(Error::Away(_)) => {}
                step => step?,
            }
            if let Some(head) = writer.take_checkpoint(&stage.spacing, stage.now()) {
                desk.checkpoint.set(Some(head));
            }
            stage.stir();
            let now = stage.now();
            stage.sleep_until(|| writer.next_step(&desk.outbox(), now)).await;
        }
        Ok(false)
    }

    async fn compact(&self, desk: &Desk) -> Result {
        let (stage, mut log) = (self.stage, &self.machine.log);
        loop {
            let head = poll_fn(|_| desk.checkpoint.take().map_or(Poll::Pending, Poll::Ready)).await;
            stage.until(|| !head.place.is_beyond(&log.end())).await;
            let begun = self.tried(Compaction::up_to(&self.bucket, &head).await).await?;
            if let Some(mut compaction) = begun.flatten() {
                while self.tried(compaction.step(&self.bucket, &mut log).await).await? != Some(true)
                {
                }
                stage.count("checkpoints");
            }
        }
    }

    async fn play(&self, desk: &Desk, head: &Head) -> Result {
        let Shard { stage, machine, .. } = *self;
        let (mut log, mut from) = (&machine.log, head.place);
        while from != log.end() {
            let end = log.end();
            let entries = log.read(&from, &end, stage.spacing.segment_bytes)?;
            from = entries.end(from);
            let ticket = desk.outbox().push(&entries, &[], stage.now());
            stage.until(|| desk.outbox().is_held(ticket)).await;
            stage.count("backlogs_uploaded");
        }
        let mut game = log.game();
        let mut mark = Some(format!("started at {:?}", stage.now()));
        while !machine.is_stopping.get() {
            let orders = machine.inbox.replace(Some(Vec::new())).unwrap_or_default();
            let (mut records, last) = (Vec::new(), game.world().seq());
            let mut replies = Vec::new();
            for number in orders {
                let id = number.to_string();
                let order =
                    json!({ "command": "grant", "lord": "alice", "gold": number, "id": id });
                let reply = game.send(&Order::from_json(order)?, &mut records);
                replies.push((number, reply.seq().ok_or("an order was not logged")?));
            }
            let mut entries = entries_of(&records);
            mark.take().into_iter().for_each(|mark| entries.push(None, mark.as_bytes()));
            if !entries.bytes().is_empty() {
                self.hold(desk, &entries, &[]).await;
                log.commit(&entries);
            }
            for (number, seq) in replies {
                stage.books.borrow_mut().answer(stage, number, seq, head.epoch(), seq > last)?;
            }
            if !records.is_empty() && stage.one_in(8) {
                let hash = blake3::hash(&stage.below(u64::MAX).to_le_bytes());
                let fact = Fact::Pass(Pass::operators(hash.to_string(), game.world().seq()));
                self.hold(desk, &Entries::default(), std::slice::from_ref(&fact)).await;
                stage.books.borrow_mut().facts.push(fact);
            }
            let has_orders = || machine.inbox.borrow().iter().any(|inbox| !inbox.is_empty());
            stage.until(|| has_orders() || machine.is_stopping.get()).await;
        }
        desk.outbox().close();
        pending().await
    }

    async fn hold(&self, desk: &Desk, entries: &Entries, facts: &[Fact]) {
        let ticket = desk.outbox().push(entries, facts, self.stage.now());
        self.stage.until(|| desk.outbox().may_answer(ticket, self.stage.now())).await;
    }
}
