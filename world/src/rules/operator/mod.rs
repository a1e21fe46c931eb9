//! The operator's orders.

mod bans;
mod clock;
mod handing;
mod in_use;
mod living;
mod renaming;
mod rule_change;
mod skipping;
mod timer_schema;
mod tokens;
mod upgrade;

pub(crate) use self::bans::{Ban, Unban};
pub(crate) use self::clock::{Pause, Resume, SetSpeed};
pub(crate) use self::handing::{HandBack, HandToBot};
pub(crate) use self::renaming::Rename;
pub(crate) use self::rule_change::SetRules;
pub(crate) use self::skipping::{SkipTimer, skip_if_ordered};
pub(crate) use self::tokens::{NewOperatorToken, NewToken, RevokeTokens};
pub(crate) use self::upgrade::upgrade;
use crate::model::operator::Event;
use crate::model::{Post, Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::{Decision, OperatorOrder};
use crate::ruleset::GOLD;

const LONGEST_REASON: usize = 500;

fn check_reason(reason: &str) -> Result<(), Refusal> {
    Ok(within("reason (characters)", reason.chars().count(), 0..=LONGEST_REASON)?)
}

/// Gives a lord gold, Renown, goods or troops.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grant {
    /// Who gets it.
    lord: Name,
    #[serde(default)]
    gold: Amount,
    #[serde(default)]
    renown: Amount,
    /// Where goods and troops go; the lord's capital if absent.
    village: Option<Name>,
    /// Goods beyond the village's room are kept.
    #[serde(default)]
    goods: Counts,
    #[serde(default)]
    troops: Counts,
    /// Why, for the log and the lord.
    #[serde(default)]
    reason: String,
}

impl OperatorOrder for Grant {
    fn is_play(&self) -> bool {
        true
    }

    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        d.rules.check_goods("goods", &self.goods)?;
        d.rules.check_units("troops", &self.troops)?;
        check_reason(&self.reason)?;
        let gold = Counts::one(GOLD, self.gold.0);
        let mut gifts = Counts::one(Key::known("renown"), self.renown.0);
        [&gold, &self.goods, &self.troops].into_iter().for_each(|more| gifts.add_all(more));
        if gifts.is_empty() {
            return Err(Refusal::invalid("grant some gold, renown, goods or troops"));
        }
        d.emit(lord, Event::Granted { lord, gifts, reason: self.reason.clone() });
        if self.village.is_some() || !self.goods.is_empty() || !self.troops.is_empty() {
            let village = self.village(d.world, lord)?;
            d.check_raising(Post::Village(village), &self.troops)?;
            d.raise(Post::Village(village), &self.troops);
            d.transfer(Purse::Outside, Purse::Village(village), self.goods.clone(), "grant");
        }
        d.move_goods(Purse::Outside, Purse::Treasury(lord), &gold, "grant");
        d.change_renown(lord, self.renown.0 as i64, "grant");
        Ok(())
    }
}

impl Grant {
    fn village(&self, world: &World, lord: LordId) -> Result<VillageId, Refusal> {
        let homeless = || Refusal::invalid(format!("{} has no village to put that in", self.lord));
        match &self.village {
            Some(name) => world.own_village(lord, name),
            None => world.lords[lord].villages.first().copied().ok_or_else(homeless),
        }
    }
}
