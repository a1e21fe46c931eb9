//! Hex skirmishes between lords, for a stake or a gold mine, played move by move.

mod challenge;
mod mines;
mod play;

pub(crate) use self::challenge::{
    AcceptChallenge, Challenge, DeclineChallenge, call_off, call_off_all, call_off_outdated,
};
pub(crate) use self::mines::{award, contestable};
use self::play::finish_turn;
pub(crate) use self::play::{Play, Resign};
use crate::model::matches::{Match, Timer};
use crate::rules::Decision;

pub(crate) fn fire(d: &mut Decision, timer: &Timer) {
    match *timer {
        Timer::MinePays(mine) => mines::pay(d, mine),
        Timer::Deadline(id) => match d.world.matches.get(id) {
            Some(Match { terms, game: Some(game) }) => finish_turn(d, id, terms, game),
            Some(_) => challenge::call_off(d, id, "unanswered"),
            None => {}
        },
    }
}
