//! What is seen of a match.

use crate::model::matches::{self, Match};
use crate::prelude::*;
use crate::view::View;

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
        "deadline": view.world.timers.due(matches::Timer::Deadline(id)),
        "game": position,
        "legal_moves": to_move.map_or(vec![], |p| p.legal_moves(&view.world.rules.skirmish)),
    })
}
