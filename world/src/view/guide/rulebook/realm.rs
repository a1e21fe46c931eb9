//! The chapters on the aim of the game, and on other lords.

use super::{Chapter, entry, list};
use crate::base::MOST;
use crate::model::{Force, World};
use crate::prelude::*;
use crate::ruleset::Ruleset;

pub(in crate::view::guide) fn goal(world: &World) -> String {
    let end =
        world.season_text().unwrap_or("Whoever has the most stands first in the realm".into());
    format!("Build up your village, raise an army and win battles: they earn Renown. {end}.")
}

pub(super) fn aim(world: &World) -> Chapter {
    let rules = &world.rules;
    let lords = &rules.lords;
    let scouting =
        if rules.scouting.forfeits { "attack, challenge or scout" } else { "attack or challenge" };
    let again = match lords.resettles.0 {
        0 => "is out of the game".into(),
        MOST => "may start again".into(),
        times => format!("may start again, {times} times at most"),
    };
    let ranks = lords.ranks().into_iter();
    let mut text = vec![
        goal(world),
        "Renown comes from enemies killed, dens and camps cleared, sieges, skirmishes and \
        tournaments. You lose some when a village of yours is beaten."
            .into(),
        "The world runs on while you are away: orders take time, and are carried out without you."
            .into(),
        format!("A lord who loses their last village {again}."),
    ];
    text.extend(world.forces.contains(&Force::Protection).then(|| {
        format!(
            "Nobody can attack a newcomer for {}. That ends early if you {scouting} another lord, \
            but not if you raid a den or a camp.",
            lords.protection
        )
    }));
    Chapter {
        title: "The aim",
        text,
        lists: vec![list(
            "ranks",
            "Ranks",
            ranks.map(|(rank, from)| entry(rank, format!("From {from} Renown."))),
        )],
    }
}

pub(super) fn lords(rules: &Ruleset) -> Chapter {
    let (realm, tournament) = (&rules.realm, &rules.realm.tournament);
    Chapter {
        title: "Other lords",
        text: vec![
            format!(
                "Every lord is your enemy, unless you share a house. A house has up to {} members, who \
                join at its head's invitation. They do not fight each other, and can send each other \
                carts and break each other's sieges.",
                rules.houses.members
            ),
            format!(
                "Men who are captured stay prisoners until their captor frees them. Either lord can \
                offer gold or an exchange for them, and an offer stands for {}.",
                rules.war.offer_lasts
            ),
            format!(
                "Every {} there is a tournament or a host, by turns. A host of {} storms the capital \
                of the lord with the most Renown.",
                realm.every,
                realm.host.troops.total()
            ),
            format!(
                "A tournament is proclaimed {} ahead, and the first {} lords to enter each send a \
                commander. Nobody dies. A bout won is worth {} Renown, and the champion gets {} gold.",
                tournament.notice, tournament.places, tournament.bout_renown.0, tournament.prize.0
            ),
        ],
        lists: Vec::new(),
    }
}

pub(super) fn leave(rules: &Ruleset) -> Option<Chapter> {
    let leave = &rules.leave;
    (leave.most > Span::ZERO).then(|| Chapter {
        title: "Leave",
        text: vec![
            format!(
                "You can take leave for {} to {}. Nothing of yours is then made, spent or attacked, \
                and you can give no orders. You may come back early, once {0} have passed.",
                leave.least, leave.most
            ),
            format!(
                "It begins after {} of notice, which everyone is told of. You must have nothing out \
                and no enemy coming, and have been back from any other leave for {}.",
                leave.notice, leave.between
            ),
        ],
        lists: Vec::new(),
    })
}
