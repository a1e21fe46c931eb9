//! Wolves, bandits and old-realm troops, who come to each village from a site nearby.

use crate::model::march::{Errand, Home, Target};
use crate::model::names::{Space, suffixed};
use crate::model::sites::RaidTimer;
use crate::model::{Force, Post};
use crate::prelude::*;
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &RaidTimer) {
    let RaidTimer::Raiders(id) = *timer;
    await_raiders(d, id);
    let (world, village) = (d.world, &d.world.villages[id]);
    if !d.world.may_attack(None, village.lord, d.now) {
        return;
    }
    let nearby = world.map.nearby(village.province, d.rules.raid.reach);
    let sites = nearby.iter().flat_map(|(province, _)| &world.provinces[*province].sites);
    let raids = |site: &SiteId| !d.rules.sites[&world.sites[*site].kind].raiders.is_empty();
    let sites: Vec<SiteId> = sites.copied().filter(raids).collect();
    if let Some(site) = d.dice("raiders", &[&village.name]).pick(&sites) {
        send_band(d, *site, id);
    }
}

/// Sets the time of the next raid on a village.
pub(crate) fn await_raiders(d: &mut Decision, village: VillageId) {
    if d.has(Force::Raiders) {
        let [soonest, latest] = d.rules.raid.every.map(Span::millis);
        let name = d.name_of(village).map_or("", Name::as_str);
        let wait = d.dice("next raid", &[name]).between(soonest, latest);
        d.after(Span::from_millis(wait), RaidTimer::Raiders(village));
    }
}

/// Fills up a site's band to the size that the victim's Renown draws, and sends it out.
fn send_band(d: &mut Decision, id: SiteId, target: VillageId) {
    let (site, village) = (&d.world.sites[id], &d.world.villages[target]);
    let growth = d.world.lords[village.lord].renown / d.rules.raid.growth_renown;
    let wanted =
        d.rules.sites[&site.kind].raiders.times(1 + growth.min(d.rules.raid.greatest_growth));
    d.raise(Post::Band(id), &wanted.less(&d.troops(Post::Band(id)).counts()));
    let band = d.troops_mut(Post::Band(id)).take(&wanted);
    let name = d.world.free_name(Space::Armies, &suffixed(&site.name, "raiders"));
    let marcher = d.muster(&name, None, Some(Home::Site(id)), site.province, band);
    match d.way(&marcher, village.province) {
        Some(way) => d.send(&marcher, Errand::Raid(Target::Village(target)), way, None),
        None => {
            d.transfer_troops(Post::Army(marcher.army), Post::Band(id));
            d.disband(marcher.army, Some(id.into()));
        }
    }
}
