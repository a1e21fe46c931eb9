//! What a village loses when its garrison is beaten.

use crate::model::Purse;
use crate::model::battles::Battle;
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::economy::buildings;
use crate::rules::march::carry_off;
use crate::ruleset::Spoils;

/// Loots and razes `village`, and notes that in `battle`. Returns the Renown its lord loses.
pub(crate) fn plunder(
    d: &mut Decision,
    spoils: &Spoils,
    army: ArmyId,
    village: VillageId,
    battle: &mut Battle,
) -> u64 {
    let is_wanted = |good| spoils.only.as_ref().is_none_or(|c| *c == d.rules.goods[good].class);
    let stored = d.contents(Purse::Village(village));
    let shares = stored.iter().filter(|(good, _)| is_wanted(*good));
    let want = shares.map(|(good, held)| (good.clone(), spoils.loot.floor_of(held))).collect();
    battle.loot = carry_off(d, army, Purse::Village(village), &want);
    buildings::raze(d, village, [spoils.destroy, spoils.damage], battle);
    let loss = renown_loss(spoils, d.world.lords[d.world.villages[village].lord].renown);
    battle.defender.renown = -(loss as i64);
    loss
}

fn renown_loss(spoils: &Spoils, renown: u64) -> u64 {
    renown.min(spoils.renown.0 + spoils.renown_share.round_of(renown))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ruleset::Ruleset;

    #[test]
    fn renown_lost_is_rounded_half_up_and_never_more_than_is_held() {
        let pillage = Ruleset::default().siege.pillage.clone();
        // 20 + 0.03 x 5000; 20 + 1.5; all of 12.
        assert_eq!([5000, 50, 12].map(|renown| renown_loss(&pillage, renown)), [170, 22, 12]);
    }
}
