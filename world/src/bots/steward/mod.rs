//! The habits of running a village: its troops, its works and its stores.

mod stores;
mod troops;
mod works;

pub(super) use self::stores::{cart, play_cards, trade};
pub(super) use self::troops::{dismiss, economise, recruit, station};
pub(super) use self::works::{build, down_tools, fortify, repair, research};
use super::Bot;
use crate::goods::GOLD;
use crate::prelude::*;

/// The `[bots.steward]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StewardRules {
    reserve: Amount,
    ambition: [Fixed; 2],
    mood: Span,
    commanders: Counts,
    troops: Counts,
    surplus: Fixed,
    upkeep_share: Fixed,
    sells: [Fixed; 2],
    castle: Key,
    buildings: Vec<Key>,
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

impl<'w> Bot<'w> {
    fn steward(&self) -> &'w StewardRules {
        &self.rules.bots.steward
    }

    /// The villages to look over now, for a chore that is done once in `period`.
    fn rounds(&self, period: Span) -> &'w [VillageId] {
        let is_due = self.now.millis() % period.millis() < self.rules.bots.every.millis();
        if is_due { &self.lord.villages } else { &[] }
    }

    fn gold(&self) -> u64 {
        self.world.held(Purse::Treasury(self.id), &GOLD, self.now)
    }

    /// The gold that it will part with, beyond `reserves` times its reserve.
    fn spare_gold(&self, reserves: u64) -> u64 {
        self.gold().saturating_sub(self.steward().reserve.0 * reserves)
    }

    /// Whether a village can pay `cost` out of `gold`, which is then that much less.
    fn spends(&self, village: VillageId, cost: &Counts, gold: &mut u64) -> bool {
        let can = cost.get(&GOLD) <= *gold && self.world.can_pay(village, cost, self.now);
        *gold -= if can { cost.get(&GOLD) } else { 0 };
        can
    }

    fn order_in(&mut self, village: VillageId, command: &str, mut order: Value) {
        order["command"] = command.into();
        order["village"] = json!(self.world.villages[village].name);
        self.order(order);
    }
}
