//! Prisoners of war: taking them, keeping track of them, and letting them go.

use std::collections::{BTreeMap, BTreeSet};

use super::ransom::Offer;
use super::{Event, Timer};
use crate::prelude::*;

/// One lord's dealings over prisoners. The prisoners themselves are at [`Post::Prison`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Captivity {
    /// The lords who hold this one's men.
    pub captors: BTreeSet<LordId>,
    /// This lord's open offers, by whom they are made to.
    pub offers: BTreeMap<LordId, Offer>,
    pub offered_by: BTreeSet<LordId>,
    pub offers_made: u64,
}

impl World {
    /// The lords who hold men of `owner`.
    pub(super) fn captors(&self, owner: LordId) -> impl Iterator<Item = LordId> {
        self.lords[owner].captivity.captors.iter().copied()
    }

    /// The prisoners that `captor` holds, by their lord.
    pub(crate) fn prisoners(&self, captor: LordId) -> impl Iterator<Item = (LordId, &Troops)> {
        let from_first = self.troops.iter_from(Post::Prison { captor, owner: LordId(0) });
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
}

impl Decision<'_> {
    /// Gives `captor` men who have been taken out of the troops at `from`. Raiders give no quarter,
    /// and get none.
    pub fn take_prisoners(&mut self, from: Post, men: Troops, captor: Option<LordId>) {
        let (counts, subject) = (men.counts(), from.subject());
        match captor.zip(self.world.owner_of(subject)).filter(|_| !men.is_empty()) {
            Some((captor, owner)) => {
                self.reinforce(Post::Prison { captor, owner }, men);
                self.emit([captor, owner], Event::Captured { from: subject, captor, men: counts });
            }
            None => self.bury(from, counts, "no_quarter"),
        }
    }

    /// Sends prisoners to their lord's first village that is not besieged, or else the capital.
    pub(super) fn set_free(
        &mut self,
        captor: LordId,
        owner: LordId,
        men: &Counts,
    ) -> Result<(), Refusal> {
        if men.is_empty() {
            return Ok(());
        }
        let (world, lord) = (self.world, &self.world.lords[owner]);
        let open = lord.villages.iter().find(|village| world.besiegers(**village).next().is_none());
        let Some(&village) = open.or(lord.villages.first()) else {
            let message = format!("{} has no village for them to go to", lord.name);
            return Err(Refusal::new("no_route", message));
        };
        self.check_prisoners(captor, owner, men)?;
        let freed = self.troops_mut(Post::Prison { captor, owner }).take(men);
        self.reinforce(Post::Village(village), freed);
        self.emit([captor, owner], Event::Freed { captor, village, men: men.clone() });
        Ok(())
    }

    /// Refuses unless `captor` holds all these `men` of `owner`.
    pub(super) fn check_prisoners(
        &self,
        captor: LordId,
        owner: LordId,
        men: &Counts,
    ) -> Result<(), Refusal> {
        let held = self.troops(Post::Prison { captor, owner }).counts();
        if men.less(&held).is_empty() {
            return Ok(());
        }
        let [captor, owner] = [captor, owner].map(|lord| &self.world.lords[lord].name);
        let message = format!("of {owner}'s men, {captor} holds {held}, not {men}");
        Err(Refusal::new("not_enough_troops", message))
    }
}

/// Lets another lord's men go for nothing.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReleasePrisoners {
    /// Their lord.
    to: Name,
    /// Who goes; all of that lord's men if absent.
    troops: Option<Counts>,
}

impl LordOrder for ReleasePrisoners {
    fn decide(&self, d: &mut Decision, captor: LordId) -> Result<(), Refusal> {
        let owner = d.world.lord_named(&self.to)?;
        let all = || d.troops(Post::Prison { captor, owner }).counts();
        let men = self.troops.clone().unwrap_or_else(all);
        d.rules.check_units("troops", &men)?;
        if men.is_empty() {
            return Err(Refusal::new("no_prisoners", format!("that frees nobody of {}", self.to)));
        }
        d.set_free(captor, owner, &men)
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
