//! The units, and the moves open to them, as lines of text.

use holdfast_battle::Side;
use holdfast_battle::skirmish::{Match, Move, Piece, Rules, UnitId};

use super::{board, typed};

/// The turn, the purses and every unit.
pub(super) fn roll(game: &Match, rules: &Rules, person: Side) -> String {
    let mut lines = vec![format!("\nTurn {} of {}", game.turn, game.turn_limit)];
    for (side, whose) in [(person, "You"), (person.other(), "The computer")] {
        lines.push(format!(
            "{whose}: ${}, and ${} a turn",
            game.gold(side),
            game.income(rules, side)
        ));
        lines.extend(game.army(side).map(|piece| unit(game, piece, person)));
    }
    lines.join("\n")
}

fn unit(game: &Match, piece: &Piece, person: Side) -> String {
    let Piece { kind, hp, max_hp, attack, defense, movement, range, .. } = piece;
    let mut notes: Vec<String> = piece.mana.iter().map(|mana| format!("mana {mana}")).collect();
    let ready = piece.abilities.iter().filter(|(_, turn)| **turn <= game.turn);
    notes.extend(ready.map(|(ability, _)| ability.to_string()));
    let states = [
        (piece.bleeding.is_some(), "bleeding"),
        (piece.poison.is_some(), "poisoned"),
        (piece.taunted_by.is_some(), "taunted"),
        (piece.moved && !piece.acted, "moved"),
        (piece.acted, "done"),
    ];
    notes.extend(states.iter().filter(|(holds, _)| *holds).map(|(_, state)| state.to_string()));
    format!(
        "  {:<4} {:<13} {:<5} {hp:>2}/{max_hp:<2} hp  att {attack} def {defense} move {movement} range {range}  {}",
        board::tag(piece, person),
        format!("{kind}{}", "*".repeat(piece.stars.into())),
        piece.at.to_string(),
        notes.join(", ")
    )
}

/// Each legal order, of one unit or of all, followed by the hexes that it may name.
pub(super) fn moves(game: &Match, rules: &Rules, only: Option<UnitId>) -> Vec<String> {
    let mut orders: Vec<(String, String)> = Vec::new();
    for play in game.legal_moves(rules) {
        let (mover, cost) = match &play {
            Move::Walk { unit, .. }
            | Move::Attack { unit, .. }
            | Move::Use { unit, .. }
            | Move::Hold { unit } => (Some(*unit), None),
            Move::Recruit { kind, .. } => (None, Some(rules.units[kind].cost)),
            Move::Build { kind, .. } => (None, Some(rules.structures[kind].cost)),
            _ => (None, None),
        };
        if only.is_some() && only != mover {
            continue;
        }
        let (mut order, at) = typed::parts(&play);
        order.extend(cost.map(|cost| format!(" (${cost})")));
        let at = at.map_or(String::new(), |at| format!("  {at}"));
        match orders.last_mut().filter(|(last, _)| *last == order) {
            Some((_, hexes)) => *hexes += &at,
            None => orders.push((order, at)),
        }
    }
    match only {
        Some(unit) if orders.is_empty() => {
            vec![format!("you have no unit {unit} that can still act")]
        }
        _ => orders.into_iter().map(|(order, hexes)| order + &hexes).collect(),
    }
}
