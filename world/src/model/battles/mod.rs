//! Battles of any engine: how they are set up, fought, logged and reported.

mod engines;
mod losses;

use std::collections::BTreeMap;

pub(crate) use self::engines::Fight;
pub use self::engines::{Engine, Outcome, Replay, Setup};
use crate::model::World;
use crate::prelude::*;

/// How many of a lord's latest battles stay in their reports. Applying reads it, so it is part
/// of the stored format.
const REPORTS_KEPT: usize = 30;

/// One battle as the log holds it: enough to tell it, and to fight it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battle {
    pub(crate) number: u64,
    pub(crate) time: WorldTime,
    /// What brought it about, such as `raid` or `sally`.
    pub(crate) occasion: Key,
    pub(crate) place: (Subject, Name),
    pub(crate) attacker: Party,
    pub(crate) defender: Party,
    pub(crate) seed: u64,
    pub(crate) fight: Fight,
    pub(crate) loot: Counts,
    /// Buildings.
    pub(crate) razed: Vec<Key>,
    pub(crate) damaged: Vec<Key>,
}

/// One side of a battle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Party {
    /// The army, village, site or fort.
    pub body: (Subject, Name),
    pub lord: Option<(LordId, Name)>,
    pub troops: Counts,
    /// The dead and the captured.
    pub lost: Counts,
    pub renown: i64,
}

impl Party {
    pub fn lord(&self) -> Option<LordId> {
        self.lord.as_ref().map(|(lord, _)| *lord)
    }
}

impl Battle {
    /// Its place among the world's battles, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// When it was fought.
    pub fn time(&self) -> WorldTime {
        self.time
    }

    /// The engine that fought it.
    pub fn engine(&self) -> Engine {
        self.fight.engine()
    }

    /// The seed that it was fought with. A player must not learn it.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// What it started from.
    pub fn setup(&self) -> Setup {
        self.fight.setup()
    }

    /// How it came out.
    pub fn outcome(&self) -> Outcome {
        self.fight.outcome()
    }

    /// Who won.
    pub fn winner(&self) -> Side {
        self.fight.winner()
    }

    /// Whether `lord` was on either side.
    pub fn involves(&self, lord: LordId) -> bool {
        self.lords().contains(&Some(lord))
    }

    pub(crate) fn lords(&self) -> [Option<LordId>; 2] {
        [self.attacker.lord(), self.defender.lord()]
    }

    pub(crate) fn party_mut(&mut self, side: Side) -> &mut Party {
        side.pick(&mut self.attacker, &mut self.defender)
    }
}

/// How many battles each engine has fought.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally(BTreeMap<Engine, u64>);

impl Tally {
    pub fn total(&self) -> u64 {
        self.0.values().sum()
    }

    pub fn by(&self, engine: Engine) -> u64 {
        self.0.get(&engine).copied().unwrap_or(0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Fought(Box<Battle>),
}

impl Event {
    pub(crate) fn apply(&self, world: &mut World) {
        let Event::Fought(battle) = self;
        *world.battles.0.entry(battle.engine()).or_default() += 1;
        for lord in battle.lords().into_iter().flatten() {
            world.lords.update(lord, |lord| {
                lord.reports.push_front(battle.number);
                lord.reports.truncate(REPORTS_KEPT);
            });
        }
    }
}
