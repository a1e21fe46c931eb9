//! A knock-out of bouts between single commanders, fought by the castle engine. Nobody dies.

use holdfast_battle::castle::{self, Attacker};

use crate::model::realm::{Entrant, Event, Timer, Tournament};
use crate::model::{Audience, Post, Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::reply::Done;
use crate::rules::{Decision, LordOrder, castles};
use crate::ruleset::GOLD;

pub(super) fn proclaim(d: &mut Decision) -> Result<(), Refusal> {
    if d.world.tournament.is_some() {
        return Err(Refusal::new("busy", "a tournament has been proclaimed already"));
    }
    let notice = d.rules.realm.tournament.notice;
    d.emit(Audience::Everyone, Event::Proclaimed { begins: d.now + notice });
    d.after(notice, Timer::Bouts);
    Ok(())
}

/// Enters the proclaimed tournament, with the hardiest commander now in any of your villages.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EnterTournament {}

impl LordOrder<Done> for EnterTournament {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Done, Refusal> {
        let (begins, champion) = entry(d.world, lord)?;
        d.emit(Audience::Everyone, Event::Entered { lord, champion });
        Ok(Done(begins))
    }
}

/// When the tournament is and who would fight for `lord`, if they can enter.
pub(crate) fn entry(world: &World, lord: LordId) -> Result<(WorldTime, Key), Refusal> {
    let Some(Tournament { begins, entrants }) = &world.tournament else {
        return Err(Refusal::invalid("no tournament has been proclaimed"));
    };
    if entrants.iter().any(|(entered, _)| *entered == lord) {
        return Err(Refusal::invalid("you have entered already"));
    }
    if entrants.len() >= world.rules.realm.tournament.places as usize {
        return Err(Refusal::new("busy", "every place in the tournament is taken"));
    }
    let garrisons = world.lords[lord].villages.iter().map(|v| world.troops_at(Post::Village(*v)));
    let units = garrisons.flat_map(|troops| &troops.leaders).map(|leader| &leader.unit);
    let hardiest = units.max_by_key(|unit| world.rules.castle.unit(unit).map(|stats| stats.hp));
    let none = || Refusal::new("no_commander", "you have no commander at home to be your champion");
    Ok((*begins, hardiest.ok_or_else(none)?.clone()))
}

/// Fights every round. Pairs and sides are drawn by lot, and an odd one out goes through.
pub(super) fn hold(d: &mut Decision) {
    let Some(Tournament { entrants, .. }) = &d.world.tournament else { return };
    let (mut left, mut lots) = (entrants.iter().collect::<Vec<_>>(), d.dice("tournament", &[]));
    while left.len() > 1 {
        lots.shuffle(&mut left);
        let winner = |pair: &[_]| match *pair {
            [first, second] => [first, second][bout(d, [first, second]).index()],
            _ => pair[0],
        };
        left = left.chunks(2).map(winner).collect();
    }
    let winner = left.first().map(|(lord, _)| *lord).filter(|_| entrants.len() > 1);
    d.emit(Audience::Everyone, Event::Crowned { winner });
    if let Some(lord) = winner {
        let prize = Counts::one(GOLD, d.rules.realm.tournament.prize.0);
        d.move_goods(Purse::Outside, Purse::Treasury(lord), &prize, "prize");
    }
}

fn bout(d: &mut Decision, [first, second]: [&Entrant; 2]) -> Side {
    let (rules, lords) = (&d.rules.realm.tournament, [first.0, second.0]);
    let attacker = Attacker {
        bonuses: castles::bonuses(d, Some(first.0), Side::Attacker),
        troops: vec![castle::Troops::new(first.1.clone(), 1)],
        ..Attacker::default()
    };
    let champion = Counts::one(second.1.clone(), 1);
    let setup = castles::attack_on_layout(d, &rules.layout, Some(second.0), &champion, attacker);
    let seed = d.battle_seed("tournament", lords.map(Subject::Lord));
    let outcome = castle::fight(&d.rules.castle, &setup, seed).expect("champions are castle units");
    let (winner, parties) = (outcome.winner, lords.map(|lord| d.champion(lord)));
    let mut battle = d.battle("tournament", second.0.into(), parties, seed, (setup, outcome));
    battle.credit_kills(d.rules, winner, rules.bout_renown.0);
    d.record_battle(battle);
    winner
}
