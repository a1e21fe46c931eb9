//! Sending orders, and other requests, to a shard that another process runs.

use std::convert::identity;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, select_biased};
use holdfast_world::Reply;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::Agent;

use super::address;
use super::limits::{BATCH_BODY, BATCH_ORDERS};
use crate::lines::Line;
use crate::shard::{Sent, order_on, read_ahead};
use crate::tokens::operator_token;

/// How many further reads of the input, if they are ready, are sent along with one.
const GATHERED: usize = 8;
/// How long to wait before offering a busy shard the same batch again.
const BACK_OFF: Duration = Duration::from_millis(50);

/// The server of a running shard.
pub(crate) struct Remote {
    folder: PathBuf,
    url: String,
    agent: Agent,
}

/// A batch got no replies.
#[derive(Debug, thiserror::Error)]
#[error(
    "the shard at {url} did not answer from line {line} on ({cause}); orders with no reply may or \
     may not have been carried out, and those with an id are safe to send again"
)]
pub(crate) struct Unanswered {
    url: String,
    line: u64,
    cause: String,
}

impl Remote {
    /// The server that runs in `folder`, if one does.
    pub fn find(folder: &Path) -> Option<Remote> {
        let settings =
            Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        Some(Remote {
            folder: folder.into(),
            url: address::find(folder)?,
            agent: settings.build().into(),
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// What `route` answers to the operator, or the message of its failure.
    pub fn ask<T: DeserializeOwned>(&self, route: &str, body: Option<Value>) -> Result<T, String> {
        let called = self.call(route, body.map(|body| body.to_string()).as_deref());
        let (status, text) =
            called.map_err(|cause| format!("the shard at {} did not answer: {cause}", self.url))?;
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        match status {
            200 => serde_json::from_value(answer).map_err(|cause| cause.to_string()),
            _ => Err(answer["message"].as_str().map_or(text, String::from)),
        }
    }

    /// Gives the order on each line of `source`, until it ends or `stops` has a message. `answer`
    /// is called with the replies to each batch, a line each; an error from it ends the sending.
    pub fn send_lines<E: From<Unanswered>>(
        &self,
        source: impl Read + Send + 'static,
        stops: &Receiver<()>,
        mut answer: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<Sent, E> {
        let (reads, mut waiting, mut failure) = (read_ahead(source, identity), Vec::new(), None);
        loop {
            if waiting.is_empty() {
                if let Some(error) = failure {
                    return Ok(Sent::Unreadable(error));
                }
                let first = select_biased! {
                    recv(stops) -> _ => return Ok(Sent::Stopped),
                    recv(reads) -> read => read,
                };
                let Ok(first) = first else { return Ok(Sent::Wholly) };
                for read in [first].into_iter().chain(reads.try_iter().take(GATHERED)) {
                    match read {
                        Ok(lines) => waiting.extend(lines),
                        Err(error) => failure = Some(error),
                    }
                }
            } else if stops.try_recv().is_ok() {
                return Ok(Sent::Stopped);
            } else {
                answer(&self.send_some(&mut waiting)?)?;
            }
        }
    }

    /// Takes a batch from the front of `lines`, and returns its replies: none if the shard is busy.
    fn send_some(&self, lines: &mut Vec<Line>) -> Result<String, Unanswered> {
        let (body, count) = pack(lines);
        if count == 0 {
            let refusal = order_on(lines.remove(0)).err().map(Reply::from);
            return Ok(json!(refusal).to_string());
        }
        let line = lines[0].number;
        let failed = |cause| Unanswered { url: self.url.clone(), line, cause };
        let route = format!("/v1/batch?first_line={}", line - 1);
        let (status, text) =
            self.call(&route, Some(&body)).map_err(|error| failed(error.to_string()))?;
        if status == 200 {
            lines.drain(..count);
            return Ok(text);
        }
        let fault: Value = serde_json::from_str(&text).unwrap_or_default();
        if !matches!(fault["code"].as_str(), Some("busy" | "too_many_connections")) {
            return Err(failed(fault["message"].as_str().map_or(text.clone(), String::from)));
        }
        thread::sleep(BACK_OFF);
        Ok(String::new())
    }

    /// Posts `body`, or with none gets.
    fn call(&self, route: &str, body: Option<&str>) -> Result<(u16, String), ureq::Error> {
        // The last batch may have replaced the token.
        let bearer = format!("Bearer {}", operator_token(&self.folder)?);
        let url = format!("{}{route}", self.url);
        let mut response = match body {
            Some(body) => self.agent.post(url).header("authorization", bearer).send(body)?,
            None => self.agent.get(url).header("authorization", bearer).call()?,
        };
        Ok((response.status().as_u16(), response.body_mut().with_config().read_to_string()?))
    }
}

/// A body with as many of `lines` as are text and fit, and how many that is. Blank lines keep their
/// numbering, and one comes first so that no line can be mistaken for the start of UTF-16.
fn pack(lines: &[Line]) -> (String, usize) {
    let (mut body, mut count, mut number) = (String::from(" "), 0, lines[0].number - 1);
    for line in lines.iter().take(BATCH_ORDERS) {
        let breaks = (line.number - number) as usize;
        let fits = |text: &&String| body.len() + breaks + text.len() <= BATCH_BODY;
        let Some(text) = line.text.as_ref().ok().filter(fits) else { break };
        body.extend(std::iter::repeat_n('\n', breaks));
        body.push_str(text);
        (count, number) = (count + 1, line.number);
    }
    (body, count)
}
