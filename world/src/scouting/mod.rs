//! Scouting: a look at a hostile village or a site, kept as a report. Traps are never seen.

mod rehearsal;
mod report;

use std::collections::VecDeque;

pub(crate) use self::report::Report;
use crate::march::{Errand, Target};
use crate::prelude::*;

/// The `[scouting]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScoutRules {
    pub unit: Key,
    reports: u32,
    pub bot_trusts: Span,
}

impl ScoutRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        if !rules.units.get(&self.unit).is_some_and(|unit| unit.march.scout) {
            return Err(Invalid::new("unit", "name a unit whose march block has scout = true"));
        }
        within("reports", self.reports, 1..=1000)
    }
}

/// One lord's reports, newest first.
pub(crate) type Reports = VecDeque<Report>;

/// Sends scouts to look at a site or a hostile village, and come home.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scout {
    /// Your village.
    from: Name,
    /// A site or a hostile village.
    target: Name,
    /// Which scouts go; one if absent.
    troops: Option<Counts>,
    /// What to call the party. One is made up if this is absent.
    name: Option<Name>,
}

impl LordOrder for Scout {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let one = Counts::one(d.rules.scouting.unit.clone(), 1);
        let departure = crate::march::Departure {
            from: Some(&self.from),
            troops: Some(self.troops.as_ref().unwrap_or(&one)),
            name: self.name.as_ref(),
            army: None,
            route: None,
            sneak: false,
        };
        let marcher = d.gather(lord, &departure)?;
        if !d.rules.are_scouts(d.troops(Post::Army(marcher.army))) {
            return Err(Refusal::invalid("troops: only scouts can go scouting"));
        }
        let (target, province) = d.world.target_named(&self.target)?;
        if let Target::Village(village) = target {
            d.world.check_may_attack(Some(lord), d.world.villages[village].lord, d.now)?;
        }
        d.set_out(marcher, Errand::Scout(target), province)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// It replaces any older report on that place. The lord then has at most `kept`.
    Reported { lord: LordId, report: Box<Report>, kept: u32 },
    /// A village's own scouts notice the visitors.
    Noticed { village: VillageId, spy: LordId },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Reported { lord, report, kept } = self else { return };
        let reports = world.scouted.or_default(*lord);
        reports.retain(|older| older.name != report.name);
        reports.push_front((**report).clone());
        reports.truncate(*kept as usize);
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Reported { lord, report, .. } => {
                format!("{}'s scouts find {} in {}", cast.name(lord), report.troops, report.name)
            }
            Event::Noticed { village, spy } => {
                format!("{}'s scouts are seen near {}", cast.name(spy), cast.name(village))
            }
        })
    }
}

/// Scouts who have reached their target report, and turn for home. A village with at least as
/// many scouts at home notices them.
pub(crate) fn look(d: &mut Decision, army: ArmyId, target: Target) {
    if let Some(lord) = d.world.armies[army].lord {
        let report = Box::new(Report::of(d, target));
        let watchers = report.troops.iter().filter(|(unit, _)| d.rules.units[*unit].march.scout);
        let watchers: u64 = watchers.map(|(_, men)| men).sum();
        d.emit(lord, Event::Reported { lord, report, kept: d.rules.scouting.reports });
        if let Target::Village(village) = target
            && watchers >= d.troops(Post::Army(army)).men()
        {
            d.emit(d.world.villages[village].lord, Event::Noticed { village, spy: lord });
        }
    }
    d.send_home(army, false, "the_scouting_is_done");
}

impl World {
    /// The latest report that `lord` has on a place.
    pub(crate) fn scout_report(&self, lord: LordId, target: Target) -> Option<&Report> {
        self.scouted.get(lord)?.iter().find(|report| report.target == target)
    }
}

/// A lord's reports, by the name of the place.
pub(crate) fn describe_all(view: &View, lord: LordId) -> Value {
    let reports = view.world.scouted.get(lord).into_iter().flatten();
    reports.map(|report| (report.name.as_str(), report.describe(&view.world.rules))).collect()
}

/// The viewer's report on a place, or null.
pub(crate) fn describe(view: &View, target: Target) -> Value {
    let report = view.viewer.and_then(|lord| view.world.scout_report(lord, target));
    report.map_or(Value::Null, |report| report.describe(&view.world.rules))
}
