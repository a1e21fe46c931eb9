//! The habits of attacking a neighbour's village.

use holdfast_battle::castle::Role;

use super::Bot;
use super::known::{OwnArmy, OwnVillage};
use crate::model::march::Target;
use crate::model::scouting::Report;
use crate::model::siege::Goal;
use crate::prelude::*;

/// The men that one village sends to an attack.
type Column<'w> = (OwnVillage<'w>, Counts);

/// Now and then scouts a hostile village in reach, most often a leader's. When a report has just
/// come in, it raids or besieges that village if it looks weak enough.
pub(super) fn attack_a_neighbour(bot: &mut Bot) {
    let (known, rules, style, now) = (bot.known, bot.rules, bot.style, bot.now);
    // Even scouting can forfeit protection.
    if style.cautious && now < bot.lord.protected_until {
        return;
    }
    let is_open = |village: &VillageId| {
        known.may_attack(known.lord_of(*village)) && !known.is_besieged(*village)
    };
    let latest = known.latest_report();
    if let Some(report) = latest.filter(|report| now.since(report.time) < style.every)
        && let Target::Village(target) = report.target
        && is_open(&target)
    {
        return attack(bot, target, Some(report));
    }
    if !bot.chances(style.war_chance) {
        return;
    }
    let Some(from) = bot.pick(known.villages()) else { return };
    let mut targets = bot.villages_near(from);
    if let Some(leader) = bot.leader_among(&targets).filter(|_| bot.chances(style.leader_chance)) {
        targets.retain(|village| known.lord_of(*village) == leader);
    }
    let Some(target) = bot.pick(targets.into_iter().filter(is_open)) else { return };
    let has_scouts = from.garrison().counts().get(&rules.scouting.unit) > 0;
    let is_trusted = |report: &&Report| now.since(report.time) < rules.scouting.bot_trusts;
    let report = known.report_on(target).filter(is_trusted);
    if !style.cautious && (report.is_some() || !has_scouts) {
        attack(bot, target, report);
    } else if has_scouts && (report.is_none() || columns_against(bot, target, report).is_some()) {
        let (from, target) = (from.name(), known.name(target));
        bot.order(json!({ "command": "scout", "from": from, "target": target }));
    }
}

fn attack(bot: &mut Bot, target: VillageId, report: Option<&Report>) {
    let Some(columns) = columns_against(bot, target, report) else { return };
    // A raid strikes on arrival, so its columns could not join.
    let goal = draw_aim(bot).or((columns.len() > 1).then_some(Goal::Pillage));
    for (from, troops) in columns {
        let (from, target) = (from.name(), bot.known.name(target));
        let mut order =
            json!({ "command": "siege", "from": from, "target": target, "troops": troops });
        match goal {
            Some(goal) => order["goal"] = json!(goal),
            None => order["command"] = "raid".into(),
        }
        bot.order(order);
    }
}

/// The goal of a siege, or none for a raid.
fn draw_aim(bot: &mut Bot) -> Option<Goal> {
    let aims = &bot.style.aims;
    let wants_land = (bot.lord.villages.len() as u32) < bot.style.most_villages;
    let beyond_raids = bot.dice().below(aims.total()).checked_sub(aims.raid.into())?;
    Some(match beyond_raids.checked_sub(aims.raze.into()) {
        None => Goal::Raze,
        Some(roll) if roll < aims.capture.into() && wants_land => Goal::Capture,
        Some(_) => Goal::Pillage,
    })
}

/// Men from the villages with the most to spare, if they are enough for what a `report` tells of.
/// With no report it expects a new lord's garrison.
fn columns_against<'w>(
    bot: &Bot<'w>,
    target: VillageId,
    report: Option<&Report>,
) -> Option<Vec<Column<'w>>> {
    let defence = report.map_or_else(|| bot.strength(&bot.rules.start.troops), |r| bot.defence(r));
    let needed = bot.style.village_margin.ceil_of(defence);
    let villages = bot.villages_to_muster(bot.known.province_of(target)).into_iter();
    let mut parties = Vec::from_iter(villages.filter_map(|v| Some((v, bot.storming_party(v)?))));
    parties.sort_by_cached_key(|(_, troops)| bot.strength(troops));

    let (mut columns, mut all) = (Vec::new(), Counts::default());
    for (from, troops) in parties.into_iter().rev().take(bot.style.columns as usize) {
        all.add_all(&troops);
        columns.push((from, troops));
        if bot.strength(&all) >= bot.plenty(needed) {
            break;
        }
    }
    let is_a_filler = |unit: &Key| bot.rules.castle.role(unit) == Some(Role::Peasant);
    let fillers = all.map(|unit, men| if is_a_filler(unit) { men } else { 0 }).total();
    let (strength, fillers_wanted) = (bot.strength(&all), report.map_or(0, |r| bot.fillers_for(r)));
    for (_, troops) in &mut columns {
        let sent = bot.cut_down(troops, strength, bot.plenty(needed));
        let goes_whole = |unit: &Key| fillers_wanted > 0 && is_a_filler(unit);
        *troops = troops.map(|unit, men| if goes_whole(unit) { men } else { sent.get(unit) });
    }
    (!columns.is_empty() && strength >= needed && fillers >= fillers_wanted).then_some(columns)
}

/// Makes one army of the columns that are camped before a village.
pub(super) fn join_columns(bot: &mut Bot) {
    let armies = bot.known.armies().filter(|army| bot.style.columns > 1 && army.camp.is_some());
    let camps: Vec<OwnArmy> = armies.filter(|army| army.errand.threatens().is_some()).collect();
    for (place, army) in camps.iter().enumerate() {
        if let Some(first) = camps[..place].iter().find(|first| first.errand == army.errand) {
            let (army, into) = (&army.name, &first.name);
            bot.order(json!({ "command": "merge", "army": army, "into": into, "fill": true }));
        }
    }
}
