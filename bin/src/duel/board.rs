//! The hex board in characters. A hex is its address, above what is on it.

use std::fmt::Write;

use holdfast_battle::Side;
use holdfast_battle::skirmish::{Hex, Match, Piece, Site, Terrain, Tile};

pub(super) const LEGEND: &str = "\
Each hex shows its column and row, above what is on it. A digit after the ground is its height.
SW1 your unit 1   sw5 the enemy's   [C] your castle   [c] theirs   [B] [b] a structure, by initial
. grass   : sand   ff forest   ^ mountain   ~~ water   /\\ peak   vil village   $$ mine";

/// Foreground and background, from a terminal's 256 colours.
type Colours = (u8, u8);

pub(super) fn draw(game: &Match, person: Side, in_colour: bool) -> String {
    let width = if game.board.height > 10 { 6 } else { 5 };
    let mut text = String::new();
    for row in 0..i16::from(game.board.height) {
        let indent = " ".repeat(if row % 2 == 1 { width / 2 } else { 0 });
        let (mut upper, mut lower) = (indent.clone(), indent);
        for hex in (0..game.board.width.into()).map(|column| Hex(column, row)) {
            let (mark, paper) = ground(game.board.tile(hex).unwrap_or_default());
            let address = (hex.to_string(), (238, paper));
            let content = occupant(game, hex, person).unwrap_or((mark, (16, paper)));
            for (line, (cell, (ink, paper))) in [(&mut upper, address), (&mut lower, content)] {
                let cell = format!("{cell:^0$}", width - 1);
                let _ = match in_colour {
                    true => write!(line, "\x1b[38;5;{ink};48;5;{paper}m{cell}\x1b[0m "),
                    false => write!(line, "{cell} "),
                };
            }
        }
        let _ = write!(text, "\n{}\n{}", upper.trim_end(), lower.trim_end());
    }
    text
}

fn ground(tile: Tile) -> (String, u8) {
    let (mark, paper) = match (tile.site, tile.terrain) {
        (Some(Site::Village), _) => ("vil", 223),
        (Some(Site::Mine), _) => ("$$", 220),
        (None, Terrain::Grass) => (".", 150),
        (None, Terrain::Sand) => (":", 187),
        (None, Terrain::Forest) => ("ff", 71),
        (None, Terrain::Mountain) => ("^", 144),
        (None, Terrain::Water) => ("~~", 74),
        (None, Terrain::Peak) => ("/\\", 247),
    };
    (if tile.level > 0 { format!("{mark}{}", tile.level) } else { mark.into() }, paper)
}

fn occupant(game: &Match, hex: Hex, person: Side) -> Option<(String, Colours)> {
    let dye = |side| (231, if side == Side::Attacker { 124 } else { 25 });
    if let Some(piece) = game.unit_at(hex) {
        return Some((tag(piece, person), dye(piece.side)));
    }
    let castle = Side::BOTH.into_iter().find(|side| game.board.castle(*side) == hex);
    let structure = game.structure_at(hex).map(|built| (built.side, built.kind.as_str()));
    let (side, kind) = castle.map(|side| (side, "castle")).or(structure)?;
    Some((format!("[{}]", initials(kind, 1, side == person)), dye(side)))
}

/// A unit as the board shows it, such as `SW1`.
pub(super) fn tag(piece: &Piece, person: Side) -> String {
    let letters = if piece.id < 100 { 2 } else { 1 };
    format!("{}{}", initials(&piece.kind, letters, piece.side == person), piece.id)
}

fn initials(kind: &str, count: usize, is_own: bool) -> String {
    let letters: String = kind.chars().filter(|c| c.is_alphabetic()).take(count).collect();
    if is_own { letters.to_uppercase() } else { letters }
}
