//! Taking prisoners, and setting them free.

use crate::model::war::Event;
use crate::model::{Post, Refusal, Troops};
use crate::prelude::*;
use crate::rules::Decision;

impl Decision<'_> {
    /// Gives `captor` men who have been taken out of the troops at `from`. Raiders give no quarter,
    /// and get none.
    pub fn take_prisoners(&mut self, from: Post, men: Troops, captor: Option<LordId>) {
        let (counts, subject) = (men.counts(), from.subject());
        match captor.zip(self.world.owner_of(subject)).filter(|_| !men.is_empty()) {
            Some((captor, owner)) => {
                self.reinforce(Post::Prison { captor, owner }, men);
                let retaken = self.paroled_among(from, &counts);
                if !retaken.is_empty() {
                    self.book(Event::Retaken { lord: owner, men: retaken });
                }
                self.emit([captor, owner], Event::Captured { from: subject, captor, men: counts });
            }
            None => self.bury(from, counts, "no_quarter"),
        }
    }

    /// Those of `men` at `post` who count as having been prisoners before. They are taken first.
    pub fn paroled_among(&self, post: Post, men: &Counts) -> Counts {
        let Some(lord) = self.world.owner_of(post.subject()) else { return Counts::default() };
        men.map(|unit, men| men.min(self.world.lords[lord].captivity.paroled.get(unit)))
    }

    /// Sends prisoners to their lord's first village that is not besieged, or else the capital.
    pub fn set_free(&mut self, captor: LordId, owner: LordId, men: &Counts) -> Result<(), Refusal> {
        if men.is_empty() {
            return Ok(());
        }
        self.world.check_not_away(owner)?;
        let (world, lord) = (self.world, &self.world.lords[owner]);
        let open = lord.villages.iter().find(|village| world.besiegers(**village).next().is_none());
        let Some(&village) = open.or(lord.villages.first()) else {
            let message = format!("{} has no village for them to go to", lord.name);
            return Err(Refusal::new("no_route", message));
        };
        self.check_prisoners(captor, owner, men)?;
        let freed = self.troops_mut(Post::Prison { captor, owner }).take(men);
        self.reinforce(Post::Village(village), freed);
        self.book(Event::Paroled { lord: owner, men: men.clone() });
        self.emit([captor, owner], Event::Freed { captor, village, men: men.clone() });
        Ok(())
    }

    /// Refuses unless `captor` holds all these `men` of `owner`.
    pub fn check_prisoners(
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
