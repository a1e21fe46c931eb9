//! Checked rule data, and what it says about companies outside a battle.

use std::collections::BTreeMap;

use serde::Serialize;

use super::bonus::Bonus;
use super::tuning::Regiment;
use super::{Class, Tuning, Unit};
use crate::{Improvement, Invalid, Key};

/// The field rules, checked and ready to fight with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(super) tuning: Tuning,
    pub(super) units: BTreeMap<Key, Unit>,
    /// What each topic of research gives each unit that it improves.
    research: BTreeMap<Key, BTreeMap<Key, Bonus>>,
}

/// The level that a company has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level<'a> {
    /// Its name, such as `levy`.
    pub name: &'a Key,
    /// Its place among the levels, from 1. Each level past the first brings a promotion.
    pub rank: u32,
    /// The morale of a fresh company, before bonuses.
    pub morale: u32,
}

/// How a number of companies is organised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hierarchy {
    /// The smallest formation that holds them all; `army group` past one army.
    pub name: &'static str,
    /// Regiments, the last perhaps under strength.
    pub regiments: u32,
    /// Brigades; none below two regiments.
    pub brigades: u32,
    /// Divisions; none below two brigades.
    pub divisions: u32,
    /// Armies; none below two divisions.
    pub armies: u32,
}

impl Rules {
    /// Checks `tuning` and `units`. A fault's key starts at the ruleset's root.
    pub fn new(tuning: Tuning, units: BTreeMap<Key, Unit>) -> Result<Rules, Invalid> {
        tuning.check().map_err(|fault| fault.under("field"))?;
        for (name, unit) in &units {
            let checked = tuning.check_unit(unit);
            checked.map_err(|fault| fault.under(format_args!("units.{name}.field")))?;
        }
        Ok(Rules { tuning, units, research: BTreeMap::new() })
    }

    /// Lets companies of `unit` list `topic` among their promotions, where it takes no room.
    pub fn add_research(
        &mut self,
        topic: &Key,
        unit: &Key,
        Improvement { attack, defence }: Improvement,
    ) {
        let bonus = Bonus { attack, defence, ..Bonus::default() };
        self.research.entry(topic.clone()).or_default().insert(unit.clone(), bonus);
    }

    /// Whether some unit can be promoted to `name`.
    pub fn has_promotion(&self, name: &Key) -> bool {
        self.tuning.promotions.contains_key(name)
    }

    pub(super) fn research(&self, topic: &Key, unit: &Key) -> Option<&Bonus> {
        self.research.get(topic)?.get(unit)
    }

    /// The topics of research that improve `unit`.
    pub fn topics<'a>(&'a self, unit: &'a Key) -> impl Iterator<Item = &'a Key> {
        self.research.keys().filter(move |topic| self.research(topic, unit).is_some())
    }

    /// A unit's stat block, if it fights in the field.
    pub fn unit(&self, unit: &Key) -> Option<&Unit> {
        self.units.get(unit)
    }

    /// The initiative of a class. The lowest strikes first.
    pub fn initiative(&self, class: Class) -> i32 {
        *self.tuning.initiative.of(class)
    }

    /// The men in a full company.
    pub fn company_size(&self) -> u32 {
        self.tuning.hierarchy.company
    }

    /// The highest level of fortification.
    pub fn most_fortification(&self) -> u32 {
        self.tuning.fortification.levels
    }

    /// The level of a company with this much experience.
    pub fn level(&self, xp: u32) -> Level<'_> {
        let (name, level, rank) = rung(&self.tuning.levels, xp, |level| level.xp);
        Level { name, rank, morale: level.morale }
    }

    /// The promotions that companies of `unit` can take.
    pub fn promotions(&self, unit: &Key) -> impl Iterator<Item = &Key> + use<'_> {
        let class = self.unit(unit).map(|unit| unit.class);
        let promotions = self.tuning.promotions.iter();
        promotions
            .filter(move |(_, promotion)| class.is_some_and(|class| promotion.suits(class)))
            .map(|(name, _)| name)
    }

    /// Each regiment configuration, with the class that it wants in each slot.
    pub fn configurations(&self) -> impl Iterator<Item = (&Key, &[Class])> {
        self.tuning.regiments.iter().map(|(name, regiment)| (name, &regiment.slots[..]))
    }

    /// The configuration of each regiment that companies of these classes fill, in order.
    pub fn regiments(&self, classes: &[Class]) -> Vec<Option<Key>> {
        self.configure(classes).map(|found| found.map(|(name, _)| name.clone())).collect()
    }

    pub(super) fn configure<'a>(
        &'a self,
        classes: &[Class],
    ) -> impl Iterator<Item = Option<(&'a Key, &'a Regiment)>> {
        classes
            .chunks(self.tuning.hierarchy.regiment as usize)
            .map(|slots| self.tuning.regiments.iter().find(|(_, wanted)| wanted.slots == slots))
    }

    /// The regiment (from 0) and slot (from `A`) of the company at `place` in its army's list.
    pub fn slot(&self, place: u32) -> (u32, char) {
        let size = self.tuning.hierarchy.regiment;
        (place / size, char::from(b'A' + (place % size) as u8))
    }

    /// How this many companies are organised.
    pub fn hierarchy(&self, companies: u32) -> Hierarchy {
        let sizes = &self.tuning.hierarchy;
        let group = |parts: u32, most: u32| if parts < 2 { 0 } else { parts.div_ceil(most) };
        let regiments = group(companies, sizes.regiment);
        let brigades = group(regiments, sizes.brigade);
        let divisions = group(brigades, sizes.division);
        let armies = group(divisions, sizes.army);
        let ladder = [
            (companies, "company"),
            (regiments, "regiment"),
            (brigades, "brigade"),
            (divisions, "division"),
            (armies, "army"),
        ];
        let name = match ladder.into_iter().find(|(count, _)| *count <= 1) {
            Some((0, _)) => "retinue",
            Some((_, name)) => name,
            None => "army group",
        };
        Hierarchy { name, regiments, brigades, divisions, armies }
    }
}

/// The highest of `levels` that `xp` reaches, and its rank from 1.
pub(super) fn rung<L>(
    levels: &BTreeMap<Key, L>,
    xp: u32,
    begins: impl Fn(&L) -> u32,
) -> (&Key, &L, u32) {
    let reached = || levels.iter().filter(|(_, level)| begins(level) <= xp);
    let highest = reached().max_by_key(|(_, level)| begins(level));
    let (name, level) = highest.expect("checked rules have a level that begins at 0");
    (name, level, reached().count() as u32)
}

/// Checks that `names` are all different and all among `known`.
pub(super) fn check_names<'a, I: Iterator<Item = &'a Key>>(
    key: &str,
    what: &str,
    names: &[Key],
    known: impl Fn() -> I,
) -> Result<(), Invalid> {
    for (place, name) in names.iter().enumerate() {
        if !known().any(|known| known == name) {
            return Err(Invalid::unknown(format!("{key}.{place}"), what, name, known()));
        }
        if names[..place].contains(name) {
            let message = format!("{name} is listed twice: list it once");
            return Err(Invalid::new(format!("{key}.{place}"), message));
        }
    }
    Ok(())
}

/// Checks that a company or leader of this level has earned all of `promotions`.
pub(super) fn check_earned(promotions: &[Key], level: &Key, rank: u32) -> Result<(), Invalid> {
    if promotions.len() < rank as usize {
        return Ok(());
    }
    let (held, slots) = (promotions.len(), rank - 1);
    let message = format!("the level {level} has room for {slots}, not {held}: give more xp");
    Err(Invalid::new("promotions", message))
}
