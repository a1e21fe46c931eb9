//! What is logged of a castle.

use holdfast_battle::castle::{self, Tile};

use super::{Castle, Status};
use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Raised {
        village: VillageId,
        castle: Castle,
    },
    Stationed {
        village: VillageId,
        stations: Vec<castle::Troops>,
    },
    /// What is left of the pieces at these tiles. One with 0 hp is destroyed.
    Damaged {
        village: VillageId,
        pieces: Vec<(Tile, u32)>,
    },
    /// Ground is kept for pieces that are still to be built.
    Planned {
        village: VillageId,
        kind: Key,
        tiles: Vec<Tile>,
    },
    /// The pieces at these tiles stand, with these hit points; full if absent.
    Worked {
        village: VillageId,
        pieces: Vec<(Tile, Option<u32>)>,
    },
    Removed {
        village: VillageId,
        tiles: Vec<Tile>,
    },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Raised { village, castle } => world.castles.insert(*village, castle.clone()),
            Event::Stationed { village, stations } => {
                world.castles.update(*village, |castle| castle.stations = stations.clone());
            }
            Event::Damaged { village, pieces } => world.castles.update(*village, |castle| {
                for (at, hp) in pieces {
                    if let Some(piece) = castle.pieces.iter_mut().find(|piece| piece.at == *at) {
                        piece.hp = Some(*hp);
                        piece.status = if *hp == 0 { Status::Destroyed } else { piece.status };
                    }
                }
            }),
            Event::Planned { village, kind, tiles } => {
                world.castles.update(*village, |castle| castle.reserve(kind, tiles));
            }
            Event::Worked { village, pieces } => world.castles.update(*village, |castle| {
                for (at, hp) in pieces {
                    if let Some(piece) = castle.pieces.iter_mut().find(|piece| piece.at == *at) {
                        (piece.hp, piece.status) = (*hp, Status::Built);
                    }
                }
            }),
            Event::Removed { village, tiles } => world.castles.update(*village, |castle| {
                castle.pieces.retain(|piece| !tiles.contains(&piece.at));
            }),
        }
    }
}
