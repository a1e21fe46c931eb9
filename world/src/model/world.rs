//! The whole state of a world, and the folding of records into it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufWriter, Write};
use std::sync::Arc;

use imbl::Vector;

use crate::map::Map;
use crate::model::battles::{Engine, Tally};
use crate::model::castles::Castle;
use crate::model::economy::buildings::Buildings;
use crate::model::economy::cards::Played;
use crate::model::economy::carts::Carts;
use crate::model::economy::research::Known;
use crate::model::economy::works::Works;
use crate::model::forts::{Fort, Stronghold};
use crate::model::founding::Seat;
use crate::model::goods::Stores;
use crate::model::houses::House;
use crate::model::leave::Leave;
use crate::model::log::codec::{self, Unreadable};
use crate::model::log::record::Input;
use crate::model::log::reply::Answer;
use crate::model::lords::{LastOrder, Lord};
use crate::model::march::Army;
use crate::model::march::crowds::Crowds;
use crate::model::matches::{Holding, Match};
use crate::model::names::Names;
use crate::model::provinces::Province;
use crate::model::realm::Tournament;
use crate::model::receipts::Receipts;
use crate::model::renaming::Renamings;
use crate::model::scouting::Reports;
use crate::model::season::Season;
use crate::model::sites::Site;
use crate::model::timers::Timers;
use crate::model::troops::Census;
use crate::model::villages::Village;
use crate::model::waits::Waits;
use crate::model::{AnyTimer, Force, Post, Purse, Record, Troops};
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// Raised whenever the state's fields change, so that older snapshots are skipped.
pub const STATE_LAYOUT: u8 = 3;

/// The state of a world just after some record. A clone takes constant time.
///
/// The default is the empty world that the founding record is applied to. Its serialized form is
/// a cache that any release may change: store the records, and read it through a [`View`](crate::View).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct World {
    pub(crate) seq: u64,
    pub(crate) time: WorldTime,
    pub(crate) event_count: u64,
    pub(crate) last_id: u32,
    pub(crate) revision: u32,
    pub(crate) seed: u64,
    /// The stream of the weather, which is read too often to be derived each time.
    pub(crate) sky_seed: u64,
    pub(crate) rules: Ruleset,
    pub(crate) forces: BTreeSet<Force>,
    pub(crate) map: Arc<Map>,
    /// Where lords who join will be settled, next first.
    #[serde(with = "crate::base::listed")]
    pub(crate) seats: Vector<Seat>,
    pub(crate) names: Names,
    pub(crate) timers: Timers,
    /// The timers that the operator has ordered skipped, and when each is then set again.
    pub(crate) skips: BTreeMap<AnyTimer, Option<Span>>,
    pub(crate) provinces: Table<ProvinceId, Province>,
    pub(crate) lords: Table<LordId, Lord>,
    pub(crate) villages: Table<VillageId, Village>,
    pub(crate) castles: Table<VillageId, Castle>,
    pub(crate) works: Table<VillageId, Works>,
    pub(crate) buildings: Table<VillageId, Buildings>,
    pub(crate) research: Table<LordId, Known>,
    pub(crate) cards: Table<LordId, Played>,
    pub(crate) carts: Table<LordId, Carts>,
    pub(crate) sites: Table<SiteId, Site>,
    pub(crate) armies: Table<ArmyId, Army>,
    pub(crate) troops: Table<Post, Troops>,
    pub(crate) census: Arc<Census>,
    pub(crate) stores: Table<Purse, Stores>,
    /// How much of each good there should be in all the stores together.
    pub(crate) ledger: ShortMap<Key, i128>,
    pub(crate) forts: Table<FortId, Fort>,
    /// The months for which each starving garrison has been cut off.
    pub(crate) hunger: Table<Stronghold, u32>,
    pub(crate) houses: Table<HouseId, House>,
    pub(crate) scouted: Table<LordId, Reports>,
    pub(crate) matches: Table<MatchId, Match>,
    pub(crate) mines: Table<SiteId, Holding>,
    pub(crate) tournament: Option<Tournament>,
    pub(crate) battles: Tally,
    /// The record that last revoked each lord's tokens, or the operator's.
    pub(crate) revocations: Table<Option<LordId>, u64>,
    pub(crate) waits: Table<Subject, Waits>,
    pub(crate) season: Season,
    pub(crate) leaves: Table<LordId, Leave>,
    pub(crate) former_names: Table<Subject, Vec<Name>>,
    pub(crate) last_orders: Table<LordId, LastOrder>,
    /// Set only by [`World::with_hindsight`].
    #[serde(skip)]
    pub(crate) hindsight: Option<Arc<Renamings>>,
    #[serde(skip)]
    pub(crate) receipts: Receipts,
    /// Whether a receipt leaves out the most of a long reply, because a log is at hand that has it.
    #[serde(skip)]
    pub(crate) abridges_replies: bool,
    /// Whether its records are dropped as soon as they are applied.
    #[serde(skip)]
    pub(crate) is_unlogged: bool,
    #[serde(skip)]
    pub(crate) crowds: Crowds,
}

