//! One run: a season played in memory from one seed, under the rules of one side.

use std::collections::BTreeMap;

use holdfast_world::{
    Founding, Game, Order, Record, Reply, Ruleset, Span, Steering, World, WorldTime,
};
use serde_json::json;

use super::measure::{Reading, Sight, sum};
use super::{Error, Experiment, Measure, Origin, Progress, Result};
use crate::folder::NewWorld;
use crate::history::rules_order;
use crate::outside::{Conduct, OutsideBots, Stage};

/// What one run came to.
#[derive(Clone)]
pub(super) struct Run {
    /// For each time of sampling, a reading of each measure.
    pub samples: Vec<Vec<Reading>>,
    /// When its season ended, if it did. Time has stood still since.
    pub ended: Option<WorldTime>,
    pub conduct: BTreeMap<String, Conduct>,
}

/// A game, and its records that nothing has yet taken.
pub(super) struct Table {
    pub game: Game,
    log: Vec<Record>,
}

impl Stage for Table {
    fn world(&self) -> &World {
        self.game.world()
    }

    fn now(&self) -> WorldTime {
        self.game.now()
    }

    fn send(&mut self, order: &Order) -> Reply {
        self.game.send(order, &mut self.log)
    }

    fn unheard(&self) -> &[Record] {
        &self.log
    }
}

impl Table {
    /// The game at the start of a run, with a lord for each outside bot.
    pub fn set(experiment: &Experiment, seed: u64, rules: &Ruleset) -> Result<Table> {
        let mut log = Vec::new();
        let game = match &experiment.origin {
            Origin::Generated { lords } => {
                Game::found(&Founding::generated(seed, rules.clone(), *lords), &mut log)?
            }
            Origin::Real { world, time, .. } => {
                let mut game = Game::resume(World::clone(world), *time);
                game.upgrade(&mut log);
                game
            }
        };
        let mut table = Table { game, log };
        if let Some(order) = rules_order(rules, table.world())? {
            table.insist(&order, "the world refuses these rules")?;
        }
        for lord in experiment.castings.iter().map(|casting| &casting.lord) {
            if table.world().lord_named(lord).is_err() {
                let join = Order::from_json(json!({ "command": "join", "lord": lord }));
                table.insist(&join.expect("it is well-formed"), &format!("{lord} cannot join"))?;
            }
        }
        Ok(table)
    }

    fn insist(&mut self, order: &Order, failure: &str) -> Result<()> {
        let reply = self.send(order);
        reply.refusal().map_or(Ok(()), |why| Err(Error::Invalid(format!("{failure}: {why}"))))
    }
}

/// The world that a run is written into, and how far that has got.
pub(super) struct Keeper {
    pub world: NewWorld,
    pub now: WorldTime,
}

pub(super) struct Player<'a> {
    table: Table,
    bots: OutsideBots,
    measures: &'a [Measure],
    /// By the place of each measure that is of battles, its sum so far.
    of_battles: BTreeMap<usize, Option<Reading>>,
    keeper: Option<&'a mut Keeper>,
    progress: &'a Progress<'a>,
    reported: WorldTime,
}

impl<'a> Player<'a> {
    pub fn seat(
        experiment: &Experiment,
        (seed, rules): (u64, &Ruleset),
        measures: &'a [Measure],
        keeper: Option<&'a mut Keeper>,
        progress: &'a Progress<'a>,
    ) -> Result<Player<'a>> {
        let mut table = Table::set(experiment, seed, rules)?;
        let (castings, now) = (&experiment.castings, table.now());
        let bots = OutsideBots::start(castings, experiment.patience, table.world(), now)?;
        let mut steering = Steering { silenced: bots.lords(), ..Steering::default() };
        if let Origin::Real { idles_players, .. } = experiment.origin {
            (steering.stagger, steering.plays_everyone) = (seed, !idles_players);
        }
        table.game.steer_bots(steering);
        if keeper.is_none() {
            table.game.keep_no_log();
        }
        let of_battles = (0..measures.len()).filter(|place| measures[*place].is_of_battles());
        let of_battles = of_battles.map(|place| (place, None)).collect();
        Ok(Player { table, bots, measures, of_battles, keeper, progress, reported: now })
    }

    /// Plays up to each of `times` in turn, and takes a sample there.
    pub fn play(mut self, times: &[WorldTime]) -> Result<Run> {
        let (start, mut samples) = (self.table.world().clone(), Vec::new());
        for &time in times {
            while let Some(waking) = self.bots.next_waking().filter(|waking| *waking < time) {
                self.advance(waking)?;
                if self.table.world().is_over() {
                    break;
                }
                let taken = self.bots.take_turns(&mut self.table);
                self.take_records()?;
                taken?;
            }
            self.advance(time)?;
            samples.push(self.sample(&start));
        }
        let ended = self.table.world().is_over().then(|| self.table.now());
        Ok(Run { samples, ended, conduct: self.bots.dismiss() })
    }

    fn advance(&mut self, until: WorldTime) -> Result<()> {
        loop {
            let goes_on = self.table.game.step(until, &mut self.table.log);
            self.take_records()?;
            // What is left once the season is over counts as played.
            let reached = if goes_on { self.table.now() } else { until };
            let played = reached.since(self.reported);
            if played >= Span::HOUR || !goes_on {
                self.reported = reached;
                self.progress.add(played)?;
            }
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn take_records(&mut self) -> Result<()> {
        let Table { game, log } = &mut self.table;
        self.bots.hear(log);
        for (place, so_far) in &mut self.of_battles {
            for battle in log.iter().flat_map(Record::reports) {
                let added = self.measures[*place].read_battle(game.world(), &battle);
                *so_far = Some(sum(so_far.take().into_iter().chain([added])));
            }
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.world.add(&*log)?;
            keeper.now = game.now();
        }
        log.clear();
        Ok(())
    }

    fn sample(&self, start: &World) -> Vec<Reading> {
        let sight = Sight::of(self.table.world(), self.table.now(), start);
        let read = |(place, measure): (usize, &Measure)| match self.of_battles.get(&place) {
            Some(so_far) => sum(so_far.clone()),
            None => measure.read(&sight),
        };
        self.measures.iter().enumerate().map(read).collect()
    }
}
