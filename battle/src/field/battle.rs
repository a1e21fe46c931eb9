//! The course of a battle: rounds, rallies and initiative tiers.

use super::attack::Blow;
use super::host::Host;
use super::{Attack, Condition, Ending, Event, Lineup, Outcome, Rules, Setup};
use crate::{Dice, Invalid, Recorder, Side, within};

pub(super) struct Battle<'a> {
    rules: &'a Rules,
    setup: &'a Setup,
    hosts: [Host<'a>; 2],
    dice: Dice,
    round: u32,
    last_round: u32,
}

/// Which company attacks which.
#[derive(Clone, Copy)]
struct Aim {
    side: Side,
    striker: usize,
    target: usize,
}

impl<'a> Battle<'a> {
    pub fn new(rules: &'a Rules, setup: &'a Setup, seed: u64) -> Result<Battle<'a>, Invalid> {
        let last_round = setup.rounds.unwrap_or(rules.tuning.rounds);
        within("rounds", last_round, 1..=rules.tuning.rounds)?;
        let draw_up = |side| Host::draw_up(rules, setup.army(side), side);
        let hosts = [draw_up(Side::Attacker)?, draw_up(Side::Defender)?];
        Ok(Battle { rules, setup, hosts, dice: Dice::new(seed), round: 0, last_round })
    }

    pub fn lineups(&self) -> [Lineup; 2] {
        self.hosts.each_ref().map(|host| host.lineup(self.rules))
    }

    pub fn run(mut self, recorder: &mut impl Recorder<Event>) -> Outcome {
        let ending = self.fight_rounds(recorder);
        let winner = self.winner();
        let xp = &self.rules.tuning.xp;
        let [attacker, defender] = Side::BOTH.map(|side| {
            let earned = if side == winner { xp.won } else { xp.lost };
            // Nobody learns from a battle in which no blow was struck.
            self.hosts[side.index()].outcome(if ending == Ending::Unopposed { 0 } else { earned })
        });
        Outcome { winner, ending, rounds: self.round, attacker, defender }
    }

    fn fight_rounds(&mut self, recorder: &mut impl Recorder<Event>) -> Ending {
        if self.a_side_is_broken() {
            return Ending::Unopposed;
        }
        let tiers = self.tiers();
        let mut exposed = Vec::new();
        while self.round < self.last_round {
            self.round += 1;
            recorder.record(|| Event::Round { number: self.round });
            for side in Side::BOTH {
                self.rally(side, recorder);
            }
            for &initiative in &tiers {
                self.fight_tier(initiative, &mut exposed, recorder);
                if self.a_side_is_broken() {
                    return Ending::Broken;
                }
            }
            for troop in self.hosts.iter_mut().flat_map(|host| &mut host.troops) {
                troop.tokens = 0;
            }
        }
        Ending::TimeUp
    }

    fn tiers(&self) -> Vec<i32> {
        let troops = self.hosts.iter().flat_map(|host| &host.troops);
        let mut tiers: Vec<i32> = troops.map(|troop| troop.initiative).collect();
        tiers.sort_unstable();
        tiers.dedup();
        tiers
    }

    fn rally(&mut self, side: Side, recorder: &mut impl Recorder<Event>) {
        let Host { standing: Some(leader), troops, shaken, .. } = &mut self.hosts[side.index()]
        else {
            return;
        };
        let is_shaken = |now| matches!(now, Condition::Disrupted | Condition::Routed);
        shaken.retain(|&place| is_shaken(troops[place].now.condition));
        let die = self.rules.tuning.leaders.rally_die.into();
        for &place in shaken.iter().take(leader.rally as usize) {
            let troop = &mut troops[place];
            let boost = self.dice.between(1, die) as u32 * leader.rank;
            troop.morale += boost;
            let (morale, roll) = (troop.morale, self.dice.d100());
            let rallied = roll <= morale;
            if rallied {
                troop.now.condition = Condition::Ready;
            }
            let company = place as u32;
            recorder.record(|| Event::Rally { side, company, boost, morale, roll, rallied });
        }
        shaken.retain(|&place| is_shaken(troops[place].now.condition));
    }

    fn fight_tier(
        &mut self,
        initiative: i32,
        exposed: &mut Vec<usize>,
        recorder: &mut impl Recorder<Event>,
    ) {
        let mut anyone_strikes = false;
        for troop in self.hosts.iter_mut().flat_map(|host| &mut host.troops) {
            troop.before = troop.now;
            anyone_strikes |= troop.initiative == initiative && troop.now.condition.fights();
        }
        if !anyone_strikes {
            return;
        }
        recorder.record(|| Event::Tier { initiative });
        for side in Side::BOTH {
            self.hosts[side.other().index()].exposed(self.rules, exposed);
            self.strike_all(side, initiative, exposed, recorder);
        }
        for side in Side::BOTH {
            self.clear_field(side, recorder);
        }
    }

    /// Every company still on the field takes the next exposed enemy, whether it strikes or not.
    fn strike_all(
        &mut self,
        side: Side,
        initiative: i32,
        exposed: &[usize],
        recorder: &mut impl Recorder<Event>,
    ) {
        let mut targets = exposed.iter().cycle();
        for striker in 0..self.hosts[side.index()].troops.len() {
            let troop = &self.hosts[side.index()].troops[striker];
            if troop.before.condition.on_field()
                && let Some(&target) = targets.next()
                && troop.initiative == initiative
                && troop.before.condition.fights()
            {
                for shot in 0..troop.weapon.attacks {
                    self.strike(Aim { side, striker, target }, shot, recorder);
                }
            }
        }
    }

    fn strike(&mut self, aim: Aim, shot: u32, recorder: &mut impl Recorder<Event>) {
        let harm = self.blow(aim, shot).harm();
        let (own, enemy) = (aim.side.index(), aim.side.other().index());
        let was = self.hosts[enemy].troops[aim.target].now.condition;
        let tokens = self.hosts[enemy].troops[aim.target].tokens;
        let check = self.hosts[enemy].troops[aim.target].suffer(&harm, &mut self.dice);
        let target = &self.hosts[enemy].troops[aim.target];
        recorder.record(|| {
            let (attack, defence) = Blow { tokens, ..self.blow(aim, shot) }.modifiers();
            Event::Attack(Attack {
                side: aim.side,
                striker: aim.striker as u32,
                target: aim.target as u32,
                striker_men: self.hosts[own].troops[aim.striker].before.men,
                target_men: target.before.men,
                damage: harm.damage,
                armour: harm.armour,
                attack,
                defence,
                hp: harm.hp,
                killed: harm.killed,
                captured: harm.captured,
                slight: harm.slight,
                check,
                men: target.now.men,
                morale: target.morale,
                condition: target.now.condition,
            })
        });
        let newly_shaken = was == Condition::Ready && target.now.condition != was;
        if newly_shaken {
            self.hosts[enemy].shaken.push(aim.target);
        }
        self.hosts[own].troops[aim.striker].has_struck = true;
    }

    fn blow(&self, aim: Aim, shot: u32) -> Blow<'_> {
        let target = &self.hosts[aim.side.other().index()].troops[aim.target];
        Blow {
            tuning: &self.rules.tuning,
            setup: self.setup,
            side: aim.side,
            striker: &self.hosts[aim.side.index()].troops[aim.striker],
            target,
            tokens: target.tokens,
            round: self.round,
            shot,
        }
    }

    /// Takes off the companies that fled or fell in this tier.
    fn clear_field(&mut self, side: Side, recorder: &mut impl Recorder<Event>) {
        let host = &mut self.hosts[side.index()];
        for (company, troop) in (0..).zip(&mut host.troops) {
            if troop.now.condition.on_field() || !troop.before.condition.on_field() {
                continue;
            }
            let men = troop.now.men;
            if host.army.cornered && troop.now.condition == Condition::Fled {
                troop.captured += std::mem::take(&mut troop.now.men);
                troop.now.condition = Condition::Captured;
            }
            recorder.record(|| Event::Left { side, company, condition: troop.now.condition, men });
        }
    }

    fn a_side_is_broken(&self) -> bool {
        self.hosts.iter().any(|host| !host.troops.iter().any(|troop| troop.now.condition.fights()))
    }

    fn winner(&self) -> Side {
        let [attackers, defenders] = self.hosts.each_ref().map(Host::unrouted_men);
        let needed = self.rules.tuning.victory_ratio.ceil_of(defenders);
        if attackers > 0 && attackers >= needed { Side::Attacker } else { Side::Defender }
    }
}
