//! The chapter on the hex skirmish.

use super::{Chapter, Entry, entry, list, sentences};
use crate::base::MOST;
use crate::prelude::*;
use crate::ruleset::{GOLD, Ruleset};
use crate::view::guide::wording::{percent, series, words};

pub(super) fn skirmishes(rules: &Ruleset) -> Chapter {
    let (game, matches, gold) = (&*rules.skirmish, &rules.matches, &rules.skirmish.gold);
    let price = |cost: u16| Counts::one(GOLD, cost.into());
    let units = game.units.iter().map(|(key, unit)| {
        let abilities = unit.abilities.iter().map(|ability| words(ability));
        let text = sentences([
            Some(match &unit.trained_at {
                Some(place) => format!("Trained at the {}.", words(place)),
                None => "Can only be summoned.".into(),
            }),
            (!unit.abilities.is_empty()).then(|| format!("Has {}.", series(abilities))),
        ]);
        entry(key, text)
            .costing(&price(unit.cost), None)
            .fact("Hit points", unit.hp)
            .fact("Attack", unit.attack)
            .fact("Defence", unit.defense)
            .fact("Move", unit.movement)
            .fact("Range", unit.range)
    });
    let structures = game.structures.iter().map(|(key, structure)| {
        let trained = game.units.iter().filter(|(_, unit)| unit.trained_at.as_ref() == Some(key));
        let trained = Vec::from_iter(trained.map(|(unit, _)| words(unit)));
        let text = sentences([
            (!trained.is_empty()).then(|| format!("Trains {}.", series(trained))),
            structure.muster.then(|| "Recruits can muster here.".into()),
        ]);
        entry(key, text).costing(&price(structure.cost), None)
    });
    let most = matches.most_stake.0;
    let limit = if most < MOST { format!(" of up to {most} gold") } else { String::new() };
    Chapter {
        title: "Skirmishes",
        text: vec![
            format!(
                "A skirmish is a game for two on a hex board, with pieces and gold of its own: none of \
                your soldiers is at risk. You challenge a lord for a stake{limit} or for a gold mine. \
                The winner takes both stakes, and {} Renown at most once in {} from one lord.",
                matches.renown.0, matches.renown_every
            ),
            format!(
                "You win by ending your turn with a unit in the other castle and no enemy next to it, \
                or by killing the other side's last unit. After {} turns each, the side whose gold, \
                units and structures are worth more wins, and the defender wins a tie.",
                game.turn_limit
            ),
            format!(
                "In your turn each unit may walk and then act. Damage is attack less defence, and at \
                least {}. You may also buy units ({} at most) and structures ({}). Each turn your castle pays {} gold, and \
                a village or a mine that you stand on {} or {}.",
                game.combat.least_damage,
                game.recruits_per_turn,
                game.structures_per_turn,
                gold.castle,
                gold.village,
                gold.mine
            ),
            format!(
                "A challenge lapses after {}. If you take over {} for a turn, the computer finishes it. \
                A mine's holder cannot decline, and the challenger alone stakes {} gold.",
                matches.answer_within, matches.turn_clock, matches.mine_fee.0
            ),
        ],
        lists: vec![
            list("skirmish_units", "Pieces", units),
            list("abilities", "Abilities", abilities(rules)),
            list("structures", "Structures", structures),
        ],
    }
}

fn abilities(rules: &Ruleset) -> impl Iterator<Item = Entry> {
    rules.skirmish.abilities.iter().map(|(key, it)| {
        let does = match json!(it.effect).as_str() {
            Some("taunt") => "For a turn, enemies next to it can do nothing but strike it.".into(),
            Some("heal") => format!("Gives a friend {} hit points back.", it.hp),
            Some("revive") => {
                format!("Raises your costliest dead, with {} of its hit points.", percent(it.share))
            }
            Some("summon") => {
                format!("Summons one {}.", words(it.unit.as_deref().unwrap_or_default()))
            }
            _ => format!("An attack for {} of the usual damage.", percent(it.damage)),
        };
        let wounds = [("bleeding", &it.bleeding), ("poison", &it.poison)].map(|(name, wound)| {
            let (chance, damage, turns) =
                wound.as_ref().map(|it| (it.chance, it.damage, it.turns))?;
            Some(format!(
                "{} of hits leave {name}: {damage} damage a turn. Turns that it lasts: {turns}.",
                percent(chance)
            ))
        });
        let reach =
            (it.reach != Fixed::ONE).then(|| format!("It has {} times the range.", it.reach));
        let splash = (it.splash > Fixed::ZERO)
            .then(|| format!("Enemies next to the target take {}.", percent(it.splash)));
        entry(key, sentences([Some(does), reach, splash].into_iter().chain(wounds)))
            .fact_if(it.mana > 0, "Mana", it.mana)
            .fact_if(it.recharge > 0, "Turns to recharge", it.recharge)
            .fact_if(it.once, "Uses", "One a battle")
    })
}
