//! A time as the writer.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, select};

use super::{Change, Node, RETRY};
use crate::bucket::protocol::{Head, LOCAL_WINDOW, Writer};
use crate::bucket::{Error, Reading, Uploader};
use crate::cli::{Failure, Result, note, run};
use crate::shard::Shard;
use crate::tokens::Tokens;
use crate::webhook::Posting;

const LOCK_PATIENCE: Duration = Duration::from_secs(10);

impl Node<'_> {
    pub(super) fn write(&mut self, writer: Writer) -> Result<Change> {
        let (head, reached) = (writer.head().clone(), self.reached.clone());
        let outbox = self.plan.conduct.outbox();
        let uploader = Arc::new(Uploader::new(&reached.bucket, outbox, head.epoch()));
        let (dir, stop) = (self.plan.dir.clone(), self.stop.clone());
        let (ending, ended) = crossbeam_channel::bounded(0);
        // The heartbeat goes on while the world is being opened.
        let (played, uploaded) = thread::scope(|scope| {
            let uploading = scope.spawn(|| uploader.run(writer, &reached.bucket, &dir, ending));
            let (over, is_over) = crossbeam_channel::bounded(0);
            let (uploader, ended) = (&uploader, &ended);
            scope.spawn(move || {
                select! {
                    recv(stop.1) -> _ => {
                        stop.come();
                        uploader.hurry();
                    }
                    recv(ended) -> _ => {}
                }
                drop(over);
            });
            let played = self.play(uploader, &head, is_over);
            uploader.close();
            (played, uploading.join())
        });
        self.has_written = true;
        match uploaded.map_err(|_| Failure::unusable("the thread that makes checkpoints failed"))? {
            Ok(()) => played.map(|()| Change::Stop),
            Err(Error::Deposed) => {
                note(format!("Another shard has taken over as the writer of {}.", reached.address));
                Ok(Change::Follow)
            }
            Err(Error::Away(cause)) => Err(Failure::unusable(format!(
                "{}: the shard stopped while the bucket was away, and so did not hand over: {cause}",
                reached.address
            ))),
            Err(error) => Err(reached.failure(error)),
        }
    }

    /// Runs the world until it fails, or `is_over` closes.
    fn play(&mut self, uploader: &Arc<Uploader>, head: &Head, is_over: Receiver<()>) -> Result {
        let dir = self.plan.dir.clone();
        let mut shard = self.open_shard()?;
        // Only now that the folder is locked is it certain how far its log reaches.
        let bytes = self.reached.bucket.spacing.segment_bytes;
        uploader.catch_up(&mut Reading::open(&dir)?, head.place, bytes)?;
        let tokens = Arc::new(Tokens::open(&dir)?);
        tokens.share(uploader.clone(), &head.facts, shard.world())?;
        shard.back_with(uploader.clone());

        let speed = self.plan.speed.filter(|_| !self.has_written);
        shard.start(speed, self.plan.playing.downtime.into());
        let (now, goal, seq) = (shard.now(), shard.goal(), shard.world().seq());
        let running = shard.spawn()?;
        let handle = running.handle();
        let posting = self.webhook.as_ref().map(|webhook| webhook.start(&handle, seq));
        let served = self.serve(&handle, tokens).inspect_err(|_| handle.stop());
        if served.is_ok() {
            run::greet(&dir, now, goal, &handle.live());
            self.promise(head.epoch());
        }
        let stopper = handle.clone();
        thread::spawn(move || (is_over.recv(), stopper.stop()));
        let ended = running.join();
        served?.join();
        posting.into_iter().for_each(Posting::finish);
        ended?;
        run::take_leave(&handle.live());
        Ok(())
    }

    /// A `holdfast send` may have slipped in as the follower let go of the folder.
    fn open_shard(&self) -> Result<Shard> {
        let deadline = Instant::now() + LOCK_PATIENCE;
        loop {
            match Shard::open_as_it_is(&self.plan.dir, self.options()) {
                Err(error) if error.is_locked() && Instant::now() < deadline => {
                    thread::sleep(RETRY)
                }
                opened => return Ok(opened?),
            }
        }
    }

    fn promise(&self, epoch: u64) {
        let promise = match self.plan.conduct.is_acked_locally() {
            false => "An order is answered once the bucket has it.".into(),
            true => format!(
                "Orders are answered before the bucket has them: if this machine is lost or \
                 replaced, so are up to {LOCAL_WINDOW:?} of answered orders."
            ),
        };
        note(format!("Writing to {}, in epoch {epoch}. {promise}", self.reached.address));
    }
}
