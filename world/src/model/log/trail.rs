//! What the history tools ask of a record when they follow something through the log.

use super::dispatch::AnyEvent;
use super::record::{Input, Logged, Record};
use super::refusal::Refusal;
use super::reply::Answer;
use crate::model::{march, war};
use crate::prelude::*;

impl Record {
    /// The name of its order's command, if it is an order's record.
    pub fn command(&self) -> Option<&str> {
        match &self.input {
            Input::Order(order, _) => Some(&order.command),
            _ => None,
        }
    }

    /// Whether the rules, or their revision, may be other after it than they were before.
    #[doc(hidden)]
    pub fn sets_rules(&self) -> bool {
        matches!(self.input, Input::Founding(_) | Input::Upgrade)
            || self.command() == Some("set_rules")
    }

    /// Why its order was refused, if it was.
    pub fn refusal(&self) -> Option<&Refusal> {
        match &self.input {
            Input::Order(_, Answer::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// If it is an order that had no effect, the texts in its fields. Among them are the names that
    /// the sender gave, whether or not anything had them.
    #[doc(hidden)]
    pub fn names_given_in_vain(&self) -> Vec<String> {
        match &self.input {
            Input::Order(order, _) if self.events.is_empty() => order.names_given(),
            _ => Vec::new(),
        }
    }

    /// Each army whose men pass to another in this record, by a split or a merge, with that other.
    #[doc(hidden)]
    pub fn successions(&self) -> Vec<(Subject, Subject)> {
        let succession = |logged: &Logged| match *logged.event {
            AnyEvent::War(war::Event::Split { army, from, .. }) => Some((from.into(), army.into())),
            AnyEvent::March(march::Event::Disbanded { army, into: Some(Subject::Army(heir)) }) => {
                Some((army.into(), heir.into()))
            }
            _ => None,
        };
        self.events.iter().filter_map(succession).collect()
    }

    /// Whether `other` is this record but for its place in its log.
    #[doc(hidden)]
    pub fn does_the_same_as(&self, other: &Record) -> bool {
        (self.time, &self.input, &self.events) == (other.time, &other.input, &other.events)
    }
}
