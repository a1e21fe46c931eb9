//! A village's castle: its pieces, and where its garrison stands.

mod defence;

use holdfast_battle::castle::{self, PieceKind, Placement, Tile};

pub(crate) use self::defence::{attackers, bonuses, defend_village, edge_facing, groups, losses};
use crate::prelude::*;

/// The layout of a village for which nothing else is said.
const BARE_KEEP: &str = "bare_keep";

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
}

impl Castle {
    /// One of the ruleset's layouts, which must exist, with `troops` at its posts.
    pub fn from_layout(rules: &Ruleset, layout: &str, troops: &Counts) -> Castle {
        let layout = rules.castle.layout(layout).expect("the layout's name was checked");
        let troops = troops.iter().map(|(unit, count)| (unit.clone(), count));
        let mut stations = layout.station(&rules.castle, troops);
        stations.retain(|group| group.at.is_some());
        let castle = Castle::laid_out(rules, layout.size, &layout.pieces);
        Castle { stations, ..castle.expect("a ruleset's layouts are checked") }
    }

    /// These pieces on a village's plot, round the bare keep if they have none.
    pub fn from_pieces(rules: &Ruleset, pieces: &[Placement]) -> Result<Castle, Invalid> {
        let bare = rules.castle.layout(BARE_KEEP).expect("merging removes no layout");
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

    /// Refuses stations that are off the grid, or that need more than `at_home`.
    pub fn check_stations(
        &self,
        rules: &Ruleset,
        key: &str,
        stations: &[castle::Troops],
        at_home: &Counts,
    ) -> Result<(), Invalid> {
        within(format_args!("{key} (groups)"), stations.len(), 0..=1000)?;
        for (n, group) in stations.iter().enumerate() {
            if rules.castle.unit(&group.unit).is_none() {
                let known = rules.castle.units().keys();
                return Err(Invalid::unknown(
                    format!("{key}.{n}.unit"),
                    "unit",
                    &group.unit,
                    known,
                ));
            }
            if group.at.is_none_or(|at| u32::from(at.x.max(at.y)) >= self.size) {
                let message = format!("give a tile [x, y], each less than {}", self.size);
                return Err(Invalid::new(format!("{key}.{n}.at"), message));
            }
        }
        let stationed: Counts = stations.iter().map(|g| (g.unit.clone(), g.count)).collect();
        match stationed.less(at_home) {
            lacking if lacking.is_empty() => Ok(()),
            lacking => Err(Invalid::new(key, format!("the village is short of {lacking}"))),
        }
    }
}

impl Ruleset {
    pub(crate) fn check_layout_name(&self, key: &str, layout: &str) -> Result<(), Invalid> {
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
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Damaged { village, pieces } = self else { return None };
        let fallen = pieces.iter().filter(|(_, hp)| *hp == 0).count();
        let (name, hurt) = (cast.name(village), pieces.len() - fallen);
        Some(format!("Of the pieces of {name}'s castle, {fallen} are destroyed and {hurt} damaged"))
    }
}

/// Adds the castle to its own lord's view of a village.
pub(crate) fn describe(view: &View, village: VillageId, seen: &mut Value) {
    let castle = &view.world.castles[village];
    let piece = |piece: &Piece| {
        let full = view.world.rules.castle.piece(&piece.kind).map_or(0, |stats| stats.hp);
        let (kind, at, hp) = (&piece.kind, piece.at, piece.hp.unwrap_or(full));
        json!({ "kind": kind, "at": at, "hp": hp, "max_hp": full, "status": piece.status })
    };
    seen["size"] = castle.size.into();
    seen["pieces"] = castle.pieces.iter().map(piece).collect();
    seen["stations"] = json!(castle.stations);
}
