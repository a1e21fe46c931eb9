//! Buying a card.

use crate::model::economy::cards::Event;
use crate::model::{Purse, Refusal};
use crate::prelude::*;
use crate::rules::reply::{Cost, Until};
use crate::rules::{Decision, LordOrder};

/// Buys a card, whose bonuses count in all your castle battles until it runs out.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayCard {
    /// One of the ruleset's `cards`.
    card: Key,
    /// Who pays any goods that it costs; your capital if absent.
    village: Option<Name>,
}

impl LordOrder<(Cost, Until)> for PlayCard {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(Cost, Until), Refusal> {
        let village = d.world.village_or_capital(lord, self.village.as_ref())?;
        let card = d.rules.cards.named("card", &self.card)?;
        if let Some((_, until)) = d.world.cards_in_play(lord, d.now).find(|c| *c.0 == self.card) {
            let message = format!("{} is in play until {}", self.card.words(), until.spoken());
            return Err(Refusal::new("nothing_to_do", message));
        }
        let paid = d.pay(Purse::Village(village), &card.cost, "card")?;
        let until = d.now + card.lasts;
        d.emit(lord, Event::Played { lord, card: self.card.clone(), until });
        Ok((paid, Until(until)))
    }
}
