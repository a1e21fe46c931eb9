//! A lord's stream, which takes what is new from the [hub](super::hub), and what is old from the log.

use std::sync::Arc;

use holdfast_world::LordId;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use super::api::Api;
use super::caller::Caller;
use super::events::{KEEP_ALIVE, Next, PACE, READ_BYTES, Telling};
use super::fault::Result;
use super::hub::{Subscription, Taken};
use super::news::{self, End};
use super::reading::Lane;
use crate::index::Heard;

/// One read of the log ends after this many records.
const READ_RECORDS: usize = 128;

pub(super) struct Listening {
    api: Arc<Api>,
    caller: Caller,
    lord: LordId,
    telling: Telling,
    subscription: Subscription,
    /// The last record that has been sent or passed over.
    done: u64,
    rests_until: Option<Instant>,
}

impl Listening {
    pub fn new(
        api: Arc<Api>,
        caller: Caller,
        lord: LordId,
        telling: Telling,
        done: u64,
    ) -> Listening {
        let subscription = api.hub.subscribe(lord, telling);
        Listening { api, caller, lord, telling, subscription, done, rests_until: None }
    }

    /// The next frames, or none if the stream is over.
    pub async fn next(&mut self) -> Result<Option<Next>> {
        let quiet_until = Instant::now() + KEEP_ALIVE;
        if let Some(until) = self.rests_until.take() {
            sleep_until(until).await;
        }
        loop {
            let (frames, is_up_to_date) = match self.subscription.take(self.done) {
                Taken::Frames(frames, through) => {
                    self.done = through;
                    (frames, true)
                }
                Taken::Behind(last) => (self.read_log(last).await?, false),
                Taken::Over => return Ok(None),
            };
            if self.caller.is_revoked(&self.api) {
                return Ok(None);
            } else if !frames.is_empty() {
                self.rests_until = is_up_to_date.then(|| Instant::now() + PACE);
                return Ok(Some(Next::Frames(frames)));
            } else if Instant::now() >= quiet_until {
                return Ok(Some(Next::Nothing { through: self.done }));
            } else if is_up_to_date {
                let _ = timeout_at(quiet_until, self.subscription.bell.notified()).await;
            }
        }
    }

    /// Some frames from the log, up to record `last`. Over its budget, a stream just goes slower.
    async fn read_log(&mut self, last: u64) -> Result<String> {
        let (lord, telling, first) = (self.lord, self.telling, self.done + 1);
        let read = self.api.aside(&self.caller, Lane::Quick, move |api, _| {
            let mut topics = vec![Heard::News(lord)];
            topics.extend((!telling.own).then_some(Heard::PublicNews));
            topics.extend((!telling.brief).then_some(Heard::Order(lord)));
            let (history, mut frames) = (api.history(last)?, String::new());
            for (count, seq) in
                news::records(&history, &topics, first..=last, End::Oldest).enumerate()
            {
                let seq = seq?;
                if count == READ_RECORDS || frames.len() >= READ_BYTES {
                    return Ok((frames, seq - 1));
                }
                frames.extend(news::frame(api, &history, seq, telling)?);
            }
            Ok((frames, last))
        });
        match read.await {
            Ok((frames, done)) => {
                self.done = done;
                Ok(frames)
            }
            Err(fault) => {
                sleep(fault.into_wait()?.min(KEEP_ALIVE)).await;
                Ok(String::new())
            }
        }
    }
}
