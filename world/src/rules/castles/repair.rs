//! Making good the damage that battles leave.

use holdfast_battle::castle::Tile;

use crate::model::castles::Area;
use crate::model::economy::job::Job;
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::economy::works;
use crate::rules::reply::Queued;
use crate::rules::{Decision, LordOrder};

/// Pays to mend a castle's damaged pieces and raise its destroyed ones, the worst first. Each
/// counts from when it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repair {
    village: Name,
    /// Only the piece on this tile `[x, y]`.
    at: Option<Tile>,
    /// With `at`: every piece that lies in this rectangle, even in part.
    to: Option<Tile>,
}

impl LordOrder<Queued> for Repair {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Queued, Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        if self.at.is_none() && self.to.is_some() {
            return Err(Refusal::invalid("to: give \"at\" as well"));
        }
        let jobs = d.world.repairs(village, self.at.map(|at| Area::new(at, self.to)), d.now);
        if jobs.is_empty() {
            let message = format!("nothing there in {} is waiting to be repaired", self.village);
            return Err(Refusal::new("nothing_to_do", message));
        }
        let paid = d.pay(Purse::Village(village), &Job::cost_of(&jobs), "repairs")?;
        works::enqueue(d, village, paid, jobs)
    }
}
