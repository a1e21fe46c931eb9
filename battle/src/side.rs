//! The two sides of any battle.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the two sides of a battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The side that started the fight.
    Attacker,
    /// The side that was attacked.
    Defender,
}

impl Side {
    /// Both sides, attacker first.
    pub const BOTH: [Side; 2] = [Side::Attacker, Side::Defender];

    /// The opposing side.
    #[must_use]
    pub fn other(self) -> Side {
        match self {
            Side::Attacker => Side::Defender,
            Side::Defender => Side::Attacker,
        }
    }

    /// Whichever of the two is this side's.
    #[doc(hidden)]
    pub fn pick<T>(self, attacker: T, defender: T) -> T {
        match self {
            Side::Attacker => attacker,
            Side::Defender => defender,
        }
    }

    /// This side's place in [`Side::BOTH`].
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::Attacker => "attacker",
            Side::Defender => "defender",
        })
    }
}
