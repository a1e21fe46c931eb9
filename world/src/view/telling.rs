//! A record in words and as JSON, for the operator or for one lord.

use std::collections::BTreeMap;

use super::told::{Bulletin, LoggedEvent, News, ToldEvent, ToldRecord};
use crate::model::log::order::LoggedOrder;
use crate::model::log::record::{Input, Logged};
use crate::model::log::reply::Answer;
use crate::model::{AnyEvent, Audience, Record, battles, matches};
use crate::prelude::*;

impl Record {
    /// What set this record off, as a sentence.
    pub fn headline(&self) -> String {
        match &self.input {
            Input::Founding(_) => "The world is founded".into(),
            Input::Upgrade => "A build with other rules takes over".into(),
            Input::Timer(timer) => timer.tell(&self.cast),
            Input::Order(order, Answer::Accepted(_)) => order.tell(&self.cast),
            Input::Order(order, Answer::Refused(refusal)) => {
                format!("{}; refused ({}): {refusal}", order.tell(&self.cast), refusal.code())
            }
        }
    }

    /// The same for the lord whose order it is: in words, and with no code or path.
    #[doc(hidden)]
    pub fn plain_headline(&self) -> String {
        let Input::Order(order, answer) = &self.input else { return self.headline() };
        let told = order.tell_plainly(&self.cast);
        match answer {
            Answer::Accepted(_) => told,
            Answer::Refused(refusal) => {
                format!("{told}; refused: {}", refusal.text().unwrap_or(refusal.to_string()))
            }
        }
    }

    /// What happened, as far as `viewer` may know. With no viewer, the operator is reading, and
    /// gets the movements of goods and men as well.
    pub fn sentences(&self, viewer: Option<LordId>) -> Vec<String> {
        self.seen_by(viewer).filter_map(|event| event.tell(&self.cast)).collect()
    }

    /// The news in this record: its sentences without the bookkeeping.
    pub fn news(&self) -> Vec<String> {
        self.heard().filter_map(|(_, event)| event.tell(&self.cast)).collect()
    }

    /// The news that the whole realm would talk of: battles, and what everyone is told, other than
    /// the coming and going of sites.
    #[doc(hidden)]
    pub fn great_news(&self) -> Vec<String> {
        let is_great = |logged: &&Logged| match *logged.event {
            AnyEvent::Battles(_) => true,
            AnyEvent::Sites(_) => false,
            _ => logged.audience == Audience::Everyone,
        };
        self.events.iter().filter(is_great).filter_map(|it| it.event.tell(&self.cast)).collect()
    }

    /// This record as JSON for `viewer`, or nothing if none of it is theirs to see.
    ///
    /// A lord gets the kind and sentence of each event. Its data, which can hold a rival's
    /// secrets, is the operator's alone.
    pub fn describe(&self, viewer: Option<LordId>) -> Option<Value> {
        self.told(viewer).map(|told| json!(told))
    }

    /// The same, before it is turned into JSON.
    #[doc(hidden)]
    pub fn told(&self, viewer: Option<LordId>) -> Option<ToldRecord> {
        let (order, is_operator) = (self.order_seen_by(viewer), viewer.is_none());
        let events = if is_operator {
            self.events_in_full()
        } else {
            let news = self.seen_by(viewer).filter_map(|event| self.in_brief(event));
            news.map(ToldEvent::News).collect()
        };
        let is_headed = is_operator || order.is_some();
        (is_headed || !events.is_empty()).then(|| ToldRecord {
            seq: self.seq,
            time: self.time,
            order: order.map(|order| order.to_json(&self.cast)),
            reply: order.and_then(|_| self.reply()),
            text: is_headed.then(|| self.headline()),
            about: is_operator.then(|| self.paths()),
            cause: is_operator.then_some(self.cause),
            events,
        })
    }

    /// The news in this record, or nothing if it has none for `viewer`. The operator is also told
    /// what the record is about.
    #[doc(hidden)]
    pub fn bulletin(&self, viewer: Option<LordId>) -> Option<Bulletin> {
        let news = self.heard().filter(|(to, _)| viewer.is_none_or(|lord| to.includes(lord)));
        let events = news.filter_map(|(_, event)| self.in_brief(event)).collect();
        let bulletin = Bulletin::of(self.seq, self.time, events)?;
        Some(Bulletin { about: viewer.is_none().then(|| self.paths()), ..bulletin })
    }

