//! Part of a world, as the keys of a scenario that founds that part again.

use std::collections::BTreeSet;

use serde_json::Map;

use super::stated::state;
use crate::base::MOST;
use crate::model::founding::Founding;
use crate::model::log::mentions;
use crate::model::{Force, Post, Purse, World};
use crate::prelude::*;
use crate::ruleset::GOLD;

impl World {
    /// What `subject` cannot be stated without: its lord first, if it has one, then its province,
    /// an army's whole errand or a match's players.
    #[doc(hidden)]
    pub fn needs(&self, subject: Subject) -> Vec<Subject> {
        let mut needed = Vec::from_iter(self.owner_of(subject).map(Subject::Lord));
        needed.extend(self.province_of(subject).map(Subject::Province));
        match subject {
            Subject::Army(id) => mentions::collect(&self.armies.get(id), &mut needed),
            Subject::Match(id) => mentions::collect(&self.matches.get(id), &mut needed),
            _ => {}
        }
        needed
    }

    /// What lies next to `subject`: a lord's holdings, or a province's borders, owner and contents.
    #[doc(hidden)]
    pub fn neighbours(&self, subject: Subject) -> Vec<Subject> {
        let mut near = Vec::new();
        match subject {
            Subject::Lord(id) => mentions::collect(&self.lords.get(id), &mut near),
            Subject::Province(id) => {
                mentions::collect(&(self.provinces.get(id), self.map.land(id)), &mut near)
            }
            Subject::Village(id) => mentions::collect(&self.villages.get(id), &mut near),
            Subject::House(id) => mentions::collect(&self.houses.get(id), &mut near),
            _ => {}
        }
        near
    }

    /// The keys of a scenario, other than its rules and steps, whose world is this one at `now`
    /// with only the subjects that are `kept`. Those must include all that they
    /// [need](World::needs). Its bots do not play.
    #[doc(hidden)]
    pub fn excerpt(&self, now: WorldTime, kept: &BTreeSet<Subject>) -> Result<Value, Invalid> {
        let mut forces = self.forces.clone();
        forces.remove(&Force::Bots);
        let mut keys = json!({ "start": now.to_string(), "forces": forces });
        for &subject in kept {
            if let Some((name, entry)) = self.name_of(subject).zip(self.listing(subject, now, kept))
            {
                keys[subject.collection()][name.as_str()] = entry;
            }
        }
        let mut listed = World::default();
        listed.apply(&Founding::stated(self.seed, self.rules.clone(), &keys).decide()?);
        let mut world = World { time: now, ..self.clone() };
        world.settle_goods();
        listed.settle_goods();
        keys["state"] = state::difference(&listed, &world, &|subject| kept.contains(&subject));
        let mut whole = json!({ "seed": self.seed });
        crate::text::merge(&mut whole, keys);
        Ok(whole)
    }

    /// As much of `subject` as a scenario's plain tables can say. The rest goes in `[state]`.
    fn listing(&self, subject: Subject, now: WorldTime, kept: &BTreeSet<Subject>) -> Option<Value> {
        let name = |subject: Subject| self.name_of(subject).filter(|_| kept.contains(&subject));
        let troops = |post| self.troops_at(post).counts();
        let entry = match subject {
            Subject::Province(id) => {
                let land = self.map.land(id);
                let linked = |wanted: fn(bool, bool) -> bool| -> Vec<&Name> {
                    let links = land
                        .links
                        .iter()
                        .filter(|link| link.to > id && wanted(link.road, link.river));
                    links.filter_map(|link| name(link.to.into())).collect()
                };
                json!({
                    "terrain": land.terrain,
                    "owner": self.provinces[id].owner.and_then(|lord| name(lord.into())),
                    "links": linked(|road, river| !road && !river),
                    "roads": linked(|road, _| road),
                    "rivers": linked(|_, river| river),
                    "x": land.x,
                    "y": land.y,
                })
            }
            Subject::Lord(id) => {
                let gold = self.held(Purse::Treasury(id), &GOLD, now);
                json!({ "gold": gold.min(MOST), "renown": self.lords[id].renown.min(MOST) })
            }
            Subject::Village(id) => json!({
                "lord": name(self.villages[id].lord.into()),
                "province": name(self.villages[id].province.into()),
                "stores": self.contents(Purse::Village(id), now).map(|_, n| n.min(MOST)),
                "troops": troops(Post::Village(id)),
            }),
            Subject::Site(id) => json!({
                "kind": self.sites[id].kind,
                "province": name(self.sites[id].province.into()),
                "troops": troops(Post::Site(id)),
                "hoard": self.sites[id].hoard,
            }),
            _ => return None,
        };
        let Value::Object(entry) = entry else { return None };
        let says_something = |(_, value): &(String, Value)| !value.is_null() && *value != json!([]);
        Some(entry.into_iter().filter(says_something).collect::<Map<_, _>>().into())
    }
}
