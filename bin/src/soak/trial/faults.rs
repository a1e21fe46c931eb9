//! The bad things that happen to a shard.

use std::time::Duration;

use holdfast_persistence::FORMAT;
use holdfast_world::Span;

use super::Trial;
use crate::shard::Shard;
use crate::soak::{Result, damage, insist};

/// A little more than the disk's steps in a commit, and in one that also seals a volume.
const STEPS_IN_A_COMMIT: u64 = 8;
const STEPS_IN_SEALING: u64 = 40;

impl Trial {
    pub(super) fn jump_clock(&mut self, shard: &Shard) -> Result {
        let reach = Span::DAY.times(3).millis() >> self.dice.below(16);
        let (goal, millis) = (shard.goal(), self.dice.below(2 * reach) as i64 - reach as i64);
        self.did("clock_jumps", format!("set the system clock on by {millis} ms"));
        self.clock.jump(millis);
        insist(shard.goal() == goal, || {
            format!("that moved the world from {goal} to {}", shard.goal())
        })
    }

    /// Has the disk fail part-way through a turn, or soon after, and then loses the process or the
    /// power.
    pub(super) fn crash(&mut self, shard: Shard) -> Result<Shard> {
        self.crash_within(shard, STEPS_IN_A_COMMIT)
    }

    /// Crashes while a volume is being sealed, or while a folder of format 1 is being converted.
    pub(super) fn crash_in_sealing(&mut self, shard: Shard) -> Result<Shard> {
        shard.close()?;
        if self.options.log.format < FORMAT {
            let steps = self.dice.below(2 * STEPS_IN_SEALING);
            self.did("conversions", format!("convert, and have the disk fail after {steps} steps"));
            self.options.log.format = FORMAT;
            self.open_in_vain(steps)?;
            return self.open(None);
        }
        self.did("faults_in_sealing", "stop, and have each commit start a volume".into());
        let usual = std::mem::replace(&mut self.options.log.volume_bytes, 1);
        let shard = self.open(None)?;
        self.options.log.volume_bytes = usual;
        self.crash_within(shard, STEPS_IN_SEALING)
    }

    fn crash_within(&mut self, mut shard: Shard, most_steps: u64) -> Result<Shard> {
        self.move_clock(&mut shard);
        let (orders, steps) = (self.make_orders(&shard), self.dice.below(most_steps));
        self.doings.push(format!("have the disk fail after {steps} steps"));
        self.disk.fail_after(steps);
        let in_doubt = self.turn(&mut shard, &orders)?;
        if in_doubt.is_some() {
            self.tally.count("failed_commits");
        }
        self.disk.fail_after(0);
        drop(shard);
        self.lose_process_or_power()?;
        if self.dice.below(3) == 0 {
            let steps = self.dice.below(STEPS_IN_SEALING);
            self.did(
                "faults_in_recovery",
                format!("open, and have the disk fail after {steps} steps"),
            );
            self.open_in_vain(steps)?;
        }
        let mut shard = self.open(in_doubt)?;
        self.doings.push("send those orders again".into());
        self.turn(&mut shard, &orders).map(|_| shard)
    }

    fn open_in_vain(&mut self, steps: u64) -> Result {
        self.disk.fail_after(steps);
        let opened = Shard::open(&self.folder, self.options.clone());
        self.disk.fail_after(0);
        drop(opened);
        self.lose_process_or_power()
    }

    fn lose_process_or_power(&mut self) -> Result {
        if self.dice.below(3) == 0 {
            self.did("kills", "kill the process".into());
            self.disk.revive();
            return Ok(());
        }
        self.did("power_cuts", "cut the power".into());
        Ok(self.disk.power_cut()?)
    }

    pub(super) fn restart(&mut self, shard: Shard) -> Result<Shard> {
        let down = Duration::from_secs(self.dice.below(10_000));
        self.did("clean_restarts", format!("stop for {down:?}"));
        let stood_at = shard.now();
        shard.close()?;
        self.clock.pass(down);
        let shard = self.open(None)?;
        insist(shard.now() >= stood_at, || {
            format!("a world stopped at {stood_at} is at {}", shard.now())
        })?;
        Ok(shard)
    }

    pub(super) fn damage(&mut self, shard: Shard) -> Result<Shard> {
        shard.close()?;
        let harm = damage::harm_one_file(&self.folder, &mut self.dice)?;
        self.did("damaged_files", format!("stop, and {harm}"));
        // Damage that opening has no cause to notice must not pile up until both copies have some.
        holdfast_persistence::scrub(&self.folder)?;
        self.disk.settle()?;
        self.open(None)
    }

    fn did(&mut self, kind: &'static str, doing: String) {
        self.tally.count(kind);
        self.doings.push(doing);
    }
}

#[cfg(test)]
mod tests {
    use holdfast_world::{Order, Ruleset};
    use serde_json::json;

    use super::*;

    #[test]
    fn a_disk_that_skips_syncs_is_found_out() {
        let mut trial = Trial::new(1).unwrap();
        assert!(trial.found(&Ruleset::default()).is_ok());
        let mut shard = trial.open(None).ok().unwrap();
        trial.disk.skip_syncs(true);
        let pause = Order::from_json(json!({ "command": "pause" })).unwrap();
        assert!(trial.turn(&mut shard, &[pause]).is_ok());
        drop(shard);
        trial.disk.power_cut().unwrap();
        let fault = trial.open(None).err().unwrap().0;
        assert!(fault.contains("records were acknowledged"), "{fault}");
    }
}
