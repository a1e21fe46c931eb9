//! The habits of war in the open: taking land, meeting invaders, and bringing idle armies home.

use super::Bot;
use super::known::{Foe, OwnArmy};
use crate::model::march::Errand;
use crate::model::names::suffixed;
use crate::prelude::*;

/// Marches out against an army that comes for a village or stands on the bot's land.
pub(super) fn meet_invaders(bot: &mut Bot) {
    let known = bot.known;
    let threats = known.villages().flat_map(|village| village.foes());
    let trespassers = bot.lord.provinces.iter().flat_map(|province| known.foes_in(*province));
    let mut invaders = threats.chain(trespassers.filter(|foe| !foe.is_on_a_leg()));
    let Some(foe) = invaders.find(|foe| !foe.is_camped()) else { return };
    let Some(from) = known.nearest_village(foe.bound_for()) else { return };
    // One that is on its last leg is met head on; one further off, before the gates.
    let to = if foe.next_stop() == foe.bound_for() { foe.province() } else { foe.bound_for() };
    if field_armies(bot).any(|own| own.destination() == to)
        || from.is_besieged()
        || !bot.chances(bot.style.meet_chance)
    {
        return;
    }
    let Some(troops) = bot.all_but_the_guard(from).map(|spare| without_train(bot, &spare)) else {
        return;
    };
    let guess = (!bot.style.cautious).then(|| bot.rules.start.troops.total());
    let Some(men) = foe.men().or(guess) else { return };
    let needed = bot.style.field_margin.ceil_of(men);
    if troops.total() >= needed {
        let troops = bot.cut_down(&troops, troops.total(), bot.plenty(needed));
        let (from, to) = (from.name(), known.name(to));
        bot.order(json!({ "command": "march", "from": from, "to": to, "troops": troops }));
    }
}

/// Now and then, sends an army to take a province that borders the bot's own.
pub(super) fn take_land(bot: &mut Bot) {
    if !bot.chances(bot.style.land_chance) || field_armies(bot).next().is_some() {
        return;
    }
    let Some(from) = bot.pick(bot.known.villages()) else { return };
    let Some(mut troops) = bot.spare_troops(from).map(|spare| without_train(bot, &spare)) else {
        return;
    };
    let targets = land_to_take(bot, from.province(), bot.style.land_reach);
    let Some(&to) = bot.dice().pick(&targets) else { return };
    if troops.iter().all(|(unit, _)| bot.rules.is_commander(unit)) {
        return;
    }
    troops = bot.cut_down(&troops, troops.total(), bot.style.land_party.0);
    // With a second commander, it can split and take two provinces at once.
    if let Some(second) = from.leaders().get(1)
        && bot.dice().below(3) == 0
    {
        troops.add(&second.unit, 1);
    }
    let (from, to) = (from.name(), bot.known.name(to));
    bot.order(json!({ "command": "march", "from": from, "to": to, "troops": troops }));
}

/// Hurries or digs in the armies that have an enemy before them, and finds work for the rest.
pub(super) fn command_armies(bot: &mut Bot) {
    let mut idle = Vec::new();
    for army in field_armies(bot) {
        let mut companies = army.troops().companies.iter();
        let fresh = companies.all(|company| bot.rules.morale_lost(company, bot.now) == 0);
        let threatened = awaits_a_foe(bot, army.destination());
        if army.leg.is_some() {
            if fresh && threatened && army.can_hurry() && bot.dice().below(3) == 0 {
                bot.order(json!({ "command": "forced_march", "army": army.name }));
            }
        } else if threatened {
            let level = army.fortification();
            let gains =
                bot.rules.field.most_fortification() > 0 && !bot.rules.are_cavalry(army.troops());
            if fresh && level == 0 && gains {
                bot.order(json!({ "command": "dig_in", "army": army.name, "hasty": 1 }));
            } else if level == bot.rules.field.most_fortification() {
                idle.push(army);
            }
        } else if !army.is_taking_its_province() {
            idle.push(army);
        }
    }
    if let [first, second] = idle[..] {
        if first.province == second.province {
            let (army, into) = (&second.name, &first.name);
            bot.order(json!({ "command": "merge", "army": army, "into": into, "fill": true }));
            return recall(bot, first);
        }
        if bot.dice().below(2) == 0 {
            return march(bot, &second.name, first.province);
        }
    }
    idle.into_iter().for_each(|army| go_on_or_go_home(bot, army));
}

fn go_on_or_go_home(bot: &mut Bot, army: OwnArmy) {
    let (known, troops) = (bot.known, army.troops());
    let Some(home) = army.home_province() else { return recall(bot, army) };
    let mut targets = land_to_take(bot, army.province, 1);
    let reach = known.map().nearby(home, bot.style.land_reach);
    targets
        .retain(|target| *target != army.province && reach.iter().any(|(near, _)| near == target));
    bot.dice().shuffle(&mut targets);
    let half =
        troops.counts().map(|unit, men| if bot.rules.is_commander(unit) { 0 } else { men / 2 });
    match (&targets[..], &troops.leaders[..]) {
        (&[first, second, ..], [_, junior]) if !half.is_empty() => {
            let name = known.free_army_name(&suffixed(army.called(), "wing"));
            bot.order(json!({
                "command": "split", "army": army.name, "name": name, "troops": half,
                "leaders": [junior.name],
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
    bot.order(json!({ "command": "march", "army": army, "to": bot.known.name(to) }));
}

fn recall(bot: &mut Bot, army: OwnArmy) {
    if !bot.lord.villages.is_empty() {
        bot.order(json!({ "command": "recall", "army": army.name }));
    }
}

/// The bot's armies that have a commander, and no errand but to stand somewhere.
fn field_armies<'w>(bot: &Bot<'w>) -> impl Iterator<Item = OwnArmy<'w>> + use<'w> {
    let is_free = |army: &OwnArmy| army.errand == Errand::Stand;
    bot.known.armies().filter(is_free).filter(|army| !army.troops().leaders.is_empty())
}

/// Whether the bot knows of an enemy who is in `province`, or is coming to it.
fn awaits_a_foe(bot: &Bot, province: ProvinceId) -> bool {
    let known = bot.known;
    let own = known.villages().filter(|village| village.province() == province);
    let neighbours = known.map().land(province).links.iter();
    let near = neighbours.flat_map(|link| known.foes_in(link.to));
    let coming = near.filter(|foe: &Foe| foe.next_stop() == province);
    own.flat_map(|village| village.foes())
        .chain(known.foes_in(province))
        .chain(coming)
        .next()
        .is_some()
}

/// The provinces within `steps` of `from` that border the bot's land, and that it could take.
fn land_to_take(bot: &Bot, from: ProvinceId, steps: u32) -> Vec<ProvinceId> {
    let known = bot.known;
    let borders = |id| known.map().land(id).links.iter().any(|link| known.holds(link.to));
    let nearby = known.map().nearby(from, steps).into_iter().map(|(province, _)| province);
    nearby.filter(|id| borders(*id) && known.may_take(*id)).collect()
}

/// `troops` without the engines, which are no use in the field.
fn without_train(bot: &Bot, troops: &Counts) -> Counts {
    let goes = |unit: &Key| bot.rules.is_commander(unit) || bot.rules.field.unit(unit).is_some();
    troops.map(|unit, men| if goes(unit) { men } else { 0 })
}
