//! War between the castles: armies that meet in the open, their leaders, prisoners, and land.

mod battle;
mod bump;
mod events;
mod land;
mod lineup;
mod loyalty;
mod meeting;
mod prisoners;
mod ransom;
mod regroup;
mod retreat;
mod roster;
mod stance;
mod stated;
mod view;

use holdfast_battle::field;

pub(crate) use self::bump::bump;
pub(crate) use self::events::{Event, Timer};
pub(crate) use self::land::begin_occupation;
pub(crate) use self::loyalty::{Demand, test_loyalty};
pub(crate) use self::meeting::meet;
pub(crate) use self::prisoners::{Captivity, ReleasePrisoners};
pub(crate) use self::ransom::{AcceptRansom, DeclineRansom, OfferRansom, WithdrawRansom};
pub(crate) use self::regroup::{Merge, Split};
pub(crate) use self::roster::{Arrange, GrantTitle, Promote};
pub(crate) use self::stance::{DigIn, ForcedMarch, Haste, Stance};
pub(crate) use self::stated::{StatedCompany, StatedLeader, place_prisoners};
pub(crate) use self::view::{describe_army, describe_lord, describe_troops};
use crate::map::PerTerrain;
use crate::prelude::*;

/// The `[war]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WarRules {
    battlefield: PerTerrain<field::Terrain>,
    morale_recovery: u32,
    forced_march_pace: u32,
    forced_march_morale: u32,
    hasty_morale: u32,
    occupation: Span,
    newly_conquered: Span,
    defiance: Span,
    pub title_cost: Amount,
    offer_lasts: Span,
}

impl WarRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("morale_recovery", self.morale_recovery, 0..=10_000)?;
        within("forced_march_pace", self.forced_march_pace, 1..=100)?;
        within("forced_march_morale", self.forced_march_morale, 0..=10_000)?;
        within("hasty_morale", self.hasty_morale, 0..=10_000)?;
        within("offer_lasts", self.offer_lasts, Span::SECOND..=Span::LONGEST)
    }
}

impl Ruleset {
    /// The whole turns from `then` to `now`.
    fn turns_between(&self, then: WorldTime, now: WorldTime) -> u32 {
        u32::try_from(now.since(then).millis() / self.time.turn.millis()).unwrap_or(u32::MAX)
    }
}

/// The indexes of prisoners and offers agree with what they index, and a retreat is on a leg.
pub(crate) fn check(world: &World) -> Result<(), String> {
    prisoners::check(world)?;
    match world.armies.iter().find(|(_, army)| army.stance.retreating && army.leg.is_none()) {
        Some((_, army)) => Err(format!("the army {} is retreating, but on no leg", army.name)),
        None => Ok(()),
    }
}
