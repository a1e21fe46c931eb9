//! The `[bots]` table.

use super::Ruleset;
use crate::prelude::*;

/// The `[bots.steward]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StewardRules {
    pub reserve: Amount,
    pub ambition: [Fixed; 2],
    pub mood: Span,
    pub commanders: Counts,
    pub troops: Counts,
    pub surplus: Fixed,
    pub upkeep_share: Fixed,
    pub sells: [Fixed; 2],
    pub castle: Key,
    pub buildings: Vec<Key>,
}

/// The `[bots]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BotRules {
    pub every: Span,
    pub steward: StewardRules,
    pub reach: u32,
    pub armies: u32,
    pub home_guard: Fixed,
    pub raid_chance: Fixed,
    pub site_margin: Fixed,
    pub castle_margin: Fixed,
    pub village_margin: Fixed,
    pub war_chance: Fixed,
    pub most_villages: u32,
    pub land_chance: Fixed,
    pub land_reach: u32,
    pub meet_chance: Fixed,
    pub field_margin: Fixed,
    pub review_chance: Fixed,
    pub ransom: u32,
}

impl StewardRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("ambition.1", self.ambition[1], Fixed::ZERO..=Fixed::whole(100))?;
        within("ambition.0", self.ambition[0], Fixed::ZERO..=self.ambition[1])?;
        within("mood", self.mood, Span::MINUTE..=Span::LONGEST)?;
        within("surplus", self.surplus, Fixed::ONE..=Fixed::whole(100))?;
        within("sells.0", self.sells[0], Fixed::ZERO..=Fixed::ONE)?;
        within("sells.1", self.sells[1], Fixed::ZERO..=self.sells[0])?;
        within("upkeep_share", self.upkeep_share, Fixed::ZERO..=Fixed::ONE)?;
        rules.check_muster("commanders", &self.commanders)?;
        rules.check_muster("troops", &self.troops)?;
        rules.check_layout_name("castle", &self.castle)?;
        let listed = self.buildings.iter().map(|kind| (kind.clone(), 1)).collect();
        rules.buildings.check_counts("buildings", &listed)
    }
}

impl BotRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.steward.check(rules).map_err(|fault| fault.under("steward"))?;
        let (share, margin) = (Fixed::ZERO..=Fixed::ONE, Fixed::ZERO..=Fixed::whole(100));
        within("every", self.every, Span::MINUTE..=Span::LONGEST)?;
        within("reach", self.reach, 0..=10)?;
        within("home_guard", self.home_guard, share.clone())?;
        within("land_reach", self.land_reach, 0..=10)?;
        within("raid_chance", self.raid_chance, share.clone())?;
        within("land_chance", self.land_chance, share.clone())?;
        within("meet_chance", self.meet_chance, share.clone())?;
        within("review_chance", self.review_chance, share.clone())?;
        within("field_margin", self.field_margin, margin.clone())?;
        within("war_chance", self.war_chance, share)?;
        within("site_margin", self.site_margin, margin.clone())?;
        within("castle_margin", self.castle_margin, margin.clone())?;
        within("village_margin", self.village_margin, margin)
    }
}
