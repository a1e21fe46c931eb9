//! Keeping the files up with the log, so that no question waits for them.

use std::io;

use super::filed::Filed;
use super::run::{Run, TOP_LEVEL};
use super::{Kept, Mentions, chunk};
use crate::index::{Job, Log};

impl Mentions {
    /// Writes the files that `log` lacks.
    pub fn write(log: &impl Log, job: &Job) -> io::Result<()> {
        let (mentions, last) = (Mentions::default(), log.last_seq());
        let is_missing = |run: &Run| Filed::path(log, *run).is_some_and(|path| !path.exists());
        let full = |level| Run::covering(level, &(1..=last)).rev().filter(|r| r.last() <= last);
        let wanted = (0..=TOP_LEVEL).flat_map(full).filter(is_missing);
        for run in wanted.take_while(|_| !job.is_called_off()) {
            let entries =
                mentions.entries(log, run).map_err(|e| io::Error::other(e.to_string()))?;
            // Working them out files them, and passes over a failure to.
            if is_missing(&run) {
                Filed::write(log, run, &entries)?;
            }
        }
        Ok(())
    }

    /// The entries of a full run, which is filed if it was not.
    fn entries<L: Log>(&self, log: &L, run: Run) -> Result<Vec<u64>, L::Error> {
        if run.level == 0 {
            let read = |kept: &Kept| match kept {
                Kept::Held(chunk) => Some(chunk.entries.clone()),
                Kept::Filed(file) => file.entries(),
            };
            return self.with_chunk(log, run, read);
        }
        if let Some(entries) = Filed::open(log, run).and_then(|file| file.entries()) {
            return Ok(entries);
        }
        let parts = Run::places().into_iter().map(|place| self.entries(log, run.part(place)));
        let entries = chunk::summary(parts.collect::<Result<_, _>>()?);
        let _ = Filed::write(log, run, &entries);
        Ok(entries)
    }
}
