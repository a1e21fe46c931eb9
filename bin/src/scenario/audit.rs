//! A second world that follows the first through its stored records, and doubts each one.

use holdfast_world::{Record, World};

use crate::history::Divergence;

/// A world rebuilt from the log. An error says what did not hold, and at which record.
#[derive(Clone, Debug, Default)]
pub(crate) struct Audit {
    world: World,
}

impl Audit {
    /// The world as far as it has been followed.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Reads the next record back from its bytes, decides it again, folds it in and checks the
    /// invariants.
    pub fn follow(&mut self, record: &Record) -> Result<(), String> {
        let placed = |fault: String| {
            let (seq, headline, time) = (record.seq(), record.headline(), record.time());
            format!("record {seq}, at {time} ({headline}): {fault}")
        };
        let stored = Record::decode(&record.encode()).map_err(|error| placed(error.to_string()))?;
        if stored != *record {
            return Err(placed("it does not come back from storage as it went in".into()));
        }
        let again = self.world.decide_again(&stored).map_err(placed)?;
        if again != stored {
            return Err(Divergence::between(&stored, &again).to_string());
        }
        self.world.apply(&stored);
        self.world.check_invariants().map_err(placed)
    }

    /// Checks that the log has led to `live`, and carries on from a snapshot of that, as a shard
    /// does after a restart.
    pub fn restart_as(&mut self, live: &World) -> Result<(), String> {
        let seq = live.seq();
        let restored = World::from_snapshot(&live.snapshot())
            .map_err(|error| format!("the snapshot at record {seq} is unreadable: {error}"))?;
        if restored.snapshot() != self.world.snapshot() {
            return Err(format!("the snapshot at record {seq} is not what the log leads to"));
        }
        self.world = restored;
        Ok(())
    }
}
