//! The habits of war in the open: taking land, meeting invaders, and bringing idle armies home.

use super::Bot;
use crate::march::{Army, Errand};
use crate::names::{Space, suffixed};
use crate::prelude::*;
use crate::war;

/// Marches out against an army that comes for a village or stands on the bot's land.
pub(super) fn meet_invaders(bot: &mut Bot) {
    let (world, lord) = (bot.world, bot.lord);
    let threats = lord.villages.iter().flat_map(|village| &world.villages[*village].threats);
    let trespassers = lord.provinces.iter().flat_map(|id| &world.provinces[*id].armies);
    let trespassers = trespassers.filter(|id| world.armies[**id].leg.is_none());
    let mut invaders = threats.chain(trespassers).copied();
    let Some(foe) = invaders.find(|id| world.armies[*id].camp.is_none() && is_foe(bot, *id)) else {
        return;
    };
    let army = &world.armies[foe];
    let Some(from) = world.nearest_village(bot.id, army.destination(), None) else { return };
    let village = &world.villages[from];
    // One that is on its last leg is met head on; one further off, before the gates.
    let to = if army.route.is_empty() { army.province } else { army.destination() };
    if field_armies(bot).any(|(_, own)| own.destination() == to)
        || world.besiegers(from).next().is_some()
        || !bot.chances(bot.rules.bots.meet_chance)
    {
        return;
    }
    let Some(troops) = bot.all_but_the_guard(from).map(|spare| without_train(bot, &spare)) else {
        return;
    };
    let sighted = world.view(bot.now).seen_by(Some(bot.id)).sights(foe);
    let men = if sighted {
        world.troops_at(Post::Army(foe)).men()
    } else {
        bot.rules.start.troops.total()
    };
    if troops.total() >= bot.rules.bots.field_margin.ceil_of(men) {
        let to = &world.map.land(to).name;
        bot.order(json!({ "command": "march", "from": village.name, "to": to, "troops": troops }));
    }
}

/// Now and then, sends an army to take a province that borders the bot's own.
pub(super) fn take_land(bot: &mut Bot) {
    let (world, lord) = (bot.world, bot.lord);
    if !bot.chances(bot.rules.bots.land_chance) || field_armies(bot).next().is_some() {
        return;
    }
    let Some(&from) = bot.dice().pick(&lord.villages) else { return };
    let Some(mut troops) = bot.spare_troops(from).map(|spare| without_train(bot, &spare)) else {
        return;
    };
    let targets = land_to_take(bot, world.villages[from].province, bot.rules.bots.land_reach);
    let Some(&to) = bot.dice().pick(&targets) else { return };
    if troops.iter().all(|(unit, _)| bot.rules.is_commander(unit)) {
        return;
    }
    // With a second commander, it can split and take two provinces at once.
    if let Some(second) = world.troops_at(Post::Village(from)).leaders.get(1)
        && bot.dice().below(3) == 0
    {
        troops.add(&second.unit, 1);
    }
    let (from, to) = (&world.villages[from].name, &world.map.land(to).name);
    bot.order(json!({ "command": "march", "from": from, "to": to, "troops": troops }));
}

/// Hurries or digs in the armies that have an enemy before them, and finds work for the rest.
pub(super) fn command_armies(bot: &mut Bot) {
    let world = bot.world;
    let mut idle = Vec::new();
    for (id, army) in field_armies(bot).collect::<Vec<_>>() {
        let is_fresh = |points| {
            let mut companies = world.troops_at(Post::Army(id)).companies.iter();
            companies.all(|company| bot.rules.morale_lost(company, bot.now) <= points)
        };
        let (fresh, threatened) = (is_fresh(0), awaits_a_foe(bot, army.destination()));
        if army.leg.is_some() {
            let may = fresh && army.stance.forced_until <= bot.now;
            if may && threatened && bot.dice().below(3) == 0 {
                bot.order(json!({ "command": "forced_march", "army": army.name }));
            }
        } else if threatened {
            let level = world.fortification(id, bot.now);
            if fresh && level == 0 && bot.rules.field.most_fortification() > 0 {
                bot.order(json!({ "command": "dig_in", "army": army.name, "hasty": 1 }));
            } else if level == bot.rules.field.most_fortification() {
                idle.push((id, army));
            }
        } else if world.timers.due(war::Timer::Occupies(id)).is_none() {
            idle.push((id, army));
        }
    }
    if let [(_, first), (_, second)] = idle[..] {
        if first.province == second.province {
            let (army, into) = (&second.name, &first.name);
            bot.order(json!({ "command": "merge", "army": army, "into": into, "fill": true }));
            return recall(bot, first);
        }
        if bot.dice().below(2) == 0 {
            return march(bot, &second.name, first.province);
        }
    }
    idle.into_iter().for_each(|(id, army)| go_on_or_go_home(bot, id, army));
}

