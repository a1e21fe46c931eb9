//! Lords and their houses as a scenario lists them.

use std::collections::BTreeMap;

use super::Stated;
use super::economy::StatedCart;
use crate::model::houses::Event;
use crate::model::{Force, Purse};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::houses::found;
use crate::rules::lords::create;
use crate::ruleset::GOLD;
use crate::text::Listed;

/// A scenario's lords each name their house. The first listed is its head.
pub(super) fn place_houses(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    let mut houses = BTreeMap::new();
    stated.lords.each("lords", |name, stated| {
        if let Some(house) = &stated.house {
            let lord = d.world.lord_named(name).map_err(|refusal| refusal.at(""))?;
            let house = *houses.entry(house.folded()).or_insert_with(|| found(d, house));
            d.book(Event::Joined { house, lord });
        }
        Ok(())
    })
}

/// A lord.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedLord {
    #[serde(default)]
    pub gold: Amount,
    #[serde(default)]
    pub renown: Amount,
    /// The topics that are known.
    #[serde(default)]
    pub research: Vec<Key>,
    /// When each card that is in play runs out.
    #[serde(default)]
    pub cards: BTreeMap<Key, WorldTime>,
    /// The carts on the road.
    #[serde(default)]
    pub carts: Vec<StatedCart>,
    /// Played by the computer, if `bots` is among the forces.
    pub bot: Option<bool>,
    /// The lord's house. The first to name one is its head.
    pub house: Option<Name>,
    /// For how long, if `protection` is among the forces. A newcomer's time if absent.
    pub protected: Option<Span>,
    /// The troops that this lord holds captive, by the name of their own.
    #[serde(default)]
    #[schema(value_type = BTreeMap<String, Counts>)]
    pub prisoners: Listed<Counts>,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    // With `bots` on and no lord marked or to be seated, the computer plays them all.
    let all_bots = d.has(Force::Bots)
        && stated.bots.is_none()
        && stated.lords.0.iter().all(|(_, l)| l.bot != Some(true));
    stated.lords.each("lords", |name, stated| {
        let lord = create(d, name, stated.bot.unwrap_or(all_bots));
        let gold = Counts::one(GOLD, stated.gold.0);
        d.transfer(Purse::Outside, Purse::Treasury(lord), gold, "start");
        d.change_renown(lord, stated.renown.0 as i64, "start");
        d.protect(lord, stated.protected.unwrap_or(d.rules.lords.protection));
        Ok(())
    })
}
