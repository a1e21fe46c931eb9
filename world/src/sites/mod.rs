//! Dens, camps, old-realm castles and mines: appearing, being cleared and growing back.

mod kinds;

pub(crate) use self::kinds::{SiteKind, SiteKinds};
use crate::founding::Stated;
use crate::names::Space;
use crate::prelude::*;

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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Appeared { name, province, .. } => {
                format!("{name} appears in {}", cast.name(province))
            }
            Event::Cleared { site } => format!("{} is cleared", cast.name(site)),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    Regrow { name: Name, kind: Key, province: ProvinceId },
}

impl Timer {
    pub fn fire(&self, d: &mut Decision) {
        let Timer::Regrow { name, kind, province } = self;
        let name = d.world.free_name(Space::Places, name);
        appear(d, &name, kind, *province, Given::default());
    }

    pub fn tell(&self, _: &Cast) -> String {
        let Timer::Regrow { name, .. } = self;
        format!("{name} grows back")
    }
}

/// What a scenario gives a site in place of the dice.
#[derive(Default)]
pub(crate) struct Given<'a> {
    troops: Option<&'a Counts>,
    hoard: Option<&'a Counts>,
}

pub(crate) fn appear(d: &mut Decision, name: &Name, kind: &Key, at: ProvinceId, given: Given) {
    let rules = &d.rules.sites[kind];
    let (troops, hoard) = rules.draw(&mut d.dice("site", &[name]));
    let hoard = given.hoard.cloned().unwrap_or(hoard);
    let site = d.introduce(SiteId, name);
    let appeared =
        Event::Appeared { site, name: name.clone(), kind: kind.clone(), province: at, hoard };
    // Those of a new world are no news.
    d.emit(if d.firing.is_some() { Audience::Everyone } else { Audience::Operator }, appeared);
    d.raise(Post::Site(site), given.troops.unwrap_or(&troops));
}

/// Takes a site off the map, with whoever is left in it.
pub(crate) fn clear(d: &mut Decision, id: SiteId) {
    for post in [Post::Site(id), Post::Band(id)] {
        d.kill(post, &d.troops(post).counts(), "scattered");
    }
    d.emit(Audience::Everyone, Event::Cleared { site: id });
    let Site { name, kind, province, .. } = d.world.sites[id].clone();
    if let Some(wait) = d.rules.sites[&kind].regrows.filter(|_| d.has(Force::Regrowth)) {
        d.after(wait, Timer::Regrow { name, kind, province });
    }
}

pub(crate) fn view(view: &View, id: SiteId) -> Value {
    let site = &view.world.sites[id];
    let mut seen = json!({ "kind": site.kind, "province": view.name(site.province) });
    crate::matches::describe_mine(view, id, &mut seen);
    if view.viewer.is_none() {
        seen["troops"] = json!(view.world.troops_at(Post::Site(id)).counts());
        seen["hoard"] = json!(site.hoard);
    } else {
        seen["scouted"] = crate::scouting::describe(view, crate::march::Target::Site(id));
    }
    seen
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedSite {
    pub kind: Key,
    pub province: Name,
    pub troops: Option<Counts>,
    pub hoard: Option<Counts>,
    /// Of a mine.
    pub holder: Option<Name>,
}

pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.sites.each("sites", |name, StatedSite { kind, province, troops, hoard, .. }| {
        d.world.check_free(Space::Places, name).map_err(|r| r.at(""))?;
        let province = d.world.province_named(province).map_err(|r| r.at("province"))?;
        if !d.rules.sites.contains_key(kind) {
            return Err(Invalid::unknown("kind", "kind of site", kind, d.rules.sites.keys()));
        }
        troops.iter().try_for_each(|troops| d.rules.check_muster("troops", troops))?;
        hoard.iter().try_for_each(|hoard| d.rules.check_goods("hoard", hoard))?;
        appear(d, name, kind, province, Given { troops: troops.as_ref(), hoard: hoard.as_ref() });
        Ok(())
    })
}
