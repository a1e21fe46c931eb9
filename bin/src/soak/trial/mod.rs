//! One seed: a shard, and one thing after another done to it.

mod faults;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use holdfast_battle::Dice;
use holdfast_persistence::SimulatedDisk;
use holdfast_world::{Order, Path, Record, Ruleset, Span, Subject, WorldTime};
use serde_json::json;
use tempfile::TempDir;

use super::oracle::{Foreseen, Oracle, agree};
use super::orders::Orders;
use super::{Fault, Result, Tally, insist, worlds};
use crate::folder::{Archive, Mark, NewWorld};
use crate::shard::{self, Clock, Downtime, ManualClock, Options, Shard};

/// The most world time that passes in one round.
const LONGEST_WAIT: Span = Span::HOUR.times(4);
/// How many of the last doings a finding shows.
const DOINGS_SHOWN: usize = 12;

pub(super) struct Trial {
    seed: u64,
    dice: Dice,
    clock: Arc<ManualClock>,
    disk: Arc<SimulatedDisk>,
    options: Options,
    oracle: Option<Oracle>,
    orders: Orders,
    doings: Vec<String>,
    pub tally: Tally,
    folder: PathBuf,
    _root: TempDir,
}

impl Trial {
    pub fn new(seed: u64) -> io::Result<Trial> {
        let root = tempfile::Builder::new().prefix("holdfast-soak-").tempdir()?;
        let mut dice = Dice::new(seed);
        let clock = Arc::new(ManualClock::at(UNIX_EPOCH + Duration::from_secs(1_800_000_000)));
        let disk = Arc::new(SimulatedDisk::new(root.path())?);
        let mut options = Options::on(clock.clone(), disk.clone());
        // Small, so that a short life sees several volumes and snapshots.
        options.log = options.log.with_volume_bytes(dice.between(40_000, 400_000));
        if seed.is_multiple_of(3) {
            // As release 1 left it, until a fault converts it.
            options.log.format = 1;
        }
        options.snapshot_spacing = dice.between(2_000, 30_000);
        let (oracle, orders, doings, tally) = Default::default();
        let folder = root.path().join("world");
        Ok(Trial {
            seed,
            dice,
            clock,
            disk,
            options,
            oracle,
            orders,
            doings,
            tally,
            folder,
            _root: root,
        })
    }

    pub fn run(&mut self, rounds: u32, rules: &Ruleset) -> Result {
        self.found(rules)?;
        let mut shard = self.open(None)?;
        for _ in 0..rounds {
            match self.dice.below(40) {
                0..=19 => self.give_orders(&mut shard)?,
                20..=32 => self.pass_time(&mut shard)?,
                33 => shard = self.crash_in_sealing(shard)?,
                34..=35 => self.jump_clock(&shard)?,
                36..=37 => shard = self.crash(shard)?,
                38 => shard = self.restart(shard)?,
                _ => shard = self.damage(shard)?,
            }
        }
        if self.options.log.format < holdfast_persistence::FORMAT {
            shard = self.crash_in_sealing(shard)?;
        }
        self.look_round(&shard)?;
        shard.close()?;
        self.check_archive()
    }

    pub fn scenario(&self) -> Option<String> {
        self.oracle.as_ref()?.scenario()
    }

    pub fn last_doings(&self) -> Vec<String> {
        self.doings[self.doings.len().saturating_sub(DOINGS_SHOWN)..].to_vec()
    }

    fn oracle(&mut self) -> &mut Oracle {
        self.oracle.as_mut().expect("the world is founded first")
    }

    fn found(&mut self, rules: &Ruleset) -> Result {
        let oracle =
            self.oracle.insert(Oracle::found(&worlds::founding(self.seed, rules, &mut self.dice))?);
        oracle.audit()?;
        let mut new = NewWorld::begin_on(&self.folder, self.options.log.clone())?;
        new.add(&oracle.records)?;
        new.mark(Mark::stopped(WorldTime::ZERO, self.clock.wall()));
        new.publish()?;
        Ok(())
    }

    /// Opens the world, whose log must hold every acknowledged record and then all or none of a
    /// turn that was `in_doubt`.
    fn open(&mut self, in_doubt: Option<Foreseen>) -> Result<Shard> {
        self.options.uses_snapshots = self.dice.below(4) > 0;
        let mut shard = Shard::open(&self.folder, self.options.clone())?;
        let (found, acknowledged) = (shard.world().seq(), self.oracle().records.len() as u64);
        insist(found >= acknowledged, || {
            format!("{acknowledged} records were acknowledged, and the log holds {found}")
        })?;
        let extra = self.stored(acknowledged + 1)?;
        match in_doubt.filter(|_| !extra.is_empty()) {
            Some(foreseen) => self.confirm(foreseen, &extra)?,
            None => agree(&[], &extra)?,
        }
        self.oracle().recognise(shard.world())?;

        let stood_at = shard.now();
        let downtime = if self.dice.below(2) == 0 { Downtime::Pause } else { Downtime::CatchUp };
        self.doings.push(format!("start at {stood_at}, with downtime {downtime:?}"));
        shard.start(None, downtime);
        insist(downtime != Downtime::Pause || shard.goal() == stood_at, || {
            format!("a world that stood at {stood_at} resumes at {}", shard.goal())
        })?;
        if shard.goal() > stood_at + LONGEST_WAIT {
            // At a high speed or after a jump, catching up could take all day.
            shard.start(None, Downtime::Pause);
        }
        self.play_on(&mut shard).map(|()| shard)
    }

