//! A store that delays requests, fails them, loses their replies, and carries them out long after
//! they have been given up.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::time::Duration;

use super::stage::{Machine, Stage};
use crate::bucket::protocol::{Bucket, CHECKPOINTS, Kind, LOG, Store};
use crate::bucket::{Error, Result};

/// A bug in the fencing, which the soak must find. Each is planted between a shard and the store,
/// and has the effect of leaving out one of the protocol's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Flaw {
    /// A writer takes an object that is already there for its own
    IgnoresRivals,
    /// A create that got no reply is taken to have happened
    TrustsSilence,
    /// Claims are removed with the objects around them
    RemovesClaims,
    /// A claim is not checked against the checkpoints
    TrustsClaims,
}

type Objects = BTreeMap<String, Vec<u8>>;
type Effect = Box<dyn FnOnce(&mut Objects)>;

#[derive(Default)]
pub(super) struct Contents {
    objects: Objects,
    /// Requests that are still on their way, and when they arrive.
    late: Vec<(Duration, Effect)>,
    pub is_calm: bool,
}

impl Contents {
    /// The objects, once what is due by `now` has arrived.
    pub fn at(&mut self, now: Duration) -> &mut Objects {
        for (_, effect) in self.late.extract_if(.., |(at, _)| *at <= now) {
            effect(&mut self.objects);
        }
        &mut self.objects
    }
}

/// The way from one machine to the store.
pub(super) struct Link<'a> {
    stage: &'a Stage,
    machine: &'a Machine,
    /// The checkpoints as last listed, and whether a claim has been made since.
    listed: RefCell<(Vec<String>, bool)>,
}

impl<'a> Link<'a> {
    pub fn bucket(stage: &'a Stage, machine: &'a Machine) -> Bucket<Link<'a>> {
        let store = Link { stage, machine, listed: RefCell::default() };
        Bucket { store, clock: stage.clock.clone(), spacing: stage.spacing }
    }

    fn has(&self, flaw: Flaw) -> bool {
        self.stage.flaw == Some(flaw)
    }

    fn meets(&self, trouble: &'static str) -> bool {
        let is_met = self.stage.below(1000) < self.stage.trouble.get();
        if is_met {
            self.stage.count(trouble);
        }
        is_met
    }

    async fn travel(&self) {
        let is_slow = self.stage.one_in(8) && self.meets("slow_requests");
        self.stage.sleep(self.stage.millis(1, if is_slow { 5000 } else { 20 })).await;
    }

    async fn request<T>(&self, effect: impl FnOnce(&mut Objects) -> T + 'static) -> Result<T> {
        let (stage, failed) = (self.stage, || Err(Error::Away("the request failed".into())));
        self.travel().await;
        if stage.now() < self.machine.cut_off_until.get() || self.meets("failed_requests") {
            return failed();
        } else if self.meets("late_requests") {
            let arrival = stage.now() + stage.millis(1, 20_000) / (1 << stage.below(8));
            let effect: Effect = Box::new(move |objects| drop(effect(objects)));
            stage.contents.borrow_mut().late.push((arrival, effect));
            return failed();
        }
        let answer = effect(stage.contents.borrow_mut().at(stage.now()));
        self.travel().await;
        if self.meets("lost_replies") { failed() } else { Ok(answer) }
    }
}

impl Store for Link<'_> {
    async fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let name = name.to_owned();
        self.request(move |objects| objects.get(&name).cloned()).await
    }

    async fn create(&self, name: &str, bytes: &[u8]) -> Result<bool> {
        let (stage, is_numbered) = (self.stage, name.starts_with(LOG));
        let is_claim =
            is_numbered && !self.machine.is_writing() && Kind::of(bytes) == Some(Kind::Claim);
        // The worst moment to sleep is between deciding on a create and making it.
        let odds = if is_claim {
            6
        } else if is_numbered {
            400
        } else {
            20
        };
        if !stage.contents.borrow().is_calm && stage.one_in(odds) {
            stage.count("stalled_creates");
            stage.did(format!("shard {} stalls as it creates {name}", self.machine.index));
            stage.sleep(stage.millis(1000, 15_000)).await;
        }
        if self.meets("conflicts") {
            self.travel().await;
            return Ok(false);
        }
        let (name, bytes) = (name.to_owned(), bytes.to_vec());
        let created = self.request(move |objects| match objects.entry(name) {
            Entry::Vacant(place) => {
                place.insert(bytes);
                true
            }
            Entry::Occupied(_) => false,
        });
        let created = created.await;
        self.listed.borrow_mut().1 = is_claim;
        match created {
            Ok(false) if is_numbered && self.has(Flaw::IgnoresRivals) => Ok(true),
            Err(_) if is_numbered && self.has(Flaw::TrustsSilence) => Ok(true),
            created => created,
        }
    }

    async fn put(&self, name: &str, bytes: &[u8]) -> Result {
        let (name, bytes) = (name.to_owned(), bytes.to_vec());
        self.request(move |objects| drop(objects.insert(name, bytes))).await
    }

    async fn list(&self, folder: &str, after: Option<&str>) -> Result<Vec<String>> {
        if folder == CHECKPOINTS && self.has(Flaw::TrustsClaims) {
            let (listed, has_claimed) = &mut *self.listed.borrow_mut();
            if std::mem::take(has_claimed) {
                return Ok(listed.clone());
            }
        }
        let (prefix, after) = (format!("{folder}/"), after.unwrap_or(folder).to_owned());
        let names = self.request(move |objects| {
            let later = objects.range(after.clone()..).map(|(name, _)| name);
            let inside =
                later.filter(|name| **name != after).take_while(|n| n.starts_with(&prefix));
            Vec::from_iter(inside.cloned())
        });
        let names = names.await?;
        if folder == CHECKPOINTS {
            self.listed.borrow_mut().0.clone_from(&names);
        }
        Ok(names)
    }

    /// A few at a time and in no order, so that it can be cut short anywhere.
    async fn remove(&self, names: &[String]) -> Result {
        let mut names = names.to_vec();
        let last = names.iter().rfind(|name| name.starts_with(LOG)).cloned();
        if let Some(last) = last.filter(|_| self.has(Flaw::RemovesClaims)) {
            let mut contents = self.stage.contents.borrow_mut();
            let earlier = contents.at(self.stage.now()).range(LOG.to_owned()..last);
            names.extend(earlier.map(|(name, _)| name.clone()));
        }
        while !names.is_empty() {
            let count = names.len().min(4);
            let pick = |_| names.swap_remove(self.stage.below(names.len() as u64) as usize);
            let some = Vec::from_iter((0..count).map(pick));
            some.iter().for_each(|_| self.stage.count("objects_removed"));
            self.request(move |objects| some.iter().for_each(|name| drop(objects.remove(name))))
                .await?;
        }
        Ok(())
    }
}
