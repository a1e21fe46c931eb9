//! The world's troops as the rules see them: their pace, their line of battle and their morale.

use holdfast_battle::field::{self, Lineup, MOST_COMPANIES, Standing};

use super::body::{Company, Leader, Troops};
use crate::map::Gait;
use crate::prelude::*;
use crate::ruleset::{Ruleset, Unit};

impl Ruleset {
    /// The places in `troops` of the companies that fight in the field. The rest, such as siege
    /// engines and scouts, are its train.
    pub(crate) fn battle_line<'a>(&'a self, troops: &'a Troops) -> impl Iterator<Item = usize> {
        let fights = |place: &usize| {
            let company = &troops.companies[*place];
            company.men > 0 && self.field.unit(&company.unit).is_some()
        };
        (0..troops.companies.len()).filter(fights).take(MOST_COMPANIES as usize)
    }

    pub(crate) fn can_give_battle(&self, troops: &Troops) -> bool {
        self.battle_line(troops).next().is_some()
    }

    /// Whether `troops` have a battle line, and it is all cavalry.
    pub(crate) fn are_cavalry(&self, troops: &Troops) -> bool {
        let class =
            |place: usize| self.field.unit(&troops.companies[place].unit).map(|it| it.class);
        self.can_give_battle(troops)
            && self.battle_line(troops).all(|at| class(at) == Some(field::Class::Cavalry))
    }

    /// How far below its usual morale a company is at `now`.
    pub(crate) fn morale_lost(&self, company: &Company, now: WorldTime) -> u32 {
        let rested = self.turns_between(company.shaken_at, now);
        company.morale_lost.saturating_sub(rested.saturating_mul(self.war.morale_recovery))
    }

    /// The promotions that a company has earned and not yet chosen.
    pub(crate) fn promotions_due(&self, company: &Company) -> u32 {
        let earned = self.field.unit(&company.unit).map(|_| self.field.level(company.xp).rank - 1);
        earned.unwrap_or(0).saturating_sub(company.promotions.len() as u32)
    }

    pub(crate) fn leader_promotions_due(&self, leader: &Leader) -> u32 {
        (self.standing(leader).rank - 1).saturating_sub(leader.promotions.len() as u32)
    }

    pub(crate) fn standing(&self, leader: &Leader) -> Standing {
        self.field.standing(&self.field_leader(leader))
    }

    /// The battle line of `troops` at `now`, under their first commander.
    pub(crate) fn field_army(&self, troops: &Troops, now: WorldTime) -> field::Army {
        let line =
            self.battle_line(troops).map(|at| self.field_company(&troops.companies[at], now));
        let leader = troops.leaders.first().map(|leader| self.field_leader(leader));
        field::Army { companies: line.collect(), leader, ..field::Army::default() }
    }

    /// The regiments, slots and morale with which `troops` would begin a battle at `now`.
    pub(crate) fn lineup(&self, troops: &Troops, now: WorldTime) -> Lineup {
        let lineup = self.field.lineup(&self.field_army(troops, now));
        lineup.expect("a field army holds only what the rules allow")
    }

    /// A promotion that a change of rules has put out of its holder's reach is kept, but idle.
    fn field_company(&self, company: &Company, now: WorldTime) -> field::Company {
        let suits = |held: &&Key| self.field.promotions(&company.unit).any(|open| open == *held);
        let room = self.field.level(company.xp).rank as usize - 1;
        field::Company {
            xp: company.xp,
            morale_lost: self.morale_lost(company, now),
            promotions: company.promotions.iter().filter(suits).take(room).cloned().collect(),
            ..field::Company::new(company.unit.clone(), company.men)
        }
    }

    pub(crate) fn field_leader(&self, leader: &Leader) -> field::Leader {
        let mut fielded = field::Leader {
            name: leader.name.to_string(),
            unit: self.field.commanders().find(|unit| **unit == leader.unit).cloned(),
            xp: leader.xp,
            attributes: leader.attributes.clone(),
            promotions: leader.promotions.clone(),
            titles: leader.titles.clone(),
        };
        fielded.promotions.truncate(self.field.standing(&fielded).rank as usize - 1);
        fielded
    }

    /// Whether there are only scouts, who need no commander and block nobody.
    pub(crate) fn are_scouts(&self, troops: &Troops) -> bool {
        !troops.is_empty() && self.stats(troops).all(|(unit, _)| unit.march.scout)
    }

    pub(crate) fn gait(&self, troops: &Troops) -> Gait {
        Gait::of(self.stats(troops).map(|(unit, _)| &unit.march))
    }

    /// The stats of each company and commander, with its men.
    pub(crate) fn stats<'a>(&'a self, troops: &'a Troops) -> impl Iterator<Item = (&'a Unit, u64)> {
        troops.bodies().filter_map(|(unit, men)| Some((self.units.get(unit)?, men)))
    }
}

impl Company {
    /// Leaves it `lost` points below its usual morale, to recover from `now`.
    pub fn shake(&mut self, lost: u32, now: WorldTime) {
        self.morale_lost = lost;
        self.shaken_at = if lost > 0 { now } else { WorldTime::ZERO };
    }
}
