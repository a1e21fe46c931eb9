//! The habit of looking after a garrison: promotions, titles and regiments.

use super::Bot;
use crate::model::Troops;
use crate::prelude::*;
use crate::rules::war::form_regiments;

/// A bot buys a title only when it could pay for this many.
const THRIFT: u64 = 5;

/// Now and then, reviews the troops in one village.
pub(crate) fn review_troops(bot: &mut Bot) {
    if !bot.chances(bot.style.review_chance) {
        return;
    }
    let Some(village) = bot.pick(bot.known.villages()) else { return };
    let (village, troops) = (village.name(), &*village.garrison());
    promote(bot, village, troops);
    grant_title(bot, village, troops);
    form_regiment(bot, village, troops);
}

fn promote(bot: &mut Bot, village: &Name, troops: &Troops) {
    let rules = bot.rules;
    for (place, company) in troops.companies.iter().enumerate() {
        let open = rules.field.promotions(&company.unit);
        if rules.promotions_due(company) > 0
            && let Some(promotion) = choose(bot, open, &company.promotions)
        {
            bot.order(json!({ "command": "promote", "village": village, "company": place, "promotion": promotion }));
        }
    }
    for leader in &troops.leaders {
        if rules.leader_promotions_due(leader) > 0
            && let Some(promotion) =
                choose(bot, rules.field.leader_promotions(), &leader.promotions)
        {
            bot.order(json!({ "command": "promote", "village": village, "leader": leader.name, "promotion": promotion }));
        }
    }
}

fn choose<'a>(bot: &mut Bot, open: impl Iterator<Item = &'a Key>, held: &[Key]) -> Option<&'a Key> {
    bot.pick(open.filter(|key| !held.contains(key)))
}

/// A title that nobody has goes to a leader who has fought, and has none.
fn grant_title(bot: &mut Bot, village: &Name, troops: &Troops) {
    let (known, rules) = (bot.known, bot.rules);
    let mut leaders = troops.leaders.iter();
    let Some(leader) = leaders.find(|leader| leader.xp > 0 && leader.titles.is_empty()) else {
        return;
    };
    if known.gold() < THRIFT * rules.war.title_cost.0 {
        return;
    }
    let vacant = rules.field.titles().filter(|title| !known.has_granted(title));
    if let Some(title) = choose(bot, vacant, &[]) {
        bot.order(json!({ "command": "grant_title", "village": village, "leader": leader.name, "title": title }));
    }
}

/// Gives the first regiment a configuration if it can, and the most experienced leader the command.
fn form_regiment(bot: &mut Bot, village: &Name, troops: &Troops) {
    let rules = bot.rules;
    let mut order = json!({ "command": "arrange", "village": village });
    let mut configurations =
        rules.field.configurations().map(|(name, _)| std::slice::from_ref(name));
    let unformed = rules.lineup(troops, bot.now).regiments.first() == Some(&None);
    let regiment =
        configurations.find(|one| unformed && form_regiments(rules, troops, one).is_ok());
    let abler = troops.leaders.iter().filter(|leader| leader.xp > troops.leaders[0].xp);
    let commander = abler.max_by_key(|leader| leader.xp).map(|leader| &leader.name);
    if regiment.is_some() || commander.is_some() {
        order["regiments"] = json!(regiment.unwrap_or_default());
        if let Some(commander) = commander {
            order["commander"] = json!(commander);
        }
        bot.order(order);
    }
}
