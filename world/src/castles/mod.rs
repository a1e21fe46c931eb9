//! A village's castle: its pieces, and where its garrison stands.

mod defence;
mod masonry;
mod repair;
mod stations;

use holdfast_battle::castle::{self, PieceKind, Placement, Tile};

pub(crate) use self::defence::{
    attack_on_layout, attackers, bonuses, defend_village, edge_facing, groups,
};
pub(crate) use self::masonry::{Area, MasonryRules, Place, demolish, finish, state_job};
pub(crate) use self::repair::Repair;
pub(crate) use self::stations::{Station, at_posts};
use crate::economy::works::{Job, Queue};
use crate::prelude::*;

/// The layout of a village for which nothing else is said.
const BARE_KEEP: Key = Key::known("bare_keep");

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
        let bare = rules.castle.layout(&BARE_KEEP).expect("merging removes no layout");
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

    fn reserve(&mut self, kind: &Key, tiles: &[Tile]) {
        let queued = |&at| Piece { kind: kind.clone(), at, hp: None, status: Status::Queued };
        self.pieces.extend(tiles.iter().map(queued));
    }

    /// The pieces that fight.
    pub fn standing(&self) -> Vec<Placement> {
        let built = self.pieces.iter().filter(|piece| piece.status == Status::Built);
        built.map(Piece::placement).collect()
    }

    /// Where attackers could start if all its pieces stood.
    fn room_to_deploy(&self, rules: &Ruleset) -> Result<castle::Zone, Invalid> {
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

impl Ruleset {
    pub(crate) fn full_hp(&self, piece: &Key) -> u32 {
        self.castle.piece(piece).map_or(0, |stats| stats.hp)
    }

    pub(crate) fn check_layout_name(&self, key: &str, layout: &Key) -> Result<(), Invalid> {
        let unknown = || Invalid::unknown(key, "layout", layout, self.castle.layouts().keys());
        self.castle.layout(layout).map(drop).ok_or_else(unknown)
    }
}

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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let (village, fate) = match self {
            Event::Damaged { village, pieces } => {
                let fallen = pieces.iter().filter(|(_, hp)| *hp == 0).count();
                (village, format!("{fallen} are destroyed and {} damaged", pieces.len() - fallen))
            }
            Event::Worked { village, pieces } => {
                (village, format!("{} have been built or mended", pieces.len()))
            }
            Event::Removed { village, tiles } => {
                (village, format!("{} are cleared away", tiles.len()))
            }
            Event::Raised { .. } | Event::Stationed { .. } | Event::Planned { .. } => return None,
        };
        Some(format!("Of the pieces of {}'s castle, {fate}", cast.name(village)))
    }
}

/// Adds the castle to its own lord's view of a village.
pub(crate) fn describe(view: &View, village: VillageId, seen: &mut Value) {
    let castle = view.world.castle(village, view.now);
    let piece = |piece: &Piece| {
        let full = view.world.rules.full_hp(&piece.kind);
        let (kind, at, hp) = (&piece.kind, piece.at, piece.hp.unwrap_or(full));
        json!({ "kind": kind, "at": at, "hp": hp, "max_hp": full, "status": piece.status })
    };
    seen["size"] = castle.size.into();
    seen["pieces"] = castle.pieces.iter().map(piece).collect();
    seen["stations"] = json!(castle.stations);
    let repairs = view.world.repairs(village, None, view.now);
    let time = repairs.iter().map(Job::length).reduce(|sum, length| sum + length);
    seen["repair"] =
        json!(time.map(|time| json!({ "cost": Job::cost_of(&repairs), "time": time })));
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
