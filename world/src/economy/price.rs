//! What it takes to train, build or learn one of something.

use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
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

impl World {
    /// The first of `needs` that a village has not got.
    pub(crate) fn unmet<'a>(&self, village: VillageId, needs: &'a [Key]) -> Option<&'a Key> {
        let lord = self.villages[village].lord;
        let is_met = |need| self.working(village).get(need) > 0 || self.knows(lord, need);
        needs.iter().find(|need| !is_met(need))
    }

    /// Refuses `what` in a village that lacks one of its `needs`.
    pub(crate) fn require(&self, at: VillageId, what: &str, needs: &[Key]) -> Result<(), Refusal> {
        let Some(need) = self.unmet(at, needs) else { return Ok(()) };
        let message = if self.rules.buildings.contains_key(need) {
            format!("{what} needs a working {need} in {}", self.villages[at].name)
        } else {
            format!("{what} needs the research {need}")
        };
        Err(Refusal::new("not_available", message))
    }

    /// Whether a village has all that `price` needs and costs.
    pub(crate) fn can_meet(&self, village: VillageId, price: &Price, now: WorldTime) -> bool {
        self.unmet(village, &price.needs).is_none() && self.can_pay(village, &price.cost, now)
    }

    pub(crate) fn can_pay(&self, village: VillageId, cost: &Counts, now: WorldTime) -> bool {
        cost.iter().all(|(good, amount)| self.held(Purse::Village(village), good, now) >= amount)
    }
}
