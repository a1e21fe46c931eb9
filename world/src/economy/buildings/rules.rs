//! The `[village]` and `[buildings]` tables.

use crate::counts::MOST;
use crate::economy::Price;
use crate::economy::catalogue::{Catalogue, Entry};
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VillageRules {
    /// What its land yields in a day, with no buildings.
    pub produces: Counts,
    /// For buildings other than the founding ones.
    pub plots: u64,
    /// In one queue.
    pub jobs: u64,
    /// The share of its build time for which a damaged building is out...
    pub damaged_share: Fixed,
    /// ...and the least time.
    pub damaged_least: Span,
}

impl VillageRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_goods("produces", &self.produces)?;
        within("plots", self.plots, 0..=1000).and(within("jobs", self.jobs, 1..=1000))?;
        within("damaged_share", self.damaged_share, Fixed::ZERO..=Fixed::whole(100))?;
        within("damaged_least", self.damaged_least, Span::SECOND..=Span::DAY.times(365))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Building {
    /// Without it, this is a founding building: it is never built, demolished or razed.
    pub build: Option<Price>,
    /// In one village.
    #[serde(default = "one")]
    pub most: u64,
    /// In a day.
    #[serde(default)]
    pub produces: Counts,
    /// The room that it adds for each good, by class of goods.
    #[serde(default)]
    pub stores: Counts,
}

fn one() -> u64 {
    1
}

impl Entry for Building {
    const WHAT: &str = "building";

    fn check(&self, _: &Key, rules: &Ruleset) -> Result<(), Invalid> {
        if let Some(price) = &self.build {
            price.check(rules).map_err(|fault| fault.under("build"))?;
        }
        within("most", self.most, 0..=1000)?;
        rules.check_goods("produces", &self.produces)?;
        self.stores.iter().try_for_each(|(class, room)| {
            let key = format!("stores.{class}");
            rules.check_class(&key, class).and(within(key, room, 0..=MOST))
        })
    }
}

pub(crate) type BuildingKinds = Catalogue<Building>;

impl BuildingKinds {
    /// Refuses the table at `key` if it has a building that there is not, or over 1,000 of one.
    pub fn check_counts(&self, key: &str, buildings: &Counts) -> Result<(), Invalid> {
        buildings.check(key, "building", self)?;
        buildings.iter().try_for_each(|(kind, n)| within(format_args!("{key}.{kind}"), n, 0..=1000))
    }
}
