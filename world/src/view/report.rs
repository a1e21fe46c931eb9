//! A battle as its two sides are told of it.

use std::cmp::Reverse;
use std::fmt;

use super::battle_report::{Account, BattleReport};
use super::weight::Weight;
use crate::model::battles::{Battle, Event, Party};
use crate::model::{AnyEvent, Audience, Record};
use crate::prelude::*;

/// A battle, with what else its record says came of it.
#[derive(Clone, Debug)]
pub struct Reported {
    /// As it was logged.
    pub battle: Battle,
    /// The weightiest first, each with who hears of it.
    aftermath: Vec<(Audience, String)>,
}

impl Record {
    /// Each of its battles, with what came of it.
    #[doc(hidden)]
    pub fn reports(&self) -> impl Iterator<Item = Reported> {
        self.battles().filter_map(|battle| self.reported(battle.number))
    }

    /// Battle `number`, if it was fought in this record. Where there were several, news goes with
    /// the battle before it, or else with the first.
    #[doc(hidden)]
    pub fn reported(&self, number: u64) -> Option<Reported> {
        let battle = self.battles().find(|battle| battle.number == number)?.clone();
        let (mut latest, mut news) = (self.battles().next()?.number, Vec::new());
        for (audience, event) in self.heard() {
            match event {
                AnyEvent::Battles(Event::Fought(battle)) => latest = battle.number,
                _ if latest != number || event.weight() == Weight::Routine => {}
                _ => news.push((audience, event)),
            }
        }
        news.sort_by_key(|(_, event)| Reverse(event.weight()));
        let told = news
            .into_iter()
            .filter_map(|(audience, event)| Some((audience.into_owned(), event.tell(&self.cast)?)));
        Some(Reported { battle, aftermath: told.collect() })
    }
}

impl Reported {
    /// What came of the battle, as far as `viewer` may know.
    pub fn aftermath(&self, viewer: Option<LordId>) -> Vec<String> {
        let heard = self.aftermath.iter().filter(|(to, _)| viewer.is_none_or(|it| to.includes(it)));
        heard.map(|(_, sentence)| sentence.clone()).collect()
    }

    /// Its report, as `viewer` has it.
    pub fn report(&self, viewer: Option<LordId>) -> BattleReport {
        BattleReport { account: Account::of(&self.battle), aftermath: self.aftermath(viewer) }
    }
}

impl Battle {
    /// The report that both sides get: the engine's result, with who fought, their Renown and the
    /// spoils. It holds neither the seed nor the set-up.
    pub fn report(&self) -> Value {
        json!(Account::of(self))
    }
}

impl fmt::Display for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lord {
            Some((_, lord)) if *lord != self.body.1 => write!(f, "{} ({lord})", self.body.1),
            _ => write!(f, "{}", self.body.1),
        }
    }
}

/// The battle in one sentence.
impl fmt::Display for Battle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Battle { number, attacker, defender, place, .. } = self;
        let verb = if self.winner() == Side::Attacker { "beats" } else { "is beaten by" };
        let occasion = self.occasion.words();
        write!(f, "Battle {number} ({occasion}): {attacker} {verb} {defender}")?;
        if place.0 != defender.body.0 {
            write!(f, " at {}", place.1)?;
        }
        let [own, theirs] = [attacker, defender].map(|p| (p.lost.total(), p.troops.total()));
        if own.1 > 0 {
            write!(f, ", losing {} of {} to their {} of {}", own.0, own.1, theirs.0, theirs.1)?;
        }
        if !self.loot.is_empty() {
            write!(f, ", and carries off {}", self.loot)?;
        }
        Ok(())
    }
}
