//! The books: every movement of goods, men and Renown, with its reason and its counterparty.
//!
//! Nothing here is stored in the log. A record and the world that it met give [`Posting`]s, which
//! can be cached, and a [`Reckoning`] turns those into [`Movement`]s that add up exactly.

mod balance;
mod entering;
mod goods;
mod plunder;
mod reckoning;
mod selection;
mod troops;

pub use self::balance::Course;
pub use self::entering::Entering;
pub use self::reckoning::{Movement, OPENING, Reckoning};
pub use self::selection::Selection;
use crate::model::renaming::Renamings;
use crate::model::{Post, Purse, World};
use crate::prelude::*;

/// A kind of place in which something is kept. Caches store its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Holding {
    /// What an army carries. It is first, since loot is followed to where it is unloaded.
    Loot,
    /// A lord's gold.
    Treasury,
    /// A village's goods.
    Stores,
    /// What is on all of a lord's carts.
    Carts,
    /// A village's troops.
    Garrison,
    /// An army's troops.
    Army,
    /// A fort's troops.
    Fort,
    /// A site's troops.
    Site,
    /// A site's raiders, between raids.
    Band,
    /// All the prisoners that a lord holds.
    Prison,
    /// A lord's Renown.
    Renown,
}

impl Holding {
    /// Every holding, in order.
    pub const ALL: [Holding; 11] = {
        use Holding::*;
        [Loot, Treasury, Stores, Carts, Garrison, Army, Fort, Site, Band, Prison, Renown]
    };

    /// The parts of its path on either side of a name.
    pub fn place(self) -> (&'static str, &'static str) {
        match self {
            Holding::Loot => ("armies", "loot"),
            Holding::Treasury => ("lords", "gold"),
            Holding::Stores => ("villages", "stores"),
            Holding::Carts => ("lords", "carts"),
            Holding::Garrison => ("villages", "troops"),
            Holding::Army => ("armies", "troops"),
            Holding::Fort => ("forts", "troops"),
            Holding::Site => ("sites", "troops"),
            Holding::Band => ("sites", "raiders"),
            Holding::Prison => ("lords", "prisoners"),
            Holding::Renown => ("lords", "renown"),
        }
    }

    fn of_purse(purse: Purse) -> Option<(Holding, Subject)> {
        match purse {
            Purse::Outside => None,
            Purse::Treasury(lord) => Some((Holding::Treasury, lord.into())),
            Purse::Village(village) => Some((Holding::Stores, village.into())),
            Purse::Army(army) => Some((Holding::Loot, army.into())),
            Purse::Cart(lord, _) => Some((Holding::Carts, lord.into())),
        }
    }

    fn of_post(post: Post) -> Holding {
        match post {
            Post::Village(_) => Holding::Garrison,
            Post::Army(_) => Holding::Army,
            Post::Site(_) => Holding::Site,
            Post::Band(_) => Holding::Band,
            Post::Fort(_) => Holding::Fort,
            Post::Prison { .. } => Holding::Prison,
        }
    }
}

/// One holding under one lord. A village that changes hands becomes another holder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Holder {
    /// Its kind.
    pub holding: Holding,
    /// The name of its lord, village, army, fort or site.
    pub name: Name,
    /// Whose it is. Sites and raiders are nobody's.
    pub lord: Option<Name>,
}

impl Holder {
    /// Gives it and its lord their latest names, so that an account runs on through a renaming.
    pub fn rename(&mut self, renamings: &Renamings) {
        let named = [(self.holding.place().0, Some(&mut self.name)), ("lords", self.lord.as_mut())];
        for (collection, name) in named {
            name.into_iter().for_each(|name| renamings.update(collection, name));
        }
    }
}

/// One good or unit of one holder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Account {
    /// Who keeps it.
    pub holder: Holder,
    /// The good, the unit, or `renown`.
    pub item: Key,
}

/// What one record did to one account.
#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    /// The record.
    pub seq: u64,
    /// Its time.
    pub time: WorldTime,
    /// The account.
    pub account: Account,
    /// What it did.
    pub change: Change,
}

/// The two things that can happen to an account.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Something came in or went out.
    Moved {
        /// Less than 0 if it went out.
        amount: i64,
        /// Such as `loot` or `recruits`.
        reason: Key,
        /// Whom it came from, went to or was lost to, if anyone.
        other: Option<Holder>,
    },
    /// It changes by itself in another way from now on.
    Course(Course),
}

/// The item of a lord's Renown.
const RENOWN: Key = Key::known("renown");
/// The reason for what a village or a fort holds when it changes hands.
const CONQUEST: Key = Key::known("conquest");
/// The reason for a change that no event accounts for. It shows a fault in this module.
const UNEXPLAINED: Key = Key::known("unexplained");
const TRAINED: Key = Key::known("trained");

fn signed(amount: u64) -> i64 {
    i64::try_from(amount).unwrap_or(i64::MAX)
}

impl World {
    fn holder(&self, holding: Holding, subject: Subject) -> Option<Holder> {
        let lord = self.lord_of(subject).and_then(|lord| self.name_of(lord)).cloned();
        Some(Holder { holding, name: self.name_of(subject)?.clone(), lord })
    }
}
