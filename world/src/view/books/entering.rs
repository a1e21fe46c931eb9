//! Reading one record's postings off the world, on either side of applying it.

use super::{Account, Change, Holder, Holding, Posting, RENOWN, goods, signed, troops};
use crate::model::battles::{self, Party};
use crate::model::goods::BOUNDLESS;
use crate::model::{AnyEvent, Record, World, forts, lords, march, villages};
use crate::prelude::*;

/// A record that is half entered: the world has been read before it, and is still to be after it.
#[must_use]
pub struct Entering(goods::Courses);

impl Entering {
    /// Adds what `record` moves to `postings`. `world` is the one that it is about to be applied
    /// to. The founding moves nothing, since the books open with it.
    pub fn begin(world: &World, record: &Record, postings: &mut Vec<Posting>) -> Entering {
        if record.founding().is_some() {
            return Entering(goods::Courses::default());
        }
        let mut clerk = Clerk { world, record, postings };
        goods::enter_movements(&mut clerk);
        troops::enter_movements(&mut clerk);
        clerk.enter_renown();
        Entering(goods::Courses::before(&clerk))
    }

    /// Adds the changes of course, now that `record` has been applied to `world`.
    pub fn finish(self, world: &World, record: &Record, postings: &mut Vec<Posting>) {
        if record.founding().is_none() {
            self.0.enter(&mut Clerk { world, record, postings });
        }
    }
}

/// What the postings of one record are written with.
pub(super) struct Clerk<'a> {
    pub world: &'a World,
    pub record: &'a Record,
    postings: &'a mut Vec<Posting>,
}

impl<'a> Clerk<'a> {
    pub fn events(&self) -> impl Iterator<Item = &'a AnyEvent> + use<'a> {
        self.record.events.iter().map(|logged| &*logged.event)
    }

    /// What `find` makes of the last event before `place` that it knows.
    pub fn before<T>(&self, place: usize, find: impl Fn(&'a AnyEvent) -> Option<T>) -> Option<T> {
        self.record.events[..place].iter().rev().find_map(|logged| find(&logged.event))
    }

    /// What `find` makes of the first event from `place` on that it knows.
    pub fn after<T>(&self, place: usize, find: impl Fn(&'a AnyEvent) -> Option<T>) -> Option<T> {
        self.events().skip(place).find_map(find)
    }

    pub fn post(&mut self, holder: &Holder, item: &Key, change: Change) {
        let account = Account { holder: holder.clone(), item: item.clone() };
        self.postings.push(Posting {
            seq: self.record.seq,
            time: self.record.time,
            account,
            change,
        });
    }

    pub fn name(&self, subject: Subject) -> Option<Name> {
        self.record.cast.find(subject).or_else(|| self.world.name_of(subject)).cloned()
    }

    /// The lord of `subject`, even if this record creates it.
    pub fn lord_of(&self, subject: Subject) -> Option<LordId> {
        let founder = |event: &AnyEvent| match *event {
            AnyEvent::March(march::Event::Mustered { army, lord, .. }) => {
                lord.filter(|_| subject == Subject::Army(army))
            }
            AnyEvent::Villages(villages::Event::Founded { village, lord, .. }) => {
                (subject == Subject::Village(village)).then_some(lord)
            }
            AnyEvent::Forts(forts::Event::Begun { fort, lord, .. }) => {
                (subject == Subject::Fort(fort)).then_some(lord)
            }
            _ => None,
        };
        self.world.lord_of(subject).or_else(|| self.after(0, founder))
    }

    pub fn holder(&self, holding: Holding, subject: Subject) -> Option<Holder> {
        self.holder_under(holding, subject, self.lord_of(subject))
    }

    pub fn holder_under(
        &self,
        holding: Holding,
        subject: Subject,
        lord: Option<LordId>,
    ) -> Option<Holder> {
        let lord = lord.and_then(|lord| self.name(lord.into()));
        Some(Holder { holding, name: self.name(subject)?, lord })
    }

    /// Whom the party that `is_ours` fought, in the battle next to the event at `place`.
    pub fn foe(&self, place: usize, is_ours: impl Fn(&Party) -> bool) -> Option<Holder> {
        let foe = |event: &'a AnyEvent| {
            let AnyEvent::Battles(battles::Event::Fought(battle)) = event else { return None };
            let sides =
                [(&battle.attacker, &battle.defender), (&battle.defender, &battle.attacker)];
            sides.into_iter().find(|(ours, _)| is_ours(ours)).map(|(_, theirs)| theirs)
        };
        let Party { body: (body, _), lord, .. } =
            self.before(place, foe).or_else(|| self.after(place, foe))?;
        let holding = match body {
            Subject::Village(_) => Holding::Garrison,
            Subject::Army(_) => Holding::Army,
            Subject::Fort(_) => Holding::Fort,
            Subject::Site(_) => Holding::Site,
            _ => Holding::Renown,
        };
        self.holder_under(holding, *body, lord.as_ref().map(|(lord, _)| *lord))
    }

    fn enter_renown(&mut self) {
        let mut held: ShortMap<LordId, u64> = ShortMap::default();
        for (place, event) in self.events().enumerate() {
            let AnyEvent::Lords(lords::Event::Renown { lord, change, reason }) = event else {
                continue;
            };
            let had = || self.world.lords.get(*lord).map_or(0, |lord| lord.renown);
            let renown = held.or_insert_with(lord, had);
            let after = renown.saturating_add_signed(*change).min(BOUNDLESS);
            let amount = signed(after) - signed(std::mem::replace(renown, after));
            let other = self.foe(place, |party| party.lord() == Some(*lord));
            let other = other.filter(|_| reason.as_str() == "battle");
            if let Some(holder) = self.holder(Holding::Renown, lord.into()) {
                self.post(
                    &holder,
                    &RENOWN,
                    Change::Moved { amount, reason: reason.clone(), other },
                );
            }
        }
    }
}
