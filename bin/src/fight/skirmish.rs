//! What a skirmish's set-up file has beyond the engine's: moves that must be refused, and each
//! unit in the result.

use std::collections::BTreeMap;

use holdfast_battle::Invalid;
use holdfast_battle::skirmish::{Match, Move, Piece, Replay, Rules, Setup, UnitId};
use holdfast_world::text::{self, Name};
use serde_json::{Value, json};

use crate::history::brief;
use crate::scenario::Problem;
use crate::table::aligned;

/// A move that the rules should not allow. It is tried, and never made.
#[derive(Clone, Debug)]
pub(super) struct Forbidden {
    /// Its place in the file's `moves`.
    pub place: usize,
    play: Move,
    /// Part of the reason that must be given.
    reason: String,
}

/// Takes the moves that have `refused` out of a set-up's keys.
pub(super) fn take_forbidden(keys: &mut Value) -> Result<Vec<Forbidden>, Invalid> {
    let moves = keys.as_object_mut().and_then(|keys| {
        keys.iter_mut().find(|(key, _)| Name::same(key, "moves"))?.1.as_array_mut()
    });
    let Some(moves) = moves else { return Ok(Vec::new()) };
    let mut forbidden = Vec::new();
    for (place, mut written) in std::mem::take(moves).into_iter().enumerate() {
        let at = |invalid: Invalid| invalid.under(format!("moves.{place}"));
        let refused = text::take(&mut written, "refused");
        if written.as_object().is_some_and(|keys| keys.len() == 1) {
            written = text::take(&mut written, "move").unwrap_or(written);
        }
        let play = text::read(&written).map_err(at)?;
        match refused {
            None | Some(Value::Bool(false)) => moves.push(written),
            Some(Value::Bool(true)) => forbidden.push(Forbidden { place, play, reason: "".into() }),
            Some(Value::String(reason)) => forbidden.push(Forbidden { place, play, reason }),
            Some(_) => return Err(at(Invalid::new("refused", "give part of the reason, or true"))),
        }
    }
    Ok(forbidden)
}

/// The place in the file of the move that the engine counts as number `made`.
pub(super) fn place_of(made: usize, forbidden: &[Forbidden]) -> usize {
    forbidden.iter().fold(made, |place, skipped| place + usize::from(skipped.place <= place))
}

/// The first of the `forbidden` moves that is allowed, or is refused for another reason.
pub(super) fn first_not_refused(
    forbidden: &[Forbidden],
    rules: &Rules,
    setup: &Setup,
    seed: u64,
) -> Result<Option<(usize, Problem)>, Invalid> {
    let (mut game, mut script) = (Match::new(rules, setup, seed)?, setup.moves.iter());
    for (skipped, Forbidden { place, play, reason }) in forbidden.iter().enumerate() {
        for play in script.by_ref().take(place - skipped - game.moves as usize) {
            let key = format!("moves.{}", game.moves);
            game.play(rules, seed, play.clone())
                .map_err(|why| Invalid::new(key, why.to_string()))?;
        }
        let actual = match game.check(rules, play).map_err(|why| why.to_string()) {
            Err(why) if Name::fold(&why).contains(&*Name::fold(reason)) => continue,
            Err(why) => format!("refused: {why}"),
            Ok(()) => "allowed".to_owned(),
        };
        let with = if reason.is_empty() { String::new() } else { format!(" with {reason:?}") };
        return Ok(Some((
            *place,
            Problem::new("the move", format!("it is refused{with}"), actual),
        )));
    }
    Ok(None)
}

/// The outcome, with `units` as they ended and, if the set-up has any moves, `after_moves`.
pub(crate) fn result(replay: &Replay, scripted: usize) -> Value {
    let (mut game, mut result) = (replay.start.clone(), json!(replay.outcome));
    let mut ever: BTreeMap<UnitId, Piece> = BTreeMap::new();
    let mut note = |game: &Match| {
        ever.extend(game.units.iter().chain(&game.fallen).map(|piece| (piece.id, piece.clone())));
        ever.clone()
    };
    let mut known = note(&game);
    for (made, step) in (1..).zip(&replay.steps) {
        game.apply(step);
        known = note(&game);
        if made == scripted {
            let [attacker, defender] = &game.tallies;
            let units = units(&game, &known);
            result["after_moves"] =
                json!({ "attacker": attacker, "defender": defender, "units": units });
        }
    }
    result["units"] = units(&game, &known);
    result
}

/// The dead have no hit points, and no place.
fn units(game: &Match, known: &BTreeMap<UnitId, Piece>) -> Value {
    let shown = |Piece { id, side, kind, max_hp, xp, stars, mana, .. }: &Piece| {
        let (hp, at) = game.unit(*id).map_or((0, None), |alive| (alive.hp, Some(alive.at)));
        let unit = json!({
            "side": side, "kind": kind, "hp": hp, "max_hp": max_hp,
            "xp": xp, "stars": stars, "mana": mana, "at": at,
        });
        (id.to_string(), unit)
    };
    known.values().map(shown).collect()
}

/// The `units` of a result, a row each, under the `path` that a test would use.
pub(super) fn roll_call(path: &str, units: &Value) -> String {
    let units = units.as_object().into_iter().flatten();
    let mut rows = Vec::new();
    for (id, unit) in units.filter_map(|(id, unit)| Some((id, unit.as_object()?))) {
        if rows.is_empty() {
            rows.push([String::new()].into_iter().chain(unit.keys().cloned()).collect());
        }
        let cells = unit.values().map(|value| brief(Some(value)));
        rows.push([format!("  {path}/{id}")].into_iter().chain(cells).collect());
    }
    aligned(&rows, |column| column < 3)
}
