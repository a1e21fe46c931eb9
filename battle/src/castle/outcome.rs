//! How a battle came out.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Key, Side};

/// The result of a castle battle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastleOutcome)]
pub struct Outcome {
    /// Who won.
    pub winner: Side,
    /// Why.
    pub ending: Ending,
    /// How many ticks were run.
    pub ticks: u32,
    /// Pieces that fell, traps that sprang and moat tiles that were filled.
    pub pieces_destroyed: u32,
    /// The attacker's dead.
    pub attacker: Losses,
    /// The defender's dead.
    pub defender: Losses,
    /// Each piece that was hurt or destroyed, in order.
    pub damage: Vec<PieceDamage>,
}

impl Outcome {
    /// The dead of one side.
    pub fn losses(&self, side: Side) -> &Losses {
        side.pick(&self.attacker, &self.defender)
    }
}

/// What ended a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastleEnding)]
pub enum Ending {
    /// A commander held a tile beside the keep: the attacker's only way to win.
    KeepTaken,
    /// The last attacking commander died, with some of his men alive.
    CommandersFell,
    /// The last attacker died.
    WipedOut,
    /// The time limit passed.
    TimeUp,
    /// The attackers had no commander, and did not fight.
    NoCommander,
}

impl Ending {
    /// The side that wins by it.
    pub fn winner(self) -> Side {
        if self == Ending::KeepTaken { Side::Attacker } else { Side::Defender }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Ending::KeepTaken => "the keep was taken",
            Ending::CommandersFell => "every attacking commander fell",
            Ending::WipedOut => "the attackers were wiped out",
            Ending::TimeUp => "time ran out",
            Ending::NoCommander => "the attackers had no commander",
        })
    }
}

/// The dead of one side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastleLosses)]
pub struct Losses {
    /// All of them.
    pub lost: u64,
    /// By unit. A unit that lost nobody is left out.
    pub lost_by_unit: BTreeMap<Key, u64>,
    /// For each group of the side's `troops`, in order.
    pub lost_by_group: Vec<u64>,
}

/// What is left of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastlePieceDamage)]
pub struct PieceDamage {
    /// Its place, from 0, in the list that [`lay_out`](super::lay_out) gives.
    pub piece: u32,
    /// The hit points to store, with wall strength taken off again; 0 if it was destroyed.
    pub hp: u32,
}
