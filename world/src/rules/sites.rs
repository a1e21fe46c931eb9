//! Dens, camps, old-realm castles and mines: appearing, being cleared and growing back.

use crate::model::names::Space;
use crate::model::sites::{Event, Site, Timer};
use crate::model::{Audience, Force, Post};
use crate::prelude::*;
use crate::rules::Decision;
use crate::ruleset::{Bounds, SiteKind};

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    let Timer::Regrow { name, kind, province } = timer;
    // The rules may have lost this kind since the site was cleared.
    if d.rules.sites.contains_key(kind) {
        let name = d.world.free_name(Space::Places, name);
        appear(d, &name, kind, *province, Given::default());
    }
}

/// What a scenario gives a site in place of the dice.
#[derive(Default)]
pub(crate) struct Given<'a> {
    pub troops: Option<&'a Counts>,
    pub hoard: Option<&'a Counts>,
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

impl SiteKind {
    /// The garrison and hoard of a new site.
    fn draw(&self, dice: &mut Dice) -> (Counts, Counts) {
        let mut draw = |bounds: &Bounds| -> Counts {
            bounds
                .iter()
                .map(|(key, [low, high])| (key.clone(), dice.between(*low, *high)))
                .collect()
        };
        let (mut troops, hoard) = (draw(&self.garrison), draw(&self.hoard));
        self.leader.iter().for_each(|leader| troops.add(leader, 1));
        (troops, hoard)
    }
}
