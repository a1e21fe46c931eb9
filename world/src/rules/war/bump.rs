//! Hostile armies that march towards each other on one link.

use crate::map::Collision;
use crate::model::march::{Errand, Leg};
use crate::model::war::Event;
use crate::model::{Post, World};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::march::{Marcher, Way};

/// Settles who gives way, as the first of such armies is about to end its leg. Returns whether that
/// one is stopped.
///
/// Those who are stopped are turned round, to be back in their province just behind the first of
/// the other side. So that one finds them there, and attacks as any arrival does.
pub(crate) fn bump(d: &mut Decision, id: ArmyId) -> bool {
    let (world, army) = (d.world, &d.world.armies[id]);
    let (here, there) = (army.province, army.next_stop());
    let is_on_link = |army: &ArmyId, towards| is_marching_openly(world, *army, towards);
    if here == there || !is_on_link(&id, there) {
        return false;
    }
    let oncoming = d.enemies_in(there, army.lord).filter(|other| is_on_link(other, here));
    let in_the_way = |other: &ArmyId| !(army.long_march && world.armies[*other].long_march);
    let theirs: Vec<ArmyId> = oncoming.filter(in_the_way).collect();
    let Some(&foe) = theirs.iter().min_by_key(|other| ends(world, **other)) else { return false };
    let is_alongside = |other: &ArmyId| {
        let friend = &world.armies[*other];
        is_on_link(other, there)
            && !world.are_hostile(army.lord, friend.lord)
            && theirs.iter().map(|foe| &world.armies[*foe]).any(|foe| {
                world.are_at_war(friend.lord, foe.lord, d.now)
                    && !(friend.long_march && foe.long_march)
            })
    };
    let ours: Vec<ArmyId> =
        world.provinces[here].armies.iter().copied().filter(is_alongside).collect();

    let mut dice = d.dice("bump", &[&army.name, &world.armies[foe].name]);
    let sides = [(here, chassis(d, &ours)), (there, chassis(d, &theirs))];
    let Collision::StoppedIn(province) = d.rules.movement.collide(&mut dice, sides) else {
        d.emit([army.lord, world.armies[foe].lord], Event::SlippedPast { army: id, other: foe });
        return false;
    };
    let (stopped, by) = if province == here { (ours, foe) } else { (theirs, id) };
    stopped.into_iter().for_each(|army| push_back(d, army, by));
    province == here
}

fn is_marching_openly(world: &World, id: ArmyId, towards: ProvinceId) -> bool {
    let army = &world.armies[id];
    army.next_stop() == towards
        && army.seeks_battle()
        && !army.stance.retreating
        && world.is_in_the_open(id)
}

fn ends(world: &World, id: ArmyId) -> WorldTime {
    world.armies[id].leg.map_or(world.time, |leg| leg.ends)
}

fn chassis(d: &Decision, armies: &[ArmyId]) -> u64 {
    let bodies = armies.iter().flat_map(|army| d.rules.stats(d.troops(Post::Army(*army))));
    bodies.map(|(unit, men)| u64::from(unit.march.chassis) * men).sum()
}

/// A march to stand somewhere ends here. Any other errand is taken up again after the fight.
fn push_back(d: &mut Decision, id: ArmyId, by: ArmyId) {
    let (army, pusher) = (&d.world.armies[id], &d.world.armies[by]);
    d.emit([army.lord, pusher.lord], Event::Bumped { army: id, by, province: army.province });
    let arrives = ends(d.world, by);
    let leg = army.leg.map(|leg| Leg { ends: arrives, turned: true, ..leg });
    let route = std::iter::once(army.next_stop()).chain(army.route.iter().copied()).collect();
    let marcher = Marcher { route: Some(route), ..d.marcher(id) };
    let onward = d.way_after(&marcher, leg, army.destination());
    let (errand, way) = match onward.filter(|_| army.errand != Errand::Stand) {
        Some(way) => (army.errand, way),
        None => (Errand::Stand, Way { leg, route: Vec::new(), arrives, sneaking: army.sneaking }),
    };
    d.send(&marcher, errand, way, Some("pushed_back"));
}
