//! Which values of its subjects a record can have changed, so that a search passes over the rest.

use super::Path;
use crate::model::{AnyEvent, Record, founding, lords, march, villages, war};
use crate::prelude::*;

/// A set of kinds of change. Indexes store these bits, so raise their layout when one is redefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aspects(pub u8);

impl Aspects {
    /// Every record has this one.
    pub const ANY: Aspects = Aspects(1);

    /// An army is mustered or disbanded.
    pub const LINEAGE: Aspects = Aspects(1 << 1);

    const RENOWN: Aspects = Aspects(1 << 2);

    const TROOPS: Aspects = Aspects(1 << 3);

    const GOODS: Aspects = Aspects(1 << 4);

    const HOLDINGS: Aspects = Aspects(1 << 5);

    const ALL: Aspects = Aspects(u8::MAX);

    /// What a record about the subject of `path` must have, to have changed the value there.
    pub fn of(path: &Path) -> Aspects {
        let [collection, _, key, ..] = path.parts() else { return Aspects::ANY };
        match (&*Name::fold(collection), &*Name::fold(key)) {
            ("lords", "renown") => Aspects::RENOWN,
            ("villages" | "armies", "troops") => Aspects::TROOPS,
            ("lords", "gold") | ("villages", "stores") | ("armies", "loot") => Aspects::GOODS,
            ("lords", "villages" | "joined" | "bot")
            | ("villages", "lord" | "province")
            | ("provinces", "owner" | "terrain" | "villages") => Aspects::HOLDINGS,
            _ => Aspects::ANY,
        }
    }

    /// Whether the two sets have a kind in common.
    pub fn meets(self, other: Aspects) -> bool {
        self.0 & other.0 != 0
    }
}

impl Record {
    /// Each of its subjects' names, with the kinds of change that it may make to that subject.
    #[doc(hidden)]
    pub fn aspects_by_name(&self) -> impl Iterator<Item = (&Name, Aspects)> {
        let all = self.aspects();
        // A village is named whenever a neighbour changes hands, and keeps its lord for months.
        self.subjects().map(move |(subject, name)| match subject {
            Subject::Village(id) if all.meets(Aspects::HOLDINGS) && !self.settles_lord_of(id) => {
                (name, Aspects(all.0 & !Aspects::HOLDINGS.0))
            }
            _ => (name, all),
        })
    }

    fn settles_lord_of(&self, id: VillageId) -> bool {
        use villages::Event::{ChangedHands, Founded};
        self.events.iter().any(|logged| match *logged.event {
            AnyEvent::Villages(Founded { village, .. } | ChangedHands { village, .. }) => {
                village == id
            }
            AnyEvent::Founding(founding::Event::Restated { .. }) => true,
            _ => false,
        })
    }

    /// The kinds of change that it makes.
    #[doc(hidden)]
    pub fn aspects(&self) -> Aspects {
        let each = self.events.iter().map(|logged| match *logged.event {
            AnyEvent::Founding(founding::Event::Charted { .. })
            | AnyEvent::Lords(lords::Event::Joined { .. })
            | AnyEvent::Villages(villages::Event::Founded { .. }) => Aspects::ALL,
            AnyEvent::March(march::Event::Mustered { .. } | march::Event::Disbanded { .. }) => {
                Aspects(Aspects::LINEAGE.0 | Aspects::TROOPS.0 | Aspects::GOODS.0)
            }
            AnyEvent::Lords(_) => Aspects::RENOWN,
            // Queued recruits join a garrison with no event of their own.
            AnyEvent::Troops(_) | AnyEvent::Works(_) | AnyEvent::Training(_) => Aspects::TROOPS,
            AnyEvent::Goods(_) => Aspects::GOODS,
            AnyEvent::Villages(_)
            | AnyEvent::Provinces(_)
            | AnyEvent::War(war::Event::Conquered { .. }) => Aspects::HOLDINGS,
            _ => Aspects::ANY,
        });
        Aspects(each.fold(Aspects::ANY.0, |all, more| all | more.0))
    }
}
