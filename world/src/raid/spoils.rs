//! What a village loses when its garrison is beaten.

use crate::battles::Battle;
use crate::prelude::*;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spoils {
    /// The share of each good that is wanted.
    loot: Fixed,
    /// The one class of goods that is wanted.
    only: Option<Key>,
    /// Buildings.
    destroy: u32,
    damage: u32,
    renown: Amount,
    renown_share: Fixed,
}

impl Spoils {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        within("loot", self.loot, Fixed::ZERO..=Fixed::ONE)?;
        within("renown_share", self.renown_share, Fixed::ZERO..=Fixed::ONE)?;
        within("destroy", self.destroy, 0..=1000).and(within("damage", self.damage, 0..=1000))?;
        self.only.as_ref().map_or(Ok(()), |only| rules.check_class("only", only))
    }

    /// Loots and razes `village`, and notes that in `battle`. Returns the Renown its lord loses.
    pub fn take(
        &self,
        d: &mut Decision,
        army: ArmyId,
        village: VillageId,
        battle: &mut Battle,
    ) -> u64 {
        let is_wanted = |good| self.only.as_ref().is_none_or(|c| *c == d.rules.goods[good].class);
        let stored = d.contents(Purse::Village(village));
        let shares = stored.iter().filter(|(good, _)| is_wanted(*good));
        let want = shares.map(|(good, held)| (good.clone(), self.loot.floor_of(held))).collect();
        battle.loot = carry_off(d, army, Purse::Village(village), &want);
        crate::economy::buildings::raze(d, village, [self.destroy, self.damage], battle);
        let loss = self.renown_loss(d.world.lords[d.world.villages[village].lord].renown);
        battle.defender.renown = -(loss as i64);
        loss
    }

    fn renown_loss(&self, renown: u64) -> u64 {
        renown.min(self.renown.0 + self.renown_share.round_of(renown))
    }
}

/// Loads as much of `want` as an army's survivors can carry.
pub(crate) fn carry_off(d: &mut Decision, army: ArmyId, from: Purse, want: &Counts) -> Counts {
    let laden = d.contents(Purse::Army(army)).total();
    let loot = scaled(want, capacity(d, army).saturating_sub(laden));
    d.transfer(from, Purse::Army(army), loot.clone(), "loot");
    loot
}

/// The part of its loot that an army is too few to carry.
pub(crate) fn overload(d: &Decision, army: ArmyId) -> Counts {
    let loot = d.contents(Purse::Army(army));
    loot.less(&scaled(&loot, capacity(d, army)))
}

fn capacity(d: &Decision, army: ArmyId) -> u64 {
    let survivors = d.rules.stats(d.troops(Post::Army(army)));
    survivors.map(|(unit, men)| u64::from(unit.carry) * men).sum()
}

fn scaled(want: &Counts, capacity: u64) -> Counts {
    let (total, capacity) = (u128::from(want.total()), u128::from(capacity));
    want.map(|_, amount| (u128::from(amount) * capacity.min(total) / total.max(1)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goods(amounts: &[(&str, u64)]) -> Counts {
        amounts.iter().map(|(good, amount)| (Key::new(good), *amount)).collect()
    }

    #[test]
    fn loot_is_scaled_to_what_can_be_carried() {
        let want = goods(&[("wood", 300), ("stone", 150), ("gold", 90)]);
        assert_eq!(scaled(&want, 200), goods(&[("wood", 111), ("stone", 55), ("gold", 33)]));
        assert_eq!(scaled(&want, 541), want);
        assert_eq!(scaled(&goods(&[("wood", 289)]), 200), goods(&[("wood", 200)]));
        assert_eq!(scaled(&goods(&[]), 200), goods(&[]));
    }

    #[test]
    fn renown_lost_is_rounded_half_up_and_never_more_than_is_held() {
        let pillage = Ruleset::default().siege.spoils(crate::siege::Goal::Pillage).clone();
        // 20 + 0.03 x 5000; 20 + 1.5; all of 12.
        assert_eq!([5000, 50, 12].map(|renown| pillage.renown_loss(renown)), [170, 22, 12]);
    }

    #[test]
    fn kills_are_summed_before_rounding() {
        let rules = Ruleset::default();
        // 20 x 1 + 5 x 1.5 + 8 = 35.5
        assert_eq!(rules.worth(&goods(&[("bandit", 20), ("outlaw", 5), ("bandit_chief", 1)])), 36);
        assert_eq!(rules.worth(&goods(&[("peasant", 2)])), 1);
    }
}
