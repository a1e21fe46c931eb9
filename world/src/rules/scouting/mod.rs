//! Scouting: a look at a hostile village or a site, kept as a report. Traps are never seen.

mod rehearsal;
mod report;

use crate::model::march::{Errand, Target};
use crate::model::scouting::{Event, Report};
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::march::Departure;
use crate::rules::reply::Sent;
use crate::rules::{Decision, LordOrder};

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

impl LordOrder<Sent> for Scout {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        let one = Counts::one(d.rules.scouting.unit.clone(), 1);
        let departure = Departure {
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
            spy(d, lord);
        }
        d.set_out(marcher, Errand::Scout(target), province)
    }
}

/// Scouts who have reached their target report, and turn for home. A village with at least as
/// many scouts at home notices them.
pub(crate) fn look(d: &mut Decision, army: ArmyId, target: Target) {
    if let Some(lord) = d.world.armies[army].lord {
        if matches!(target, Target::Village(_)) {
            // The lord may have started again since the scouts set out.
            spy(d, lord);
        }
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

/// Where the rules say so, a lord who scouts another can be scouted back.
fn spy(d: &mut Decision, lord: LordId) {
    if d.rules.scouting.forfeits {
        d.forfeit_protection(lord);
    }
}
