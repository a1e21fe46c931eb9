//! The JSON of a battle's report: what every battle has, round what its engine says of it.

use holdfast_battle::{castle, field, fort, skirmish};

use crate::model::battles::{Battle, Engine, Fight, Party};
use crate::prelude::*;

/// A battle as both sides are told of it. It holds neither the seed nor the set-up.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct BattleReport {
    #[serde(flatten)]
    pub(super) account: Account,
    /// What else came of it, the weightiest first.
    pub(super) aftermath: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = BattleAccount)]
pub(super) struct Account {
    number: u64,
    time: WorldTime,
    #[serde(flatten)]
    result: ByEngine,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(tag = "engine", rename_all = "snake_case")]
#[schema(as = BattleResult)]
enum ByEngine {
    Castle {
        #[serde(flatten)]
        setting: Setting,
        ending: castle::Ending,
        ticks: u32,
        /// Pieces that fell, traps that sprang and moat tiles that were filled.
        pieces_destroyed: u32,
        attacker: CastleParty,
        defender: CastleParty,
        /// Pieces that were hurt, and still stand.
        pieces_damaged: usize,
    },
    Field {
        #[serde(flatten)]
        setting: Setting,
        ending: field::Ending,
        rounds: u32,
        attacker: FieldParty,
        defender: FieldParty,
    },
    Fort {
        #[serde(flatten)]
        setting: Setting,
        ending: fort::Ending,
        rounds: u32,
        attacker: FortParty,
        defender: FortParty,
        /// What became of the fort, if there was one.
        #[serde(skip_serializing_if = "Option::is_none")]
        fort: Option<fort::FortOutcome>,
    },
    Skirmish {
        #[serde(flatten)]
        setting: Setting,
        ending: skirmish::Ending,
        turns: u16,
        moves: u32,
        attacker: SkirmishParty,
        defender: SkirmishParty,
    },
}

/// What a report has whatever its engine.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = BattleSetting)]
struct Setting {
    /// What brought it about, such as `raid`.
    occasion: Key,
    place: Name,
    /// It in one sentence.
    text: String,
    /// What the attacker carried off.
    loot: Counts,
    /// The buildings that were destroyed.
    razed: Vec<Key>,
    /// The buildings that were put out of work.
    damaged: Vec<Key>,
    winner: Side,
}

/// Who fought on one side.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = BattleParty)]
struct Who {
    /// Its army, village, fort, site or lord.
    name: Name,
    /// Raiders and sites have none.
    #[schema(required)]
    lord: Option<Name>,
    /// No soldier of the world fights in a skirmish or a tournament.
    troops: Counts,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct CastleParty {
    #[serde(flatten)]
    losses: castle::Losses,
    #[serde(flatten)]
    who: Who,
    renown: i64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct FieldParty {
    #[serde(flatten)]
    outcome: field::SideOutcome,
    #[serde(flatten)]
    who: Who,
    lost_by_unit: Counts,
    renown: i64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct FortParty {
    #[serde(flatten)]
    outcome: fort::SideOutcome,
    #[serde(flatten)]
    who: Who,
    lost_by_unit: Counts,
    renown: i64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
struct SkirmishParty {
    #[serde(flatten)]
    tally: skirmish::Tally,
    #[serde(flatten)]
    who: Who,
    renown: i64,
}

impl Account {
    pub(super) fn of(battle: &Battle) -> Account {
        Account { number: battle.number, time: battle.time, result: ByEngine::of(battle) }
    }
}

impl ByEngine {
    fn of(battle: &Battle) -> ByEngine {
        let setting = Setting::of(battle);
        match &battle.fight {
            Fight::Castle(fought) => {
                let outcome = &fought.1;
                let party = |party: &Party, losses: &castle::Losses| {
                    let mut losses = losses.clone();
                    // Where the world's men fought, it counts the captured as well as the dead.
                    if !party.troops.is_empty() {
                        losses.lost_by_unit = party.lost.pairs().collect();
                    }
                    CastleParty { losses, who: Who::of(party), renown: party.renown }
                };
                ByEngine::Castle {
                    setting,
                    ending: outcome.ending,
                    ticks: outcome.ticks,
                    pieces_destroyed: outcome.pieces_destroyed,
                    attacker: party(&battle.attacker, &outcome.attacker),
                    defender: party(&battle.defender, &outcome.defender),
                    pieces_damaged: outcome.damage.iter().filter(|piece| piece.hp > 0).count(),
                }
            }
            Fight::Field(fought) => {
                let outcome = &fought.1;
                let party = |party: &Party, outcome: &field::SideOutcome| FieldParty {
                    outcome: outcome.clone(),
                    who: Who::of(party),
                    lost_by_unit: party.lost.clone(),
                    renown: party.renown,
                };
                ByEngine::Field {
                    setting,
                    ending: outcome.ending,
                    rounds: outcome.rounds,
                    attacker: party(&battle.attacker, &outcome.attacker),
                    defender: party(&battle.defender, &outcome.defender),
                }
            }
            Fight::Fort(fought) => {
                let outcome = &fought.1;
                let party = |party: &Party, outcome: &fort::SideOutcome| FortParty {
                    outcome: outcome.clone(),
                    who: Who::of(party),
                    lost_by_unit: party.lost.clone(),
                    renown: party.renown,
                };
                ByEngine::Fort {
                    setting,
                    ending: outcome.ending,
                    rounds: outcome.rounds,
                    attacker: party(&battle.attacker, &outcome.attacker),
                    defender: party(&battle.defender, &outcome.defender),
                    fort: outcome.fort,
                }
            }
            Fight::Skirmish(fought) => {
                let outcome = &fought.1;
                let party = |party: &Party, tally: &skirmish::Tally| SkirmishParty {
                    tally: tally.clone(),
                    who: Who::of(party),
                    renown: party.renown,
                };
                ByEngine::Skirmish {
                    setting,
                    ending: outcome.ending,
                    turns: outcome.turns,
                    moves: outcome.moves,
                    attacker: party(&battle.attacker, &outcome.attacker),
                    defender: party(&battle.defender, &outcome.defender),
                }
            }
        }
    }
}

impl Setting {
    fn of(battle: &Battle) -> Setting {
        Setting {
            occasion: battle.occasion.clone(),
            place: battle.place.1.clone(),
            text: battle.to_string(),
            loot: battle.loot.clone(),
            razed: battle.razed.clone(),
            damaged: battle.damaged.clone(),
            winner: battle.winner(),
        }
    }
}

impl Who {
    fn of(party: &Party) -> Who {
        let lord = party.lord.as_ref().map(|(_, name)| name.clone());
        Who { name: party.body.1.clone(), lord, troops: party.troops.clone() }
    }
}

impl BattleReport {
    /// Its occasion and its engine.
    pub fn kinds(&self) -> [&str; 2] {
        let (engine, setting) = self.setting();
        [setting.occasion.as_str(), engine.name()]
    }

    /// All that it says in words.
    pub fn sentences(&self) -> impl Iterator<Item = &str> {
        let (_, Setting { text, place, .. }) = self.setting();
        self.aftermath.iter().map(String::as_str).chain([text.as_str(), place.as_str()])
    }

    fn setting(&self) -> (Engine, &Setting) {
        match &self.account.result {
            ByEngine::Castle { setting, .. } => (Engine::Castle, setting),
            ByEngine::Field { setting, .. } => (Engine::Field, setting),
            ByEngine::Fort { setting, .. } => (Engine::Fort, setting),
            ByEngine::Skirmish { setting, .. } => (Engine::Skirmish, setting),
        }
    }
}