    fn stored(&self, first: u64) -> Result<Vec<Record>> {
        Ok(Archive::open(&self.folder)?.records(first..)?.collect::<Result<_, _>>()?)
    }

    fn confirm(&mut self, foreseen: Foreseen, made: &[Record]) -> Result {
        made.iter().for_each(|record| self.tally.count_record(record));
        self.oracle().confirm(foreseen, made)
    }

    /// Takes a turn. If the disk fails, this returns what may or may not have been committed.
    fn turn(&mut self, shard: &mut Shard, orders: &[Order]) -> Result<Option<Foreseen>> {
        let (before, goal) = (shard.now(), shard.goal());
        self.oracle().brace(goal, orders);
        let turn = shard.turn(orders);
        let now = shard.now();
        insist(now >= before, || format!("world time ran back from {before} to {now}"))?;
        let foreseen = self.oracle().foresee(now, orders);
        let turn = match turn {
            Err(shard::Error::Write { .. }) if self.disk.failed_at().is_some() => {
                return Ok(Some(foreseen));
            }
            turn => turn?,
        };
        let expected = json!(foreseen.replies);
        self.confirm(foreseen, &turn.records)?;
        let replies = json!(Vec::from_iter(turn.outcomes.iter().map(|outcome| &outcome.reply)));
        insist(replies == expected, || format!("the replies are {replies}, not {expected}"))?;
        self.orders.remember(orders, &turn)?;
        Ok(None)
    }

    /// Takes turns until the world is level with its clock.
    fn play_on(&mut self, shard: &mut Shard) -> Result {
        const MOST_TURNS: u32 = 1000;
        for _ in 0..MOST_TURNS {
            self.turn(shard, &[])?;
            if shard.wait() != Some(Duration::ZERO) {
                return Ok(());
            }
        }
        Err(Fault(format!("the shard is still not level with its clock at {}", shard.now())))
    }

    fn make_orders(&mut self, shard: &Shard) -> Vec<Order> {
        let mut orders = Vec::new();
        for _ in 0..self.dice.between(1, 6) {
            let order = self.orders.make(shard.world(), shard.now(), &mut self.dice);
            self.doings.push(format!("at {}, send {order}", shard.now()));
            match Order::from_json(order) {
                Ok(order) => orders.push(order),
                Err(_) => self.tally.count("malformed_orders"),
            }
        }
        orders
    }

    fn give_orders(&mut self, shard: &mut Shard) -> Result {
        let orders = self.make_orders(shard);
        self.turn(shard, &orders).map(drop)
    }

    /// Lets real time pass until the world has moved on by a while, or skips it there if it will not.
    fn move_clock(&mut self, shard: &mut Shard) {
        let span = Span::from_millis(self.dice.below(LONGEST_WAIT.millis()) >> self.dice.below(5));
        let target = shard.now() + span;
        self.doings.push(format!("wait until {target}"));
        let mut step = Duration::from_micros(1);
        while shard.goal() < target && step < Duration::from_secs(100_000) {
            self.clock.pass(step);
            step += step / 4;
        }
        if shard.goal() < target {
            shard.skip_to(target);
        }
    }

    fn pass_time(&mut self, shard: &mut Shard) -> Result {
        self.move_clock(shard);
        self.play_on(shard)
    }

    /// Reads the whole world as the operator and as one lord. No view may panic.
    fn look_round(&mut self, shard: &Shard) -> Result {
        let lord = shard.world().subjects().find_map(|subject| match subject {
            Subject::Lord(lord) => Some(lord),
            _ => None,
        });
        for viewer in [None, lord] {
            shard.world().view(shard.now()).seen_by(viewer).get(&Path::default())?;
            self.oracle().records.iter().for_each(|record| drop(record.sentences(viewer)));
        }
        Ok(())
    }

    /// Checks the stored records, their chain, and each snapshot against the records up to it.
    fn check_archive(&mut self) -> Result {
        self.doings.push("stop, and read the whole log".into());
        let (archive, stored) = (Archive::open(&self.folder)?, self.stored(1)?);
        agree(&self.oracle().records, &stored)?;
        archive.log().check_chain()?;
        let (snapshots, mut world) = (archive.snapshots()?, holdfast_world::World::default());
        for record in &stored {
            world.apply(record);
            let seq = record.seq();
            if snapshots.contains(&seq)
                && let Some(snapshot) = archive.snapshot(seq)?
            {
                self.tally.count("snapshots_checked");
                insist(snapshot.snapshot() == world.snapshot(), || {
                    format!("the snapshot at record {seq} is not what the log leads to")
                })?;
            }
        }
        Ok(())
    }
}
