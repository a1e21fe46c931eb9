//! What is seen of a castle.

use crate::model::castles::Piece;
use crate::model::economy::job::Job;
use crate::prelude::*;
use crate::view::View;
use crate::view::seen::{Seen, fields};

/// Adds the castle to its own lord's view of a village.
pub(super) fn describe(view: &View, village: VillageId, seen: &mut Seen) {
    let world = view.world;
    seen.together(&["size", "pieces", "stations"], |seen| {
        let castle = world.castle(village, view.now);
        let pieces = castle.pieces.iter().map(|Piece { kind, at, hp, status, .. }| {
            let full = world.rules.full_hp(kind);
            fields!(kind: kind, at: at, hp: hp.unwrap_or(full), max_hp: full, status: status)
        });
        seen.put("size", || castle.size);
        seen.put("pieces", || Vec::from_iter(pieces));
        seen.put("stations", || &castle.stations);
    });
    seen.put("repair", || {
        let repairs = world.repairs(village, None, view.now);
        let time = repairs.iter().map(Job::length).reduce(|sum, length| sum + length);
        time.map(|time| fields!(cost: Job::cost_of(&repairs), time: time))
    });
}
