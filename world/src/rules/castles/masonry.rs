//! Building a castle: placing pieces, and clearing them away.

use holdfast_battle::castle::{PieceKind, Placement, Tile, Zone};

use crate::model::castles::{self, Area, Castle, Piece};
use crate::model::economy::buildings;
use crate::model::economy::job::{Job, Queue, Task};
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::economy::buildings::founding;
use crate::rules::economy::works;
use crate::rules::reply::Queued;
use crate::rules::{Decision, LordOrder};
use crate::ruleset::Ruleset;

/// Pays for pieces of a castle. They are built one by one, and each fights from when it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    village: Name,
    /// Such as `{"kind":"stone_wall","at":[10,10],"to":[21,10]}`, where `to` fills a rectangle.
    /// Each entry is one job. A new piece is whole, so `hp` is refused.
    pieces: Vec<Placement>,
    /// First pull down any wall that stands where a gate or tower is to go. Nothing is refunded.
    #[serde(default)]
    replace: bool,
}

impl LordOrder<Queued> for Place {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Queued, Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        within("pieces (entries)", self.pieces.len(), 1..=1024)?;
        let (mut castle, mut jobs) = (d.world.castles[village].clone(), Vec::new());
        let was_open = castle.room_to_deploy(d.rules)?.open;
        if self.replace {
            make_way(d, village, &mut castle, &self.pieces)?;
        }
        let mut laid = lay_out_together(d.rules, &castle, &self.pieces).into_iter();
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
            let tiles = match laid.next() {
                Some(tiles) => keep_ground(d, village, &mut castle, kind, tiles),
                None => plan(d, village, &mut castle, placement).map_err(|f| f.under(key))?,
            };
            let count = tiles.len() as u64;
            let job = Job::new(Task::Place, kind, count, price.time, price.cost.times(count));
            jobs.push(Job { tiles, ..job });
        }
        check_edge(d.rules, &castle, was_open)?;
        let paid = d.pay(Purse::Village(village), &Job::cost_of(&jobs), "castle")?;
        works::enqueue(d, village, paid, jobs)
    }
}

/// Clears the walls of `castle` from under the gates and towers among `new`.
fn make_way(
    d: &mut Decision,
    village: VillageId,
    castle: &mut Castle,
    new: &[Placement],
) -> Result<(), Refusal> {
    let rules = d.rules;
    let ground = |new: &Placement| {
        let stats = rules.castle.piece(&new.kind)?;
        let is_set_in_walls = matches!(stats.kind, PieceKind::Gate | PieceKind::Tower);
        is_set_in_walls.then(|| Area::under(new, stats.size))
    };
    let wanted: Vec<Area> = new.iter().filter_map(ground).collect();
    let is_in_the_way = |piece: &mut Piece| {
        is_of_kind(rules, piece, PieceKind::Wall)
            && wanted.iter().any(|it| it.touches(rules, piece))
    };
    let tiles: Vec<Tile> = castle.pieces.extract_if(.., is_in_the_way).map(|it| it.at).collect();
    if tiles.is_empty() { Ok(()) } else { clear(d, village, tiles) }
}

fn is_of_kind(rules: &Ruleset, piece: &Piece, kind: PieceKind) -> bool {
    rules.castle.piece(&piece.kind).is_some_and(|stats| stats.kind == kind)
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
pub(crate) fn plan(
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
    Ok(keep_ground(d, village, castle, &new.kind, laid.iter().map(|placed| placed.at).collect()))
}

fn keep_ground(
    d: &mut Decision,
    village: VillageId,
    castle: &mut Castle,
    kind: &Key,
    tiles: Vec<Tile>,
) -> Vec<Tile> {
    castle.reserve(kind, &tiles);
    d.book(castles::Event::Planned { village, kind: kind.clone(), tiles: tiles.clone() });
    tiles
}

/// The tiles of each of `entries`, up to the first that does not fit. More pieces never make an
/// unsound castle sound, so that one is found by halving, and not by trying each.
fn lay_out_together(rules: &Ruleset, castle: &Castle, entries: &[Placement]) -> Vec<Vec<Tile>> {
    let (mut sound, mut laid, mut unsound) = (0, Vec::new(), entries.len() + 1);
    let mut tried = entries.len();
    while tried > sound {
        match castle.lay_out(rules, &entries[..tried]) {
            Ok(pieces) => (sound, laid) = (tried, pieces),
            Err(_) => unsound = tried,
        }
        tried = sound.midpoint(unsound);
    }
    let mut tiles = laid.into_iter().map(|piece| piece.at).peekable();
    let of_entry = |entry: &Placement| {
        let (from, to) = (entry.at, entry.to.unwrap_or(entry.at));
        let holds = |at: &Tile| (from.x..=to.x).contains(&at.x) && (from.y..=to.y).contains(&at.y);
        std::iter::from_fn(|| tiles.next_if(holds)).collect::<Vec<_>>()
    };
    entries[..sound].iter().map(of_entry).collect()
}

/// Clears every piece but the keep from an area.
fn demolish(d: &mut Decision, village: VillageId, area: Area) -> Result<(), Refusal> {
    let (world, rules) = (d.world, d.rules);
    let is_keep = |piece: &Piece| is_of_kind(rules, piece, PieceKind::Keep);
    let pieces = world.castles[village].pieces.iter();
    let tiles: Vec<Tile> =
        pieces.filter(|p| area.touches(rules, p) && !is_keep(p)).map(|p| p.at).collect();
    if tiles.is_empty() {
        return Err(Refusal::new("nothing_to_do", "there is no piece there, other than the keep"));
    }
    clear(d, village, tiles)
}

/// Takes away the pieces at `tiles`, unless there is work under way on one.
fn clear(d: &mut Decision, village: VillageId, tiles: Vec<Tile>) -> Result<(), Refusal> {
    let (world, now) = (d.world, d.now);
    for job in world.under_way(village, Queue::Castle, now) {
        if let Some(at) = job.tiles_left(now).iter().find(|at| tiles.contains(at)) {
            let message =
                format!("the job to {job} has work to do at {at}: wait, or cancel it first");
            return Err(Refusal::invalid(message));
        }
    }
    works::collect(d, village, Queue::Castle);
    d.emit(world.villages[village].lord, castles::Event::Removed { village, tiles });
    Ok(())
}

/// Pulls down a building, or pieces of the castle, at once. Nothing is refunded.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demolish {
    village: Name,
    /// The kind of building to pull down one of. It must be working.
    building: Option<Key>,
    /// Instead of `building`: a tile `[x, y]` of the piece to clear, standing or destroyed.
    at: Option<Tile>,
    /// With `at`: every piece that lies in this rectangle, even in part.
    to: Option<Tile>,
}

impl LordOrder for Demolish {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let kind = match (&self.building, self.at, self.to) {
            (Some(kind), None, None) => kind,
            (None, Some(at), to) => {
                return demolish(d, village, Area::new(at, to));
            }
            _ => return Err(Refusal::invalid("give either \"building\" or \"at\"")),
        };
        if d.rules.buildings.named("building", kind)?.build.is_none() {
            return Err(founding(kind, "demolished"));
        }
        if d.world.working(village).get(kind) == 0 {
            let message = format!("{} has no working {}", self.village, kind.words());
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.emit(lord, buildings::Event::Demolished { village, building: kind.clone() });
        d.review_accounts(lord);
        Ok(())
    }
}
