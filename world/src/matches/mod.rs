//! Hex skirmishes between lords, for a stake or a gold mine, played move by move.

mod challenge;
mod events;
mod habit;
mod mines;
mod play;

use holdfast_battle::skirmish;

pub(crate) use self::challenge::{AcceptChallenge, Challenge, DeclineChallenge, call_off_all};
pub(crate) use self::events::Event;
pub(crate) use self::habit::seek_matches;
pub(crate) use self::mines::{Holding, describe_mine, place_stated};
pub(crate) use self::play::{Play, Resign, Timer};
use crate::names::Space;
use crate::prelude::*;

/// The `[matches]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchRules {
    answer_within: Span,
    turn_clock: Span,
    at_once: u32,
    renown: Amount,
    mine_fee: Amount,
    mine_reach: u32,
    mine_truce: Span,
    bot_chance: Fixed,
    bot_stake: Amount,
}

impl MatchRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("answer_within", self.answer_within, Span::SECOND..=Span::LONGEST)?;
        within("turn_clock", self.turn_clock, Span::SECOND..=Span::LONGEST)?;
        within("at_once", self.at_once, 0..=100)?;
        within("mine_reach", self.mine_reach, 0..=20)?;
        within("bot_chance", self.bot_chance, Fixed::ZERO..=Fixed::ONE)
    }
}

/// What a match is between and for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub name: Name,
    /// The challenger, who moves first, and the challenged.
    pub lords: [LordId; 2],
    /// The gold that each puts up. The winner takes both.
    stakes: [u64; 2],
    mine: Option<SiteId>,
}

impl Terms {
    fn side_of(&self, lord: LordId) -> Side {
        if self.lords[0] == lord { Side::Attacker } else { Side::Defender }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    pub terms: Terms,
    /// None until the challenge is accepted.
    game: Option<Game>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Game {
    seed: u64,
    position: skirmish::Match,
    moves: Vec<skirmish::Move>,
}

impl World {
    /// The match or challenge of that name, which `lord` must be in.
    fn own_match(&self, lord: LordId, name: &str) -> Result<(MatchId, &Match), Refusal> {
        match self.names.find(Space::Matches, name) {
            Some(Subject::Match(id)) if self.matches[id].terms.lords.contains(&lord) => {
                Ok((id, &self.matches[id]))
            }
            Some(_) => Err(Refusal::new("not_yours", format!("you are not in {name}"))),
            None => {
                let own = self.lords[lord].matches.iter().map(|id| &self.matches[*id].terms.name);
                Err(Refusal::unknown("match", name, own))
            }
        }
    }
}

impl View<'_> {
    pub(crate) fn sees_match(&self, id: MatchId) -> bool {
        self.world.matches[id].terms.lords.iter().any(|lord| self.is_own(*lord))
    }
}

pub(crate) fn view(view: &View, id: MatchId) -> Value {
    let Match { terms, game } = &view.world.matches[id];
    let position = game.as_ref().map(|game| &game.position);
    let mover = position.map(|position| terms.lords[position.side.index()]);
    let to_move = position.filter(|_| mover.is_some_and(|lord| view.is_own(lord)));
    json!({
        "attacker": view.name(terms.lords[0]),
        "defender": view.name(terms.lords[1]),
        "stakes": terms.stakes,
        "mine": view.name_or_null(terms.mine),
        "status": if game.is_some() { "playing" } else { "offered" },
        "turn": view.name_or_null(mover),
        "deadline": view.world.timers.due(Timer::Deadline(id)),
        "game": position,
        "legal_moves": to_move.map_or(vec![], |p| p.legal_moves(&view.world.rules.skirmish)),
    })
}

/// Every match is listed by both its lords, and has a clock running.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, Match { terms, .. }) in world.matches.iter() {
        let listed = terms.lords.iter().all(|lord| world.lords[*lord].matches.contains(&id));
        if !listed || (world.timers.due(Timer::Deadline(id)).is_none() && !world.is_in_cascade()) {
            return Err(format!("the match {} is unlisted, or has no clock", terms.name));
        }
    }
    Ok(())
}
