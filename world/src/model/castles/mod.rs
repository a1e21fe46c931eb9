//! A village's castle: its pieces, and where its garrison stands.

mod events;
mod masonry;
mod stations;

use holdfast_battle::castle::{self, PieceKind, Placement, Tile};

pub(crate) use self::events::Event;
pub(crate) use self::masonry::Area;
pub(crate) use self::stations::{at_posts, edge_facing, groups};
use crate::model::World;
use crate::model::economy::job::Queue;
use crate::prelude::*;
use crate::ruleset::{BARE_KEEP, Ruleset};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Castle {
    pub size: u32,
    pub pieces: Vec<Piece>,
    /// Where troops at home stand, as far as there are enough. The rest muster by the keep.
    pub stations: Vec<castle::Troops>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub kind: Key,
    pub at: Tile,
    /// Full if absent.
    pub hp: Option<u32>,
    pub status: Status,
}

/// Only a piece that is built fights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Built,
    Destroyed,
    Queued,
}

impl Piece {
    pub fn placement(&self) -> Placement {
        Placement { hp: self.hp, ..Placement::new(self.kind.clone(), self.at) }
    }
}

impl Castle {
    /// One of the ruleset's layouts, which must exist, with `troops` at its posts.
    pub fn from_layout(rules: &Ruleset, layout: &Key, troops: &Counts) -> Castle {
        let layout = rules.castle.layout(layout).expect("the layout's name was checked");
        let stations = at_posts(rules, layout, troops);
        let castle = Castle::laid_out(rules, layout.size, &layout.pieces);
        Castle { stations, ..castle.expect("a ruleset's layouts are checked") }
    }

    /// These pieces on a village's plot, round the bare keep if they have none.
    pub fn from_pieces(rules: &Ruleset, pieces: &[Placement]) -> Result<Castle, Invalid> {
        let bare = rules.castle.layout(&BARE_KEEP).expect("every ruleset has a bare keep");
        let kind = |placement: &Placement| rules.castle.piece(&placement.kind).map(|p| p.kind);
        let has_keep = pieces.iter().any(|placement| kind(placement) == Some(PieceKind::Keep));
        let keep = if has_keep { &[][..] } else { &bare.pieces };
        Castle::laid_out(rules, bare.size, &[pieces, keep].concat())
    }

    fn laid_out(rules: &Ruleset, size: u32, pieces: &[Placement]) -> Result<Castle, Invalid> {
        let piece = |Placement { kind, at, hp, .. }| {
            let status = if hp == Some(0) { Status::Destroyed } else { Status::Built };
            Piece { kind, at, hp, status }
        };
        let pieces = castle::lay_out(&rules.castle, size, pieces)?.into_iter().map(piece).collect();
        Ok(Castle { size, pieces, stations: Vec::new() })
    }

    pub fn reserve(&mut self, kind: &Key, tiles: &[Tile]) {
        let queued = |&at| Piece { kind: kind.clone(), at, hp: None, status: Status::Queued };
        self.pieces.extend(tiles.iter().map(queued));
    }

    /// The pieces that fight.
    pub fn standing(&self) -> Vec<Placement> {
        let built = self.pieces.iter().filter(|piece| piece.status == Status::Built);
        built.map(Piece::placement).collect()
    }

    /// Where attackers could start if all its pieces stood.
    pub fn room_to_deploy(&self, rules: &Ruleset) -> Result<castle::Zone, Invalid> {
        let all: Vec<_> = self.pieces.iter().map(Piece::placement).collect();
        castle::deployment_zone(&rules.castle, self.size, &all)
    }

    /// Lays out `more` beside all its pieces. Rubble and pieces that are only planned count as
    /// standing, so that a castle which passes is sound whichever of them come to be.
    pub fn lay_out(&self, rules: &Ruleset, more: &[Placement]) -> Result<Vec<Placement>, Invalid> {
        let all = self.pieces.iter().map(Piece::placement).chain(more.iter().cloned());
        let mut laid = castle::lay_out(&rules.castle, self.size, &all.collect::<Vec<_>>())?;
        Ok(laid.split_off(self.pieces.len()))
    }
}

/// Every castle can be fought over, and each queued piece has a job that will build it.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (village, castle) in world.castles.iter() {
        let name = &world.villages[village].name;
        castle
            .lay_out(&world.rules, &[])
            .map_err(|fault| format!("at {name}, {}", fault.message))?;
        let finished = world.castle(village, world.idle_from(village, Queue::Castle, world.time));
        if let Some(piece) = finished.pieces.iter().find(|piece| piece.status == Status::Queued) {
            return Err(format!("at {name}, no job will build the {} at {}", piece.kind, piece.at));
        }
    }
    Ok(())
}
