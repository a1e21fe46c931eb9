//! Gold mines: who holds one, what it pays, and when it can be played for.

use crate::model::matches::{Event, Timer};
use crate::model::{Audience, Force, Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;
use crate::ruleset::GOLD;

/// The mine of that name, if the first lord may challenge the second for it now.
pub(crate) fn contestable(
    world: &World,
    now: WorldTime,
    [lord, rival]: [LordId; 2],
    name: &str,
) -> Result<SiteId, Refusal> {
    let mine = match world.place_named(name)? {
        Subject::Site(site) if world.mine_pay(site).is_some() => site,
        _ => return Err(Refusal::invalid(format!("{name} is not a gold mine"))),
    };
    let (holding, reach) = (world.holding(mine), world.rules.matches.mine_reach);
    if holding.holder.is_some_and(|holder| holder != rival) {
        return Err(Refusal::invalid(format!("{name} is not theirs to lose")));
    }
    if world.is_played_for(mine) {
        return Err(Refusal::new("busy", format!("{name} is being played for already")));
    }
    let truce = world.truce(mine, Some(lord));
    if now < truce {
        return Err(Refusal::new("busy", format!("{name} is in truce until {}", truce.spoken())));
    }
    let nearby = world.map.nearby(world.sites[mine].province, reach);
    let mut villages = nearby.iter().flat_map(|(province, _)| &world.provinces[*province].villages);
    if !villages.any(|village| world.villages[*village].lord == lord) {
        let message = format!("you have no village within {reach} provinces of {name}");
        return Err(Refusal::new("no_route", message));
    }
    Ok(mine)
}

pub(crate) fn award(d: &mut Decision, mine: SiteId, lord: LordId, truce_until: WorldTime) {
    d.emit(Audience::Everyone, Event::MineHeld { mine, holder: lord, truce_until });
    if d.has(Force::Production) && d.world.holding(mine).holder != Some(lord) {
        d.after(Span::DAY, Timer::MinePays(mine));
    }
}

pub(super) fn pay(d: &mut Decision, mine: SiteId) {
    if let Some((holder, gold)) = d.world.holding(mine).holder.zip(d.world.mine_pay(mine)) {
        d.move_goods(Purse::Outside, Purse::Treasury(holder), &Counts::one(GOLD, gold), "mine");
        d.after(Span::DAY, Timer::MinePays(mine));
    }
}
