//! The pieces as they stand, and where each side can walk.

use super::board::{Board, Cell, Grid};
use super::measure::{Centre, Exact};
use crate::castle::plan::{Laid, Plan};
use crate::castle::{Piece, PieceKind};
use crate::{Fixed, Side};

/// A piece in battle.
pub struct Structure<'a> {
    pub laid: &'a Laid<'a>,
    pub stats: &'a Piece,
    pub centre: Centre,
    pub first_hp: Exact,
    pub hp: Exact,
    pub destroyed: bool,
}

/// Where one side can walk.
#[derive(Clone)]
pub struct Ways {
    /// The tiles that no piece blocks.
    pub clear: Board,
    /// Those of them that anyone may enter: for attackers, all but deep moat.
    pub open: Board,
}

pub struct Terrain<'a> {
    pub size: usize,
    pub pieces: Vec<Structure<'a>>,
    pub keep: usize,
    pub goal: Board,
    /// How many pieces have fallen or been filled: whatever was worked out before is out of date.
    pub openings: u32,
    ways: [Ways; 2],
    cover: Grid<Option<(u16, PieceKind)>>,
}

impl<'a> Terrain<'a> {
    /// `strength` multiplies every piece's hit points.
    pub fn new(plan: &'a Plan<'a>, strength: Fixed) -> Terrain<'a> {
        let size = plan.size as usize;
        let everywhere = Ways { clear: Board::full(size), open: Board::full(size) };
        let mut terrain = Terrain {
            size,
            pieces: Vec::with_capacity(plan.pieces.len()),
            keep: plan.keep,
            goal: Board::EMPTY,
            openings: 0,
            ways: [everywhere.clone(), everywhere],
            cover: Grid::new(size, None),
        };
        plan.goal_tiles().for_each(|tile| terrain.goal.insert(tile.into()));
        plan.pieces.iter().for_each(|laid| terrain.build(laid, strength));
        terrain
    }

    fn build(&mut self, laid: &'a Laid<'a>, strength: Fixed) {
        let stats @ &Piece { kind, .. } = laid.stats;
        for cell in laid.tiles().map(Cell::from) {
            self.cover[cell] = Some((self.pieces.len() as u16, kind));
            for (side, ways) in Side::BOTH.into_iter().zip(&mut self.ways) {
                let attacking = side == Side::Attacker;
                if kind.blocks() && (attacking || kind != PieceKind::Gate) {
                    ways.clear.remove(cell);
                    ways.open.remove(cell);
                } else if attacking && kind == PieceKind::Moat {
                    ways.open.remove(cell);
                }
            }
        }
        let stored = if kind.blocks() { laid.placement.hp.unwrap_or(stats.hp).max(1) } else { 0 };
        let (hp, centre) =
            (Exact::whole(stored).times(strength), Centre::of(laid.at.into(), stats.size));
        self.pieces.push(Structure { laid, stats, centre, first_hp: hp, hp, destroyed: false });
    }

    pub fn ways(&self, side: Side) -> &Ways {
        &self.ways[side.index()]
    }

    /// The piece on a tile, unless it has been destroyed.
    pub fn piece_on(&self, cell: Cell) -> Option<(usize, PieceKind)> {
        self.cover[cell].map(|(piece, kind)| (piece.into(), kind))
    }

    /// Turns a piece's tiles to open ground.
    pub fn destroy(&mut self, piece: usize) {
        let piece = &mut self.pieces[piece];
        piece.destroyed = true;
        piece.hp = Exact(0);
        self.openings += u32::from(piece.stats.kind != PieceKind::Trap);
        for cell in piece.laid.tiles().map(Cell::from) {
            self.cover[cell] = None;
            for ways in &mut self.ways {
                ways.clear.insert(cell);
                ways.open.insert(cell);
            }
        }
    }
}
