//! The pieces, and who can walk where.

use super::*;

pub struct Structure<'a> {
    pub name: Key,
    pub stats: &'a Piece,
    pub at: Tile,
    pub first_hp: Exact,
    pub hp: Exact,
    pub destroyed: bool,
    pub next_shot: u32,
}

impl Structure<'_> {
    pub fn centre(&self) -> Point {
        let inset = Fixed::from_millionths(i64::from(self.stats.size - 1) * Fixed::SCALE / 2);
        let Point(x, y) = self.at.into();
        Point(x + inset, y + inset)
    }
}

pub struct Ground<'a> {
    pub size: u32,
    pub pieces: Vec<Structure<'a>>,
    pub keep: Tile,
    pub goal: Vec<Tile>,
    cover: Vec<Option<usize>>,
}

/// N, E, S, W, NE, SE, SW, NW: the order in which ties are broken.
const DIRECTIONS: [(i32, i32); 8] =
    [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)];

pub fn is_diagonal(from: Tile, to: Tile) -> bool {
    from.x != to.x && from.y != to.y
}

/// The two tiles that a diagonal step passes between.
pub fn beside(from: Tile, to: Tile) -> [Tile; 2] {
    [Tile::new(from.x, to.y), Tile::new(to.x, from.y)]
}

impl<'a> Ground<'a> {
    pub fn new(rules: &'a Rules, setup: &Setup) -> Result<Self, Invalid> {
        let size = setup.size;
        let cover = vec![None; (size * size) as usize];
        let (pieces, goal) = (Vec::new(), Vec::new());
        let mut ground = Ground { size, pieces, keep: Tile::default(), goal, cover };
        let strength = Fixed::ONE + setup.defender.bonuses[Bonus::WallStrength];
        for Placement { kind, at, hp, .. } in lay_out(rules, size, &setup.pieces)? {
            let stats = &rules.pieces()[&kind];
            let stored = if stats.hp == 0 { 0 } else { hp.unwrap_or(stats.hp).max(1) };
            let hp = times(exact(Fixed::whole(stored as i32)), strength);
            for y in u32::from(at.y)..u32::from(at.y) + stats.size {
                for x in u32::from(at.x)..u32::from(at.x) + stats.size {
                    ground.cover[(y * size + x) as usize] = Some(ground.pieces.len());
                }
            }
            if stats.kind == PieceKind::Keep {
                ground.keep = at;
            }
            let (first_hp, destroyed, next_shot) = (hp, false, 0);
            let piece = Structure { name: kind, stats, at, first_hp, hp, destroyed, next_shot };
            ground.pieces.push(piece);
        }
        let is_keep = |tile| ground.kind_on(tile) == Some(PieceKind::Keep);
        let is_goal =
            |&tile: &Tile| !ground.blocks(tile, Side::Attacker) && ground.around(tile).any(is_keep);
        ground.goal = ground.tiles().filter(is_goal).collect();
        Ok(ground)
    }

    pub fn tile(&self, x: i32, y: i32) -> Option<Tile> {
        let inside = |n| (0..self.size as i32).contains(&n);
        (inside(x) && inside(y)).then(|| Tile::new(x as u8, y as u8))
    }

    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let size = self.size as u8;
        (0..size).flat_map(move |y| (0..size).map(move |x| Tile::new(x, y)))
    }

    fn around(&self, tile: Tile) -> impl Iterator<Item = Tile> {
        let (x, y) = (i32::from(tile.x), i32::from(tile.y));
        DIRECTIONS.iter().filter_map(move |(dx, dy)| self.tile(x + dx, y + dy))
    }

    /// The tiles round `from`, but for those across the corner of a piece that blocks `side`.
    pub fn neighbours(&self, from: Tile, side: Side) -> impl Iterator<Item = Tile> {
        self.around(from).filter(move |&to| {
            !is_diagonal(from, to) || !beside(from, to).iter().any(|&tile| self.blocks(tile, side))
        })
    }

    /// The piece on a tile, unless it has been destroyed.
    pub fn piece_on(&self, tile: Tile) -> Option<usize> {
        let piece = self.cover[usize::from(tile.y) * self.size as usize + usize::from(tile.x)];
        piece.filter(|&piece| !self.pieces[piece].destroyed)
    }

    pub fn kind_on(&self, tile: Tile) -> Option<PieceKind> {
        self.piece_on(tile).map(|piece| self.pieces[piece].stats.kind)
    }

    pub fn blocks(&self, tile: Tile, side: Side) -> bool {
        match self.kind_on(tile) {
            Some(PieceKind::Gate) => side == Side::Attacker,
            kind => kind.is_some_and(PieceKind::blocks),
        }
    }

    /// Whether any soldier of `side` may step there.
    pub fn is_open(&self, tile: Tile, side: Side) -> bool {
        !self.blocks(tile, side)
            && (side == Side::Defender || self.kind_on(tile) != Some(PieceKind::Moat))
    }
}
