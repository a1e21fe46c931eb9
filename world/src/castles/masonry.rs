//! Building a castle: placing pieces, and clearing them away.

use std::borrow::Cow;
use std::collections::BTreeMap;

use holdfast_battle::castle::{PieceKind, Placement, Tile, Zone};

use super::{Castle, Event, Piece, Status};
use crate::economy::Price;
use crate::economy::works::{self, Job, Queue, Task};
use crate::prelude::*;

/// The `[masonry]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MasonryRules {
    /// The pieces that a lord can place.
    pub pieces: BTreeMap<Key, Price>,
    /// What repairs to any other piece are reckoned from.
    other: Price,
    /// The share of a piece's cost and time that it takes to raise it from rubble.
    pub repair: Fixed,
    /// The share of the attackers' deployment zone that a lord must leave open.
    open_edge: Fixed,
}

impl MasonryRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("repair", self.repair, Fixed::ZERO..=Fixed::whole(100))?;
        within("open_edge", self.open_edge, Fixed::ZERO..=Fixed::ONE)?;
        self.other.check(rules).map_err(|fault| fault.under("other"))?;
        self.pieces.iter().try_for_each(|(name, price)| {
            let (key, known) = (format!("pieces.{name}"), rules.castle.pieces());
            if !known.contains_key(name) {
                return Err(Invalid::unknown(key, "piece", name, known.keys()));
            }
            price.check(rules).map_err(|fault| fault.under(key))
        })
    }

    pub fn price(&self, kind: &Key) -> &Price {
        self.pieces.get(kind).unwrap_or(&self.other)
    }
}

/// Pays for pieces of a castle. They are built one by one, and each fights from when it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    village: Name,
    /// Such as `{"kind":"stone_wall","at":[10,10],"to":[21,10]}`, where `to` fills a rectangle.
    /// Each entry is one job.
    #[schema(value_type = Vec<Object>)]
    pieces: Vec<Placement>,
}

impl LordOrder for Place {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        within("pieces (entries)", self.pieces.len(), 1..=1024)?;
        let (mut castle, mut jobs) = (d.world.castles[village].clone(), Vec::new());
        let was_open = castle.room_to_deploy(d.rules)?.open;
        for (n, placement) in self.pieces.iter().enumerate() {
            let (kind, key) = (&placement.kind, format!("pieces.{n}"));
            if placement.hp.is_some() {
                return Err(
                    Invalid::new(key + ".hp", "a new piece is whole: leave this out").into()
                );
            }
            let Some(price) = d.rules.masonry.pieces.get(kind) else {
                let known = d.rules.masonry.pieces.keys();
                return Err(Invalid::unknown(key + ".kind", "piece to build", kind, known).into());
            };
            d.world.require(village, kind, &price.needs)?;
            let tiles = plan(d, village, &mut castle, placement).map_err(|f| f.under(key))?;
            let count = tiles.len() as u64;
            let job = Job::new(Task::Place, kind, count, price.time, price.cost.times(count));
            jobs.push(Job { tiles, ..job });
        }
        check_edge(d.rules, &castle, was_open)?;
        d.pay(Purse::Village(village), &Job::cost_of(&jobs), "castle")?;
        works::enqueue(d, village, jobs)
    }
}

/// Attackers who find no tile to start on stay in reserve, so a castle that covered its edge could
/// be attacked by only a few men at a time.
fn check_edge(rules: &Ruleset, castle: &Castle, was_open: u32) -> Result<(), Invalid> {
    let Zone { tiles, open, .. } = castle.room_to_deploy(rules)?;
    let least = rules.masonry.open_edge.ceil_of(tiles.into());
    if open < was_open && u64::from(open) < least {
        let depth = rules.castle.tuning().deployment.depth;
        let message = format!(
            "attackers start in the outer {depth} tiles, and {least} of those must stay open: build farther in"
        );
        return Err(Invalid::new("pieces", message));
    }
    Ok(())
}

