//! What it takes to train, build or learn one of something.

use super::Ruleset;
use crate::prelude::*;

/// What it takes to train, build or learn one of something.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Price {
    #[serde(default)]
    pub cost: Counts,
    pub time: Span,
    /// Buildings that must be working in the village, and research that its lord must have.
    #[serde(default)]
    pub needs: Vec<Key>,
}

impl Price {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_goods("cost", &self.cost)?;
        within("time", self.time, Span::SECOND..=Span::DAY.times(365))?;
        rules.check_needs(&self.needs)
    }
}

impl Ruleset {
    pub(crate) fn check_needs(&self, needs: &[Key]) -> Result<(), Invalid> {
        let known = || self.buildings.keys().chain(self.research.keys());
        match needs.iter().find(|need| !known().any(|name| name == *need)) {
            Some(need) => Err(Invalid::unknown("needs", "building or research", need, known())),
            None => Ok(()),
        }
    }
}
