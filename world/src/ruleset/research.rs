//! The `[research]` table.

use std::collections::BTreeMap;
use std::ops::Add;

use holdfast_battle::castle::Bonuses;
use holdfast_battle::{Improvement, field};

use super::Ruleset;
use super::catalogue::{Catalogue, Entry};
use super::price::Price;
use super::units::Unit;
use crate::prelude::*;

/// In a topic's tables, this stands for every good or unit.
const ALL: Key = Key::known("all");

/// The most that one topic may raise anything by.
const MOST_SHARE: Fixed = Fixed::whole(10);

/// Something that a lord can research.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = ResearchRules)]
pub(crate) struct Topic {
    pub study: Price,
    /// What it adds in castle battles.
    #[serde(default)]
    pub bonuses: Bonuses,
    /// The share by which villages make more, by good.
    #[serde(default)]
    pub production: BTreeMap<Key, Fixed>,
    /// The share by which recruits are trained faster, by unit.
    #[serde(default)]
    pub training: BTreeMap<Key, Fixed>,
    /// What it adds to each unit, in castle, field and fort battles alike.
    #[serde(default)]
    pub units: BTreeMap<Key, Improvement>,
}

pub(crate) type Topics = Catalogue<Topic>;

impl Topic {
    pub fn raises_production(&self, good: &Key) -> Fixed {
        share_for(&self.production, good)
    }

    pub fn speeds_training(&self, unit: &Key) -> Fixed {
        share_for(&self.training, unit)
    }

    pub fn improves(&self, unit: &Key) -> Improvement {
        share_for(&self.units, unit)
    }
}

fn share_for<T: Copy + Default + Add<Output = T>>(shares: &BTreeMap<Key, T>, name: &Key) -> T {
    let applying = shares.iter().filter(|(key, _)| *key == name || **key == ALL);
    applying.fold(T::default(), |sum, (_, share)| sum + *share)
}

impl Entry for Topic {
    const WHAT: &str = "research";

    fn check(&self, name: &Key, rules: &Ruleset) -> Result<(), Invalid> {
        if rules.buildings.contains_key(name) {
            return Err(Invalid::new("", "a building has that name: choose another"));
        }
        if !self.units.is_empty() && rules.field.has_promotion(name) {
            return Err(Invalid::new("", "a promotion has that name: choose another"));
        }
        self.study.check(rules).map_err(|fault| fault.under("study"))?;
        self.bonuses.check(&rules.castle).map_err(|fault| fault.under("bonuses"))?;
        rules.check_goods("production", &names(&self.production))?;
        rules.check_units("training", &names(&self.training))?;
        rules.check_units("units", &names(&self.units))?;
        let check = |key: String, share: &Fixed| within(key, *share, Fixed::ZERO..=MOST_SHARE);
        for (table, shares) in [("production", &self.production), ("training", &self.training)] {
            shares.iter().try_for_each(|(name, share)| check(format!("{table}.{name}"), share))?;
        }
        self.units.iter().try_for_each(|(unit, Improvement { attack, defence })| {
            check(format!("units.{unit}.attack"), attack)?;
            check(format!("units.{unit}.defence"), defence)
        })
    }
}

fn names<T>(shares: &BTreeMap<Key, T>) -> Counts {
    shares.keys().filter(|name| **name != ALL).map(|name| (name.clone(), 1)).collect()
}

/// `rules`, told what each of `topics` does for each of `units`.
pub(super) fn in_the_field(
    mut rules: field::Rules,
    topics: &Topics,
    units: &BTreeMap<Key, Unit>,
) -> field::Rules {
    for (name, topic) in topics.iter() {
        for unit in units.keys().filter(|unit| topic.improves(unit) != Improvement::default()) {
            rules.add_research(name, unit, topic.improves(unit));
        }
    }
    rules
}
