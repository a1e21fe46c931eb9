//! What is seen of a match.

use crate::model::matches;
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::Seen;

pub(crate) fn describe(view: &View, id: MatchId, seen: &mut Seen) {
    let world = view.world;
    let terms = || &world.matches[id].terms;
    let position = || world.matches[id].game.as_ref().map(|game| &game.position);
    let mover = || position().map(|position| terms().lords[position.side.index()]);
    seen.put("attacker", || view.name(terms().lords[0]));
    seen.put("defender", || view.name(terms().lords[1]));
    seen.put("stakes", || &terms().stakes);
    seen.put("mine", || view.name_or_null(terms().mine));
    seen.put("status", || if position().is_some() { "playing" } else { "offered" });
    seen.put("turn", || view.name_or_null(mover()));
    seen.put("deadline", || world.timers.due(matches::Timer::Deadline(id)));
    seen.put("game", position);
    seen.put("legal_moves", || {
        let to_move = position().filter(|_| mover().is_some_and(|lord| view.is_own(lord)));
        to_move.map_or(vec![], |position| position.legal_moves(&world.rules.skirmish))
    });
}
