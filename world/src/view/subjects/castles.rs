//! What is seen of a castle.

use crate::model::castles::Piece;
use crate::model::economy::job::Job;
use crate::prelude::*;
use crate::view::View;

/// Adds the castle to its own lord's view of a village.
pub(super) fn describe(view: &View, village: VillageId, seen: &mut Value) {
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
