//! A knock-out of bouts between single commanders, fought by the castle engine. Nobody dies.

use holdfast_battle::castle::{self, Attacker};

use super::{Event, Timer};
use crate::bots::Bot;
use crate::castles;
use crate::goods::GOLD;
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Rules {
    notice: Span,
    places: u32,
    layout: Key,
    bout_renown: Amount,
    prize: Amount,
}

impl Rules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("places", self.places, 2..=1024)?;
        rules.check_layout_name("layout", &self.layout)
    }
}

/// A lord, and the unit of their champion.
type Entrant = (LordId, Key);

/// A tournament that has been proclaimed and not yet held.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tournament {
    pub(super) begins: WorldTime,
    pub(super) entrants: Vec<Entrant>,
}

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

impl LordOrder for EnterTournament {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (begins, champion) = entry(d.world, lord)?;
        d.emit(Audience::Everyone, Event::Entered { lord, champion });
        d.reply("done", begins);
        Ok(())
    }
}

/// When the tournament is and who would fight for `lord`, if they can enter.
fn entry(world: &World, lord: LordId) -> Result<(WorldTime, Key), Refusal> {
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

/// A bot enters half the time, so that places do not always go to those who wake first.
pub(crate) fn enter_tournaments(bot: &mut Bot) {
    if bot.world.tournament.is_some()
        && entry(bot.world, bot.id).is_ok()
        && bot.dice().below(2) == 0
    {
        bot.order(json!({ "command": "enter_tournament" }));
    }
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

/// The proclaimed tournament, or null.
pub(crate) fn describe(view: &View) -> Value {
    view.world.tournament.as_ref().map_or(Value::Null, |Tournament { begins, entrants }| {
        let places = view.world.rules.realm.tournament.places;
        let entrants = view.names(entrants.iter().map(|(lord, _)| lord));
        json!({ "begins": begins, "places": places, "entrants": entrants })
    })
}
