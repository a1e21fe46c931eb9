//! Waits, which go with the men through every army, village and fort that they join.

use crate::model::march::Errand;
use crate::model::waits::{Event, Wait};
use crate::model::{AnyEvent, Force, Refusal};
use crate::prelude::*;
use crate::rules::Decision;

impl Decision<'_> {
    /// When a wait ends, even one that this decision has begun.
    pub fn wait(&self, who: impl Into<Subject>, wanted: Wait) -> WorldTime {
        let subject = who.into();
        let begun = self.events.iter().rev().find_map(|logged| match *logged.event {
            AnyEvent::Waits(Event::Begun { who, wait, until }) => {
                ((who, wait) == (subject, wanted)).then_some(until)
            }
            _ => None,
        });
        begun.unwrap_or_else(|| self.world.wait(subject, wanted))
    }

    /// Has `who` wait at least `until` then.
    pub fn wait_until(&mut self, who: impl Into<Subject>, wait: Wait, until: WorldTime) {
        let who = who.into();
        if until > self.wait(who, wait).max(self.now) {
            self.book(Event::Begun { who, wait, until });
        }
    }

    /// An army or a garrison has attacked, and must wait a turn. Raiders take no orders, so they
    /// need no such rule.
    pub fn rest(&mut self, who: impl Into<Subject>, wait: Wait) {
        let who = who.into();
        if self.world.owner_of(who).is_some() {
            self.wait_until(who, wait, self.now + self.rules.time.turn);
        }
    }

    pub fn is_beaten(&self, who: impl Into<Subject>) -> bool {
        self.wait(who, Wait::Beaten) > self.now
    }

    /// When an army may strike `target` in the province that it is in.
    pub fn ready_for(&self, army: ArmyId, target: Subject) -> WorldTime {
        self.wait(army, Wait::Beaten).max(self.wait(army, Wait::Blow(target)))
    }

    /// When an army that is not on the march can do what it is there for, if it cannot now.
    pub fn end_of_rest(&self, id: ArmyId) -> Option<WorldTime> {
        let ready = match self.world.armies[id].errand {
            Errand::Raid(target) => self.ready_for(id, target.into()),
            Errand::Stand | Errand::Siege { .. } | Errand::Invest { .. } => {
                self.wait(id, Wait::Beaten)
            }
            _ => return None,
        };
        (ready > self.now).then_some(ready)
    }

    /// Refuses an attack by a garrison that has just lost one.
    pub fn check_not_beaten(&self, village: VillageId) -> Result<(), Refusal> {
        if !self.is_beaten(village) {
            return Ok(());
        }
        let (name, until) = (&self.world.villages[village].name, self.wait(village, Wait::Beaten));
        let message = format!(
            "the men of {name} have just been beaten, and can attack again at {}",
            until.spoken()
        );
        Err(Refusal::new("too_soon", message))
    }

    /// An army strikes another lord's village or fort. That forfeits the protection that its lord
    /// would have on starting again, for as long as it would last.
    pub fn note_attack(&mut self, army: ArmyId) {
        if let Some(lord) = self.world.armies[army].lord.filter(|_| self.has(Force::Protection)) {
            self.wait_until(lord, Wait::Protection, self.now + self.rules.lords.protection);
        }
    }

    /// Men pass from one army, village or fort to another, which must wait as long as they would.
    pub fn pass_waits(&mut self, from: impl Into<Subject>, to: impl Into<Subject>) {
        let (from, to) = (from.into(), to.into());
        let forced = match from {
            Subject::Army(army) => self.world.next_forced_march(army),
            _ => self.wait(from, Wait::ForcedMarch),
        };
        self.wait_until(to, Wait::ForcedMarch, forced);
        self.pass_rests(from, to);
    }

    /// The same, for their rests alone.
    pub fn pass_rests(&mut self, from: Subject, to: Subject) {
        // An army that is beaten at its gates goes in within the same decision.
        self.wait_until(to, Wait::Beaten, self.wait(from, Wait::Beaten));
        for (wait, until) in self.world.rests(from, self.now) {
            self.wait_until(to, wait, until);
        }
    }
}
