//! What is seen of companies, leaders, prisoners, and armies in the open.

use holdfast_battle::field::Muster;

use super::Timer;
use crate::prelude::*;
use crate::troops::{Company, Leader};

impl View<'_> {
    /// Whether an army is in the open where the viewer has land or men, or is marching into it.
    pub(crate) fn sights(&self, id: ArmyId) -> bool {
        let (world, army) = (self.world, &self.world.armies[id]);
        let watches = |province: ProvinceId| {
            let province = &world.provinces[province];
            province.owner == self.viewer
                || province.armies.iter().any(|own| world.armies[*own].lord == self.viewer)
        };
        self.viewer.is_none()
            || ((watches(army.province) || watches(army.next_stop())) && world.is_in_the_open(id))
    }
}

/// Adds an army's numbers, if they are seen, and for its own lord its stance.
pub(crate) fn describe_army(view: &View, id: ArmyId, seen: &mut Value) {
    let (world, army) = (view.world, &view.world.armies[id]);
    let own = view.commands(army);
    seen["men"] = json!((own || view.sights(id)).then(|| world.troops_at(Post::Army(id)).men()));
    seen["retreating"] = army.stance.retreating.into();
    if own {
        seen["fortification"] = world.fortification(id, view.now).into();
        seen["forced_until"] = json!(if_ahead(view, army.stance.forced_until));
        seen["takes_province"] = json!(world.timers.due(Timer::Occupies(id)));
    }
}

fn if_ahead(view: &View, time: WorldTime) -> Option<WorldTime> {
    (time > view.now).then_some(time)
}

/// Adds companies and commanders, as they would be drawn up for battle, to their own lord's view.
pub(crate) fn describe_troops(view: &View, troops: &Troops, seen: &mut Value) {
    let rules = &view.world.rules;
    let lineup = rules.lineup(troops, view.now);
    let mut line = rules.battle_line(troops).zip(&lineup.companies).peekable();
    let companies = troops.companies.iter().enumerate().map(|(place, company)| {
        describe_company(view, company, line.next_if(|(at, _)| *at == place).map(|(_, it)| it))
    });
    seen["companies"] = companies.collect();
    seen["leaders"] = troops.leaders.iter().map(|leader| describe_leader(view, leader)).collect();
    seen["formation"] = json!(lineup.formation);
    seen["regiments"] = json!(lineup.regiments);
    seen["command"] = lineup.command.into();
}

fn describe_company(view: &View, company: &Company, muster: Option<&Muster>) -> Value {
    let rules = &view.world.rules;
    json!({
        "unit": company.unit,
        "men": company.men,
        "xp": company.xp,
        "level": rules.field.level(company.xp).name,
        "promotions": company.promotions,
        "promotions_due": rules.promotions_due(company),
        "morale_lost": rules.morale_lost(company, view.now),
        "morale": muster.map(|muster| muster.morale),
        "condition": muster.map(|muster| muster.condition),
        "regiment": muster.map(|muster| muster.regiment),
        "slot": muster.map(|muster| muster.slot),
    })
}

fn describe_leader(view: &View, leader: &Leader) -> Value {
    let (rules, standing) = (&view.world.rules, view.world.rules.standing(leader));
    json!({
        "name": leader.name,
        "unit": leader.unit,
        "xp": leader.xp,
        "level": standing.level,
        "command": standing.command,
        "rally": standing.rally,
        "loyalty": standing.loyalty,
        "attributes": leader.attributes,
        "promotions": leader.promotions,
        "promotions_due": rules.leader_promotions_due(leader),
        "titles": leader.titles,
        "defiant_until": if_ahead(view, leader.defiant_until),
    })
}

/// Adds a lord's land and, in their own view, prisoners and offers, each by the other lord's name.
pub(crate) fn describe_lord(view: &View, id: LordId, seen: &mut Value) {
    let (world, lord) = (view.world, &view.world.lords[id]);
    seen["provinces"] = view.names(&lord.provinces);
    if !view.is_own(id) {
        return;
    }
    let name = |other: LordId| world.lords[other].name.as_str();
    let prison = |captor, owner| {
        let troops = world.troops_at(Post::Prison { captor, owner });
        let leaders: Vec<_> = troops.leaders.iter().map(|leader| &leader.name).collect();
        json!({ "troops": troops.counts(), "leaders": leaders })
    };
    let offer = |by, to| {
        let mut terms = json!(world.offer(by, to));
        terms["lapses"] = json!(world.timers.due(Timer::OfferLapses { by, to }));
        terms
    };
    let dealings = &lord.captivity;
    seen["prisoners"] = world.prisoners(id).map(|(of, _)| (name(of), prison(id, of))).collect();
    seen["in_captivity"] = world.captors(id).map(|by| (name(by), prison(by, id))).collect();
    seen["offers_made"] = dealings.offers.keys().map(|to| (name(*to), offer(id, *to))).collect();
    seen["offers"] = dealings.offered_by.iter().map(|by| (name(*by), offer(*by, id))).collect();
}
