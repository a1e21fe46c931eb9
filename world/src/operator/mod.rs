//! The operator's orders: gifts, and what the shard around the world is to do.

mod skipping;

pub(crate) use self::skipping::{SkipTimer, fire_or_skip};
use crate::goods::GOLD;
use crate::prelude::*;

const LONGEST_REASON: usize = 500;

/// What a record asks of the shard that runs the world. None of it is part of the state.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShardEffect {
    /// Run at this many world seconds to a real one.
    Speed(f64),
    /// Stop the clock.
    Pause,
    /// Start the clock again.
    Resume,
    /// Make a token for this lord.
    IssueToken(Name),
    /// Replace the operator's token.
    ReplaceOperatorToken,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    SpeedSet { speed: Fixed },
    Paused,
    Resumed,
    TokenIssued { lord: LordId },
    Granted { lord: LordId, gifts: Counts, reason: String },
    SkipOrdered { timer: AnyTimer, again_in: Option<Span> },
    Skipped { timer: AnyTimer },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::SkipOrdered { timer, again_in } => {
                _ = world.skips.insert(timer.clone(), *again_in)
            }
            Event::Skipped { timer } => _ = world.skips.remove(timer),
            _ => {}
        }
    }

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::SpeedSet { speed } => format!("The world now runs at speed {speed}"),
            Event::Paused => "The world is paused".into(),
            Event::Resumed => "The world runs again".into(),
            Event::TokenIssued { lord } => format!("{} is given a token", cast.name(lord)),
            Event::Granted { lord, gifts, reason } if reason.is_empty() => {
                format!("{} is granted {gifts}", cast.name(lord))
            }
            Event::Granted { lord, gifts, reason } => {
                format!("{} is granted {gifts} ({reason})", cast.name(lord))
            }
            Event::SkipOrdered { timer, .. } => format!("To be skipped: {}", timer.tell(cast)),
            Event::Skipped { .. } => "It is skipped, as the operator ordered".into(),
        })
    }
}

pub(crate) fn effect(event: &Event, cast: &Cast) -> Option<ShardEffect> {
    match event {
        Event::SpeedSet { speed } => Some(ShardEffect::Speed(speed.to_f64())),
        Event::Paused => Some(ShardEffect::Pause),
        Event::Resumed => Some(ShardEffect::Resume),
        Event::TokenIssued { lord } => cast.find(lord.into()).cloned().map(ShardEffect::IssueToken),
        Event::Granted { .. } | Event::SkipOrdered { .. } | Event::Skipped { .. } => None,
    }
}

pub(crate) fn check_reason(reason: &str) -> Result<(), Refusal> {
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

/// Issues another token for a lord. The first reply carries it.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct NewToken {
    lord: Name,
}

impl OperatorOrder for NewToken {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let lord = d.world.lord_named(&self.lord)?;
        d.book(Event::TokenIssued { lord });
        Ok(())
    }
}

/// Sets how fast the world runs. All that is under way is rescaled.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetSpeed {
    /// World seconds to a real second, from 0.001 to 1,000,000,000.
    #[schema(value_type = f64)]
    speed: Fixed,
}

impl OperatorOrder for SetSpeed {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        within("speed", self.speed, Fixed::from_millionths(1000)..=Fixed::whole(1_000_000_000))?;
        d.emit(Audience::Everyone, Event::SpeedSet { speed: self.speed });
        Ok(())
    }
}

/// Stops the clock. Orders are still taken.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pause {}

impl OperatorOrder for Pause {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.emit(Audience::Everyone, Event::Paused);
        Ok(())
    }
}

/// Starts the clock again.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resume {}

impl OperatorOrder for Resume {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.emit(Audience::Everyone, Event::Resumed);
        Ok(())
    }
}
