//! Posting the headlines to somebody else's server.
//!
//! One thread moves them from the shard's commits to a short queue, and another posts from that, so
//! a server that is slow or away costs the world nothing. Only what every lord is told goes out.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TrySendError, bounded};
use holdfast_world::{Bulletin, Record};
use serde_json::json;
use ureq::Agent;
use ureq::http::{StatusCode, Uri, header};
use ureq::tls::RootCerts;

use crate::outbound;
use crate::shard::{Commits, Gap, Handle};

/// How many headlines may wait. Each further one pushes out the oldest.
const QUEUE: usize = 1000;
/// The most in one request.
const BATCH: usize = 100;
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// The wait after a failure doubles from the first to the longest. It is five minutes in all.
const FIRST_WAIT: Duration = Duration::from_millis(250);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const TRIES: u32 = 13;
/// How long a stopping shard waits for its last headlines to go out.
const PARTING: Duration = Duration::from_secs(2);

/// Where headlines are to go. The URL is often a secret, so no message has it.
#[derive(Clone)]
pub(crate) struct Webhook {
    url: Uri,
    agent: Agent,
}

/// The threads that post one shard's headlines.
pub(crate) struct Posting(Receiver<()>);

/// A headline in the queue.
struct Headline {
    /// The number of those before it. A stretch of records that was never seen counts as one.
    number: u64,
    bulletin: Bulletin,
}

/// Why a request failed.
struct Failed {
    cause: String,
    is_final: bool,
    retry_after: Option<Duration>,
}

impl Webhook {
    pub fn new(url: &str) -> Result<Webhook, &'static str> {
        let is_web = |url: &Uri| matches!(url.scheme_str(), Some("http" | "https"));
        let url = url::Url::parse(url.trim()).ok().and_then(|url| url.as_str().parse().ok());
        let url =
            url.filter(is_web).ok_or("--webhook: give a URL such as https://example.com/hook")?;
        let settings = outbound::settings(RootCerts::WebPki)
            .timeout_global(Some(REQUEST_TIME))
            .user_agent(concat!("holdfast/", env!("CARGO_PKG_VERSION")));
        Ok(Webhook { url, agent: settings.build().into() })
    }

    /// Posts the headlines that follow record `after`, until `shard` stops.
    pub fn start(&self, shard: &Handle, after: u64) -> Posting {
        let (commits, (send, queue)) = (shard.subscribe(), bounded(QUEUE));
        let (webhook, oldest, (posting, done)) = (self.clone(), queue.clone(), bounded(0));
        thread::spawn(move || gather(commits, after, &send, &oldest));
        thread::spawn(move || {
            webhook.deliver(&queue);
            drop(posting);
        });
        Posting(done)
    }

    fn deliver(&self, queue: &Receiver<Headline>) {
        // The number that the next headline has, if none is left out.
        let (mut next, mut is_failing) = (0, false);
        while let Ok(first) = queue.recv() {
            let batch = Vec::from_iter([first].into_iter().chain(queue.try_iter().take(BATCH - 1)));
            let end = batch[batch.len() - 1].number + 1;
            let skipped = end - next > batch.len() as u64;
            let records = Vec::from_iter(batch.into_iter().map(|headline| headline.bulletin));
            let body = json!({ "records": records, "skipped": skipped }).to_string();
            if self.post_patiently(&body, &mut is_failing) {
                next = end;
            }
        }
    }

    /// Says whether it got through. A run of failures is told of at its start and its end.
    fn post_patiently(&self, body: &str, is_failing: &mut bool) -> bool {
        let mut wait = FIRST_WAIT;
        for tries_left in (0..TRIES).rev() {
            let Err(Failed { cause, is_final, retry_after }) = self.post(body) else {
                if std::mem::take(is_failing) {
                    tracing::warn!("the webhook takes headlines again");
                }
                return true;
            };
            if !std::mem::replace(is_failing, true) {
                tracing::warn!("the webhook fails, and may miss headlines: {cause}");
            }
            if is_final || tries_left == 0 {
                break;
            }
            thread::sleep(wait.max(retry_after.unwrap_or_default()).min(LONGEST_WAIT));
            wait *= 2;
        }
        false
    }

    fn post(&self, body: &str) -> Result<(), Failed> {
        let sent = self.agent.post(&self.url).content_type("application/json").send(body);
        let response = sent.map_err(|error| Failed {
            cause: error.to_string(),
            is_final: false,
            retry_after: None,
        })?;
        let status = response.status();
        if status.is_success() {
            return Ok(());
        }
        let may_pass = status.is_server_error()
            || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
        let asked = response.headers().get(header::RETRY_AFTER);
        let retry_after =
            asked.and_then(|it| it.to_str().ok()?.parse().ok()).map(Duration::from_secs);
        Err(Failed { cause: format!("it answers {status}"), is_final: !may_pass, retry_after })
    }
}

impl Posting {
    /// Gives the last headlines of a shard that has stopped a moment to go out.
    pub fn finish(self) {
        if self.0.recv_timeout(PARTING).is_err_and(|error| error.is_timeout()) {
            tracing::warn!("the webhook has not taken the last headlines");
        }
    }
}

fn gather(
    mut commits: Commits,
    mut seen: u64,
    send: &Sender<Headline>,
    queue: &Receiver<Headline>,
) {
    let mut number = 0;
    loop {
        let records: Arc<[Record]> = match commits.blocking_recv() {
            Ok(records) => records,
            Err(Gap::Lagged) => continue,
            Err(Gap::Stopped) => return,
        };
        for record in records.iter() {
            number += u64::from(record.seq() > seen + 1);
            seen = record.seq();
            let bulletin = record.public_bulletin().filter(|_| !record.great_news().is_empty());
            if let Some(bulletin) = bulletin {
                push(Headline { number, bulletin }, send, queue);
                number += 1;
            }
        }
    }
}

fn push<T>(mut item: T, send: &Sender<T>, queue: &Receiver<T>) {
    while let Err(TrySendError::Full(back)) = send.try_send(item) {
        let _oldest = queue.try_recv();
        item = back;
    }
}
