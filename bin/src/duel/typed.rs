//! The orders that a person types.

use holdfast_battle::skirmish::{Hex, Match, Move, UnitId};
use holdfast_battle::{Key, Side, nearest};

/// One line, understood.
pub(super) enum Typed {
    Play(Move),
    Moves(Option<UnitId>),
    Hint,
    Auto,
    Board,
    Help,
    Quit,
}

/// Each order's verb, what follows it, and what it does.
const ORDERS: &[(&str, &str, &str)] = &[
    ("walk", "UNIT HEX", "move a unit, as in `walk 2 4,5`"),
    ("attack", "UNIT TARGET", "strike a hex, or the unit of that number"),
    ("use", "UNIT ABILITY [TARGET]", "use an ability; with no target, on the unit itself"),
    ("hold", "UNIT", "end one unit's turn"),
    ("recruit", "KIND [HEX]", "buy a unit, at the castle or at the barracks on that hex"),
    ("build", "KIND HEX", "buy a structure"),
    ("end", "", "end your turn"),
    ("moves", "[UNIT]", "list what you may do"),
    ("hint", "", "see what the computer would do"),
    ("auto", "", "let the computer finish your turn"),
    ("board", "", "draw the board again"),
    ("resign", "", "give the match up"),
    ("quit", "", "leave it unfinished"),
    ("help", "", "show this"),
];

pub(super) fn help() -> String {
    let line =
        |(verb, rest, does): &(&str, &str, &str)| format!("{:<28}{does}", format!("{verb} {rest}"));
    ORDERS.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Reads a line that `side` typed, or says what is wrong with it.
pub(super) fn read(line: &str, game: &Match, side: Side) -> Result<Typed, String> {
    let line = line.to_lowercase().split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let words: Vec<&str> = line.split_whitespace().collect();
    let aim = |word: &str| match word.contains(',') {
        true => hex(word),
        false => {
            game.unit(number(word)?).map(|piece| piece.at).ok_or(format!("there is no unit {word}"))
        }
    };
    Ok(Typed::Play(match words[..] {
        ["walk" | "move", unit, to] => Move::Walk { unit: number(unit)?, to: hex(to)? },
        ["attack", unit, at] => Move::Attack { unit: number(unit)?, at: aim(at)? },
        ["use", unit @ at, ability] | ["use", unit, ability, at] => {
            Move::Use { unit: number(unit)?, ability: Key::new(ability), at: aim(at)? }
        }
        ["hold", unit] => Move::Hold { unit: number(unit)? },
        ["recruit", kind] => Move::Recruit { kind: Key::new(kind), at: None },
        ["recruit", kind, at] => Move::Recruit { kind: Key::new(kind), at: Some(hex(at)?) },
        ["build", kind, at] => Move::Build { kind: Key::new(kind), at: hex(at)? },
        ["end"] => Move::EndTurn,
        ["resign"] => Move::Resign { side },
        ["moves"] => return Ok(Typed::Moves(None)),
        ["moves", unit] => return Ok(Typed::Moves(Some(number(unit)?))),
        ["hint"] => return Ok(Typed::Hint),
        ["auto"] => return Ok(Typed::Auto),
        ["board"] | [] => return Ok(Typed::Board),
        ["help" | "?", ..] => return Ok(Typed::Help),
        ["quit" | "exit"] => return Ok(Typed::Quit),
        [verb, ..] => return Err(correction(verb)),
    }))
}

fn correction(verb: &str) -> String {
    if let Some((_, rest, _)) = ORDERS.iter().find(|(known, ..)| *known == verb) {
        return format!("type it as `{}`", format!("{verb} {rest}").trim_end());
    }
    match nearest(verb, ORDERS.iter().map(|(known, ..)| known)) {
        Some(near) => format!("there is no order {verb:?}; did you mean `{near}`?"),
        None => format!("there is no order {verb:?}; `help` lists them"),
    }
}

/// A unit's number, which may follow the letters that the board shows with it.
fn number(word: &str) -> Result<UnitId, String> {
    let digits = word.trim_start_matches(char::is_alphabetic);
    digits.parse().map_err(|_| format!("{word:?} is not a unit: give its number"))
}

fn hex(word: &str) -> Result<Hex, String> {
    let read = word.split_once(',').and_then(|(x, y)| Some(Hex(x.parse().ok()?, y.parse().ok()?)));
    read.ok_or(format!("{word:?} is not a hex: give its column and row, as in 4,5"))
}

/// A move as its order and, if it has one, the hex that follows.
pub(super) fn parts(play: &Move) -> (String, Option<Hex>) {
    match play {
        Move::Walk { unit, to } => (format!("walk {unit}"), Some(*to)),
        Move::Attack { unit, at } => (format!("attack {unit}"), Some(*at)),
        Move::Use { unit, ability, at } => (format!("use {unit} {ability}"), Some(*at)),
        Move::Hold { unit } => (format!("hold {unit}"), None),
        Move::Recruit { kind, at } => (format!("recruit {kind}"), *at),
        Move::Build { kind, at } => (format!("build {kind}"), Some(*at)),
        Move::Resign { .. } => ("resign".into(), None),
        _ => ("end".into(), None),
    }
}

/// What to type to make a move.
pub(super) fn spell(play: &Move) -> String {
    match parts(play) {
        (order, Some(at)) => format!("{order} {at}"),
        (order, None) => order,
    }
}

#[cfg(test)]
mod tests {
    use holdfast_battle::skirmish::Setup;
    use holdfast_world::Ruleset;

    use super::*;

    #[test]
    fn every_legal_move_of_a_match_can_be_typed() {
        let rules = Ruleset::default();
        let rules = rules.skirmish();
        let mut game = Match::new(rules, &Setup::default(), 1).unwrap();
        while game.result.is_none() {
            for play in game.legal_moves(rules) {
                let typed = read(&spell(&play).to_uppercase(), &game, game.side);
                assert!(matches!(typed, Ok(Typed::Play(read)) if read == play), "{play:?}");
            }
            game.play(rules, 1, game.computer_move(rules)).unwrap();
        }
    }
}
