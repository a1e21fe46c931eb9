//! What an army can carry.

use crate::model::{Post, Purse};
use crate::prelude::*;
use crate::rules::Decision;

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
}
