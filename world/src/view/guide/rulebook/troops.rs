//! The chapter on soldiers.

use holdfast_battle::castle::{self, Role};

use super::{Chapter, Entry, entry, list, sentences};
use crate::map::Marching;
use crate::prelude::*;
use crate::ruleset::{Ruleset, Unit};
use crate::view::guide::wording::{listed, percent, series, words};

pub(super) fn soldiers(rules: &Ruleset) -> Chapter {
    let those = |for_hire: bool| {
        let units = rules.units.iter().filter(move |(_, it)| it.recruit.is_some() == for_hire);
        units.map(|(key, it)| unit(key, it))
    };
    Chapter {
        title: "Soldiers",
        text: vec![
            format!(
                "Each soldier has a price, and an upkeep for every day. Any {} that the stores lack is \
                bought for gold when you recruit.",
                words(&rules.market.bought_for_recruits)
            ),
            format!(
                "When gold or food runs out, {} of those who go without desert, and as many again \
                every {}.",
                percent(rules.upkeep.desert),
                rules.upkeep.every
            ),
            "An army marches at the pace of its slowest member, and needs a commander to set out."
                .into(),
        ],
        lists: vec![
            list("units", "Units", those(true)),
            list("foes", "Raiders and beasts", those(false)),
        ],
    }
}

fn unit(key: &Key, unit: &Unit) -> Entry {
    let fights = unit.castle.as_ref().filter(|_| !unit.march.scout).map(fighting);
    let mut entry = entry(key, sentences([fights, marching(&unit.march)]))
        .priced(unit.recruit.as_ref())
        .fact_if(!unit.upkeep.is_empty(), "Upkeep", format_args!("{} a day", listed(&unit.upkeep)));
    if let Some(castle) = &unit.castle {
        entry = entry
            .fact("Hit points", castle.hp)
            .fact("Attack", format_args!("{} every {} seconds", castle.attack, castle.seconds))
            .fact_if(castle.range > Fixed::ZERO, "Range", format_args!("{} tiles", castle.range))
            .fact_if(castle.armour > Fixed::ZERO, "Armour", percent(castle.armour));
    }
    if let Some(field) = &unit.field {
        let shield = if field.shield { ", shield" } else { "" };
        let armour = if &*field.armour == "none" { "no".into() } else { words(&field.armour) };
        let arms = format!("{}: {}, {armour} armour{shield}", field.class, words(&field.weapon));
        entry = entry.fact("In the field", arms);
    }
    entry
        .fact("Pace", unit.march.map_move)
        .fact_if(unit.carry > 0, "Carries", unit.carry)
        .fact("Renown for a kill", unit.renown)
}

fn fighting(unit: &castle::Unit) -> String {
    let role = match unit.role {
        Role::Peasant => "Fights hand to hand, and fills moats.",
        Role::Infantry => "Fights hand to hand.",
        Role::Ranged => "Shoots soldiers from afar.",
        Role::Cavalry => "Fights mounted.",
        Role::Commander => "A commander: leads an army, and takes the keep.",
        Role::Siege if unit.range > Fixed::ZERO => "Breaks walls and towers from afar.",
        Role::Siege => "Batters walls and gates.",
    };
    let strengths = unit
        .vs_role
        .iter()
        .map(|(role, times)| format!("{times} times the damage to {}", role.name()));
    sentences([
        Some(role.into()),
        (!unit.vs_role.is_empty()).then(|| format!("Does {}.", series(strengths))),
        unit.mans_walls.then(|| "Can man walls.".into()),
    ])
}

fn marching(march: &Marching) -> Option<String> {
    let lands = march.survival.iter().map(ToString::to_string);
    let told = sentences([
        march.scout.then(|| "Spies on a place unseen, and needs no commander.".into()),
        (march.stealth && !march.scout).then(|| "Can sneak past enemies.".into()),
        march.flying.then(|| "Flies.".into()),
        march.snow_move.then(|| "Is not slowed by snow.".into()),
        (!march.survival.is_empty()).then(|| format!("Is quick in {}.", series(lands))),
    ]);
    (!told.is_empty()).then_some(told)
}