/// What a snapshot holds, in order.
#[doc(hidden)]
#[derive(Deserialize)]
pub struct Snapshot(World, Receipts);

impl World {
    /// Folds in the next record.
    ///
    /// # Panics
    ///
    /// If it is a founding whose `[state]` table cannot be read, as after it has been edited.
    pub fn apply(&mut self, record: &Record) {
        self.seq = record.seq;
        self.time = record.time;
        self.event_count += record.events.len() as u64;
        match &record.input {
            Input::Timer(timer) => self.timers.remove(timer),
            Input::Order(order, answer) => {
                if let (Some(lord), Answer::Accepted(_)) = (order.by, answer)
                    && self.lords.get(lord).is_some_and(|lord| !lord.bot)
                {
                    let command = order.command.clone();
                    self.last_orders.insert(lord, LastOrder { time: record.time, command });
                }
                let abridged = order.ticket.as_ref().filter(|_| self.abridges_replies);
                let abridged = abridged.and_then(|_| answer.abridged());
                let answer = abridged.as_ref().unwrap_or(answer);
                self.receipts.remember(order, record.seq, record.time, answer);
            }
            Input::Founding(founding) => {
                (self.seed, self.rules) = (founding.seed, founding.rules.clone());
                self.sky_seed = Dice::derive_seed(founding.seed, "weather", 0, &[]);
            }
            Input::Upgrade => {}
        }
        for logged in &record.events {
            logged.event.apply(self);
        }
    }

    /// The number of the last record folded in.
    pub fn seq(&self) -> u64 {
        self.seq
    }

    /// The time of the last record folded in.
    pub fn time(&self) -> WorldTime {
        self.time
    }

    /// How many events there have been.
    pub fn event_count(&self) -> u64 {
        self.event_count
    }

    /// How many battles there have been.
    pub fn battle_count(&self) -> u64 {
        self.battles.total()
    }

    /// How many battles `engine` has fought.
    #[doc(hidden)]
    pub fn battles_by(&self, engine: Engine) -> u64 {
        self.battles.by(engine)
    }

    /// The rules revision that the world runs under.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    /// The rules in force.
    pub fn rules(&self) -> &Ruleset {
        &self.rules
    }

    /// A hash of the state, in hex. It leaves out how far the log has got, so a refused order does
    /// not change it. Digests compare only under one [`STATE_LAYOUT`].
    pub fn digest(&self) -> String {
        let state = World { seq: 0, time: WorldTime::ZERO, event_count: 0, ..self.clone() };
        let mut hasher = blake3::Hasher::new();
        let mut buffered = BufWriter::with_capacity(1 << 16, &mut hasher);
        codec::write(&mut buffered, STATE_LAYOUT, &state);
        buffered.flush().expect("a hasher takes any bytes");
        drop(buffered);
        hasher.finalize().to_hex().to_string()
    }

    /// The state as bytes, with the window of order ids. Long replies are abridged, as a shard
    /// keeps them, so that the same records always give the same bytes.
    #[doc(hidden)]
    pub fn snapshot(&self) -> Vec<u8> {
        let (mut bytes, mut receipts) = (Vec::new(), self.receipts.clone());
        if !self.abridges_replies {
            receipts.abridge();
        }
        codec::write(&mut bytes, STATE_LAYOUT, &(self, &receipts));
        bytes
    }

    /// Reads a [`World::snapshot`].
    #[doc(hidden)]
    pub fn from_snapshot(bytes: &[u8]) -> Result<World, Unreadable> {
        let Snapshot(world, receipts) = codec::read(bytes, STATE_LAYOUT)?;
        Ok(World { receipts, ..world })
    }
}
