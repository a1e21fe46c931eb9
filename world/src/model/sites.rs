//! Dens, camps, old-realm castles and mines, and the raiders who come from them.

use crate::model::World;
use crate::model::names::Space;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RaidTimer {
    Raiders(VillageId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub name: Name,
    pub kind: Key,
    pub province: ProvinceId,
    pub hoard: Counts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Appeared { site: SiteId, name: Name, kind: Key, province: ProvinceId, hoard: Counts },
    Cleared { site: SiteId },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Regrow { name: Name, kind: Key, province: ProvinceId },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self.clone() {
            Event::Appeared { site, name, kind, province, hoard } => {
                world.names.insert(&name, site);
                world.provinces.update(province, |province| province.sites.push(site));
                world.sites.insert(site, Site { name, kind, province, hoard });
            }
            Event::Cleared { site } => {
                let Some(gone) = world.sites.remove(site) else { return };
                world.names.remove(Space::Places, &gone.name);
                world.provinces.update(gone.province, |p| p.sites.retain(|other| *other != site));
            }
        }
    }
}