/// Keeps ground in `castle` for new pieces, and returns their tiles.
fn plan(
    d: &mut Decision,
    village: VillageId,
    castle: &mut Castle,
    new: &Placement,
) -> Result<Vec<Tile>, Invalid> {
    let old = castle.pieces.len();
    let laid = castle.lay_out(d.rules, std::slice::from_ref(new)).map_err(|fault| {
        let field = fault.key.strip_prefix(&format!("pieces.{old}.")).unwrap_or_default();
        Invalid::new(field, fault.message.as_str())
    })?;
    let tiles: Vec<Tile> = laid.iter().map(|placed| placed.at).collect();
    castle.reserve(&new.kind, &tiles);
    d.book(Event::Planned { village, kind: new.kind.clone(), tiles: tiles.clone() });
    Ok(tiles)
}

/// Fits a scenario's job to `castle`. A repair makes its pieces whole.
pub(crate) fn state_job(
    d: &mut Decision,
    village: VillageId,
    castle: &mut Castle,
    job: Job,
) -> Result<Job, Invalid> {
    for &at in &job.tiles {
        let is_meant = |piece: &Piece| piece.at == at && piece.kind == job.kind;
        if job.task == Task::Place {
            let placed = plan(d, village, castle, &Placement::new(job.kind.clone(), at));
            placed.map_err(|fault| Invalid::new("tiles", fault.message))?;
        } else if !castle.pieces.iter().any(is_meant) {
            return Err(Invalid::new("tiles", format!("there is no {} at {at}", job.kind)));
        }
    }
    Ok(Job { hp: d.rules.full_hp(&job.kind), ..job })
}

/// The tiles from `at` to `to`, or `at` alone.
#[derive(Clone, Copy)]
pub(crate) struct Area(Tile, Tile);

impl Area {
    pub fn new(at: Tile, to: Option<Tile>) -> Area {
        let to = to.unwrap_or(at);
        Area(Tile::new(at.x.min(to.x), at.y.min(to.y)), Tile::new(at.x.max(to.x), at.y.max(to.y)))
    }

    /// Whether any tile of `piece` is in it.
    pub fn touches(self, rules: &Ruleset, piece: &Piece) -> bool {
        let size = rules.castle.piece(&piece.kind).map_or(1, |stats| stats.size);
        let spans =
            |start: u8, low: u8, high: u8| start <= high && u32::from(start) + size > low.into();
        spans(piece.at.x, self.0.x, self.1.x) && spans(piece.at.y, self.0.y, self.1.y)
    }
}

/// Clears every piece but the keep from an area.
pub(crate) fn demolish(d: &mut Decision, village: VillageId, area: Area) -> Result<(), Refusal> {
    let (world, rules, now) = (d.world, d.rules, d.now);
    let is_keep =
        |p: &Piece| rules.castle.piece(&p.kind).is_some_and(|s| s.kind == PieceKind::Keep);
    let pieces = world.castles[village].pieces.iter();
    let tiles: Vec<Tile> =
        pieces.filter(|p| area.touches(rules, p) && !is_keep(p)).map(|p| p.at).collect();
    if tiles.is_empty() {
        return Err(Refusal::new("nothing_to_do", "there is no piece there, other than the keep"));
    }
    for job in world.under_way(village, Queue::Castle, now) {
        if let Some(at) = job.tiles_left(now).iter().find(|at| tiles.contains(at)) {
            let message = format!("job {} has work to do at {at}: cancel it first", job.number);
            return Err(Refusal::invalid(message));
        }
    }
    works::collect(d, village, Queue::Castle);
    d.emit(world.villages[village].lord, Event::Removed { village, tiles });
    Ok(())
}

impl World {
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

/// Books the work on a castle that is done by now.
pub(crate) fn finish(d: &mut Decision, village: VillageId) {
    let (before, after) = (&d.world.castles[village], d.world.castle(village, d.now));
    let changed = before.pieces.iter().zip(&after.pieces).filter(|(was, is)| was != is);
    let pieces: Vec<_> = changed.map(|(_, piece)| (piece.at, piece.hp)).collect();
    if !pieces.is_empty() {
        d.emit(d.world.villages[village].lord, Event::Worked { village, pieces });
    }
}
