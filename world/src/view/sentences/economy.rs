//! Sentences about work, stores and carts.

use crate::model::Cast;
use crate::model::economy::buildings::{self, kinds};
use crate::model::economy::{accounts, cards, carts, research, training, upkeep, works};

impl buildings::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Built { village, buildings } => {
                format!("{} has built {buildings}", cast.name(village))
            }
            Self::Demolished { village, building } => {
                format!("{} pulls down one {}", cast.name(village), building.words())
            }
            Self::Razed { village, destroyed, damaged } => {
                let (name, damaged) = (cast.name(village), kinds(damaged));
                format!("{name} has {destroyed} razed and {damaged} damaged")
            }
            Self::Restored { village, buildings } => {
                format!("{} has {buildings} back at work", cast.name(village))
            }
        })
    }
}

impl buildings::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Restored(village) = self;
        format!("{} makes good some damage", cast.name(village))
    }
}

impl upkeep::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Deserted { post, men, lacking } = self;
        Some(format!("{men} desert {} for want of {}", cast.name(post.subject()), lacking.words()))
    }
}

impl upkeep::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::RunsOut(lord) | Self::PatienceEnds(lord) => {
                format!("{}'s troops look for their upkeep", cast.name(lord))
            }
            Self::Unpaid(lord) => format!("{}'s troops look for their pay", cast.name(lord)),
            Self::Unfed(village, good) => {
                format!("The troops of {} look for their {}", cast.name(village), good.words())
            }
        }
    }
}

impl cards::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Played { lord, card, until } = self;
        let (card, until) = (card.words(), until.spoken());
        Some(format!("{} plays the card {card}, which lasts until {until}", cast.name(lord)))
    }
}

impl training::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Trained { village, men } => format!("{} has trained {men}", cast.name(village)),
            Self::Dismissed { village, men } => format!("{} dismisses {men}", cast.name(village)),
        })
    }
}

impl works::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        match self {
            Self::Queued { village, job } => {
                Some(format!("{} will {job} by {}", cast.name(village), job.ends().spoken()))
            }
            Self::Progressed { .. } => None,
            Self::Cancelled { village, refund, .. } => {
                Some(format!("{} gives up some work, and gets back {refund}", cast.name(village)))
            }
        }
    }
}

impl works::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Done(village, queue) = self;
        format!("{}'s {queue} work is due", cast.name(village))
    }
}

impl accounts::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Review(lord) = self;
        format!("{}'s accounts are drawn up", cast.name(lord))
    }
}

impl carts::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::SetOff { cart, goods, .. } => {
                let verb = if cart.returning { "turns back from" } else { "leaves" };
                let (from, to) = (cast.name(cart.from), cast.name(cart.to));
                format!(
                    "A cart {verb} {from} for {to} with {goods}, due at {}",
                    cart.arrives.spoken()
                )
            }
            Self::Unloaded { lord, at, goods } => {
                format!("{}'s cart brings {goods} to {}", cast.name(lord), cast.name(at))
            }
            Self::Ended { lost, .. } if lost.is_empty() => return None,
            Self::Ended { lord, lost, .. } => {
                format!("{}'s cart has nowhere to unload, and {lost} is lost", cast.name(lord))
            }
        })
    }
}

impl carts::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        let Self::Arrives(lord, _) = self;
        format!("{}'s cart arrives", cast.name(lord))
    }
}

impl research::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let Self::Learned { lord, topic } = self;
        Some(format!("{} has researched {}", cast.name(lord), topic.words()))
    }
}
