//! Sentences about the movements of goods and men.

use crate::model::{Cast, Purse, goods, troops};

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
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Moved { from, to, goods, reason } = self else { return None };
        let reason = reason.replace('_', " ");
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
                let cause = cause.replace('_', " ");
                Some(format!("{} loses {men} ({cause})", cast.name(post.subject())))
            }
        }
    }
}
