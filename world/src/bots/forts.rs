//! What bots do about forts.

use super::Bot;
use super::known::{OwnFort, OwnVillage};
use crate::model::forts::Fort;
use crate::prelude::*;

/// A bot relieves and mans its forts. Now and then it goes against an enemy's, improves one of
/// its own, or builds another, up to one for each village.
pub(super) fn tend_forts(bot: &mut Bot) {
    let known = bot.known;
    let is_wanted = |fort: &OwnFort| {
        let is_empty = fort.kind.is_some() && !fort.is_garrisoned();
        (fort.is_cut_off() || (is_empty && known.may_form_garrison()))
            && !known.armies().any(|army| army.errand.target() == Some(fort.id().into()))
    };
    if let Some(fort) = known.forts().find(is_wanted) {
        send_men(bot, fort);
    } else if bot.chances(bot.rules.forts.bot_chance) {
        let Some(village) = bot.pick(known.villages()) else { return };
        attack(bot, village).or_else(|| build(bot, village)).or_else(|| improve(bot, village));
    }
}

/// A relief, for which a cautious bot must have enough; otherwise a garrison of the commonest kind.
fn send_men(bot: &mut Bot, fort: OwnFort) -> Option<()> {
    let (rules, from) = (bot.rules, bot.known.nearest_village(fort.province)?);
    let mut troops = bot.spare_troops(from)?;
    let (kind, men) =
        troops.pairs().filter(|(u, _)| rules.can_garrison(u)).max_by_key(|(_, men)| *men)?;
    let wanted = u64::from(rules.forts.bot_garrison);
    if !fort.is_cut_off() {
        troops = troops.map(|unit, count| if rules.is_commander(unit) { count } else { 0 });
        troops.add(&kind, men.min(wanted));
    } else if bot.style.cautious {
        troops = bot.relief(bot.known.foes_in(fort.province), &troops)?;
    }
    let from = from.name();
    let order = json!({ "command": "garrison", "fort": fort.name, "from": from, "troops": troops });
    (men * 2 >= wanted).then(|| bot.order(order))
}

fn attack(bot: &mut Bot, from: OwnVillage) -> Option<()> {
    let (known, troops) = (bot.known, bot.spare_troops(from)?);
    let nearby = known.map().nearby(from.province(), bot.style.reach);
    let mut forts = nearby.iter().filter_map(|(province, _)| known.fort_in(*province));
    let fort =
        forts.find(|fort| known.may_attack(known.holder_of(*fort)) && !known.is_cut_off(*fort))?;
    let (worth, needed) = (bot.rules.worth(&troops), 3 * u64::from(bot.rules.forts.bot_garrison));
    let troops = bot.cut_down(&troops, worth, bot.plenty(needed));
    let command = if bot.dice().below(3) == 0 { "starve" } else { "storm" };
    let (fort, from) = (known.name(fort), from.name());
    (worth >= needed).then(|| {
        bot.order(json!({ "command": command, "fort": fort, "from": from, "troops": troops }))
    })
}

fn build(bot: &mut Bot, from: OwnVillage) -> Option<()> {
    let (known, lord) = (bot.known, bot.lord);
    let mut land = lord.provinces.iter().filter(|_| lord.forts.len() < lord.villages.len());
    let province = land.find(|province| known.may_build_a_fort_in(**province))?;
    let (kind, price) = bot.rules.forts.kinds.iter().min_by_key(|(_, price)| price.cost.total())?;
    let (province, name) = (known.name(province), from.name());
    let order =
        json!({ "command": "build_fort", "province": province, "kind": kind, "from": name });
    from.can_pay(&price.cost).then(|| bot.order(order))
}

fn improve(bot: &mut Bot, from: OwnVillage) -> Option<()> {
    let (rules, fort) = (bot.rules, bot.pick(bot.known.forts())?);
    let Fort { kind: Some(kind), work: None, .. } = &*fort else { return None };
    if fort.is_cut_off() {
        return None;
    }
    let toughness = rules.fort_toughness(kind);
    let stronger =
        rules.forts.kinds.iter().filter(|(other, _)| rules.fort_toughness(other) > toughness);
    let pieces =
        rules.forts.artillery.iter().filter(|(p, price)| fort.artillery.get(p) < price.most.into());
    let jobs = stronger.map(|job| ("kind", job)).chain(pieces.map(|job| ("artillery", job)));
    let jobs = jobs.filter(|(_, (_, price))| from.can_pay(&price.cost.times(2)));
    let mut order = json!({ "command": "upgrade_fort", "fort": fort.name, "from": from.name() });
    let repair = rules.forts.repair.cost.times(fort.damage.ceil_of(1));
    if repair.is_empty() || !from.can_pay(&repair) {
        let (key, (what, _)) = bot.pick(jobs)?;
        order[key] = json!(what);
    }
    bot.order(order);
    Some(())
}
