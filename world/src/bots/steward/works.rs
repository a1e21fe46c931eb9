//! Building, repairing, fortifying and research.

use holdfast_battle::castle::{Placement, Tile};

use super::returns::Outlook;
use super::spends;
use crate::bots::Bot;
use crate::model::castles::{Area, Castle, Piece};
use crate::model::economy::buildings::free_plots;
use crate::model::economy::job::{Job, Queue};
use crate::prelude::*;
use crate::ruleset::{GOLD, Ruleset};

/// How many of the buildings that it wants next a bot chooses among.
const SHORTLIST: usize = 3;

/// Mends each castle, when it can pay for all of it.
pub(crate) fn repair(bot: &mut Bot) {
    let mut gold = bot.known.gold();
    for village in bot.rounds(Span::HOUR.times(12)) {
        let jobs = village.repairs();
        let is_needed = !jobs.is_empty() && village.is_idle(Queue::Castle);
        if is_needed && spends(village, &Job::cost_of(&jobs), &mut gold) {
            bot.order_in(village, "repair", json!({}));
        }
    }
}

/// Puts up the next building that it can pay for: those on its list, and then those that pay best.
pub(crate) fn build(bot: &mut Bot) {
    let (rules, mut gold) = (bot.rules, bot.known.gold());
    for village in bot.rounds(bot.steward().rounds.build) {
        let planned = village.planned_buildings();
        let is_free = village.is_idle(Queue::Building) && !village.is_besieged();
        if !is_free || free_plots(rules, &planned) == 0 {
            continue;
        }
        let mut listed = Counts::default();
        let lacking = bot.steward().buildings.iter().filter_map(|kind| {
            listed.add(kind, 1);
            let (building, has) = (rules.buildings.get(kind)?, planned.get(kind));
            let price =
                building.build.as_ref().filter(|_| has < building.most.min(listed.get(kind)))?;
            village.has(&price.needs).then_some((kind, price))
        });
        let worthwhile = Outlook::of(bot, village).map(|outlook| outlook.buildings(&planned));
        let mut shortlist = lacking.chain(worthwhile.into_iter().flatten()).take(SHORTLIST);
        if let Some((kind, _)) = shortlist.find(|(_, p)| spends(village, &p.cost, &mut gold)) {
            bot.order_in(village, "build", json!({ "building": kind }));
        }
    }
}

/// Stops building in a besieged village, for the sake of the refund.
pub(crate) fn down_tools(bot: &mut Bot) {
    for village in bot.known.villages() {
        if village.is_besieged() && !village.is_idle(Queue::Building) {
            bot.order_in(village, "cancel", json!({ "queue": Queue::Building }));
        }
    }
}

/// Places the next part of the castle that it wants, and clears away what stands there.
pub(crate) fn fortify(bot: &mut Bot) {
    let (rules, mut gold) = (bot.rules, bot.spare_gold(1));
    let Some(layout) = rules.castle.layout(&bot.steward().castle) else { return };
    for village in bot.rounds(bot.steward().rounds.fortify) {
        let castle = village.castle();
        let stands =
            |part: &Placement| castle.pieces.iter().any(|p| p.at == part.at && p.kind == part.kind);
        let (buildable, fixed): (Vec<_>, Vec<_>) =
            layout.pieces.iter().partition(|part| rules.masonry.pieces.contains_key(&part.kind));

        if village.is_threatened()
            || !village.is_idle(Queue::Castle)
            || !fixed.into_iter().all(stands)
        {
            continue;
        }
        let is_open = |part: &&Placement| village.has(&rules.masonry.price(&part.kind).needs);
        let Some(part) = buildable.into_iter().filter(is_open).find(|part| !stands(part)) else {
            continue;
        };
        let (count, corner) = extent(rules, part);
        // It builds only with as much again to spare, for repairs and buildings.
        let cost = rules.masonry.price(&part.kind).cost.times(count * 2);
        if castle.size == layout.size && spends(village, &cost, &mut gold) {
            if is_built_on(rules, castle, Area::new(part.at, Some(corner))) {
                bot.order_in(village, "demolish", json!({ "at": part.at, "to": corner }));
            }
            bot.order_in(village, "place", json!({ "pieces": [part] }));
        }
    }
}

/// How many pieces a placement lays, and the south-east tile of the last.
fn extent(rules: &Ruleset, part: &Placement) -> (u64, Tile) {
    let size = rules.castle.piece(&part.kind).map_or(1, |stats| stats.size) as u8;
    let to = part.to.unwrap_or(part.at);
    let [across, down] = [to.x - part.at.x, to.y - part.at.y].map(|span| span / size + 1);
    let corner = Tile::new(part.at.x + across * size - 1, part.at.y + down * size - 1);
    (u64::from(across) * u64::from(down), corner)
}

fn is_built_on(rules: &Ruleset, castle: &Castle, area: Area) -> bool {
    castle.pieces.iter().any(|piece: &Piece| area.touches(rules, piece))
}

/// Studies the topic open to its capital that pays best or, if it goes by lists, the cheapest.
pub(crate) fn research(bot: &mut Bot) {
    let (known, gold) = (bot.known, bot.spare_gold(2));
    let Some(&capital) = bot.rounds(Span::DAY).first() else { return };
    let topics = bot.rules.research.iter().filter(|(name, topic)| {
        topic.study.cost.get(&GOLD) <= gold
            && known.has_yet_to_study(name)
            && capital.can_meet(&topic.study)
    });
    let outlook = Outlook::of(bot, capital);
    let ranked = topics.filter_map(|(name, topic)| match &outlook {
        Some(outlook) => Some((name, outlook.study(name, topic)?)),
        None => Some((name, topic.study.cost.get(&GOLD))),
    });
    let best = ranked.min_by_key(|(_, rank)| *rank);
    if let Some((topic, _)) = best.filter(|_| capital.is_idle(Queue::Research)) {
        bot.order_in(capital, "research", json!({ "topic": topic }));
    }
}
