//! The end of a decision: booking what it has tracked, and making its record.

use crate::model::log::record::{Input, Logged};
use crate::model::{Cast, Record, founding};
use crate::prelude::*;
use crate::rules::Decision;

impl Decision<'_> {
    /// Books what has been tracked, and gives up all the events.
    pub fn close(&mut self) -> Vec<Logged> {
        self.book_reviews();
        self.book_troops();
        self.watch_goal();
        if self.last_id != self.world.last_id {
            self.book(founding::Event::IdsUsed { up_to: self.last_id });
        }
        std::mem::take(&mut self.events)
    }

    /// Closes the decision as a record that is also about `subjects`.
    pub fn into_record(mut self, input: Input, subjects: Vec<Subject>) -> Record {
        let events = self.close();
        let (seq, time) = (self.world.seq + 1, self.now);
        // A battle's report names those whom it touched.
        if self.world.is_unlogged && self.battles_fought == 0 {
            return Record { seq, time, input, cause: None, events, cast: Cast::default() };
        }
        let name_of = |subject| self.name_of(subject).cloned();
        let cast = Cast::gather(self.world, &(self.firing, &events), subjects, name_of);
        let cause = self.firing.and_then(|timer| self.world.timers.set_by(timer));
        Record { seq, time, input, cause, events, cast }
    }
}
