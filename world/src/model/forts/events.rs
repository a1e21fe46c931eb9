//! What is logged of forts, and of any stronghold that starves.

use holdfast_battle::fort::Upgrades;

use super::hunger::Stronghold;
use super::{Formations, Fort, Stat, Work};
use crate::model::World;
use crate::model::march::Camp;
use crate::model::names::Space;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Begun {
        fort: FortId,
        name: Name,
        lord: LordId,
        province: ProvinceId,
    },
    Started {
        fort: FortId,
        work: Work,
    },
    Finished {
        fort: FortId,
        work: Work,
    },
    /// `damage` is all that it has now.
    Damaged {
        fort: FortId,
        damage: Fixed,
    },
    Manned {
        fort: FortId,
        army: ArmyId,
        men: Counts,
    },
    Withdrawn {
        fort: FortId,
        army: ArmyId,
    },
    Seized {
        fort: FortId,
        by: LordId,
    },
    Razed {
        fort: FortId,
    },
    Invested {
        fort: FortId,
        army: ArmyId,
    },
    /// The months for which it has now been cut off.
    Starved {
        place: Stronghold,
        months: u32,
    },
    FormedUp {
        army: ArmyId,
        formations: Formations,
    },
    /// An army that is starving a fort has been before it `since` then.
    Encamped {
        army: ArmyId,
        since: WorldTime,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match *self {
            Event::Begun { fort, ref name, lord, province } => {
                let (name, (kind, damage, artillery, upgrades, work)) =
                    (name.clone(), Default::default());
                world.names.insert(&name, fort);
                world.provinces.update(province, |province| province.fort = Some(fort));
                world.lords.update(lord, |lord| lord.forts.push(fort));
                world.forts.insert(
                    fort,
                    Fort { name, lord, province, kind, damage, artillery, upgrades, work },
                );
            }
            Event::Started { fort, ref work } => {
                world.forts.update(fort, |f| f.work = Some(work.clone()))
            }
            Event::Finished { fort, ref work } => {
                world.forts.update(fort, |fort| fort.finish(work))
            }
            Event::Damaged { fort, damage } => {
                world.forts.update(fort, |fort| fort.damage = damage)
            }
            Event::Withdrawn { fort, .. } => {
                world.forts.update(fort, |f| f.upgrades = Upgrades::default())
            }
            Event::Seized { fort: id, by } => {
                let Some(fort) = world.forts.get_mut(id) else { return };
                let loser = std::mem::replace(&mut fort.lord, by);
                (fort.work, fort.upgrades) = Default::default();
                world.lords.update(loser, |lord| lord.forts.retain(|other| *other != id));
                world.lords.update(by, |lord| lord.forts.push(id));
                world.hunger.remove(Stronghold::Fort(id));
            }
            Event::Razed { fort: id } => {
                let Some(fort) = world.forts.remove(id) else { return };
                world.names.remove(Space::Places, &fort.name);
                world.waits.remove(id.into());
                world.provinces.update(fort.province, |province| province.fort = None);
                world.lords.update(fort.lord, |lord| lord.forts.retain(|other| *other != id));
                world.hunger.remove(Stronghold::Fort(id));
            }
            Event::Starved { place, months: 0 } => drop(world.hunger.remove(place)),
            Event::Starved { place, months } => world.hunger.insert(place, months),
            Event::FormedUp { army, ref formations } => {
                world.armies.update(army, |army| army.formations = formations.clone());
            }
            Event::Encamped { army, since } => {
                world
                    .armies
                    .update(army, |army| army.camp = Some(Camp { since, deployment: Vec::new() }));
            }
            Event::Manned { .. } | Event::Invested { .. } => {}
        }
    }
}

impl Fort {
    pub fn finish(&mut self, work: &Work) {
        self.work = None;
        match work {
            Work::Build(kind) => (self.kind, self.damage) = (Some(kind.clone()), Fixed::ZERO),
            Work::Arm(piece) => self.artillery.add(piece, 1),
            Work::Repair(mended) => self.damage = (self.damage - *mended).max(Fixed::ZERO),
            Work::Drill(Stat::Strength) => self.upgrades.strength += 1,
            Work::Drill(Stat::Toughness) => self.upgrades.toughness += 1,
            Work::Drill(Stat::Morale) => self.upgrades.morale += 1,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    WorkDone(FortId),
    MonthEnds(Stronghold),
    Surrenders(Stronghold),
}
