//! The figures of a whole realm, by which a designer judges a season.

use std::cmp::Reverse;

use crate::model::World;
use crate::model::battles::Engine;
use crate::model::troops::Census;
use crate::prelude::*;

impl World {
    /// The lord with the most villages; of equals, the one with the most Renown, and then the first.
    #[doc(hidden)]
    pub fn lord_with_most_villages(&self) -> Option<&Name> {
        let lords = self.lords.iter().map(|(_, lord)| lord);
        lords.min_by_key(|lord| Reverse((lord.villages.len(), lord.renown))).map(|lord| &lord.name)
    }

    /// How the villages are shared out, and how much has happened since the world was `earlier`.
    #[doc(hidden)]
    pub fn totals_since(&self, earlier: &World) -> Value {
        let since = |total: &dyn Fn(&World) -> u64| total(self) - total(earlier);
        let by_unit = |men: fn(&Census) -> &Counts| -> Value {
            let of = |unit| since(&|world| men(&world.census).get(unit));
            self.rules.units.keys().map(|unit| (unit.as_str(), of(unit))).collect()
        };
        let battles =
            Engine::ALL.iter().map(|it| (it.name(), since(&|world| world.battles_by(*it))));
        json!({
            "villages": self.share_of_villages(),
            "evictions": since(&|world| world.lords.iter().map(|(_, lord)| lord.evictions).sum()),
            "battles": Value::from_iter(battles),
            "raised": by_unit(|census| &census.raised),
            "lost": by_unit(|census| &census.dead),
        })
    }

    fn share_of_villages(&self) -> Value {
        let mut held = Vec::from_iter(self.lords.iter().map(|(_, lord)| lord.villages.len()));
        held.sort_unstable();
        let at = |place: usize| held.get(place).copied().unwrap_or(0);
        let (all, last) = (self.villages.len(), held.len().saturating_sub(1));
        json!({
            "all": all,
            "leader": at(last),
            "median": (at(last / 2) + at(last.div_ceil(2))) as f64 / 2.0,
            "leader_share": at(last) as f64 / all.max(1) as f64,
        })
    }
}
