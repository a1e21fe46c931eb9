//! The `[sites]` table.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::Ruleset;
use super::raids::Spoils;
use crate::base::MOST;
use crate::prelude::*;

/// The least and the most of each unit or good.
pub(crate) type Bounds = BTreeMap<Key, [u64; 2]>;

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(transparent)]
pub(crate) struct SiteKinds(BTreeMap<Key, SiteKind>);

/// A kind of den, camp, old-realm castle or mine.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SiteKind {
    /// Its castle. Without one, the site cannot be raided.
    pub layout: Option<Key>,
    /// The least and the most of each unit, between which it is rolled.
    #[schema(value_type = BTreeMap<Key, Vec<u64>>)]
    pub garrison: Bounds,
    /// The commander who is always there again for the next attack.
    pub leader: Option<Key>,
    /// The least and the most of each good, between which it is rolled.
    #[schema(value_type = BTreeMap<Key, Vec<u64>>)]
    pub hoard: Bounds,
    /// The Renown for clearing it.
    pub renown: Amount,
    pub regrows: Option<Span>,
    /// The band that it sends against villages.
    pub raiders: Counts,
    pub spoils: Spoils,
    /// With this it is a mine, which lords play skirmishes for.
    pub gold_a_day: Option<Amount>,
}

impl Deref for SiteKinds {
    type Target = BTreeMap<Key, SiteKind>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl SiteKinds {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.iter().try_for_each(|(name, kind)| kind.check(rules).map_err(|f| f.under(name)))
    }
}

impl SiteKind {
    /// The largest garrison that it can have, without its leader.
    pub fn fullest_garrison(&self) -> Counts {
        greatest(&self.garrison)
    }

    fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.layout.iter().try_for_each(|layout| rules.check_layout_name("layout", layout))?;
        if self.layout.is_some() && self.gold_a_day.is_some() {
            return Err(Invalid::new("gold_a_day", "a site is a mine or has a layout, not both"));
        }
        for (key, bounds) in [("garrison", &self.garrison), ("hoard", &self.hoard)] {
            for (name, [low, high]) in bounds {
                within(format_args!("{key}.{name}"), *high, (*low).min(MOST)..=MOST)?;
                within(format_args!("{key}.{name}"), *low, 0..=*high)?;
            }
        }
        rules.check_muster("garrison", &self.fullest_garrison())?;
        rules.check_goods("hoard", &greatest(&self.hoard))?;
        if let Some(leader) = self.leader.as_ref().filter(|unit| !rules.units.contains_key(*unit)) {
            return Err(Invalid::unknown("leader", "unit", leader, rules.units.keys()));
        }
        self.regrows
            .map_or(Ok(()), |wait| within("regrows", wait, Span::SECOND..=Span::LONGEST))?;
        rules.check_muster("raiders", &self.raiders)?;
        self.spoils.check(rules).map_err(|fault| fault.under("spoils"))
    }
}

/// An upper bound of 0 counts as 1, so that its name is still checked.
fn greatest(bounds: &Bounds) -> Counts {
    bounds.iter().map(|(key, [_, high])| (key.clone(), (*high).max(1))).collect()
}
