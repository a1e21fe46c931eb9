//! What bots do about forts.

use super::{Fort, Stronghold, starving, works};
use crate::bots::Bot;
use crate::prelude::*;

/// A bot relieves and mans its forts. Now and then it goes against an enemy's, improves one of
/// its own, or builds another, up to one for each village.
pub(crate) fn tend_forts(bot: &mut Bot) {
    let (world, lord) = (bot.world, bot.lord);
    let is_wanted = |id: &&FortId| {
        let sent = |army: &ArmyId| world.armies[*army].errand.target() == Some((**id).into());
        let is_empty = world.forts[**id].kind.is_some() && !world.troops.contains(Post::Fort(**id));
        let is_cut_off = starving::besieger(world, Stronghold::Fort(**id)).is_some();
        (is_cut_off || (is_empty && world.may_form_garrison(bot.id)))
            && !bot.lord.armies.iter().any(sent)
    };
    if let Some(&fort) = bot.lord.forts.iter().find(is_wanted) {
        send_men(bot, fort);
    } else if bot.chances(bot.rules.forts.bot_chance) {
        let Some(&village) = bot.dice().pick(&lord.villages) else { return };
        attack(bot, village).or_else(|| build(bot, village)).or_else(|| improve(bot, village));
    }
}

/// All that can be spared for a relief; otherwise a garrison of the commonest kind.
fn send_men(bot: &mut Bot, id: FortId) -> Option<()> {
    let (world, rules, fort) = (bot.world, bot.rules, &bot.world.forts[id]);
    let from = world.nearest_village(bot.id, fort.province, None)?;
    let mut troops = bot.spare_troops(from)?;
    let (kind, men) =
        troops.pairs().filter(|(u, _)| rules.can_garrison(u)).max_by_key(|(_, men)| *men)?;
    let wanted = u64::from(rules.forts.bot_garrison);
    if starving::besieger(world, Stronghold::Fort(id)).is_none() {
        troops = troops.map(|unit, count| if rules.is_commander(unit) { count } else { 0 });
        troops.add(&kind, men.min(wanted));
    }
    let from = &world.villages[from].name;
    let order = json!({ "command": "garrison", "fort": fort.name, "from": from, "troops": troops });
    (men * 2 >= wanted).then(|| bot.order(order))
}

fn attack(bot: &mut Bot, from: VillageId) -> Option<()> {
    let (world, village) = (bot.world, &bot.world.villages[from]);
    let troops = bot.spare_troops(from)?;
    let nearby = world.map.nearby(village.province, bot.rules.bots.reach);
    let mut forts = nearby.iter().filter_map(|(province, _)| world.provinces[*province].fort);
    let fort = forts.find(|fort| {
        world.check_may_attack(Some(bot.id), world.forts[*fort].lord, bot.now).is_ok()
            && starving::besieger(world, Stronghold::Fort(*fort)).is_none()
    })?;
    let strong = bot.rules.worth(&troops) >= 3 * u64::from(bot.rules.forts.bot_garrison);
    let command = if bot.dice().below(3) == 0 { "starve" } else { "storm" };
    let (fort, from) = (&world.forts[fort].name, &village.name);
    strong.then(|| {
        bot.order(json!({ "command": command, "fort": fort, "from": from, "troops": troops }))
    })
}

fn affords(bot: &Bot, village: VillageId, cost: &Counts) -> bool {
    bot.world.can_pay(village, cost, bot.now)
}

fn build(bot: &mut Bot, from: VillageId) -> Option<()> {
    let (world, lord) = (bot.world, bot.lord);
    let mut land = lord.provinces.iter().filter(|_| lord.forts.len() < lord.villages.len());
    let province = land.find(|province| works::check_ground(world, bot.id, **province).is_ok())?;
    let (kind, price) = bot.rules.forts.kinds.iter().min_by_key(|(_, price)| price.cost.total())?;
    let (province, name) = (&world.map.land(*province).name, &world.villages[from].name);
    let order =
        json!({ "command": "build_fort", "province": province, "kind": kind, "from": name });
    affords(bot, from, &price.cost).then(|| bot.order(order))
}

fn improve(bot: &mut Bot, from: VillageId) -> Option<()> {
    let (world, rules, lord) = (bot.world, bot.rules, bot.lord);
    let id = *bot.dice().pick(&lord.forts)?;
    let fort @ Fort { kind: Some(kind), work: None, .. } = &world.forts[id] else { return None };
    if starving::besieger(world, Stronghold::Fort(id)).is_some() {
        return None;
    }
    let toughness = rules.fort_toughness(kind);
    let stronger =
        rules.forts.kinds.iter().filter(|(other, _)| rules.fort_toughness(other) > toughness);
    let pieces =
        rules.forts.artillery.iter().filter(|(p, price)| fort.artillery.get(p) < price.most.into());
    let jobs = stronger.map(|job| ("kind", job)).chain(pieces.map(|job| ("artillery", job)));
    let jobs: Vec<_> =
        jobs.filter(|(_, (_, price))| affords(bot, from, &price.cost.times(2))).collect();
    let mut order =
        json!({ "command": "upgrade_fort", "fort": fort.name, "from": world.villages[from].name });
    let repair = rules.forts.repair.cost.times(fort.damage.ceil_of(1));
    if repair.is_empty() || !affords(bot, from, &repair) {
        let (key, (what, _)) = bot.dice().pick(&jobs)?;
        order[*key] = json!(what);
    }
    bot.order(order);
    Some(())
}
