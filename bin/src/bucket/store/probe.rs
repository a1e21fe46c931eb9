//! Trying whether a store's create-if-absent can be trusted, since everything rests on it.

use std::sync::Barrier;
use std::thread;

use crate::bucket::protocol::Store;
use crate::bucket::{Error, Result, finish};

/// How many names are raced for at once, and by how many each.
const RACES: usize = 4;
const RIVALS: usize = 2;
/// A store that checks without a lock shows it more readily when a write takes a while.
const BYTES: usize = 32 << 10;

/// Refuses a store that ignores the condition. If it `races`, which takes some stores seconds, it
/// also refuses one that is seen to check without a lock. `run` keeps one trial from another.
pub(crate) fn probe(store: &(impl Store + Sync), run: u64, races: bool) -> Result {
    let last = if races { RACES } else { 0 };
    let names = Vec::from_iter((0..=last).map(|race| format!("probes/{run:016x}-{race}")));
    let tried = in_turn(store, &names[0]).and_then(|()| {
        thread::scope(|scope| {
            let races = names[1..].iter().map(|name| scope.spawn(move || race(store, name)));
            let races = Vec::from_iter(races);
            races.into_iter().try_for_each(|race| race.join().expect("it only waits"))
        })
    });
    tried.and(finish(store.remove(&names)))
}

fn in_turn(store: &impl Store, name: &str) -> Result {
    if !finish(store.create(name, b"first"))? {
        return Err(Error::Unfit("it refuses to create an object that is not there"));
    }
    let is_made_again = finish(store.create(name, b"second"))?;
    let kept = finish(store.get(name))?;
    if is_made_again || kept.as_deref() == Some(b"second") {
        return Err(Error::Unfit("it overwrites an object that it was told only to create"));
    }
    let listed = finish(store.list("probes", None))?;
    match kept.is_some() && listed.iter().any(|listed| listed == name) {
        true => Ok(()),
        false => Err(Error::Unfit("it does not at once show an object that it has created")),
    }
}

fn race(store: &(impl Store + Sync), name: &str) -> Result {
    let start = &Barrier::new(RIVALS);
    let winners = thread::scope(|scope| {
        let rivals = (0..RIVALS as u8).map(|rival| {
            scope.spawn(move || {
                start.wait();
                // Some stores answer a loser with an error of their own.
                matches!(finish(store.create(name, &[rival; BYTES])), Ok(true)).then_some(rival)
            })
        });
        let rivals = Vec::from_iter(rivals).into_iter();
        Vec::from_iter(rivals.filter_map(|rival| rival.join().expect("it only waits")))
    });
    let kept = finish(store.get(name))?.and_then(|kept| kept.first().copied());
    match winners.iter().all(|winner| kept == Some(*winner)) {
        true => Ok(()),
        false => Err(Error::Unfit("it let two creates of one object succeed at once")),
    }
}
