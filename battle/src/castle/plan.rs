//! Laying a castle's pieces on the grid, and finding it sound.

use std::fmt::Display;

use super::limits::{MAX_HP, MAX_SIZE};
use super::{Piece, PieceKind, Placement, Rules, Tile};
use crate::{Invalid, within};

pub(super) fn on_grid(key: impl Display, tile: Tile, size: u32) -> Result<(), Invalid> {
    if u32::from(tile.x.max(tile.y)) < size {
        return Ok(());
    }
    let message = format!("{tile} is off the grid: give x and y less than its size, {size}");
    Err(Invalid::new(key.to_string(), message))
}

/// One piece in its place.
pub(super) struct Laid<'a> {
    pub placement: &'a Placement,
    pub stats: &'a Piece,
    pub at: Tile,
}

impl Laid<'_> {
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let (at, size) = (self.at, self.stats.size as u8);
        (0..size).flat_map(move |dy| (0..size).map(move |dx| Tile::new(at.x + dx, at.y + dy)))
    }
}

/// A castle that has been laid out and found sound.
pub(super) struct Plan<'a> {
    pub size: u32,
    pub pieces: Vec<Laid<'a>>,
    /// The keep's place in `pieces`.
    pub keep: usize,
    /// Which piece covers each tile, row by row.
    cover: Vec<Option<u16>>,
}

impl<'a> Plan<'a> {
    pub fn new(rules: &'a Rules, size: u32, pieces: &'a [Placement]) -> Result<Self, Invalid> {
        within("size", size, 1..=MAX_SIZE)?;
        let cover = vec![None; (size * size) as usize];
        let mut plan = Plan { size, pieces: Vec::new(), keep: 0, cover };
        for (n, placement) in pieces.iter().enumerate() {
            plan.place(rules, placement).map_err(|invalid| invalid.under(format!("pieces.{n}")))?;
        }
        plan.keep = plan.find_keep()?;
        if plan.goal_tiles().next().is_none() {
            let message = "the keep is walled in: leave an open tile beside it";
            return Err(Invalid::new("pieces", message));
        }
        if !plan.zone(rules).any(|tile| plan.can_start_on(tile)) {
            let depth = rules.tuning().deployment.depth;
            let message =
                format!("attackers have no room: leave an open tile in the outer {depth}");
            return Err(Invalid::new("pieces", message));
        }
        Ok(plan)
    }

    fn place(&mut self, rules: &'a Rules, placement: &'a Placement) -> Result<(), Invalid> {
        let Placement { kind, at, to, hp } = placement;
        let unknown = || Invalid::unknown("kind", "piece", kind, rules.pieces().keys());
        let stats = rules.piece(kind).ok_or_else(unknown)?;
        let to = to.unwrap_or(*at);
        on_grid("at", *at, self.size)?;
        on_grid("to", to, self.size)?;
        within("hp", hp.unwrap_or(0), 0..=MAX_HP)?;
        if to.x < at.x || to.y < at.y {
            let message =
                format!("{to} is north or west of {at}: put the north-west corner in `at`");
            return Err(Invalid::new("to", message));
        }
        for y in (at.y..=to.y).step_by(stats.size as usize) {
            for x in (at.x..=to.x).step_by(stats.size as usize) {
                self.lay(Laid { placement, stats, at: Tile::new(x, y) })?;
            }
        }
        Ok(())
    }

    fn lay(&mut self, laid: Laid<'a>) -> Result<(), Invalid> {
        let Laid { placement: Placement { kind, .. }, stats: Piece { size, .. }, at } = laid;
        let refuse =
            |fault| Err(Invalid::new("at", format!("the {} at {at} {fault}", kind.words())));
        if u32::from(at.x.max(at.y)) + size > self.size {
            return refuse(format!("is {size} tiles wide and runs off the grid: move it inwards"));
        }
        for tile in laid.tiles() {
            if let Some(other) = self.piece_on(tile).map(|n| &self.pieces[n]) {
                let name = other.placement.kind.words();
                return refuse(format!("overlaps the {name} at {}: move one of them", other.at));
            }
            let index = self.index(tile);
            self.cover[index] = Some(self.pieces.len() as u16);
        }
        self.pieces.push(laid);
        Ok(())
    }

    fn find_keep(&self) -> Result<usize, Invalid> {
        let is_keep = |&n: &usize| self.pieces[n].stats.kind == PieceKind::Keep;
        let mut keeps = (0..self.pieces.len()).filter(is_keep);
        match (keeps.next(), keeps.next()) {
            (Some(keep), None) => Ok(keep),
            (None, _) => Err(Invalid::new("pieces", "there is no keep: add one")),
            _ => Err(Invalid::new("pieces", "there is more than one keep: leave only one")),
        }
    }

    /// The tile's place in a list of all tiles, row by row.
    pub fn index(&self, tile: Tile) -> usize {
        usize::from(tile.y) * self.size as usize + usize::from(tile.x)
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let size = self.size as u8;
        (0..size).flat_map(move |y| (0..size).map(move |x| Tile::new(x, y)))
    }

    pub fn zone(&self, rules: &Rules) -> impl Iterator<Item = Tile> + use<> {
        let (size, depth) = (self.size, rules.tuning().deployment.depth);
        self.tiles().filter(move |tile| tile.depth(size) < depth)
    }

    pub fn piece_on(&self, tile: Tile) -> Option<usize> {
        self.cover[self.index(tile)].map(usize::from)
    }

    fn kind_on(&self, tile: Tile) -> Option<PieceKind> {
        self.piece_on(tile).map(|n| self.pieces[n].stats.kind)
    }

    /// Whether a soldier may be placed on the ground there.
    pub fn can_start_on(&self, tile: Tile) -> bool {
        self.kind_on(tile).is_none_or(|kind| !kind.blocks() && kind != PieceKind::Moat)
    }

    /// The tiles round the keep that no piece blocks.
    pub fn goal_tiles(&self) -> impl Iterator<Item = Tile> {
        let keep = &self.pieces[self.keep];
        let (width, last) = (keep.stats.size as u8, self.size as u8 - 1);
        let around = move |start: u8| start.saturating_sub(1)..=(start + width).min(last);
        around(keep.at.y)
            .flat_map(move |y| around(keep.at.x).map(move |x| Tile::new(x, y)))
            .filter(|&tile| !self.kind_on(tile).is_some_and(PieceKind::blocks))
    }
}
