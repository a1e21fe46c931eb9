//! Making good the damage that battles leave.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use holdfast_battle::castle::Tile;

use super::{Area, Status};
use crate::economy::works::{self, Job, Queue, Task};
use crate::prelude::*;

/// Pays to mend a castle's damaged pieces and raise its destroyed ones, the worst first. Each
/// counts from when it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repair {
    village: Name,
    /// Only the piece on this tile `[x, y]`.
    #[schema(value_type = Option<Vec<u8>>)]
    at: Option<Tile>,
    /// With `at`: every piece that lies in this rectangle, even in part.
    #[schema(value_type = Option<Vec<u8>>)]
    to: Option<Tile>,
}

impl LordOrder for Repair {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        if self.at.is_none() && self.to.is_some() {
            return Err(Refusal::invalid("to: give \"at\" as well"));
        }
        let jobs = d.world.repairs(village, self.at.map(|at| Area::new(at, self.to)), d.now);
        if jobs.is_empty() {
            let message = format!("nothing there in {} is waiting to be repaired", self.village);
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.pay(Purse::Village(village), &Job::cost_of(&jobs), "repairs")?;
        works::enqueue(d, village, jobs)
    }
}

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
        alike.into_iter().map(|((Reverse(hp), kind), tiles)| job(rules, kind, hp, tiles)).collect()
    }
}

/// Cost and time go by the share of a piece that is missing, rounded up for each piece.
fn job(rules: &Ruleset, kind: &Key, hp: u32, tiles: Vec<Tile>) -> Job {
    let (price, full) = (rules.masonry.price(kind), rules.full_hp(kind));
    let share = |whole: u64| {
        let from_rubble = u128::from(rules.masonry.repair.ceil_of(whole));
        (from_rubble * u128::from(hp.max(1))).div_ceil(full.max(1).into()) as u64
    };
    let (count, each) = (tiles.len() as u64, Span::from_millis(share(price.time.millis()).max(1)));
    let paid = price.cost.map(|_, amount| share(amount)).times(count);
    Job { tiles, hp, ..Job::new(Task::Repair, kind, count, each, paid) }
}
