//! The castle rules, written as plainly as they can be. The shipped engine must match this one
//! event for event, so the two share nothing but rule data, dice and the laying out of pieces.

mod acting;
mod fields;
mod ground;
mod muster;
mod numbers;
mod results;
mod shots;

use std::collections::BTreeMap;

use holdfast_battle::castle::*;
use holdfast_battle::{Dice, Fixed, Invalid, Key, Recorder, Side, Silent};

use fields::Field;
use ground::{Ground, Structure};
use numbers::*;
use shots::{Fire, Shot};

pub fn fight(rules: &Rules, setup: &Setup, seed: u64) -> Result<Outcome, Invalid> {
    let mut battle = Battle::new(rules, setup, seed, Silent)?;
    let ending = battle.run();
    Ok(battle.outcome(ending))
}

pub fn replay(rules: &Rules, setup: &Setup, seed: u64) -> Result<Replay, Invalid> {
    let mut battle = Battle::new(rules, setup, seed, Vec::new())?;
    let ending = battle.run();
    Ok(battle.into_replay(ending))
}

struct Soldier<'a> {
    side: Side,
    /// His place in his side's `troops`.
    group: usize,
    name: &'a Key,
    unit: &'a Unit,
    home: Tile,
    on: Option<usize>,
    tile: Tile,
    hp: Exact,
    next_turn: u32,
    walking_to: Option<Tile>,
    filling: u32,
    holding: u32,
}

impl Soldier<'_> {
    fn fights_for(&self, side: Side) -> bool {
        self.side == side && self.hp > 0
    }

    fn leads_the_attack(&self) -> bool {
        self.fights_for(Side::Attacker) && self.unit.role == Role::Commander
    }
}

struct Battle<'a, R> {
    tuning: &'a Tuning,
    setup: &'a Setup,
    dice: Dice,
    recorder: R,
    tick: u32,
    ground: Ground<'a>,
    soldiers: Vec<Soldier<'a>>,
    shots: Vec<Shot>,
    fires: Vec<Fire>,
    ground_changed: bool,
    /// What each tile cost to enter at the last rebuild.
    entry_cost: Field,
    to_keep: Field,
    /// For each side, the steps to the nearest enemy.
    to_enemy: [Field; 2],
    to_home: BTreeMap<Tile, Field>,
    front: u64,
}

impl<'a, R: Recorder<(u32, Event)>> Battle<'a, R> {
    fn new(rules: &'a Rules, setup: &'a Setup, seed: u64, recorder: R) -> Result<Self, Invalid> {
        setup.check(rules)?;
        let ground = Ground::new(rules, setup)?;
        let blank = Field::new(setup.size);
        Ok(Battle {
            tuning: rules.tuning(),
            setup,
            dice: Dice::new(seed),
            recorder,
            tick: 0,
            soldiers: muster::both_sides(rules, setup, &ground),
            ground,
            shots: Vec::new(),
            fires: Vec::new(),
            ground_changed: true,
            entry_cost: blank.clone(),
            to_keep: blank.clone(),
            to_enemy: [blank.clone(), blank],
            to_home: BTreeMap::new(),
            front: 0,
        })
    }

    fn run(&mut self) -> Ending {
        if !self.soldiers.iter().any(Soldier::leads_the_attack) {
            return Ending::NoCommander;
        }
        while self.tick < self.ticks(self.tuning.clock.limit_seconds) {
            let ending = self.run_tick();
            self.tick += 1;
            if let Some(ending) = ending {
                return ending;
            }
        }
        Ending::TimeUp
    }

    fn run_tick(&mut self) -> Option<Ending> {
        if std::mem::take(&mut self.ground_changed) {
            self.rebuild_keep_field();
        }
        if self.tick.is_multiple_of(2) {
            self.to_enemy = Side::BOTH.map(|side| self.chase_field(side));
        }
        self.land_shots();
        self.burn();
        self.towers_fire();
        self.front = self.measure_front();
        for id in 0..self.soldiers.len() {
            self.take_turn(id);
        }
        self.check_capture().or_else(|| self.check_commanders())
    }

    fn check_capture(&mut self) -> Option<Ending> {
        let needed = self.ticks(self.tuning.clock.capture_seconds);
        for (id, soldier) in self.soldiers.iter_mut().enumerate() {
            if soldier.leads_the_attack() {
                let holds =
                    soldier.walking_to.is_none() && self.ground.goal.contains(&soldier.tile);
                soldier.holding = if holds { soldier.holding + 1 } else { 0 };
                if soldier.holding == needed {
                    self.record(Event::KeepTaken { soldier: id as u32 });
                    return Some(Ending::KeepTaken);
                }
            }
        }
        None
    }

    fn check_commanders(&self) -> Option<Ending> {
        if self.soldiers.iter().any(Soldier::leads_the_attack) {
            return None;
        }
        let army: u64 = self.setup.attacker.troops.iter().map(|group| group.count).sum();
        let all_dead = self.losses(Side::Attacker).lost == army;
        Some(if all_dead { Ending::WipedOut } else { Ending::CommandersFell })
    }

    fn record(&mut self, event: Event) {
        self.recorder.record(|| (self.tick, event));
    }
}