fn go_on_or_go_home(bot: &mut Bot, id: ArmyId, army: &Army) {
    let (world, troops) = (bot.world, bot.world.troops_at(Post::Army(id)));
    let Some(home) = army.home.and_then(|home| world.province_of(home.into())) else {
        return recall(bot, army);
    };
    let mut targets = land_to_take(bot, army.province, 1);
    let reach = world.map.nearby(home, bot.rules.bots.land_reach);
    targets
        .retain(|target| *target != army.province && reach.iter().any(|(near, _)| near == target));
    bot.dice().shuffle(&mut targets);
    let half =
        troops.counts().map(|unit, men| if bot.rules.is_commander(unit) { 0 } else { men / 2 });
    match (&targets[..], &troops.leaders[..]) {
        (&[first, second, ..], [_, junior]) if !half.is_empty() => {
            let name = world.free_name(Space::Armies, &suffixed(&army.name, "wing"));
            bot.order(json!({
                "command": "split", "army": army.name, "name": name, "troops": half, "leaders": [junior.name],
            }));
            march(bot, &army.name, first);
            march(bot, &name, second);
        }
        (&[next, ..], _) if !half.is_empty() && bot.dice().below(3) == 0 => {
            march(bot, &army.name, next)
        }
        _ => recall(bot, army),
    }
}

fn march(bot: &mut Bot, army: &Name, to: ProvinceId) {
    bot.order(json!({ "command": "march", "army": army, "to": bot.world.map.land(to).name }));
}

fn recall(bot: &mut Bot, army: &Army) {
    if !bot.lord.villages.is_empty() {
        bot.order(json!({ "command": "recall", "army": army.name }));
    }
}

/// The bot's armies that have a commander, and no errand but to stand somewhere.
fn field_armies<'w>(bot: &Bot<'w>) -> impl Iterator<Item = (ArmyId, &'w Army)> + use<'w> {
    let world = bot.world;
    bot.lord.armies.iter().map(|id| (*id, &world.armies[*id])).filter(|(id, army)| {
        army.errand == Errand::Stand && !world.troops_at(Post::Army(*id)).leaders.is_empty()
    })
}

/// Whether the bot sees that army, and could bring it to battle.
fn is_foe(bot: &Bot, id: ArmyId) -> bool {
    let (world, army) = (bot.world, &bot.world.armies[id]);
    world.are_at_war(Some(bot.id), army.lord, bot.now)
        && army.seeks_battle()
        && world.is_in_the_open(id)
        && bot.sees(id)
}

/// Whether the bot knows of an enemy who is in `province`, or is coming to it.
fn awaits_a_foe(bot: &Bot, province: ProvinceId) -> bool {
    let (world, here) = (bot.world, &bot.world.provinces[province]);
    let own = here.villages.iter().map(|id| &world.villages[*id]).filter(|v| v.lord == bot.id);
    let neighbours = world.map.land(province).links.iter().map(|link| &world.provinces[link.to]);
    let coming = neighbours.flat_map(|neighbour| &neighbour.armies);
    let coming = coming.filter(|id| world.armies[**id].next_stop() == province);
    own.flat_map(|village| &village.threats)
        .chain(&here.armies)
        .chain(coming)
        .any(|id| is_foe(bot, *id))
}

/// The provinces within `steps` of `from` that border the bot's land, and that it could take.
fn land_to_take(bot: &Bot, from: ProvinceId, steps: u32) -> Vec<ProvinceId> {
    let world = bot.world;
    let borders = |id: ProvinceId| {
        let mut links = world.map.land(id).links.iter();
        links.any(|link| world.provinces[link.to].owner == Some(bot.id))
    };
    let nearby = world.map.nearby(from, steps).into_iter().map(|(province, _)| province);
    nearby.filter(|id| borders(*id) && world.may_take(*id, bot.id, bot.now)).collect()
}

/// `troops` without the engines, which are no use in the field.
fn without_train(bot: &Bot, troops: &Counts) -> Counts {
    let goes = |unit: &Key| bot.rules.is_commander(unit) || bot.rules.field.unit(unit).is_some();
    troops.map(|unit, men| if goes(unit) { men } else { 0 })
}
