//! The `[lords]`, `[houses]`, `[matches]` and `[realm]` tables.

use std::collections::BTreeMap;

use super::Ruleset;
use super::raids::Spoils;
use crate::prelude::*;

/// The `[houses]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HouseRules {
    pub members: u32,
    pub bot_chance: Fixed,
}

/// The `[lords]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LordRules {
    pub protection: Span,
    pub resettle_reach: u32,
    pub resettles: Amount,
    pub resettle_shelters: Amount,
    ranks: BTreeMap<Key, Amount>,
}

/// The `[matches]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct MatchRules {
    pub answer_within: Span,
    pub turn_clock: Span,
    pub at_once: u32,
    pub renown: Amount,
    pub renown_every: Span,
    pub most_stake: Amount,
    pub mine_fee: Amount,
    pub mine_reach: u32,
    pub mine_truce: Span,
    pub bot_chance: Fixed,
    pub bot_stake: Amount,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HostRules {
    pub troops: Counts,
    pub distance: u32,
    pub spoils: Spoils,
}

#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TournamentRules {
    pub notice: Span,
    pub places: u32,
    pub layout: Key,
    pub bout_renown: Amount,
    pub prize: Amount,
}

/// The `[realm]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RealmRules {
    pub every: Span,
    pub host: HostRules,
    pub tournament: TournamentRules,
}

impl HouseRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("members", self.members, 1..=1000)?;
        within("bot_chance", self.bot_chance, Fixed::ZERO..=Fixed::ONE)
    }
}

impl LordRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("resettle_reach", self.resettle_reach, 0..=20)
    }

    /// Each rank with the Renown from which it is held, the lowest first.
    pub fn ranks(&self) -> Vec<(&Key, u64)> {
        let mut ranks = Vec::from_iter(self.ranks.iter().map(|(rank, from)| (rank, from.0)));
        ranks.sort_by_key(|(_, from)| *from);
        ranks
    }

    pub fn rank(&self, renown: u64) -> Option<&Key> {
        let reached = self.ranks.iter().filter(|(_, from)| from.0 <= renown);
        reached.max_by_key(|(_, from)| from.0).map(|(rank, _)| rank)
    }
}

impl MatchRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("answer_within", self.answer_within, Span::SECOND..=Span::LONGEST)?;
        within("turn_clock", self.turn_clock, Span::SECOND..=Span::LONGEST)?;
        within("at_once", self.at_once, 0..=100)?;
        within("mine_reach", self.mine_reach, 0..=20)?;
        within("bot_chance", self.bot_chance, Fixed::ZERO..=Fixed::ONE)
    }
}

impl HostRules {
    fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_muster("troops", &self.troops)?;
        within("distance", self.distance, 0..=20)?;
        self.spoils.check(rules).map_err(|fault| fault.under("spoils"))
    }
}

impl TournamentRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("places", self.places, 2..=1024)?;
        rules.check_layout_name("layout", &self.layout)
    }
}

impl RealmRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("every", self.every, Span::MINUTE..=Span::LONGEST)?;
        self.host.check(rules).map_err(|fault| fault.under("host"))?;
        self.tournament.check(rules).map_err(|fault| fault.under("tournament"))
    }
}
