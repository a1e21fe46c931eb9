//! Sending a stream of orders to a shard whose clock is stopped.
//!
//! Reading and deciding each have a thread, so that they go on while a batch is synced and answered.

use std::io::{self, Read};
use std::thread;

use crossbeam_channel::{Receiver, bounded, select_biased};
use holdfast_world::{Order, Refusal};

use super::decider::{Decider, Slice};
use super::pipeline::Downstream;
use super::{Error, Outcome, Shard};
use crate::lines::{Line, Lines};

/// The longest line that may hold an order, in bytes.
pub(crate) const LONGEST_ORDER: usize = 1 << 20;
/// A commit takes no further batch of lines once it has this many.
const COMMIT_LINES: usize = 4096;
/// How many batches of lines are read ahead.
const READ_AHEAD: usize = 8;

/// For each line, its order or its refusal.
type Batch = Vec<Result<Order, Refusal>>;

/// How the sending of a stream ended.
pub(crate) enum Sent {
    Wholly,
    Stopped,
    Unreadable(io::Error),
}

/// The order on a line.
pub(crate) fn order_on(line: Line) -> Result<Order, Refusal> {
    (line.text.map_err(Refusal::invalid).and_then(|text| text.parse()))
        .map_err(|refusal| Refusal::invalid(format!("line {}: {}", line.number, refusal.message())))
}

impl Shard {
    /// Gives the order on each line of `source`, until it ends or `stops` has a message. `answer`
    /// is called with the outcomes of each commit once it is durable; an error from it ends the
    /// sending.
    pub(crate) fn send_lines<E: From<Error>>(
        &mut self,
        source: impl Read + Send + 'static,
        stops: &Receiver<()>,
        mut answer: impl FnMut(Vec<Outcome>) -> Result<(), E>,
    ) -> Result<Sent, E> {
        let (batches, mut sent, mut answered) = (read_ahead(source, order_on), None, Ok(()));
        let turn = |decider: &mut Decider, downstream: &mut Downstream| {
            let ends = [stops, &downstream.ended];
            let lines = if sent.is_none() { gather(&batches, ends, &mut sent) } else { vec![] };
            if lines.is_empty() {
                return Ok(None);
            }
            Ok(Some((decider.turn(Slice::SHORT, lines.iter().flatten())?, lines)))
        };
        let committed = self.without_records(|shard| {
            shard.pipeline(turn, |(mut outcomes, lines), _, committer| {
                committer.fetch_first_replies(&mut outcomes);
                if answered.is_ok() {
                    answered = answer(outcomes_by_line(lines, outcomes));
                }
                Ok(answered.is_ok())
            })
        });
        answered.and(committed.map_err(E::from)).map(|()| sent.unwrap_or(Sent::Wholly))
    }
}

/// Waits for the lines of the next commit. If they are the last, `sent` says why.
fn gather(
    batches: &Receiver<io::Result<Batch>>,
    [stops, ended]: [&Receiver<()>; 2],
    sent: &mut Option<Sent>,
) -> Batch {
    let first = select_biased! {
        recv(stops) -> _ => Err(Sent::Stopped),
        recv(ended) -> _ => Err(Sent::Stopped),
        recv(batches) -> batch => batch.map_err(|_| Sent::Wholly),
    };
    let (first, mut lines) = (first.map_err(|end| *sent = Some(end)), Batch::new());
    for batch in first.into_iter().flat_map(|first| [first].into_iter().chain(batches.try_iter())) {
        match batch {
            Ok(mut batch) => lines.append(&mut batch),
            Err(error) => *sent = Some(Sent::Unreadable(error)),
        }
        if lines.len() >= COMMIT_LINES {
            break;
        }
    }
    lines
}

/// What `each` makes of the lines of `source`, in batches as they arrive.
///
/// The thread is not waited for, since it may be blocked on a terminal when the sending stops.
pub(crate) fn read_ahead<T: Send + 'static>(
    source: impl Read + Send + 'static,
    each: fn(Line) -> T,
) -> Receiver<io::Result<Vec<T>>> {
    let (send, batches) = bounded(READ_AHEAD);
    thread::spawn(move || {
        let mut lines = Lines::new(source, LONGEST_ORDER);
        loop {
            let batch = lines.next_batch().map(|lines| lines.into_iter().map(each).collect());
            let has_more = batch.as_ref().is_ok_and(|batch: &Vec<T>| !batch.is_empty());
            if send.send(batch).is_err() || !has_more {
                return;
            }
        }
    });
    batches
}

fn outcomes_by_line(lines: Batch, decided: Vec<Outcome>) -> Vec<Outcome> {
    let mut decided = decided.into_iter();
    let outcome = |line: Result<Order, Refusal>| match line {
        Ok(_) => decided.next().expect("a turn answers every order"),
        Err(refusal) => Outcome::bare(refusal.into()),
    };
    lines.into_iter().map(outcome).collect()
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::sync::Arc;

    use holdfast_persistence::SimulatedDisk;
    use holdfast_world::{Founding, Game, Ruleset, WorldTime};
    use serde_json::json;

    use super::*;
    use crate::folder::NewWorld;
    use crate::shard::{Options, SystemClock};

    /// Sends one order from a source that stays open, as a client that waits for its reply does.
    fn send_one(disk_fails: bool, answered: Result<(), Error>) -> String {
        let (root, mut records) = (tempfile::tempdir().unwrap(), Vec::new());
        Game::found(&Founding::stated(1, Ruleset::default(), &json!({})), &mut records).unwrap();
        let mut new = NewWorld::begin(root.path().join("w")).unwrap();
        new.add(&records).and_then(|()| new.finish(WorldTime::ZERO)).unwrap();
        let disk = Arc::new(SimulatedDisk::new(root.path()).unwrap());
        let options = Options::on(Arc::new(SystemClock::default()), disk.clone());
        let mut shard = Shard::open(root.path().join("w"), options).unwrap();
        if disk_fails {
            disk.fail_after(0);
        }
        let ((source, mut client), mut answered) = (io::pipe().unwrap(), Some(answered));
        client.write_all(b"{\"command\":\"pause\"}\n").unwrap();
        let sent =
            shard.send_lines(source, &crossbeam_channel::never(), |_| answered.take().unwrap());
        sent.err().unwrap().to_string()
    }

    #[test]
    fn a_failed_commit_or_answer_ends_the_sending_without_waiting_for_more_lines() {
        assert!(send_one(true, Ok(())).contains("records 1 to 1)"));
        assert!(send_one(false, Err(Error::Thread("no reader".into()))).contains("no reader"));
    }
}
