//! Sentences about the movements of goods and men.

use crate::model::{Cast, Purse, goods, troops};
use crate::prelude::*;

impl Purse {
    fn tell(self, cast: &Cast) -> String {
        match self {
            Purse::Outside => "outside".into(),
            Purse::Treasury(lord) => format!("{}'s treasury", cast.name(lord)),
            Purse::Village(village) => cast.name(village).into(),
            Purse::Army(army) => cast.name(army).into(),
            Purse::Cart(lord, _) => format!("{}'s cart", cast.name(lord)),
        }
    }
}

impl goods::Event {
    /// If an army's loot is lost by this, the army and how. That is booked, and is news all the same.
    pub(in crate::view) fn spill(&self) -> Option<(ArmyId, &'static str)> {
        let Self::Moved { from: Purse::Army(army), to: Purse::Outside, reason, .. } = self else {
            return None;
        };
        let how = match reason.as_str() {
            "no_room" => "for which the stores have no room",
            "left_on_the_field" => "which it has too few men left to carry",
            "lost_with_the_army" => "which it was carrying",
            _ => return None,
        };
        Some((*army, how))
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Moved { from, to, goods, reason } = self else { return None };
        if let Some((army, spill)) = self.spill() {
            return Some(format!("{} loses {goods}, {spill}", cast.name(army)));
        }
        let reason = reason.words();
        Some(match (from, to) {
            (Purse::Outside, to) => format!("{} gains {goods} ({reason})", to.tell(cast)),
            (from, Purse::Outside) => format!("{} parts with {goods} ({reason})", from.tell(cast)),
            (from, to) => {
                format!("{goods} from {} to {} ({reason})", from.tell(cast), to.tell(cast))
            }
        })
    }
}

impl troops::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        match self {
            Self::Posted { .. } => None,
            Self::Raised { post, men } => {
                Some(format!("{} gains {men}", cast.name(post.subject())))
            }
            Self::Died { post, men, cause } => {
                let cause = cause.words();
                Some(format!("{} loses {men} ({cause})", cast.name(post.subject())))
            }
        }
    }
}
