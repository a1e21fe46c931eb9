//! Cards: bonuses that are bought for a while.

use std::collections::BTreeMap;

use holdfast_battle::castle::Bonuses;

use super::catalogue::{Catalogue, Entry};
use crate::prelude::*;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Card {
    #[serde(default)]
    pub cost: Counts,
    lasts: Span,
    pub bonuses: Bonuses,
}

/// The `[cards]` table.
pub(crate) type Cards = Catalogue<Card>;

impl Entry for Card {
    const WHAT: &str = "card";

    fn check(&self, _: &Key, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_goods("cost", &self.cost)?;
        within("lasts", self.lasts, Span::SECOND..=Span::LONGEST)?;
        super::research::check_bonuses(&self.bonuses)
    }
}

/// When each card that a lord has played runs out, or ran out.
pub(crate) type Played = BTreeMap<Key, WorldTime>;

/// Buys a card, whose bonuses count in all your castle battles until it runs out.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayCard {
    /// One of the ruleset's `cards`.
    #[schema(value_type = String)]
    card: Key,
    /// Who pays any goods that it costs; your capital if absent.
    village: Option<Name>,
}

impl LordOrder for PlayCard {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let village = d.world.village_or_capital(lord, self.village.as_ref())?;
        let card = d.rules.cards.named("card", &self.card)?;
        if let Some((_, until)) = d.world.cards_in_play(lord, d.now).find(|c| *c.0 == self.card) {
            let message = format!("{} is in play until {until}", self.card);
            return Err(Refusal::new("nothing_to_do", message));
        }
        d.pay(Purse::Village(village), &card.cost, "card")?;
        let until = d.now + card.lasts;
        d.emit(lord, Event::Played { lord, card: self.card.clone(), until });
        d.reply("until", until);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Played { lord: LordId, card: Key, until: WorldTime },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Played { lord, card, until } = self;
        world.cards.or_default(*lord).insert(card.clone(), *until);
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Event::Played { lord, card, until } = self;
        Some(format!("{} plays the card {card}, which lasts until {until}", cast.name(lord)))
    }
}

impl World {
    /// Each card that counts for `lord` at `now`, with the time from which it no longer does.
    pub(crate) fn cards_in_play(
        &self,
        lord: LordId,
        now: WorldTime,
    ) -> impl Iterator<Item = (&Key, WorldTime)> {
        let played = self.cards.get(lord).into_iter().flatten();
        played.map(|(card, until)| (card, *until)).filter(move |(_, until)| *until > now)
    }
}
