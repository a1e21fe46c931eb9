//! What the rate of a store is made of.

use super::{Path, View};
use crate::model::{Force, Purse};
use crate::prelude::*;
use crate::ruleset::GOLD;

/// How one good in one store changes by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Makeup {
    /// The path of the amount, such as `villages/Ashford/stores/wood`.
    pub store: Path,
    /// How much there is.
    pub amount: u64,
    /// How much there is room for. A treasury has no limit.
    pub room: Option<u64>,
    /// What the `terms` come to.
    pub per_day: i64,
    /// What makes the good, and what uses it up.
    pub terms: Vec<Term>,
    /// The villages that fill the store.
    pub villages: Vec<Name>,
    /// The kinds of building that make the good.
    pub makers: Vec<String>,
}

/// One thing that adds to a rate, or takes from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = RateTerm)]
#[non_exhaustive]
pub struct Term {
    /// `village`, `building`, `research`, `upkeep` or `corruption`.
    pub source: &'static str,
    /// The village, the kind of building, the topic, the unit, or the lord.
    pub name: String,
    /// How many there are.
    pub count: u64,
    /// What they add in a day, together.
    pub per_day: i64,
}

impl View<'_> {
    /// The makeup of the store whose amount, rate, production or upkeep `path` is, if the viewer
    /// may see it.
    #[doc(hidden)]
    pub fn makeup(&self, path: &Path) -> Option<Makeup> {
        let world = self.world;
        let [top, name, key, rest @ ..] = path.parts() else { return None };
        self.peek(path)?;
        let subject = self.find(top, name)?;
        let good = match (Name::fold(key).as_str(), rest) {
            ("gold", []) => GOLD,
            ("stores" | "rates" | "production" | "upkeep", [good]) => {
                world.rules.goods.keys().find(|known| Name::same(known, good))?.clone()
            }
            _ => return None,
        };
        let (lord, name) = (world.lord_of(subject)?, world.name_of(subject)?.as_str());
        let (purse, villages, store) = match subject {
            Subject::Lord(_) if good == GOLD => {
                let store = Path::from_iter(["lords", name, "gold"]);
                (Purse::Treasury(lord), world.lords[lord].villages.clone(), store)
            }
            Subject::Village(id) if good != GOLD => {
                let store = Path::from_iter(["villages", name, "stores", good.as_str()]);
                (Purse::Village(id), vec![id], store)
            }
            _ => return None,
        };

        let mut terms: Vec<Term> = Vec::new();
        let mut enter = |source: &'static str, name: &str, count: u64, each: u64, sign: i64| {
            let per_day = sign * i64::try_from(each.saturating_mul(count)).unwrap_or(i64::MAX);
            match terms.iter_mut().find(|term| (term.source, &*term.name) == (source, name)) {
                Some(term) => {
                    term.count += count;
                    term.per_day = term.per_day.saturating_add(per_day);
                }
                None if per_day == 0 => {}
                None => terms.push(Term { source, name: name.into(), count, per_day }),
            }
        };
        for &id in villages.iter().filter(|_| world.forces.contains(&Force::Production)) {
            let own = world.rules.village.produces.get(&good);
            enter("village", world.villages[id].name.as_str(), 1, own, 1);
            for (kind, count) in world.working(id).iter() {
                let each = world.rules.buildings[kind].produces.get(&good);
                enter("building", kind.as_str(), count, each, 1);
            }
            for (topic, more) in world.research_yields(id) {
                enter("research", topic.as_str(), 1, more.get(&good), 1);
            }
        }
        let kept = world.payroll(lord).filter(|(_, keeper)| keeper.purse(&good) == Some(purse));
        for (post, _) in kept.filter(|_| world.forces.contains(&Force::Upkeep)) {
            for (unit, men) in world.troops_at(post).bodies().chain(world.in_training(post)) {
                enter("upkeep", unit.as_str(), men, world.rules.units[unit].upkeep.get(&good), -1);
            }
        }
        if good == GOLD {
            let made = terms.iter().map(|term| term.per_day.max(0) as u64);
            let lost = world.corruption(lord, made.fold(0, u64::saturating_add));
            let (count, per_day) = (villages.len() as u64, -(lost.min(i64::MAX as u64) as i64));
            let term = Term { source: "corruption", name: name.into(), count, per_day };
            terms.extend((lost > 0).then_some(term));
        }

        let makers = world.rules.buildings.iter().filter(|(_, kind)| kind.produces.get(&good) > 0);
        Some(Makeup {
            store,
            amount: world.held(purse, &good, self.now),
            room: (good != GOLD).then(|| world.flow(purse, &good).room),
            per_day: world.budget(lord, purse).net(&good),
            terms,
            villages: villages.iter().map(|id| world.villages[*id].name.clone()).collect(),
            makers: makers.map(|(kind, _)| kind.to_string()).collect(),
        })
    }
}