    /// Whether it is an order that `lord` gave.
    #[doc(hidden)]
    pub fn is_order_of(&self, lord: LordId) -> bool {
        self.order_seen_by(Some(lord)).is_some()
    }

    fn order_seen_by(&self, viewer: Option<LordId>) -> Option<&LoggedOrder> {
        match &self.input {
            Input::Order(order, _) if viewer.is_none() || order.by == viewer => Some(order),
            _ => None,
        }
    }

    /// Every kind of event there is, such as `march.set_out`.
    #[doc(hidden)]
    pub fn all_kinds() -> Vec<String> {
        AnyEvent::kinds()
    }

    /// The kinds of those of its events that `viewer` is told of.
    #[doc(hidden)]
    pub fn kinds(&self, viewer: Option<LordId>) -> impl Iterator<Item = String> {
        self.seen_by(viewer).map(|event| event.kind_and_data().0)
    }

    fn paths(&self) -> Vec<String> {
        self.subjects().map(|(subject, name)| format!("{}/{name}", subject.collection())).collect()
    }

    fn seen_by(&self, viewer: Option<LordId>) -> impl Iterator<Item = &AnyEvent> {
        let is_seen =
            move |it: &&Logged| viewer.is_none_or(|lord| self.audience(it).includes(lord));
        self.events.iter().filter(is_seen).map(|logged| &*logged.event)
    }

    pub(super) fn in_brief(&self, event: &AnyEvent) -> Option<News> {
        let text = event.tell(&self.cast)?;
        let (battle, r#match) = match event {
            AnyEvent::Battles(battles::Event::Fought(battle)) => (Some(battle.number()), None),
            AnyEvent::Matches(
                matches::Event::Moved { id, .. } | matches::Event::Closed { id, .. },
            ) => (None, Some(self.cast.name(id).to_string())),
            _ => (None, None),
        };
        Some(News { kind: event.kind(), text, weight: event.weight() as u8, battle, r#match })
    }

    fn events_in_full(&self) -> Vec<ToldEvent> {
        let names = self.subjects().map(|(subject, name)| (subject.to_string(), name)).collect();
        let in_full = |logged: &Logged| {
            let (kind, mut data) = logged.event.kind_and_data();
            put_names_for_ids(&mut data, &names);
            let news = *self.audience(logged) != Audience::Operator;
            ToldEvent::Logged(LoggedEvent { kind, text: logged.event.tell(&self.cast), news, data })
        };
        self.events.iter().map(in_full).collect()
    }
}

impl AnyEvent {
    /// Its kind alone. That is the first two words of its JSON, and the rest, which may be a whole
    /// map, is never written.
    fn kind(&self) -> String {
        let mut head = [0; 96];
        let _ = serde_json::to_writer(&mut head[..], self);
        let words = head.split(|byte| *byte == b'"').skip(1).step_by(2).take(2);
        words.map(String::from_utf8_lossy).collect::<Vec<_>>().join(".")
    }

    /// The event's kind, such as `march.set_out`, and its fields.
    pub fn kind_and_data(&self) -> (String, Value) {
        let (subject, event) = untag(json!(self));
        let (variant, data) = untag(event);
        (format!("{subject}.{variant}"), data)
    }
}

/// Splits an enum's JSON into the variant's name and its content.
fn untag(variant: Value) -> (String, Value) {
    match variant {
        Value::String(name) => (name, Value::Null),
        Value::Object(tagged) => tagged.into_iter().next().unwrap_or_default(),
        other => (String::new(), other),
    }
}

fn put_names_for_ids(value: &mut Value, names: &BTreeMap<String, &Name>) {
    match value {
        Value::String(text) => {
            if let Some(name) = names.get(text) {
                *text = name.to_string();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| put_names_for_ids(item, names)),
        Value::Object(fields) => fields.values_mut().for_each(|v| put_names_for_ids(v, names)),
        _ => {}
    }
}
