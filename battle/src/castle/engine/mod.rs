//! The battle itself.
//!
//! The rules are in `Battle::run_tick`, [`acting`], [`shots`] and [`harm`]. The other modules answer
//! their questions quickly. None may change an answer: the tests hold this engine to a plain one,
//! event for event.

mod acting;
mod bailey;
mod board;
mod crowd;
mod direction;
mod flood;
mod formation;
mod front;
mod harm;
mod idlers;
mod keep_field;
mod kind;
mod measure;
mod muster;
mod results;
mod shots;
mod start;
mod terrain;
mod turns;

pub use bailey::post_inside;
pub use start::{Start, starts};

use super::plan::Plan;
use super::{Bonus, Ending, Event, Role, Rules, Setup, Tuning};
use crate::{Dice, Recorder, Side};
use board::Cell;
use crowd::Crowd;
use flood::{ChaseField, WaysHome};
use front::Front;
use harm::Fire;
use idlers::Idlers;
use keep_field::KeepField;
use kind::Kind;
use measure::Exact;
use shots::{Shots, Target, Tower};
use terrain::Terrain;
use turns::Turns;

/// A soldier's place in creation order.
type Id = u32;

#[derive(Clone, Copy)]
struct Soldier {
    /// 0 once he is dead.
    hp: Exact,
    next_turn: u32,
    /// The turns he has spent on the moat that he stands in.
    filling: u32,
    cell: Cell,
    /// Where he will be on his next turn: `cell`, unless he is walking.
    heading: Cell,
    kind: u16,
    home: Cell,
}

impl Soldier {
    fn is_alive(&self) -> bool {
        self.hp > Exact(0)
    }

    fn is_walking(&self) -> bool {
        self.heading != self.cell
    }
}

/// A living commander of the attackers.
struct Commander {
    id: Id,
    /// Ticks in a row that he has stood on a goal tile.
    holding: u32,
    /// Whether the front, as last measured, kept him back.
    held_back: bool,
}

/// What each side has one of.
struct Army {
    on_ground: Crowd,
    chase: ChaseField,
    idlers: Idlers,
}

pub(super) struct Battle<'a, R> {
    tuning: &'a Tuning,
    setup: &'a Setup,
    dice: Dice,
    recorder: R,
    tick: u32,
    capture_ticks: u32,
    fill_ticks: u32,

    terrain: Terrain<'a>,
    keep_field: KeepField,
    front: Front,
    ways_home: WaysHome,

    kinds: Vec<Kind<'a>>,
    soldiers: Vec<Soldier>,
    /// Each soldier's entry in his side's `troops`.
    groups: Vec<u16>,
    commanders: Vec<Commander>,
    armies: [Army; 2],
    /// The defenders who stand on pieces.
    elevated: Crowd,
    turns: Turns,

    towers: Vec<Tower<'a>>,
    targets: Vec<Target>,
    shots: Shots,
    fires: Vec<Fire>,
}

impl<'a, R: Recorder<(u32, Event)>> Battle<'a, R> {
    pub fn new(
        rules: &'a Rules,
        setup: &'a Setup,
        plan: &'a Plan<'a>,
        seed: u64,
        recorder: R,
    ) -> Self {
        let (tuning, bonuses) = (rules.tuning(), &setup.defender.bonuses);
        let terrain = Terrain::new(plan, bonuses.factor(Bonus::WallStrength));
        let muster::Roll { soldiers, groups, kinds } = muster::muster(rules, setup, &terrain);
        let (size, men) = (terrain.size, soldiers.len());
        let army = |side| Army {
            on_ground: Crowd::new(size, men),
            chase: ChaseField::new(side, &terrain),
            idlers: Idlers::new(size, men),
        };
        let mut battle = Battle {
            tuning,
            setup,
            dice: Dice::new(seed),
            recorder,
            tick: 0,
            capture_ticks: tuning.ticks(tuning.clock.capture_seconds),
            fill_ticks: tuning.ticks(tuning.clock.fill_seconds),
            keep_field: KeepField::new(&terrain, tuning, bonuses.factor(Bonus::MoatSlow)),
            front: Front::new(size, tuning),
            ways_home: WaysHome::default(),
            kinds,
            soldiers,
            groups,
            commanders: Vec::new(),
            armies: Side::BOTH.map(army),
            elevated: Crowd::new(size, men),
            turns: Turns::new(men),
            towers: Tower::all(&terrain, tuning),
            targets: Target::all(&terrain, tuning),
            shots: Shots::default(),
            fires: Vec::new(),
            terrain,
        };
        for id in 0..men as Id {
            battle.enter_tile(id);
            if let Kind { side: Side::Attacker, role: Role::Commander, .. } = battle.kind(id) {
                battle.commanders.push(Commander { id, holding: 0, held_back: false });
            }
        }
        battle
    }

