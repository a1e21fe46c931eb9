//! What is seen of companies and their leaders.

use holdfast_battle::field::Muster;

use crate::model::troops::{Company, Leader};
use crate::model::{Post, Troops};
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::{Seen, fields};

/// Adds the companies and commanders at `post` to their own lord's view of it.
pub(super) fn describe(view: &View, post: Post, seen: &mut Seen) {
    seen.together(&["companies", "leaders", "formation", "regiments", "command"], |seen| {
        let troops = match post {
            Post::Village(village) => view.world.garrison(village, view.now),
            _ => std::borrow::Cow::Borrowed(view.world.troops_at(post)),
        };
        describe_troops(view, &troops, seen);
    });
}

pub(super) fn if_ahead(view: &View, time: WorldTime) -> Option<WorldTime> {
    (time > view.now).then_some(time)
}

/// Adds companies and commanders, as they would be drawn up for battle, to their own lord's view.
fn describe_troops(view: &View, troops: &Troops, seen: &mut Seen) {
    let rules = &view.world.rules;
    let lineup = rules.lineup(troops, view.now);
    let mut line = rules.battle_line(troops).zip(&lineup.companies).peekable();
    let companies = troops.companies.iter().enumerate().map(|(place, company)| {
        describe_company(view, company, line.next_if(|(at, _)| *at == place).map(|(_, it)| it))
    });
    seen.put("companies", || Vec::from_iter(companies));
    seen.put("leaders", || Vec::from_iter(troops.leaders.iter().map(|l| describe_leader(view, l))));
    seen.put("formation", || &lineup.formation);
    seen.put("regiments", || &lineup.regiments);
    seen.put("command", || lineup.command);
}

fn describe_company<'a>(
    view: &View<'a>,
    company: &'a Company,
    muster: Option<&Muster>,
) -> impl Serialize + use<'a> {
    let rules = &view.world.rules;
    fields! {
        unit: &company.unit,
        men: company.men,
        xp: company.xp,
        level: rules.field.level(company.xp).name,
        promotions: &company.promotions,
        promotions_due: rules.promotions_due(company),
        morale_lost: rules.morale_lost(company, view.now),
        morale: muster.map(|muster| muster.morale),
        condition: muster.map(|muster| muster.condition),
        regiment: muster.map(|muster| muster.regiment),
        slot: muster.map(|muster| muster.slot),
    }
}

fn describe_leader<'a>(view: &View<'a>, leader: &'a Leader) -> impl Serialize + use<'a> {
    let (rules, standing) = (&view.world.rules, view.world.rules.standing(leader));
    fields! {
        name: &leader.name,
        unit: &leader.unit,
        xp: leader.xp,
        level: standing.level,
        command: standing.command,
        rally: standing.rally,
        loyalty: standing.loyalty,
        attributes: &leader.attributes,
        promotions: &leader.promotions,
        promotions_due: rules.leader_promotions_due(leader),
        titles: &leader.titles,
        defiant_until: if_ahead(view, leader.defiant_until),
    }
}
