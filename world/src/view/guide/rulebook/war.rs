//! The chapters on raids, sieges, armies and forts.

use super::{Chapter, commanders, entry, list, sentences};
use crate::prelude::*;
use crate::ruleset::{Bounds, Ruleset, SiteKind, Spoils};
use crate::view::guide::wording::{percent, series, words};

pub(super) fn raids(rules: &Ruleset) -> Chapter {
    let sites = rules.sites.iter().map(|(key, site)| match site.gold_a_day {
        Some(gold) => {
            entry(key, format!("Pays its holder {} gold a day. It is won in a skirmish.", gold.0))
        }
        None => entry(
            key,
            sentences([Some(format!("Held by {}.", between(&site.garrison))), walls(rules, site)]),
        )
        .fact("Hoard", between(&site.hoard))
        .fact("Renown for clearing it", site.renown.0)
        .fact_if(site.regrows.is_some(), "Grows back in", site.regrows.unwrap_or_default()),
    });
    let [soonest, latest] = rules.raid.every;
    Chapter {
        title: "Raids",
        text: vec![
            "A raid fights as soon as it arrives, and goes home with what its survivors can carry. \
            Scout first: the report shows the defenders, and gives you the odds."
                .into(),
            format!(
                "Raiding a den or a camp earns Renown. Raiding a lord earns none. {}",
                spoils(&rules.raid.spoils)
            ),
            format!(
                "Dens and camps within {} provinces send raiders against your village every {soonest} \
                to {latest}, and more of them as your Renown grows.",
                rules.raid.reach
            ),
        ],
        lists: vec![list("sites", "Places to raid", sites)],
    }
}

fn walls(rules: &Ruleset, site: &SiteKind) -> Option<String> {
    let mut pieces = rules.castle.layout(site.layout.as_ref()?)?.pieces.iter();
    let is_proof = pieces.any(|it| rules.castle.piece(&it.kind).is_some_and(|it| it.engines_only));
    is_proof.then(|| "Only siege engines can break its walls.".into())
}

fn between(bounds: &Bounds) -> String {
    series(bounds.iter().map(|(key, [least, most])| format!("{least} to {most} {}", words(key))))
}

fn spoils(spoils: &Spoils) -> String {
    let Spoils { loot, destroy, damage, renown, renown_share, .. } = spoils;
    sentences([
        (*loot > Fixed::ZERO)
            .then(|| format!("You loot up to {} of the stores and gold.", percent(*loot))),
        (*destroy > 0).then(|| format!("Buildings destroyed: {destroy}.")),
        (*damage > 0).then(|| format!("Buildings damaged: {damage}.")),
        Some(format!(
            "Its lord loses {} Renown, and {} of all they have.",
            renown.0,
            percent(*renown_share)
        )),
    ])
}

pub(super) fn sieges(rules: &Ruleset) -> Chapter {
    let siege = &rules.siege;
    let blockade = (siege.blockade > Fixed::ZERO).then(|| {
        format!("That takes {} as many men as the garrison has.", percent(siege.blockade))
    });
    let longer = match siege.wait_per_village {
        Span::ZERO => String::new(),
        wait => format!(", and {wait} more for each village that its lord has over the defender"),
    };
    let goals = [
        entry("pillage", spoils(&siege.pillage)),
        entry("raze", spoils(&siege.raze)),
        entry("capture", format!("The village becomes yours. {}", spoils(&siege.capture))),
    ];
    Chapter {
        title: "Sieges",
        text: vec![
            format!(
                "A besieging army makes camp, and assaults {} later{longer}. Meanwhile you can deploy it round \
                the castle. If it wins, the Renown that the defender loses is yours.",
                siege.wait
            ),
            sentences([
                Some(format!(
                    "It can hold instead, and starve the garrison, which loses {} Morale every {} and \
                    surrenders at none.",
                    rules.fort.tuning().morale_per_month,
                    rules.time.month
                )),
                blockade,
            ]),
            "Only scouts can leave a besieged village. Its garrison can sally against the camp, and a \
            friend's army that marches there attacks it too."
                .into(),
        ],
        lists: vec![list("goals", "What a siege is for", goals)],
    }
}

