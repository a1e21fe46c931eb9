//! Gold mines: who holds one, what it pays, and when it can be played for.

use super::{Event, Timer};
use crate::founding::Stated;
use crate::goods::GOLD;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Holding {
    pub holder: Option<LordId>,
    pub(super) truce_until: WorldTime,
    /// A match or a challenge for it is open.
    pub(super) contested: bool,
}

impl World {
    pub(super) fn holding(&self, mine: SiteId) -> Holding {
        self.mines.get(mine).copied().unwrap_or_default()
    }

    /// The gold that a site pays its holder each day, if it is a mine.
    pub(super) fn mine_pay(&self, site: SiteId) -> Option<u64> {
        self.rules.sites[&self.sites.get(site)?.kind].gold_a_day.map(|gold| gold.0)
    }
}

/// The mine of that name, if the first lord may challenge the second for it now.
pub(super) fn contestable(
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
    if holding.contested {
        return Err(Refusal::new("busy", format!("{name} is being played for already")));
    }
    if now < holding.truce_until {
        return Err(Refusal::new(
            "busy",
            format!("{name} is in truce until {}", holding.truce_until),
        ));
    }
    let nearby = world.map.nearby(world.sites[mine].province, reach);
    let mut villages = nearby.iter().flat_map(|(province, _)| &world.provinces[*province].villages);
    if !villages.any(|village| world.villages[*village].lord == lord) {
        let message = format!("you have no village within {reach} provinces of {name}");
        return Err(Refusal::new("no_route", message));
    }
    Ok(mine)
}

pub(super) fn award(d: &mut Decision, mine: SiteId, lord: LordId, truce_until: WorldTime) {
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

/// Adds who holds it to the view of a site, if it is a mine.
pub(crate) fn describe_mine(view: &View, site: SiteId, seen: &mut Value) {
    if let Some(gold) = view.world.mine_pay(site) {
        let holding = view.world.holding(site);
        seen["holder"] = view.name_or_null(holding.holder);
        seen["gold_a_day"] = gold.into();
        seen["truce_until"] = json!(Some(holding.truce_until).filter(|until| *until > view.now));
    }
}

pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.sites.each("sites", |name, stated| {
        let Some(holder) = &stated.holder else { return Ok(()) };
        let lord = d.world.lord_named(holder).map_err(|refusal| refusal.at("holder"))?;
        match d.world.place_named(name) {
            Ok(Subject::Site(mine)) if d.world.mine_pay(mine).is_some() => {
                award(d, mine, lord, WorldTime::ZERO);
                Ok(())
            }
            _ => Err(Invalid::new("holder", "only a mine has a holder")),
        }
    })
}