    pub fn run(&mut self) -> Ending {
        if self.commanders.is_empty() {
            return Ending::NoCommander;
        }
        for _ in 0..self.tuning.ticks(self.tuning.clock.limit_seconds) {
            let ending = self.run_tick();
            self.tick += 1;
            if let Some(ending) = ending {
                return ending;
            }
        }
        Ending::TimeUp
    }

    /// The nine steps.
    fn run_tick(&mut self) -> Option<Ending> {
        self.turns.begin(self.tick);
        if self.keep_field.is_stale(&self.terrain) {
            self.rebuild_keep_field();
        }
        if self.tick.is_multiple_of(2) {
            Side::BOTH.into_iter().for_each(|side| self.rebuild_chase_field(side));
        }
        self.land_shots();
        self.burn();
        self.towers_fire();
        self.measure_front();
        while let Some(id) = self.turns.pop() {
            self.take_turn(id);
        }
        self.check_capture().or_else(|| self.check_commanders())
    }

    fn rebuild_keep_field(&mut self) {
        self.keep_field.rebuild(&self.terrain);
        self.front.recount(&self.keep_field);
        self.armies[Side::Attacker.index()].idlers.wake_all(&mut self.turns);
    }

    fn rebuild_chase_field(&mut self, side: Side) {
        let ([attackers, defenders], chase) = (&mut self.armies, &self.tuning.chase);
        let (own, enemy, aggro) = match side {
            Side::Attacker => (attackers, defenders, chase.attackers.max(chase.commanders)),
            Side::Defender => (defenders, attackers, chase.defenders),
        };
        if own.chase.rebuild(&self.terrain, &enemy.on_ground) && own.idlers.has_chasers() {
            own.idlers.wake_chasers_in(own.chase.within(aggro as usize), &mut self.turns);
        }
    }

    /// Only a commander who is free to act needs the front.
    fn measure_front(&mut self) {
        for commander in &mut self.commanders {
            let Soldier { next_turn, cell, .. } = self.soldiers[commander.id as usize];
            if next_turn <= self.tick {
                self.front.measure(&self.keep_field);
                if commander.held_back != self.front.holds_back(self.keep_field.value(cell)) {
                    self.armies[Side::Attacker.index()].idlers.wake_on(cell, &mut self.turns);
                }
            }
        }
    }

    fn check_capture(&mut self) -> Option<Ending> {
        for commander in &mut self.commanders {
            let soldier = &self.soldiers[commander.id as usize];
            let holds = !soldier.is_walking() && self.terrain.goal.contains(soldier.cell);
            commander.holding = if holds { commander.holding + 1 } else { 0 };
            if commander.holding == self.capture_ticks {
                let soldier = commander.id;
                self.record(|| Event::KeepTaken { soldier });
                return Some(Ending::KeepTaken);
            }
        }
        None
    }

    /// Attackers in reserve count as alive.
    fn check_commanders(&self) -> Option<Ending> {
        self.commanders.is_empty().then(|| {
            let army: u64 = self.setup.attacker.troops.iter().map(|troops| troops.count).sum();
            let dead = self.dead(Side::Attacker).count() as u64;
            if dead < army { Ending::CommandersFell } else { Ending::WipedOut }
        })
    }

    fn record(&mut self, event: impl FnOnce() -> Event) {
        self.recorder.record(|| (self.tick, event()));
    }
}

impl<'a, R> Battle<'a, R> {
    fn soldier(&self, id: Id) -> &Soldier {
        &self.soldiers[id as usize]
    }

    fn kind(&self, id: Id) -> &Kind<'a> {
        &self.kinds[usize::from(self.soldier(id).kind)]
    }

    /// His place in `commanders`, if he is one.
    fn commander(&self, id: Id) -> Option<usize> {
        if self.kind(id).role != Role::Commander {
            return None;
        }
        self.commanders.binary_search_by_key(&id, |commander| commander.id).ok()
    }

    /// Puts a soldier on the map, at his `cell`.
    fn enter_tile(&mut self, id: Id) {
        let (cell, &Kind { side, elevated, is_troop, .. }) = (self.soldier(id).cell, self.kind(id));
        self.crowd(side, elevated).enter(id, cell);
        if is_troop {
            self.front.enter(cell, &self.keep_field);
        }
        self.armies[side.other().index()].idlers.wake_in_range_of(cell, &mut self.turns);
    }

    /// Takes a soldier off the map, as he dies or moves.
    fn leave_tile(&mut self, id: Id) {
        let (cell, &Kind { side, elevated, is_troop, .. }) = (self.soldier(id).cell, self.kind(id));
        self.crowd(side, elevated).leave(id, cell);
        if is_troop {
            self.front.leave(cell, &self.keep_field);
        }
    }

    fn crowd(&mut self, side: Side, elevated: bool) -> &mut Crowd {
        if elevated { &mut self.elevated } else { &mut self.armies[side.index()].on_ground }
    }
}
