//! The orders `build` and `demolish`.

use holdfast_battle::castle::Tile;

use super::Event;
use crate::castles;
use crate::economy::works::{self, Job, Task};
use crate::prelude::*;

/// Pays for a building, which works from the moment it is done.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Build {
    village: Name,
    /// One of the ruleset's `buildings`.
    #[schema(value_type = String)]
    building: Key,
    /// How many; 1 if absent.
    count: Option<Amount>,
}

impl LordOrder for Build {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let (kind, count) = (&self.building, at_least_one(self.count)?);
        let building = d.rules.buildings.named("building", kind)?;
        let Some(price) = &building.build else { return Err(founding(kind, "built")) };
        d.world.require(village, kind, &price.needs)?;
        let planned = d.world.planned_buildings(village, d.now);
        if planned.get(kind) + count > building.most {
            let (most, has) = (building.most, planned.get(kind));
            let message = format!("a village may have {most} {kind}, and this has {has}");
            return Err(Refusal::new("no_room", message));
        }
        let free = super::free_plots(d.rules, &planned);
        if count > free {
            let message = format!("{} has {free} plots free: demolish something", self.village);
            return Err(Refusal::new("no_room", message));
        }
        let job = Job::new(Task::Build, kind, count, price.time, price.cost.times(count));
        d.pay(Purse::Village(village), &job.paid, "building")?;
        works::enqueue(d, village, vec![job])
    }
}

/// Pulls down a building, or pieces of the castle, at once. Nothing is refunded.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Demolish {
    village: Name,
    /// The kind of building to pull down one of. It must be working.
    #[schema(value_type = Option<String>)]
    building: Option<Key>,
    /// Instead of `building`: a tile `[x, y]` of the piece to clear, standing or destroyed.
    #[schema(value_type = Option<Vec<u8>>)]
    at: Option<Tile>,
    /// With `at`: every piece that lies in this rectangle, even in part.
    #[schema(value_type = Option<Vec<u8>>)]
    to: Option<Tile>,
}

impl LordOrder for Demolish {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.own_village(lord, &self.village)?;
        let kind = match (&self.building, self.at, self.to) {
            (Some(kind), None, None) => kind,
            (None, Some(at), to) => {
                return castles::demolish(d, village, castles::Area::new(at, to));
            }
            _ => return Err(Refusal::invalid("give either \"building\" or \"at\"")),
        };
        if d.rules.buildings.named("building", kind)?.build.is_none() {
            return Err(founding(kind, "demolished"));
        }
        if d.world.working(village).get(kind) == 0 {
            let message = format!("{} has no working {kind}", self.village);
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.emit(lord, Event::Demolished { village, building: kind.clone() });
        d.review_accounts(lord);
        Ok(())
    }
}

fn at_least_one(count: Option<Amount>) -> Result<u64, Refusal> {
    match count {
        Some(Amount(0)) => Err(Refusal::invalid("count: give at least 1")),
        count => Ok(count.map_or(1, |count| count.0)),
    }
}

fn founding(kind: &Key, verb: &str) -> Refusal {
    Refusal::new("not_available", format!("a {kind} comes with a village, and is never {verb}"))
}
