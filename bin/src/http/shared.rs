//! What is the same for every reader, and so is worked out once for all of them.

use std::sync::{Arc, Mutex, OnceLock};

use holdfast_world::{RealmIndex, RealmList, Ruleset};

use super::api::locked;
use super::encoding::Piece;
use super::fault::Result;
use crate::shard::{Handle, Live};

type Versioned = (u64, Arc<Piece>);

#[derive(Default)]
pub(super) struct Shared {
    index: Mutex<Option<Arc<RealmIndex>>>,
    map: OnceLock<Arc<Piece>>,
    rules: Mutex<Option<(Ruleset, Arc<Piece>)>>,
    /// The realm's public lists, each with its version.
    lists: Mutex<[Option<Versioned>; RealmList::ALL.len()]>,
}

impl Shared {
    /// The world now, with its index.
    pub fn index(&self, shard: &Handle) -> (Live, Arc<RealmIndex>) {
        // The world is read under the lock, so that the index only ever goes forwards.
        let (mut held, live) = (locked(&self.index), shard.live());
        let index = held.get_or_insert_with(|| Arc::new(RealmIndex::new(&live.world, live.now)));
        if index.is_behind(&live.world, live.now) {
            Arc::make_mut(index).update(&live.world, live.now);
        }
        let index = index.clone();
        (live, index)
    }

    pub fn map(&self, shard: &Handle) -> Arc<Piece> {
        let draw = || {
            let live = shard.live();
            Piece::json(&live.world.view(live.now).atlas()).expect("a map is plain data")
        };
        self.map.get_or_init(draw).clone()
    }

    pub fn rules(&self, rules: &Ruleset) -> Result<Arc<Piece>> {
        let mut held = locked(&self.rules);
        match &*held {
            Some((known, piece)) if known == rules => Ok(piece.clone()),
            _ => Ok(held.insert((rules.clone(), Piece::json(&rules.to_json())?)).1.clone()),
        }
    }

    /// The JSON of the realm's public lists. Only those that have changed are written again.
    pub fn lists(&self, index: &RealmIndex) -> Vec<Arc<Piece>> {
        let mut lists = locked(&self.lists);
        let pieces = lists.iter_mut().zip(RealmList::ALL).map(|(held, list)| {
            let version = index.version(list);
            held.take_if(|(known, _)| *known != version);
            held.get_or_insert_with(|| (version, Piece::new(index.list_json(list)))).1.clone()
        });
        pieces.collect()
    }
}
