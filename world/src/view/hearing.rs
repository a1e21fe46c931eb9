//! Who hears of a record, and what those hear who have no part in it.

use crate::model::log::record::Input;
use crate::model::{Audience, Record};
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
    events: Vec<(Audience, Value)>,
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
    pub fn public_bulletin(&self) -> Option<Value> {
        let public = self.events.iter().filter(|logged| logged.audience == Audience::Everyone);
        bulletin(self.seq, self.time, public.filter_map(|logged| self.in_brief(logged)).collect())
    }

    /// All that any lord hears of it, other than an order and its reply.
    #[doc(hidden)]
    pub fn tidings(&self) -> Tidings {
        let news = self.events.iter().filter(|logged| logged.audience != Audience::Operator);
        let events = news.filter_map(|it| Some((it.audience.clone(), self.in_brief(it)?)));
        Tidings { seq: self.seq, time: self.time, events: events.collect() }
    }
}

impl Tidings {
    /// The record's [bulletin](Record::bulletin) for `lord`.
    pub fn bulletin(&self, lord: LordId) -> Option<Value> {
        let heard = self.events.iter().filter(|(audience, _)| audience.includes(lord));
        bulletin(self.seq, self.time, heard.map(|(_, event)| event.clone()).collect())
    }
}

fn bulletin(seq: u64, time: WorldTime, events: Vec<Value>) -> Option<Value> {
    (!events.is_empty()).then(|| json!({ "seq": seq, "time": time, "events": events }))
}
