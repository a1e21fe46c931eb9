//! The rounds of a battle.

use super::fighter::{Fighter, modifiers};
use super::muster::Muster;
use super::tactics::{Action, Group};
use super::{
    Combatant, Condition, Ending, Event, FortOutcome, Outcome, Rules, Setup, SideOutcome, Tuning,
    UnitOutcome,
};
use crate::{Dice, Fixed, Invalid, Recorder, Side, within};

pub(super) struct Battle<'a> {
    tuning: &'a Tuning,
    setup: &'a Setup,
    dice: Dice,
    fighters: Vec<Fighter>,
    groups: Vec<Group>,
    fort_toughness: Option<Fixed>,
    last_round: u32,
}

/// What one fighter does in a round.
#[derive(Clone, Copy)]
struct Turn {
    unit: usize,
    target: usize,
    action: Action,
    /// The target's Morale as the round began.
    target_morale: u32,
}

impl<'a> Battle<'a> {
    pub fn new(rules: &'a Rules, setup: &'a Setup, seed: u64) -> Result<Battle<'a>, Invalid> {
        let tuning = rules.tuning();
        let last_round = setup.rounds.unwrap_or(tuning.rounds);
        within("rounds", last_round, 1..=tuning.rounds)?;
        let Muster { fighters, groups, walls } = Muster::new(rules, setup)?;
        let fort_toughness = walls.map(|walls| walls.toughness);
        let dice = Dice::new(seed);
        Ok(Battle { tuning, setup, dice, fighters, groups, fort_toughness, last_round })
    }

    pub fn combatants(&self) -> Vec<Combatant> {
        let listed = |side| (0..).zip(self.side(side));
        (listed(Side::Attacker).chain(listed(Side::Defender)))
            .map(|(number, fighter)| Combatant {
                side: fighter.side,
                number,
                unit: fighter.unit.clone(),
                men: fighter.start_men,
                stats: fighter.start,
                formation: fighter.formation.as_ref().map(|(name, _)| name.clone()),
                fort: fighter.fort,
            })
            .collect()
    }

    pub fn fight(mut self, recorder: &mut impl Recorder<Event>) -> Outcome {
        self.note_starving(recorder);
        self.settle(recorder);
        let mut rounds = 0;
        while rounds < self.last_round && Side::BOTH.iter().all(|&side| self.stands(side)) {
            rounds += 1;
            recorder.record(|| Event::Round { number: rounds });
            let turns = self.choose_turns();
            for turn in &turns {
                self.advance(turn, recorder);
            }
            for turn in &turns {
                self.act(turn, recorder);
            }
            self.settle(recorder);
        }
        self.outcome(rounds)
    }

    fn side(&self, side: Side) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(move |fighter| fighter.side == side)
    }

    fn stands(&self, side: Side) -> bool {
        self.side(side).any(Fighter::stands)
    }

    fn note_starving(&self, recorder: &mut impl Recorder<Event>) {
        let months = self.setup.fort.as_ref().map_or(0, |fort| fort.months_starved);
        let garrison = self.fighters.iter().position(|fighter| fighter.fort.is_some());
        if let Some(unit) = garrison.filter(|_| months > 0) {
            let morale = self.fighters[unit].morale;
            recorder.record(|| Event::Starved { unit: unit as u32, months, morale });
        }
    }

    fn choose_turns(&mut self) -> Vec<Turn> {
        let mut turns = Vec::with_capacity(self.fighters.len());
        for (side, army) in Side::BOTH.into_iter().zip([&self.setup.attacker, &self.setup.defender])
        {
            let groups = self.groups.iter_mut().filter(|group| group.side == side);
            for (place, group) in groups.enumerate() {
                let Some(target) = group.aim(&self.fighters, place) else { continue };
                let action = group.choose(&self.fighters, target, army.tactics, self.tuning);
                let target_morale = self.fighters[target].morale;
                let turn = |&unit| Turn { unit, target, action, target_morale };
                turns.extend(group.members.iter().map(turn));
            }
        }
        turns
    }

    fn advance(&mut self, turn: &Turn, recorder: &mut impl Recorder<Event>) {
        let Turn { unit, target, action, .. } = *turn;
        if matches!(action, Action::Advance | Action::Charge) {
            self.fighters[target].closed_by[unit] += self.fighters[unit].stats().speed;
            let range = self.fighters[target].range_against(unit);
            recorder.record(|| Event::Advanced { unit: unit as u32, target: target as u32, range });
        }
    }

    fn act(&mut self, turn: &Turn, recorder: &mut impl Recorder<Event>) {
        match turn.action {
            Action::Advance => return,
            Action::Rest => return self.rest(turn.unit, recorder),
            Action::Attack | Action::Charge => self.attack(turn.unit, turn.target, recorder),
            Action::ForceRout => self.force_rout(turn, recorder),
        }
        self.tire(turn.unit, recorder);
    }

    fn rest(&mut self, unit: usize, recorder: &mut impl Recorder<Event>) {
        let fighter = &mut self.fighters[unit];
        fighter.rested += 1;
        let rounds_left = self.tuning.rest_rounds - fighter.rested;
        if rounds_left == 0 {
            (fighter.fought, fighter.rested) = (0, 0);
        }
        recorder.record(|| Event::Rested { unit: unit as u32, rounds_left });
    }

    fn tire(&mut self, unit: usize, recorder: &mut impl Recorder<Event>) {
        let fighter = &mut self.fighters[unit];
        if fighter.fort.is_some() {
            return;
        }
        if fighter.overstrain() > 0 {
            fighter.morale = fighter.morale.saturating_sub(self.tuning.pressed_morale);
            recorder.record(|| Event::Pressed { unit: unit as u32, morale: fighter.morale });
        }
        fighter.fought += 1;
        fighter.rested = 0;
    }

    fn attack(&mut self, unit: usize, target: usize, recorder: &mut impl Recorder<Event>) {
        let modifiers = modifiers(&self.fighters, unit, target, self.tuning);
        let (roll, over) = (self.dice.d100(), self.tuning.hit_over);
        let hit = roll as i32 + modifiers.total() > over as i32;
        recorder.record(|| Event::Attacked {
            unit: unit as u32,
            target: target as u32,
            roll,
            modifiers,
            over,
            hit,
        });
        if hit {
            self.strike(unit, target, recorder);
        }
    }

    fn strike(&mut self, unit: usize, target: usize, recorder: &mut impl Recorder<Event>) {
        let damage = self.fighters[unit].stats().strength;
        let daunts = self.fighters[unit].daunts(&self.fighters[target], self.tuning);
        let struck = &mut self.fighters[target];
        if daunts {
            struck.morale = struck.morale.saturating_sub(self.tuning.morale_per_hit);
        }
        let (unit, morale) = (target as u32, struck.morale);
        if let Some(fort) = &mut struck.fort {
            let toughness = (fort.toughness - damage).max(Fixed::ZERO);
            (fort.toughness, self.fort_toughness) = (toughness, Some(toughness));
            recorder.record(|| Event::FortHit { unit, damage, toughness, morale });
        } else {
            let toughness = (struck.toughness - damage).max(Fixed::ZERO);
            struck.toughness = toughness;
            recorder.record(|| Event::Hurt { unit, damage, toughness, morale, men: struck.men() });
        }
    }

    fn force_rout(&mut self, turn: &Turn, recorder: &mut impl Recorder<Event>) {
        let (roll, over) = (self.dice.d100(), turn.target_morale * self.tuning.rout_per_morale);
        let routed = roll > over;
        self.fighters[turn.target].fleeing |= routed;
        let (unit, target) = (turn.unit as u32, turn.target as u32);
        recorder.record(|| Event::ForcedRout { unit, target, roll, over, routed });
    }

    /// Forts fall and units leave only here, so that a round's blows land together.
    fn settle(&mut self, recorder: &mut impl Recorder<Event>) {
        for (unit, fighter) in (0..).zip(&mut self.fighters).filter(|(_, f)| f.stands()) {
            fighter.condition = fighter.fate();
            if fighter.fort.take_if(|fort| fort.toughness == Fixed::ZERO).is_some() {
                recorder.record(|| Event::FortDestroyed { unit });
            }
            if !fighter.stands() {
                recorder.record(|| Event::Left { unit, condition: fighter.condition });
            }
        }
        self.groups.retain_mut(|group| {
            group.members.retain(|&unit| self.fighters[unit].stands());
            !group.members.is_empty()
        });
    }

    fn outcome(&self, rounds: u32) -> Outcome {
        let won = self.stands(Side::Attacker) && !self.stands(Side::Defender);
        let winner = if won { Side::Attacker } else { Side::Defender };
        let any = |condition| self.side(winner.other()).any(|unit| unit.condition == condition);
        let ending = [
            (Condition::Standing, Ending::TimeUp),
            (Condition::Surrendered, Ending::Surrendered),
            (Condition::Routed, Ending::Routed),
            (Condition::Destroyed, Ending::WipedOut),
        ]
        .into_iter()
        .find_map(|(condition, ending)| any(condition).then_some(ending));
        Outcome {
            winner,
            ending: ending.unwrap_or(Ending::Undefended),
            rounds,
            attacker: self.losses(Side::Attacker),
            defender: self.losses(Side::Defender),
            fort: (self.fort_toughness)
                .map(|toughness| FortOutcome { toughness, destroyed: toughness == Fixed::ZERO }),
        }
    }

    fn losses(&self, side: Side) -> SideOutcome {
        let units: Vec<UnitOutcome> = self.side(side).map(Fighter::outcome).collect();
        let killed = units.iter().map(|unit| u64::from(unit.killed)).sum();
        let captured = units.iter().map(|unit| u64::from(unit.captured)).sum();
        SideOutcome { lost: killed + captured, killed, captured, units }
    }
}
