//! Storing replays without holding up the loop.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

use holdfast_world::battles::Battle;
use holdfast_world::{Record, Ruleset};

use crate::folder::{REPLAYS_KEPT, Replays};

/// The committed battles that have no replay yet. Only the latest wait, so a world that runs flat
/// out does not fight every battle twice.
#[derive(Debug)]
pub(super) struct Replayer {
    store: Replays,
    waiting: VecDeque<(Battle, Ruleset)>,
    writing: Option<JoinHandle<()>>,
}

impl Replayer {
    pub fn new(store: Replays) -> Replayer {
        Replayer { store, waiting: VecDeque::new(), writing: None }
    }

    /// Takes the battles of a commit, all fought under `rules`.
    pub fn after_commit(&mut self, records: &[Record], rules: &Ruleset) {
        for battle in records.iter().flat_map(Record::battles) {
            if self.waiting.len() as u64 == REPLAYS_KEPT {
                self.waiting.pop_front();
            }
            self.waiting.push_back((battle.clone(), rules.clone()));
        }
    }

    /// Starts on the battles that wait, unless it is still busy with earlier ones.
    pub fn start_writing(&mut self) {
        if !self.waiting.is_empty() && self.writing.as_ref().is_none_or(JoinHandle::is_finished) {
            let (store, battles) = (self.store.clone(), std::mem::take(&mut self.waiting));
            let thread = thread::Builder::new().name("replays".into());
            self.writing = thread.spawn(move || write(&store, &battles)).ok();
        }
    }

    /// Writes all that wait.
    pub fn finish(mut self) {
        self.writing.take().map(JoinHandle::join);
        write(&self.store, &self.waiting);
    }
}

fn write(store: &Replays, battles: &VecDeque<(Battle, Ruleset)>) {
    let Some((latest, _)) = battles.back() else { return };
    let written = battles.iter().try_for_each(|(battle, rules)| store.write(battle, rules));
    if let Err(error) = written.and_then(|()| store.thin(latest.number())) {
        tracing::warn!("battle replays were not stored: {error}");
    }
}
