//! The chapters on villages, castles, research and cards.

use holdfast_battle::castle::{Bonus, Bonuses, Piece, PieceKind};

use super::{Chapter, Entry, entry, list, sentences};
use crate::prelude::*;
use crate::ruleset::{Price, Ruleset, Topic};
use crate::view::guide::wording::{listed, percent, series, words};

pub(super) fn villages(rules: &Ruleset) -> Chapter {
    let (market, carts) = (&rules.market, &rules.carts);
    let buildings = rules.buildings.iter().map(|(key, building)| {
        let room =
            building.stores.iter().map(|(class, room)| format!("{room} of each {}", words(class)));
        let text = sentences([
            (!building.produces.is_empty())
                .then(|| format!("Makes {} a day.", listed(&building.produces))),
            (!building.stores.is_empty()).then(|| format!("Adds room for {}.", series(room))),
            allows(rules, key),
            building.build.is_none().then(|| "It comes with the village.".into()),
        ]);
        let entry = entry(key, text).priced(building.build.as_ref());
        entry.fact_if(building.build.is_some(), "Most in a village", building.most)
    });
    let goods = market.prices.iter().map(|(good, price)| {
        let fetches = market.pays(&Counts::one(good.clone(), 100));
        entry(good, format!("Costs {price} gold. A hundred sell for {fetches}."))
    });
    let corruption = (rules.village.corruption > Fixed::ZERO).then(|| {
        format!(
            "A wide realm loses gold to corruption: what all your villages make is divided by 1, plus {} \
            for each village after the first.",
            rules.village.corruption
        )
    });
    Chapter {
        title: "Villages",
        text: [
            format!(
                "A village's land yields {} a day. It has {} plots for buildings, and room for {} of \
                each good. A store that is full takes no more.",
                listed(&rules.village.produces),
                rules.village.plots,
                rules.start.room
            ),
            "Work is paid for when it is ordered. Training, building, the castle and research each \
            have a queue. Cancelling returns the share of the work that is still to do."
                .into(),
            format!(
                "A cart takes up to {} goods to a village of your own or of your house. You can have {} \
                on the road for each village.",
                carts.load, carts.most
            ),
        ]
        .into_iter()
        .chain(corruption)
        .collect(),
        lists: vec![list("buildings", "Buildings", buildings), list("goods", "The market", goods)],
    }
}

/// What a building or a topic of research is needed for.
fn allows(rules: &Ruleset, need: &Key) -> Option<String> {
    let units = rules.units.iter().map(|(key, unit)| (key, unit.recruit.as_ref()));
    let buildings = rules.buildings.iter().map(|(key, it)| (key, it.build.as_ref()));
    let pieces = rules.masonry.pieces.iter().map(|(key, price)| (key, Some(price)));
    let topics = rules.research.iter().map(|(key, topic)| (key, Some(&topic.study)));
    let needs_it = |price: Option<&Price>| price.is_some_and(|price| price.needs.contains(need));
    let all = units.chain(buildings).chain(pieces).chain(topics);
    let mut opened =
        Vec::from_iter(all.filter(|(_, price)| needs_it(*price)).map(|(key, _)| words(key)));
    opened.extend(rules.market.needs.contains(need).then(|| "trade".into()));
    (!opened.is_empty()).then(|| format!("Needed for {}.", series(opened)))
}

pub(super) fn castles(rules: &Ruleset) -> Chapter {
    let clock = &rules.castle.tuning().clock;
    let pieces = rules.masonry.pieces.iter();
    let pieces = pieces
        .filter_map(|(key, price)| Some(piece(key, rules.castle.piece(key)?).priced(Some(price))));
    Chapter {
        title: "Castles",
        text: vec![
            format!(
                "Raids and assaults are fought over the defender's castle. The attacker wins once a \
                commander has stood beside the keep for {} seconds. The defender wins when the \
                attacker has no commander left, or after {} seconds.",
                clock.capture_seconds, clock.limit_seconds
            ),
            format!(
                "You lay out the pieces, and post your garrison on and among them. Raising a piece from \
                rubble takes {} of its price.",
                percent(rules.masonry.repair)
            ),
        ],
        lists: vec![list("pieces", "Pieces", pieces)],
    }
}

