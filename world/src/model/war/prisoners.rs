//! Prisoners of war, and the offers that are open for them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Timer;
use crate::model::{Post, Troops, World};
use crate::prelude::*;
use crate::ruleset::GOLD;

/// One lord's dealings over prisoners. The prisoners themselves are at [`Post::Prison`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Captivity {
    /// The lords who hold this one's men.
    pub captors: BTreeSet<LordId>,
    /// This lord's open offers, by whom they are made to.
    pub offers: BTreeMap<LordId, Offer>,
    pub offered_by: BTreeSet<LordId>,
    pub offers_made: u64,
    /// How many of this lord's men have been freed, and not taken since.
    pub paroled: Counts,
}

impl World {
    /// The lords who hold men of `owner`.
    pub(crate) fn captors(&self, owner: LordId) -> impl Iterator<Item = LordId> {
        self.lords[owner].captivity.captors.iter().copied()
    }

    /// The prisoners that `captor` holds, by their lord.
    pub(crate) fn prisoners(&self, captor: LordId) -> impl Iterator<Item = (LordId, &Troops)> {
        let from_first = self.troops.family_from(Post::Prison { captor, owner: LordId(0) });
        from_first.map_while(move |(post, troops)| match post {
            Post::Prison { captor: holder, owner } if holder == captor => Some((owner, troops)),
            _ => None,
        })
    }

    /// Keeps a lord's list of captors true, once the troops at `post` have changed.
    pub(crate) fn index_prison(&mut self, post: Post) {
        let Post::Prison { captor, owner } = post else { return };
        let held = self.troops.contains(post);
        self.lords.update(owner, |lord| {
            let captors = &mut lord.captivity.captors;
            _ = if held { captors.insert(captor) } else { captors.remove(&captor) };
        });
    }

    pub(crate) fn offer(&self, by: LordId, to: LordId) -> Option<&Offer> {
        self.lords[by].captivity.offers.get(&to)
    }

    pub(super) fn open_offer(&mut self, by: LordId, to: LordId, offer: &Offer) {
        self.lords.update(to, |lord| _ = lord.captivity.offered_by.insert(by));
        self.lords.update(by, |lord| {
            lord.captivity.offers_made = offer.number;
            lord.captivity.offers.insert(to, offer.clone());
        });
    }

    pub(super) fn close_offer(&mut self, by: LordId, to: LordId) {
        self.lords.update(to, |lord| _ = lord.captivity.offered_by.remove(&by));
        self.lords.update(by, |lord| _ = lord.captivity.offers.remove(&to));
    }
}

pub(super) fn check(world: &World) -> Result<(), String> {
    for (id, lord) in world.lords.iter() {
        let Captivity { captors, offers, offered_by, .. } = &lord.captivity;
        let of = |other: &LordId| &world.lords[*other].captivity;
        let holds = |by: &LordId| world.troops.contains(Post::Prison { captor: *by, owner: id });
        let lapses = |to: &LordId| world.timers.due(Timer::OfferLapses { by: id, to: *to });
        let sound = captors.iter().all(holds)
            && world.prisoners(id).all(|(owner, _)| of(&owner).captors.contains(&id))
            && offers.keys().all(|to| of(to).offered_by.contains(&id) && lapses(to).is_some())
            && offered_by.iter().all(|by| of(by).offers.contains_key(&id));
        if !sound {
            return Err(format!("the prisoners or offers of {} are wrongly listed", lord.name));
        }
    }
    Ok(())
}

/// Terms, as the lord who makes them sees them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Offer {
    /// It counts that lord's offers.
    pub number: u64,
    pub release: Counts,
    pub receive: Counts,
    /// Gold that has left the treasury, and goes back if the offer comes to nothing.
    pub pay: u64,
    pub ask: u64,
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let with_gold = |men: &Counts, gold| {
            let mut all = men.clone();
            all.add(&GOLD, gold);
            all
        };
        write!(
            f,
            "{} for {}",
            with_gold(&self.release, self.pay),
            with_gold(&self.receive, self.ask)
        )
    }
}
