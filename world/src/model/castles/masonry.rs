//! Work on a castle: what is done by now, and what repairs would take.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use holdfast_battle::castle::{Placement, Tile};

use super::{Castle, Piece, Status};
use crate::model::World;
use crate::model::economy::job::{Job, Queue, Task};
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// Cost and time go by the share of a piece that is missing, rounded up for each piece.
fn repair_job(rules: &Ruleset, kind: &Key, hp: u32, tiles: Vec<Tile>) -> Job {
    let (price, full) = (rules.masonry.price(kind), rules.full_hp(kind));
    let share = |whole: u64| {
        let from_rubble = u128::from(rules.masonry.repair.ceil_of(whole));
        (from_rubble * u128::from(hp.max(1))).div_ceil(full.max(1).into()) as u64
    };
    let (count, each) = (tiles.len() as u64, Span::from_millis(share(price.time.millis()).max(1)));
    let paid = price.cost.map(|_, amount| share(amount)).times(count);
    Job { tiles, hp, ..Job::new(Task::Repair, kind, count, each, paid) }
}

/// The tiles from `at` to `to`, or `at` alone.
#[derive(Clone, Copy)]
pub(crate) struct Area(Tile, Tile);

impl World {
    /// The jobs that would mend all in `area` that no job is mending yet: one for each kind of
    /// piece and amount of damage.
    pub(crate) fn repairs(
        &self,
        village: VillageId,
        area: Option<Area>,
        now: WorldTime,
    ) -> Vec<Job> {
        let rules = &self.rules;
        let castle = self.castle(village, self.idle_from(village, Queue::Castle, now));
        let mut alike: BTreeMap<(Reverse<u32>, &Key), Vec<Tile>> = BTreeMap::new();
        for piece in &castle.pieces {
            let Some(hp) = piece.hp else { continue };
            let missing = rules.full_hp(&piece.kind).saturating_sub(hp);
            let is_hurt = missing > 0 || piece.status == Status::Destroyed;
            if is_hurt && area.is_none_or(|area| area.touches(rules, piece)) {
                alike.entry((Reverse(missing), &piece.kind)).or_default().push(piece.at);
            }
        }
        alike
            .into_iter()
            .map(|((Reverse(hp), kind), tiles)| repair_job(rules, kind, hp, tiles))
            .collect()
    }

    /// A village's castle at `now`, with the work that is done by then.
    pub(crate) fn castle(&self, village: VillageId, now: WorldTime) -> Cow<'_, Castle> {
        let mut castle = Cow::Borrowed(&self.castles[village]);
        for job in self.jobs(village, Queue::Castle).filter(|job| job.fresh(now) > 0) {
            let done = &job.tiles[job.booked as usize..job.done_by(now) as usize];
            let full = self.rules.full_hp(&job.kind);
            for piece in castle.to_mut().pieces.iter_mut().filter(|piece| done.contains(&piece.at))
            {
                piece.hp = piece.hp.map(|hp| hp.saturating_add(job.hp)).filter(|hp| *hp < full);
                piece.status = Status::Built;
            }
        }
        castle
    }
}

impl Area {
    pub fn new(at: Tile, to: Option<Tile>) -> Area {
        let to = to.unwrap_or(at);
        Area(Tile::new(at.x.min(to.x), at.y.min(to.y)), Tile::new(at.x.max(to.x), at.y.max(to.y)))
    }

    /// The ground that an entry's pieces take, each being `size` wide.
    pub fn under(&Placement { at, to, .. }: &Placement, size: u32) -> Area {
        let Area(from, to) = Area::new(at, to);
        let end = |from: u8, to: u8| {
            let pieces = u32::from(to - from) / size + 1;
            u8::try_from(u32::from(from) + pieces * size - 1).unwrap_or(u8::MAX)
        };
        Area(from, Tile::new(end(from.x, to.x), end(from.y, to.y)))
    }

    /// Whether any tile of `piece` is in it.
    pub fn touches(self, rules: &Ruleset, piece: &Piece) -> bool {
        self.overlaps(piece.at, rules.castle.piece(&piece.kind).map_or(1, |stats| stats.size))
    }

    /// The same for a square `size` wide, whose north-west tile is `at`.
    pub fn overlaps(self, at: Tile, size: u32) -> bool {
        let spans =
            |start: u8, low: u8, high: u8| start <= high && u32::from(start) + size > low.into();
        spans(at.x, self.0.x, self.1.x) && spans(at.y, self.0.y, self.1.y)
    }
}