fn piece(key: &Key, piece: &Piece) -> Entry {
    let does = match piece.kind {
        PieceKind::Keep => "The attackers' goal.",
        PieceKind::Wall | PieceKind::Tower | PieceKind::Oil => "Blocks both sides.",
        PieceKind::Gate => "Blocks attackers, and lets your own men through.",
        PieceKind::Moat => "Stops attackers until peasants fill it.",
        PieceKind::ShallowMoat => "Slows attackers until peasants fill it.",
        PieceKind::Ditch => "Slows attackers.",
        PieceKind::Trap => "Hidden from scouts. Hurts the first attacker to step on it.",
    };
    let shoots = piece.attack.as_ref().map(|it| {
        format!("Shoots {} tiles, for {} damage every {} seconds.", it.range, it.damage, it.seconds)
    });
    let proof = piece.engines_only.then(|| "Only siege engines can hurt it.".into());
    entry(
        key,
        sentences([Some(does.into()), proof, shoots, piece.burns.then(|| "Leaves fire.".into())]),
    )
    .fact_if(piece.size > 1, "Tiles", format_args!("{0} by {0}", piece.size))
    .fact_if(piece.hp > 0, "Hit points", piece.hp)
    .fact_if(piece.slots > 0, "Places for men", piece.slots)
    .fact_if(piece.damage > Fixed::ZERO, "Damage", piece.damage)
}

pub(super) fn learning(rules: &Ruleset) -> Chapter {
    let topics = rules.research.iter().map(|(key, topic)| {
        entry(key, sentences([gains(&topic.bonuses), raises(topic), allows(rules, key)]))
            .priced(Some(&topic.study))
    });
    let cards = rules.cards.iter().map(|(key, card)| {
        let lasts = Some(format!("Lasts {}.", card.lasts));
        entry(key, sentences([gains(&card.bonuses), lasts])).costing(&card.cost, None)
    });
    let text = "Research is yours for good. A card works at once, and runs out. Their bonuses add up, \
        and count in every battle that you fight over a castle, a den or a camp.";
    Chapter {
        title: "Research and cards",
        text: vec![text.into()],
        lists: vec![list("research", "Research", topics), list("cards", "Cards", cards)],
    }
}

fn gains(bonuses: &Bonuses) -> Option<String> {
    let gain = |(bonus, share): (Bonus, Fixed)| {
        let what = match bonus {
            Bonus::WallStrength => "your castle's hit points",
            Bonus::MoatSlow => "how much your moats slow attackers",
            Bonus::OilDamage => "the damage of your castle's fires",
            Bonus::PeasantAttack => "peasants' attack",
            Bonus::ArcherAttack => "bowmen's attack",
            Bonus::SwordsmanAttack => "swordsmen's attack",
            Bonus::CavalryAttack => "cavalry's attack",
            Bonus::CatapultDamage => "siege engines' attack",
            Bonus::TowerArcherAttack => "the attack of bowmen on walls and towers",
            Bonus::AllAttack => "everyone's attack",
            Bonus::PikemanDefence => "pikemen's armour",
            Bonus::AllArmour => "everyone's armour",
            _ => &words(bonus.name()),
        };
        let (sign, mut amount) = (if share > Fixed::ZERO { "+" } else { "" }, percent(share));
        if matches!(bonus, Bonus::PikemanDefence | Bonus::AllArmour) {
            amount = amount.replace('%', " points");
        }
        format!("{sign}{amount} to {what}")
    };
    let mut gains = Vec::from_iter(bonuses.iter().map(gain));
    let of_units = bonuses.named().skip(gains.len());
    gains.extend(of_units.map(|(name, share)| {
        let sign = if share > Fixed::ZERO { "+" } else { "" };
        format!("{sign}{} to the {}", percent(share), name.replace('_', " "))
    }));
    (!gains.is_empty()).then(|| series(gains) + ".")
}

/// What a topic does outside castle battles too.
fn raises(topic: &Topic) -> Option<String> {
    let of = |key: &Key, all: &str| if key.as_str() == "all" { all.to_owned() } else { words(key) };
    let goods =
        topic.production.iter().map(|(good, share)| (*share, "production", of(good, "all goods")));
    let recruits = topic
        .training
        .iter()
        .map(|(unit, share)| (*share, "pace of training", of(unit, "all units")));
    let units = topic.units.iter().flat_map(|(unit, it)| {
        let whose = format!("{} in every battle", of(unit, "all units"));
        [(it.attack, "attack", whose.clone()), (it.defence, "defence", whose)]
    });
    let raised = goods.chain(recruits).chain(units).filter(|(share, ..)| *share > Fixed::ZERO);
    let raised = Vec::from_iter(
        raised.map(|(share, what, whose)| format!("+{} to the {what} of {whose}", percent(share))),
    );
    (!raised.is_empty()).then(|| series(raised) + ".")
}
