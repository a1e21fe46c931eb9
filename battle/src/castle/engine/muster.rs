//! Turning groups of troops into soldiers, each on his tile.

use std::ops::ControlFlow;

use super::Soldier;
use super::board::{Board, Cell, Grid, cells, columns};
use super::formation::{self, Anchor};
use super::kind::Kind;
use super::terrain::Terrain;
use crate::Side;
use crate::castle::{Role, Rules, Setup};

/// Everyone who found room, defenders first.
#[derive(Default)]
pub struct Roll<'a> {
    pub soldiers: Vec<Soldier>,
    /// Each soldier's entry in his side's `troops`.
    pub groups: Vec<u16>,
    pub kinds: Vec<Kind<'a>>,
}

impl Roll<'_> {
    fn enlist(&mut self, kind: usize, group: usize, cell: Cell) {
        let (hp, kind) = (self.kinds[kind].hp, kind as u16);
        let soldier =
            Soldier { hp, next_turn: 0, filling: 0, cell, heading: cell, kind, home: cell };
        self.soldiers.push(soldier);
        self.groups.push(group as u16);
    }
}

pub fn muster<'a>(rules: &'a Rules, setup: &'a Setup, terrain: &Terrain) -> Roll<'a> {
    let mut muster = Muster {
        rules,
        setup,
        terrain,
        roll: Roll::default(),
        free_slots: terrain.pieces.iter().map(|piece| piece.stats.slots).collect(),
    };
    let keep = terrain.pieces[terrain.keep].laid.at;
    let mut room = Room::new(rules, setup, terrain, Side::Defender);
    muster.station(&mut room);
    for (group, troops) in
        setup.defender.troops.iter().enumerate().filter(|(_, troops)| troops.at.is_none())
    {
        let by_the_keep = (i64::from(keep.x) - 1, i64::from(keep.y) - 1);
        let _ = muster.place(&mut room, group, troops.count, by_the_keep);
    }
    let mut room = Room::new(rules, setup, terrain, Side::Attacker);
    muster.station(&mut room);
    formation::line_up(rules, setup, |group, men, anchor| {
        muster.place(&mut room, group, men, anchor)
    });
    muster.roll
}

/// The places on the ground that one side has left.
struct Room {
    side: Side,
    tiles: Board,
    free: Grid<u8>,
    places: u64,
    /// Commanders still to come, for whom places are kept.
    commanders: u64,
}

impl Room {
    fn new(rules: &Rules, setup: &Setup, terrain: &Terrain, side: Side) -> Room {
        let (deployment, size) = (&rules.tuning().deployment, terrain.size);
        let mut tiles = terrain.ways(Side::Attacker).open.clone();
        if side == Side::Attacker {
            let inside = deployment.depth as usize..size.saturating_sub(deployment.depth as usize);
            let columns = columns(inside.start as i64, inside.end as i64 - 1);
            inside.for_each(|y| *tiles.row_mut(y) &= !columns);
        }
        let places =
            (0..size).map(|y| tiles.row(y).count_ones() * deployment.per_tile).sum::<u32>();
        let commanders = setup
            .troops(side)
            .iter()
            .filter(|troops| rules.role(&troops.unit) == Some(Role::Commander));
        Room {
            side,
            tiles,
            free: Grid::new(size, deployment.per_tile as u8),
            places: places.into(),
            commanders: commanders.map(|troops| troops.count).sum(),
        }
    }

    /// Fills `wanted` places, which must be there, ring by ring round an anchor.
    fn fill(&mut self, (x, y): Anchor, mut wanted: u64, mut visit: impl FnMut(Cell)) {
        self.places -= wanted;
        let mut ring = 0;
        while wanted > 0 {
            // The inner rings are full, so the whole square holds only this one.
            let columns = columns(x - ring, x + ring);
            for y in (y - ring..=y + ring).filter_map(|y| usize::try_from(y).ok()) {
                for cell in cells(self.tiles.row(y) & columns, y) {
                    let taken = wanted.min(self.free[cell].into());
                    (0..taken).for_each(|_| visit(cell));
                    wanted -= taken;
                    self.free[cell] -= taken as u8;
                    if self.free[cell] == 0 {
                        self.tiles.remove(cell);
                    }
                }
            }
            ring += 1;
        }
    }
}

struct Muster<'a, 't> {
    rules: &'a Rules,
    setup: &'a Setup,
    terrain: &'t Terrain<'t>,
    roll: Roll<'a>,
    free_slots: Vec<u32>,
}

impl Muster<'_, '_> {
    /// Places the groups that name a tile.
    fn station(&mut self, room: &mut Room) {
        for (group, troops) in self.setup.troops(room.side).iter().enumerate() {
            if let Some(at) = troops.at {
                let _ = self.place(room, group, troops.count, (at.x.into(), at.y.into()));
            }
        }
    }

    /// Places `men` of a group: on the piece at `anchor` if they may, then on the ground round it.
    /// Breaks if any must stay in reserve.
    fn place(
        &mut self,
        room: &mut Room,
        group: usize,
        men: u64,
        anchor: Anchor,
    ) -> ControlFlow<()> {
        let kind = self.kind(room.side, group, false);
        let unit = self.roll.kinds[kind].unit;
        let may_climb = room.side == Side::Defender && unit.mans_walls;
        let aloft = if may_climb { self.man_piece(group, men, anchor) } else { 0 };
        let commanding = unit.role == Role::Commander;
        let places = room.places.saturating_sub(if commanding { 0 } else { room.commanders });
        let on_ground = places.min(men - aloft);
        room.fill(anchor, on_ground, |cell| self.roll.enlist(kind, group, cell));
        if commanding {
            room.commanders -= aloft + on_ground;
        }
        if aloft + on_ground == men { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    /// Says how many of the men found a slot.
    fn man_piece(&mut self, group: usize, men: u64, (x, y): Anchor) -> u64 {
        let (Ok(x), Ok(y)) = (x.try_into(), y.try_into()) else { return 0 };
        let cell = Cell::new(x, y);
        let Some((piece, _)) = self.terrain.piece_on(cell) else { return 0 };
        let aloft = men.min(self.free_slots[piece].into());
        self.free_slots[piece] -= aloft as u32;
        let kind = self.kind(Side::Defender, group, true);
        (0..aloft).for_each(|_| self.roll.enlist(kind, group, cell));
        aloft
    }

    fn kind(&mut self, side: Side, group: usize, elevated: bool) -> usize {
        let name = &self.setup.troops(side)[group].unit;
        let same = |kind: &Kind| (kind.side, kind.elevated, kind.name) == (side, elevated, name);
        self.roll.kinds.iter().rposition(same).unwrap_or_else(|| {
            let (unit, tuning) = (&self.rules.units()[name], self.rules.tuning());
            self.roll.kinds.push(Kind::new(name, unit, side, elevated, self.setup, tuning));
            self.roll.kinds.len() - 1
        })
    }
}