pub(super) fn armies(rules: &Ruleset) -> Chapter {
    let (war, turn) = (&rules.war, rules.time.turn);
    Chapter {
        title: "Armies",
        text: vec![
            format!(
                "Hostile armies that meet fight in the field, and the loser retreats. An army that stands \
                unopposed in a province for {} takes it.",
                war.occupation
            ),
            format!(
                "A standing army digs in by a level every {turn}, up to {}. Each level dug in haste \
                costs {} morale. A forced march goes {} times as fast for {turn}, and costs {}. Morale \
                comes back by {} every {turn}.",
                rules.field.most_fortification(),
                war.hasty_morale,
                war.forced_march_pace,
                war.forced_march_morale,
                war.morale_recovery
            ),
            "A province feeds only so many, and fewer in winter or in enemy land. Men who go unfed \
            are lost."
                .into(),
            format!(
                "Soldiers fight in companies of up to {}. A company earns a promotion at each level, \
                and companies of the right kinds can form a regiment.",
                rules.field.company_size()
            ),
        ],
        lists: commanders::company_lists(rules),
    }
}

pub(super) fn forts(rules: &Ruleset) -> Chapter {
    let (prices, stats) = (&rules.forts, rules.fort.tuning());
    let kinds = prices.kinds.iter().map(|(key, price)| {
        let kind = &stats.kinds[key];
        let text = format!("Strength {}, Toughness {}.", kind.strength, kind.toughness);
        entry(key, text).costing(&price.cost, Some(price.time))
    });
    let artillery = prices.artillery.iter().map(|(key, price)| {
        let piece = &stats.artillery[key];
        let text = format!("Adds {} Strength, at Range {}.", piece.strength, piece.range);
        entry(key, text).costing(&price.cost, Some(price.time)).fact("Most in a fort", price.most)
    });
    let drills = ["strength", "toughness", "morale"].map(|stat| {
        let text = format!("Adds 1 to the garrison's {stat}.");
        entry(stat, text).costing(&prices.drill.cost, Some(prices.drill.time))
    });
    let formations = stats.formations.iter().map(|(key, it)| {
        let changes = [
            (it.attack, "attack"),
            (it.defence, "defence"),
            (it.against_fast, "defence against the fast"),
            (it.against_ranged, "defence against shots"),
        ];
        let changes = changes.into_iter().filter(|(points, _)| *points != 0);
        entry(key, series(changes.map(|(points, what)| format!("{points:+} {what}"))) + ".")
    });
    let approach = [
        entry("close", "Advances until it is in range."),
        entry("stand", "Attacks from where it stands, at a penalty."),
    ];
    let when_spent = [
        entry("rest", format!("Rests for {} rounds.", stats.rest_rounds)),
        entry("press", "Fights on, worse each round."),
    ];
    let force_rout = [
        entry("when_likelier", "When that is likelier to succeed than a blow."),
        entry("always", "Whenever it can."),
        entry("never", "Goes on striking."),
    ];
    Chapter {
        title: "Forts",
        text: vec![
            format!(
                "You can build a fort in a province of yours that has no village. With a garrison of up \
                to {} men of one kind it holds the province: an enemy must storm it or starve it.",
                prices.garrison
            ),
            format!(
                "Strength is the Toughness that a hit takes. A fort falls when its Toughness or its \
                garrison's Morale is gone. Drill is open to a lord who has {} garrisons.",
                stats.unit_limit
            ),
        ],
        lists: vec![
            list("forts", "Kinds of fort", kinds),
            list("artillery", "Artillery", artillery),
            list("drills", "Drill", drills),
            list("formations", "Formations, for battles at forts", formations),
            list("approach", "When outranged", approach),
            list("when_spent", "When tired", when_spent),
            list("force_rout", "Routing a shaken enemy", force_rout),
        ],
    }
}
