//! The `[start]`, `[village]`, `[buildings]` and `[upkeep]` tables.

use super::Ruleset;
use super::catalogue::{Catalogue, Entry};
use super::price::Price;
use crate::base::MOST;
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct VillageRules {
    /// What its land yields in a day, with no buildings.
    pub produces: Counts,
    /// What each of a lord's villages beyond the first adds to the divisor of their gold.
    pub corruption: Fixed,
    /// For buildings other than the founding ones.
    pub plots: u64,
    /// In one queue.
    pub jobs: u64,
    /// Whether men with no station are posted inside its walls.
    pub posts_inside: bool,
    /// The share of its build time for which a damaged building is out...
    pub damaged_share: Fixed,
    /// ...and the least time.
    pub damaged_least: Span,
}

impl VillageRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_goods("produces", &self.produces)?;
        within("corruption", self.corruption, Fixed::ZERO..=Fixed::whole(100))?;
        within("plots", self.plots, 0..=1000).and(within("jobs", self.jobs, 1..=1000))?;
        within("damaged_share", self.damaged_share, Fixed::ZERO..=Fixed::whole(100))?;
        within("damaged_least", self.damaged_least, Span::SECOND..=Span::DAY.times(365))
    }
}

/// A kind of building.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BuildingRules)]
pub(crate) struct Building {
    /// Without it, this is a founding building: it is never built, demolished or razed.
    pub build: Option<Price>,
    /// How many one village may have.
    #[serde(default = "one")]
    pub most: u64,
    /// What it makes in a day.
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

/// The `[upkeep]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UpkeepRules {
    /// The share of each unit at each post that deserts, rounded up.
    pub desert: Fixed,
    /// The least time between a lord's desertions.
    pub every: Span,
}

/// The `[start]` table: what a new lord has.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StartRules {
    pub gold: Amount,
    pub layout: Key,
    pub room: u64,
    pub buildings: Counts,
    pub stores: Counts,
    pub troops: Counts,
}

impl UpkeepRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("desert", self.desert, Fixed::ZERO..=Fixed::ONE)?;
        within("every", self.every, Span::MINUTE..=Span::LONGEST)
    }
}

impl StartRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_layout_name("layout", &self.layout)?;
        within("room", self.room, 0..=MOST)?;
        rules.buildings.check_counts("buildings", &self.buildings)?;
        rules.check_goods("stores", &self.stores)?;
        rules.check_muster("troops", &self.troops)
    }
}
