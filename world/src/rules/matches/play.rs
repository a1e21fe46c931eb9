//! Playing a match: by its lords, and by the computer for bots and for those out of time.

use holdfast_battle::skirmish::{self, Ending, Move, Outcome, Setup, Step};

use super::mines;
use crate::model::matches::{Event, Game, Match, Terms, Timer};
use crate::model::waits::Wait;
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder};
use crate::ruleset::GOLD;

/// Makes one move in a match. The match's view lists the legal ones.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Play {
    r#match: Name,
    /// Such as `{"walk":{"unit":1,"to":[3,4]}}` or `"end_turn"`.
    r#move: Move,
}

impl LordOrder for Play {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        make_move(d, lord, &self.r#match, |_| self.r#move.clone())
    }
}

/// Gives up a match.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resign {
    r#match: Name,
}

impl LordOrder for Resign {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        make_move(d, lord, &self.r#match, |side| Move::Resign { side })
    }
}

fn make_move(
    d: &mut Decision,
    lord: LordId,
    name: &Name,
    choose: impl FnOnce(Side) -> Move,
) -> Result<(), Refusal> {
    let (id, Match { terms, game: Some(game) }) = d.world.own_match(lord, name)? else {
        return Err(Refusal::invalid(format!("{name} has not begun")));
    };
    let play = choose(terms.side_of(lord));
    let mover = if let Move::Resign { side } = play { side } else { game.position.side };
    if mover != terms.side_of(lord) {
        return Err(Refusal::new("not_your_turn", "that move is the other side's to make"));
    }
    let mut position = game.position.clone();
    let step = position.play(&d.rules.skirmish, game.seed, play);
    let step = step.map_err(|illegal| Refusal::new("illegal_move", illegal.to_string()))?;
    d.emit(terms.lords, Event::Moved { id, lord, by_computer: false, steps: vec![step.clone()] });
    after_moves(d, id, game, &position, vec![step]);
    Ok(())
}

/// Starts a match. One between bots is played out at once, and logged as its battle alone.
pub(super) fn begin(d: &mut Decision, id: MatchId, terms: &Terms) {
    const CHECKED: &str = "the standard match is checked with the ruleset";
    let seed = d.battle_seed("skirmish", terms.lords.map(Subject::Lord));
    let (rules, setup) = (&d.rules.skirmish, Setup::default());
    if terms.lords.iter().all(|lord| d.world.lords[*lord].bot) {
        let outcome = skirmish::fight(rules, &setup, seed).expect(CHECKED);
        return conclude(d, id, terms, seed, (setup, outcome));
    }
    let position = Box::new(skirmish::Match::new(rules, &setup, seed).expect(CHECKED));
    start_clock(d, id, terms.lords[position.side.index()]);
    d.emit(terms.lords, Event::Begun { id, seed, position });
}

fn start_clock(d: &mut Decision, id: MatchId, mover: LordId) {
    let clock = if d.world.lords[mover].bot { Span::ZERO } else { d.rules.matches.turn_clock };
    d.after(clock, Timer::Deadline(id));
}

pub(super) fn finish_turn(d: &mut Decision, id: MatchId, terms: &Terms, game: &Game) {
    let (rules, mut position, mut steps) = (&d.rules.skirmish, game.position.clone(), Vec::new());
    while position.side == game.position.side && position.result.is_none() {
        let play = position.computer_move(rules);
        steps.push(position.play(rules, game.seed, play).expect("the computer's moves are legal"));
    }
    let lord = terms.lords[game.position.side.index()];
    d.emit(terms.lords, Event::Moved { id, lord, by_computer: true, steps: steps.clone() });
    after_moves(d, id, game, &position, steps);
}

/// Ends the match, or starts the other side's clock, if `steps` have brought `game` to that.
fn after_moves(
    d: &mut Decision,
    id: MatchId,
    game: &Game,
    now: &skirmish::Match,
    steps: Vec<Step>,
) {
    let terms = &d.world.matches[id].terms;
    if let Some(outcome) = now.outcome() {
        let mut setup = Setup::default();
        setup.moves = game.moves.iter().cloned().chain(steps.into_iter().map(|s| s.play)).collect();
        conclude(d, id, terms, game.seed, (setup, outcome));
    } else if now.side != game.position.side {
        start_clock(d, id, terms.lords[now.side.index()]);
    }
}

fn conclude(d: &mut Decision, id: MatchId, terms: &Terms, seed: u64, fought: (Setup, Outcome)) {
    let side = fought.1.winner;
    let (loser, is_resigned) =
        (terms.lords[side.other().index()], fought.1.ending == Ending::Resigned);
    let was_played = !is_resigned || fought.1.turns > 1;
    let (winner, parties) = (terms.lords[side.index()], terms.lords.map(|lord| d.champion(lord)));
    let place = terms.mine.map_or(Subject::Lord(terms.lords[1]), Subject::Site);
    let mut battle = d.battle("skirmish", place, parties, seed, fought);
    if was_played && d.wait(winner, Wait::Renown(loser)) <= d.now {
        battle.credit_kills(d.rules, side, d.rules.matches.renown.0);
        d.wait_until(winner, Wait::Renown(loser), d.now + d.rules.matches.renown_every);
    }
    d.record_battle(battle);
    let pot = Counts::one(GOLD, terms.stakes.iter().sum());
    d.transfer(Purse::Outside, Purse::Treasury(winner), pot, "stakes_won");
    d.cancel(Timer::Deadline(id));
    d.emit(terms.lords, Event::Closed { id, reason: Key::known("over") });
    if let Some(mine) = terms.mine {
        // Otherwise a friend could buy the holder a truce for nothing.
        let truce = d.now + d.rules.matches.mine_truce;
        if is_resigned {
            d.wait_until(loser, Wait::Mine(mine), truce);
        }
        mines::award(d, mine, winner, if is_resigned { d.now } else { truce });
    }
}
