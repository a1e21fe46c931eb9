//! What players were told, held against what the bucket has in the end.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::memory::Memory;
use super::process::POLL;
use super::stage::{Machine, Stage};
use super::store::Link;
use crate::bucket::protocol::{Ack, Follower, Identity, LOCAL_WINDOW, Place};
use crate::bucket::protocol::{Replica, Source, Step};
use crate::soak::{Fault, Result, insist};
use crate::tokens::Fact;

/// Orders are numbered from 1, and each grants as much gold as its number.
#[derive(Default)]
pub(super) struct Books {
    /// For each order, the latest epoch that had a writer when it was first sent.
    sent_in: Vec<u64>,
    unanswered: BTreeSet<u64>,
    answers: Vec<Answer>,
    epochs: BTreeSet<u64>,
    /// How far followers have shown the log.
    shown: Vec<Place>,
    /// The tokens that have been given out.
    pub facts: Vec<Fact>,
}

struct Answer {
    order: u64,
    seq: u64,
    epoch: u64,
    at: Duration,
    /// Whether the order was carried out for this reply, and not for an earlier.
    is_first: bool,
}

impl Books {
    pub fn new_order(&mut self) -> u64 {
        self.sent_in.push(self.epochs.last().copied().unwrap_or(0));
        self.unanswered.insert(self.sent_in.len() as u64);
        self.sent_in.len() as u64
    }

    pub fn unanswered(&self) -> Vec<u64> {
        self.unanswered.iter().copied().collect()
    }

    pub fn promote(&mut self, epoch: u64) -> Result {
        insist(self.epochs.insert(epoch), || format!("epoch {epoch} has two writers"))
    }

    pub fn show(&mut self, place: Place) {
        if self.shown.last() != Some(&place) {
            self.shown.push(place);
        }
    }

    pub fn answer(
        &mut self,
        stage: &Stage,
        order: u64,
        seq: u64,
        epoch: u64,
        is_first: bool,
    ) -> Result {
        if self.unanswered.remove(&order) {
            stage.count("orders_answered");
        }
        self.answers.push(Answer { order, seq, epoch, at: stage.now(), is_first });
        let latest = self.sent_in[order as usize - 1];
        insist(epoch >= latest || stage.ack == Ack::Local, || {
            format!(
                "two writers answer: that of epoch {epoch} took order {order} in epoch {latest}"
            )
        })
    }
}

/// Whether every order is answered, and a follower has shown all that the writer has.
pub(super) fn is_settled(stage: &Stage) -> bool {
    let (books, [one, other]) = (stage.books.borrow(), &stage.machines);
    let end = (&one.log).end();
    books.unanswered.is_empty()
        && one.is_writing() != other.is_writing()
        && end == (&other.log).end()
        && books.shown.last() == Some(&end)
}

/// Restores the world from the bucket alone, and finds in it all that anyone was told.
pub(super) async fn check_bucket(stage: &Stage) -> Result {
    stage.contents.borrow_mut().at(Duration::MAX);
    let machine = Machine::default();
    let (bucket, mut log) = (Link::bucket(stage, &machine), &machine.log);
    let me = Identity { folder: 0, run: 1 };
    let mut follower = Follower::join(&bucket, &mut log, me, POLL).await?;
    while let Step::Behind = follower.step(&bucket, &mut log).await? {}
    let books = stage.books.take();
    for place in &books.shown {
        let seq = place.seq;
        insist(log.holds(place)?, || format!("a follower showed a record {seq} that is lost"))?;
    }
    let is_kept = |fact: &Fact| follower.head().facts.contains(fact);
    insist(stage.ack == Ack::Local || books.facts.iter().all(is_kept), || {
        "a token is lost".into()
    })?;
    check_orders(stage, &books, log)
}

fn check_orders(stage: &Stage, books: &Books, log: &Memory) -> Result {
    let mut logged = BTreeMap::new();
    for record in log.records() {
        let Some(order) = record.order() else { continue };
        let number = order?.to_json()["gold"].as_u64().ok_or("an order grants no gold")?;
        if let Some(first) = logged.insert(number, record.seq()) {
            return Err(Fault(format!(
                "order {number} is doubled: records {first} and {}",
                record.seq()
            )));
        }
    }
    // For each epoch, when it first answered an order that was to be lost.
    let mut losing_since = BTreeMap::new();
    for Answer { order, seq, epoch, at, is_first } in &books.answers {
        if logged.get(order) == Some(seq) {
            continue;
        }
        let lost =
            format!("order {order} was answered as record {seq} in epoch {epoch}, and is lost");
        insist(stage.ack == Ack::Local, || lost.clone())?;
        if *is_first {
            stage.count("orders_lost_by_ack_local");
            let span = *at - *losing_since.entry(epoch).or_insert(*at);
            insist(span < LOCAL_WINDOW, || format!("{lost}, {span:?} after the first that was"))?;
        }
    }
    Ok(())
}
