//! What an army, a garrison or a lord cannot do yet.

use std::collections::BTreeMap;

use crate::base::{Numbered, of_variant};
use crate::model::World;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Wait {
    /// Men who have attacked armies or a fort, and lost, attack nobody in that province.
    Beaten,
    /// Men who have raided or assaulted this village or site do not do so again.
    Blow(Subject),
    /// Men who have made a forced march make no other.
    ForcedMarch,
    /// A camp that has been joined does not assault.
    Assault,
    /// An army does not take its province, where that is not an hour from when it came.
    Occupation,
    /// A lord who has struck another is not protected on starting again.
    Protection,
    /// A lord earns no Renown by winning a match against this one.
    Renown(LordId),
    /// A lord who has resigned a match for this mine cannot play for it.
    Mine(SiteId),
    /// A camp that was too small to starve a garrison, and has been joined, starves nobody.
    Blockade,
    /// A lord who has been on leave gives no notice of another.
    Leave,
}

/// When each of one subject's waits ends, or ended.
pub(crate) type Waits = BTreeMap<Wait, WorldTime>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// The subject's waits that have ended are forgotten.
    Begun { who: Subject, wait: Wait, until: WorldTime },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let (Event::Begun { who, wait, until }, now) = (self, world.time);
        let waits = world.waits.or_default(*who);
        waits.retain(|_, until| *until > now);
        waits.insert(*wait, *until);
    }
}

impl Numbered for Subject {
    fn number(self) -> u128 {
        // Provinces are numbered apart from all the rest.
        of_variant(u8::from(matches!(self, Subject::Province(_))), Subject::number(self).into())
    }
}

impl World {
    /// When a wait ends. One that never began ended at the founding.
    pub(crate) fn wait(&self, who: impl Into<Subject>, wait: Wait) -> WorldTime {
        self.waits.get(who.into()).and_then(|waits| waits.get(&wait)).copied().unwrap_or_default()
    }

    /// When an army may next make a forced march.
    pub(crate) fn next_forced_march(&self, id: ArmyId) -> WorldTime {
        self.armies[id].stance.forced_until.max(self.wait(id, Wait::ForcedMarch))
    }

    /// The waits that keep the men of an army, a village or a fort from fighting at `now`.
    pub(crate) fn rests(&self, who: impl Into<Subject>, now: WorldTime) -> Vec<(Wait, WorldTime)> {
        let waits =
            self.waits.get(who.into()).into_iter().flatten().map(|(wait, until)| (*wait, *until));
        waits
            .filter(|(wait, until)| matches!(wait, Wait::Beaten | Wait::Blow(_)) && *until > now)
            .collect()
    }

    /// When all in a camped army will have been there long enough to assault, and have rested.
    pub(crate) fn earliest_assault(&self, id: ArmyId) -> Option<WorldTime> {
        let army = &self.armies[id];
        let waits = [Wait::Assault, Wait::Beaten, Wait::Blow(army.errand.target()?)];
        let camped = army.camp.as_ref()?.since + self.siege_wait(id, army.errand.threatens()?);
        Some(waits.into_iter().map(|wait| self.wait(id, wait)).fold(camped, WorldTime::max))
    }

    /// Ends those of an army's waits that hold only in the province that it has left.
    pub(super) fn leave_waits_behind(&mut self, id: ArmyId) {
        if self.wait(id, Wait::ForcedMarch) > self.time {
            self.waits
                .update(id.into(), |waits| waits.retain(|wait, _| *wait == Wait::ForcedMarch));
        } else {
            self.waits.remove(id.into());
        }
    }
}
