//! A battle as it can be watched again.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Outcome, PieceKind, Point, Role, Tile};
use crate::{Fixed, Key, Side};

/// All that a viewer needs to show a battle, without the rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastleReplay)]
pub struct Replay {
    /// Tiles along each side of the grid.
    pub size: u32,
    /// The length of a tick.
    pub tick_seconds: Fixed,
    /// The tiles from which the keep can be taken.
    pub goal: Vec<Tile>,
    /// The pieces, as laid out. Events name them by their place here.
    pub pieces: Vec<ReplayPiece>,
    /// The soldiers who found room, defenders first. Events name them by their place here.
    pub soldiers: Vec<ReplaySoldier>,
    /// What happened, in order, each with its tick.
    #[schema(value_type = Vec<crate::schemas::TimedEvent>)]
    pub events: Vec<(u32, Event)>,
    /// How it came out.
    pub outcome: Outcome,
}

impl Replay {
    /// Takes out the traps that never sprang. The other pieces are renumbered, since a gap would
    /// tell how many traps there were and where.
    pub fn forget_unsprung_traps(&mut self) {
        let mut is_known: Vec<bool> = self.pieces.iter().map(|piece| !piece.hidden).collect();
        for (_, event) in &self.events {
            if let Event::TrapSprung { piece, .. } = event {
                is_known[*piece as usize] = true;
            }
        }
        let mut kept = is_known.iter();
        self.pieces.retain(|_| kept.next() == Some(&true));
        self.outcome.damage.retain(|hurt| is_known[hurt.piece as usize]);
        let forgotten: Vec<u32> = (0..).zip(is_known).filter(|it| !it.1).map(|it| it.0).collect();
        let in_events = self.events.iter_mut().flat_map(|(_, event)| event.pieces_mut()).flatten();
        let stood_on = self.soldiers.iter_mut().filter_map(|soldier| soldier.on.as_mut());
        let hurt = self.outcome.damage.iter_mut().map(|hurt| &mut hurt.piece);
        for piece in in_events.chain(stood_on).chain(hurt) {
            *piece -= forgotten.partition_point(|gone| gone < piece) as u32;
        }
    }
}

/// A piece as it stood at the start.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastleReplayPiece)]
pub struct ReplayPiece {
    /// Its entry in `[pieces]`.
    pub name: Key,
    /// What it is.
    pub kind: PieceKind,
    /// Its north-west tile.
    pub at: Tile,
    /// Tiles along each side.
    pub size: u32,
    /// Its hit points, wall strength included.
    pub hp: Fixed,
    /// Its hit points if it were unharmed.
    pub max_hp: Fixed,
    /// Whether it is a trap, not to be shown until it springs.
    pub hidden: bool,
}

/// A soldier who took the field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[schema(as = CastleReplaySoldier)]
pub struct ReplaySoldier {
    /// Whose he is.
    pub side: Side,
    /// What he is.
    pub unit: Key,
    /// What he does.
    pub role: Role,
    /// Where he started.
    pub at: Tile,
    /// The piece he stands on, if any.
    #[schema(required)]
    pub on: Option<u32>,
    /// His hit points at the start.
    pub hp: Fixed,
    /// His hit points at the end; 0 if he died.
    pub hp_left: Fixed,
}

/// A soldier or a piece, by its place in the replay's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastleThing)]
pub enum Thing {
    /// A soldier.
    Soldier(u32),
    /// A piece.
    Piece(u32),
}

/// What killed a soldier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = CastleCause)]
pub enum Cause {
    /// That soldier's blow or shot.
    Soldier(u32),
    /// That tower, oil pot or trap.
    Piece(u32),
    /// The fire that that piece left.
    Fire(u32),
    /// The fall of that piece, which he stood on.
    Fall(u32),
}

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[schema(as = CastleEvent)]
pub enum Event {
    /// A soldier sets off for the next tile, and arrives `ticks` later.
    Move { soldier: u32, to: Tile, ticks: u32 },
    /// A soldier strikes another.
    Swing { soldier: u32, target: u32 },
    /// A soldier strikes a piece.
    WallHit { soldier: u32, piece: u32 },
    /// A shot leaves, to land `ticks` later: on its target, or at `miss`.
    Shot {
        by: Thing,
        target: Thing,
        ticks: u32,
        #[schema(required)]
        miss: Option<Point>,
    },
    /// A soldier dies.
    Death { soldier: u32, cause: Cause },
    /// A piece is hurt, and stands with `hp` left.
    PieceDamaged { piece: u32, hp: Fixed },
    /// A piece falls.
    PieceFell { piece: u32 },
    /// A trap springs under a soldier.
    TrapSprung { piece: u32, soldier: u32 },
    /// The ground catches fire for `ticks`.
    Fire { at: Point, radius: Fixed, ticks: u32 },
    /// A peasant starts to fill the moat that he stands in.
    Filling { soldier: u32, piece: u32 },
    /// A moat tile becomes dry ground.
    MoatFilled { piece: u32, soldier: u32 },
    /// A commander takes the keep.
    KeepTaken { soldier: u32 },
}

impl Event {
    /// The numbers of the pieces that it names.
    fn pieces_mut(&mut self) -> [Option<&mut u32>; 2] {
        fn of(thing: &mut Thing) -> Option<&mut u32> {
            if let Thing::Piece(piece) = thing { Some(piece) } else { None }
        }
        match self {
            Event::Shot { by, target, .. } => [of(by), of(target)],
            Event::WallHit { piece, .. }
            | Event::PieceDamaged { piece, .. }
            | Event::PieceFell { piece }
            | Event::TrapSprung { piece, .. }
            | Event::Filling { piece, .. }
            | Event::MoatFilled { piece, .. }
            | Event::Death {
                cause: Cause::Piece(piece) | Cause::Fire(piece) | Cause::Fall(piece),
                ..
            } => [Some(piece), None],
            Event::Death { cause: Cause::Soldier(_), .. }
            | Event::Move { .. }
            | Event::Swing { .. }
            | Event::Fire { .. }
            | Event::KeepTaken { .. } => [None, None],
        }
    }
}
