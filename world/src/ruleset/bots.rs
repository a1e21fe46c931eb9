//! The `[bots]` table.

use std::collections::BTreeMap;

use holdfast_battle::castle::Role;

use super::Ruleset;
use crate::prelude::*;
use crate::text;

/// How a bot measures the strength of troops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Reckoning {
    /// The Renown for killing them.
    Renown,
    /// What they can take and deal in a castle battle.
    Might,
}

/// The `bots.aims` table: the odds of each way to attack a village.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = BotAims)]
pub(crate) struct Aims {
    pub raid: u32,
    pub raze: u32,
    pub capture: u32,
    pub pillage: u32,
}

/// The `bots.steward.rounds` table: how often each chore is done.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = StewardRounds)]
pub(crate) struct Rounds {
    pub build: Span,
    pub recruit: Span,
    pub fortify: Span,
    pub cart: Span,
}

/// The `[bots.steward]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StewardRules {
    pub reserve: Amount,
    #[schema(min_items = 2, max_items = 2)]
    pub ambition: [Fixed; 2],
    pub mood: Span,
    pub commanders: Counts,
    pub troops: Counts,
    pub surplus: Fixed,
    pub upkeep_share: Fixed,
    #[schema(min_items = 2, max_items = 2)]
    pub sells: [Fixed; 2],
    pub castle: Key,
    pub buildings: Vec<Key>,
    pub rounds: Rounds,
    pub halvings: u32,
    pub recruit_share: Fixed,
    pub army_share: Fixed,
    pub savings_share: Fixed,
    pub roles: BTreeMap<Role, Fixed>,
    pub officers: u32,
    pub scouts: u32,
    pub horizon: u32,
    pub payback: u32,
    pub levies: bool,
    pub cart_gap: u64,
    pub provisions: u32,
}

/// The `[bots]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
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
    pub reckons: Reckoning,
    pub range_worth: Fixed,
    pub wall_worth: Fixed,
    pub moat_hp: u32,
    pub moat_fillers: u32,
    pub cautious: bool,
    pub aims: Aims,
    pub columns: u32,
    pub muster_reach: u32,
    pub overkill: Fixed,
    pub land_party: Amount,
    pub relief_margin: Fixed,
    pub sally_margin: Fixed,
    pub sally_one_in: u32,
    pub leader_lead: u32,
    pub leader_chance: Fixed,
    pub band_chance: Fixed,
    #[schema(schema_with = super::schemas::styles)]
    styles: BTreeMap<Key, Value>,
}

/// Each style of a `[bots]` table, merged over the rest of that table.
pub(super) fn styles(bots: &Value) -> Result<Vec<(Key, BotRules)>, Invalid> {
    let read = |(name, changes): (Key, Value)| {
        let place = format!("styles.{name}");
        if let Some(key) = ["every", "styles"].iter().find(|key| text::get(&changes, key).is_some())
        {
            let message = "this is the same for every style: give it under [bots]";
            return Err(Invalid::new(*key, message).under(place));
        }
        let mut merged = bots.clone();
        merged["styles"] = json!({});
        text::merge(&mut merged, changes);
        Ok((name, text::read(&merged).map_err(|fault| fault.under(place))?))
    };
    let styles = text::read::<BotRules>(bots)?.styles;
    within("styles (kinds)", styles.len(), 0..=100)?;
    styles.into_iter().map(read).collect()
}

impl Aims {
    pub fn total(&self) -> u64 {
        [self.raid, self.raze, self.capture, self.pillage].map(u64::from).iter().sum()
    }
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
        let Rounds { build, recruit, fortify, cart } = self.rounds;
        let rounds = [("build", build), ("recruit", recruit), ("fortify", fortify), ("cart", cart)];
        for (chore, period) in rounds {
            within(format_args!("rounds.{chore}"), period, Span::MINUTE..=Span::LONGEST)?;
        }
        within("halvings", self.halvings, 0..=20)?;
        within("recruit_share", self.recruit_share, Fixed::ZERO..=Fixed::ONE)?;
        within("army_share", self.army_share, Fixed::ZERO..=Fixed::whole(100))?;
        within("savings_share", self.savings_share, Fixed::ZERO..=Fixed::ONE)?;
        for (role, weight) in &self.roles {
            let key = format!("roles.{}", role.name());
            if *role == Role::Commander {
                return Err(Invalid::new(key, "commanders are counted by `officers`"));
            }
            within(key, *weight, Fixed::ZERO..=Fixed::whole(100))?;
        }
        within("officers", self.officers, 0..=100).and(within("scouts", self.scouts, 0..=1000))?;
        within("horizon", self.horizon, 1..=1000).and(within("payback", self.payback, 0..=1000))?;
        within("cart_gap", self.cart_gap, 1..=1000)?;
        within("provisions", self.provisions, 0..=1000)?;
        rules.check_muster("commanders", &self.commanders)?;
        rules.check_muster("troops", &self.troops)?;
        rules.check_layout_name("castle", &self.castle)?;
        let listed = self.buildings.iter().map(|kind| (kind.clone(), 1)).collect();
        rules.buildings.check_counts("buildings", &listed)
    }
}

impl BotRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.check_numbers(rules)?;
        rules.styles.iter().try_for_each(|(name, style)| {
            style.check_numbers(rules).map_err(|fault| fault.under(format_args!("styles.{name}")))
        })
    }

    fn check_numbers(&self, rules: &Ruleset) -> Result<(), Invalid> {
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
        within("range_worth", self.range_worth, margin.clone())?;
        within("wall_worth", self.wall_worth, margin.clone())?;
        within("aims (in all)", self.aims.total(), 1..=1_000_000)?;
        within("columns", self.columns, 1..=100)?;
        within("muster_reach", self.muster_reach, 0..=10)?;
        if self.overkill != Fixed::ZERO {
            within("overkill", self.overkill, Fixed::ONE..=Fixed::whole(100))?;
        }
        within("relief_margin", self.relief_margin, margin.clone())?;
        within("sally_margin", self.sally_margin, margin.clone())?;
        within("sally_one_in", self.sally_one_in, 1..=1000)?;
        within("leader_chance", self.leader_chance, share.clone())?;
        within("band_chance", self.band_chance, share.clone())?;
        within("war_chance", self.war_chance, share)?;
        within("site_margin", self.site_margin, margin.clone())?;
        within("castle_margin", self.castle_margin, margin.clone())?;
        within("village_margin", self.village_margin, margin)
    }
}
