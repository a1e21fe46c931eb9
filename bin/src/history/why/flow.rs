//! Why a store grows, dwindles or stands still.

use holdfast_world::{Makeup, Path, Span, Term, WorldTime};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::retracing::Origin;
use crate::history::calendar::Calendar;
use crate::history::changes::Change;
use crate::history::{Condition, Direction, Moment, Result, Told, Viewpoint};

/// How a store changes by itself.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = StoreFlow)]
#[non_exhaustive]
pub struct Flow {
    /// The path of its amount.
    pub store: String,
    /// Which way it is going.
    pub trend: Trend,
    /// Since when it has been full, or empty.
    #[schema(required)]
    pub since: Option<WorldTime>,
    /// When it will be, if nothing else happens.
    #[schema(required)]
    pub until: Option<WorldTime>,
    /// How much there is room for. A treasury has no limit.
    #[schema(required)]
    pub room: Option<u64>,
    /// Its rate, which the `terms` add up to.
    pub per_day: i64,
    /// What makes the good and what uses it up.
    pub terms: Vec<Term>,
    /// The buildings that would make it, but are damaged, or gone with none left.
    pub losses: Vec<Loss>,
}

/// Which way a store is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Trend {
    /// More is made than used.
    Rising,
    /// More is used than made.
    Falling,
    /// It would rise, if there were room.
    Full,
    /// It would fall, if there were any left.
    Empty,
    /// As much is made as used.
    Still,
}

/// A building that is not at work.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = BuildingLoss)]
#[non_exhaustive]
pub struct Loss {
    /// Where it stands, or stood.
    pub village: String,
    /// Its kind.
    pub building: String,
    /// When it works again; none if it is gone.
    #[schema(required)]
    pub until: Option<WorldTime>,
    /// The record that did it, and those behind that. There are none if it was so from the founding.
    pub chain: Vec<Told>,
}

impl Viewpoint {
    pub(super) fn flow(
        &self,
        path: &Path,
        origin: &Origin,
        calendar: &Calendar,
    ) -> Result<Option<Flow>> {
        let Some(makeup) = origin.scene.view().makeup(path) else { return Ok(None) };
        let Makeup { amount, room, per_day, .. } = makeup;
        let trend = match per_day {
            0 => Trend::Still,
            1.. if room.is_some_and(|room| amount >= room) => Trend::Full,
            1.. => Trend::Rising,
            _ if amount == 0 => Trend::Empty,
            _ => Trend::Falling,
        };
        let goal = match trend {
            Trend::Rising => room,
            Trend::Falling => Some(0),
            _ => None,
        };
        Ok(Some(Flow {
            store: makeup.store.to_string(),
            trend,
            since: self.stopped_since(path, trend, &makeup, origin)?,
            until: goal.and_then(|goal| self.comes_to(goal, &makeup.store, origin)),
            room,
            per_day,
            losses: self.losses(&makeup, origin, calendar)?,
            terms: makeup.terms,
        }))
    }

    fn stopped_since(
        &self,
        path: &Path,
        trend: Trend,
        Makeup { store, amount, room, .. }: &Makeup,
        origin: &Origin,
    ) -> Result<Option<WorldTime>> {
        let is_asked = path.to_string().eq_ignore_ascii_case(&store.to_string());
        let was_less = origin.change.before.as_ref().and_then(Value::as_u64) < Some(*amount);
        let limit = match trend {
            Trend::Empty => Condition::of_limit(store, 0, false),
            Trend::Full => Condition::of_limit(store, room.unwrap_or_default(), true),
            _ => return Ok(None),
        };
        let came_up_to_it = *room == Some(*amount) && (origin.reached.is_some() || was_less);
        if is_asked && (trend == Trend::Empty || came_up_to_it) {
            return Ok(Some(origin.reached.unwrap_or(origin.change.record.time())));
        }
        let (from, to) = (self.history.locate(&Moment::Record(1))?, origin.scene.point());
        let found = self.find(&limit, Direction::Backward, from, to)?;
        Ok(found.and_then(|found| found.since).map(|since| since.time))
    }

    /// When the amount at `store` will have come to `goal`, to the millisecond.
    fn comes_to(&self, goal: u64, store: &Path, origin: &Origin) -> Option<WorldTime> {
        let (world, now) = (origin.scene.world(), origin.scene.point().time);
        let is_there =
            |millis| self.value(world, WorldTime::from_millis(millis), store) == Some(goal.into());
        let (mut low, mut high) = (now.millis(), (now + Span::DAY.times(36_500)).millis());
        is_there(high).then_some(())?;
        while low + 1 < high {
            let middle = low.midpoint(high);
            *(if is_there(middle) { &mut high } else { &mut low }) = middle;
        }
        Some(WorldTime::from_millis(high))
    }

    fn losses(&self, makeup: &Makeup, origin: &Origin, calendar: &Calendar) -> Result<Vec<Loss>> {
        let (world, point) = (origin.scene.world(), origin.scene.point());
        let tell = |change: Option<Change>| {
            let chain = change.map(|change| self.chain(change.record, calendar)).transpose();
            chain.map(|chain| chain.map(|(chain, _)| chain).unwrap_or_default())
        };
        let mut losses = Vec::new();
        for village in makeup.villages.iter().map(ToString::to_string) {
            let path = Path::from_iter(["villages", &village, "damaged"]);
            let damaged = self.value(world, point.time, &path).unwrap_or_default();
            let damaged = damaged.as_array().map_or(&[][..], Vec::as_slice);
            for building in &makeup.makers {
                let earlier = losses.len();
                let mut enter = |until, chain| {
                    losses.push(Loss {
                        village: village.clone(),
                        building: building.clone(),
                        until,
                        chain,
                    });
                    losses.len()
                };
                let mut entered = earlier;
                for entry in damaged.iter().filter(|entry| entry["building"] == **building) {
                    let has = |list: &Option<Value>| {
                        list.as_ref().and_then(Value::as_array).is_some_and(|it| it.contains(entry))
                    };
                    let change =
                        self.last_change(&path, point, |it| has(&it.after) && !has(&it.before))?;
                    entered =
                        enter(entry["until"].as_u64().map(WorldTime::from_millis), tell(change)?);
                }
                // Where nothing is built that makes the good, its last maker may have been razed.
                if entered == earlier && makeup.terms.iter().all(|term| term.source != "building") {
                    let path = Path::from_iter(["villages", &village, "buildings", building]);
                    let is_loss =
                        |it: &Change| it.before.as_ref().and_then(Value::as_u64) > Some(0);
                    if let Some(change) = self.last_change(&path, point, is_loss)? {
                        enter(None, tell(Some(change))?);
                    }
                }
            }
        }
        Ok(losses)
    }
}
