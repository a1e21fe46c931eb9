//! Who hears of a record, and what those hear who have no part in it.

use std::borrow::Cow;

use super::told::{Bulletin, News};
use crate::model::log::record::{Input, Logged};
use crate::model::{AnyEvent, Audience, Record, march};
use crate::prelude::*;

/// Who may hear of a record. Some of its events may have nothing to say.
#[derive(Clone, Debug, Default)]
pub struct Hearers {
    /// Whether it has news for the whole realm.
    pub everyone: bool,
    /// Those for whom it has news in particular, in order.
    pub lords: Vec<LordId>,
    /// The lord whose order it is.
    pub sender: Option<LordId>,
}

/// A record's news, put into words once for any number of lords.
#[derive(Clone, Debug)]
pub struct Tidings {
    seq: u64,
    time: WorldTime,
    events: Vec<(Audience, News)>,
}

impl Record {
    /// Who may hear of it.
    #[doc(hidden)]
    pub fn hearers(&self) -> Hearers {
        let mut hearers = Hearers::default();
        if let Input::Order(order, _) = &self.input {
            hearers.sender = order.by;
        }
        for logged in &self.events {
            match &logged.audience {
                Audience::Operator => {}
                Audience::Everyone => hearers.everyone = true,
                Audience::Lords(lords) => hearers.lords.extend(lords),
            }
        }
        hearers.lords.sort_unstable();
        hearers.lords.dedup();
        hearers
    }

    /// Its [bulletin](Record::bulletin) for a lord who is told only what everyone is.
    #[doc(hidden)]
    pub fn public_bulletin(&self) -> Option<Bulletin> {
        let public = self.events.iter().filter(|logged| logged.audience == Audience::Everyone);
        let events = public.filter_map(|it| self.in_brief(&it.event)).collect();
        Bulletin::of(self.seq, self.time, events)
    }

    /// All that any lord hears of it, other than an order and its reply.
    #[doc(hidden)]
    pub fn tidings(&self) -> Tidings {
        let events =
            self.heard().filter_map(|(to, it)| Some((to.into_owned(), self.in_brief(it)?)));
        Tidings { seq: self.seq, time: self.time, events: events.collect() }
    }

    /// The events that are more than bookkeeping, with who hears of each.
    pub(super) fn heard(&self) -> impl Iterator<Item = (Cow<'_, Audience>, &AnyEvent)> {
        let all = self.events.iter().map(|logged| (self.audience(logged), &*logged.event));
        all.filter(|(audience, _)| **audience != Audience::Operator)
    }

    /// Who hears of one of its events. Lost loot is stored as bookkeeping, and its army's lord hears
    /// of it too. They hear of the battle or the army's end beside it, so it adds no hearer.
    pub(super) fn audience<'a>(&self, logged: &'a Logged) -> Cow<'a, Audience> {
        if let AnyEvent::Goods(moved) = &*logged.event
            && let Some(audience) = moved.spill().and_then(|(army, _)| self.audience_of_army(army))
        {
            return Cow::Owned(audience);
        }
        Cow::Borrowed(&logged.audience)
    }

    fn audience_of_army(&self, id: ArmyId) -> Option<Audience> {
        let mut parties = self.battles().flat_map(|battle| [&battle.attacker, &battle.defender]);
        let fighter = parties.find(|party| party.body.0 == Subject::Army(id));
        fighter.map(|party| party.lord().into()).or_else(|| {
            let is_its_end = |logged: &&Logged| {
                matches!(*logged.event, AnyEvent::March(march::Event::Disbanded { army, .. }) if army == id)
            };
            Some(self.events.iter().find(is_its_end)?.audience.clone())
        })
    }
}

impl Tidings {
    /// The record's [bulletin](Record::bulletin) for `lord`.
    pub fn bulletin(&self, lord: LordId) -> Option<Bulletin> {
        let heard = self.events.iter().filter(|(audience, _)| audience.includes(lord));
        Bulletin::of(self.seq, self.time, heard.map(|(_, event)| event.clone()).collect())
    }
}
