//! From an input to its record. Nothing here changes the world.

use super::commands::Parsed;
use super::order::Order;
use super::{timers, warnings};
use crate::model::log::record::Input;
use crate::model::log::reply::{Answer, Reply};
use crate::model::names::Space;
use crate::model::{Record, Refusal, World};
use crate::prelude::*;
use crate::rules::reply::{Details, Written};
use crate::rules::{Decision, march, operator};

impl World {
    /// What `order` would come to if it were given at `now`: its refusal, or its cost, route and
    /// times. No real dice are rolled, and nothing is logged.
    pub fn preview(&self, now: WorldTime, order: &Order) -> Reply {
        self.preview_with_warnings(now, order).0
    }

    /// The preview, and a sentence for each thing that a lord's order would cost them for good.
    #[doc(hidden)]
    pub fn preview_with_warnings(&self, now: WorldTime, order: &Order) -> (Reply, Vec<String>) {
        let mut d = Decision::new(self, &self.rules, now.max(self.time));
        d.seed = 0;
        match self.sender(order).and_then(|by| Ok((by, carry_out(&mut d, by, order)?))) {
            Ok((by, details)) => {
                let warnings = by.map(|lord| warnings::of(&d, lord, order.command().name()));
                (Reply::unlogged(Answer::Accepted(details)), warnings.unwrap_or_default())
            }
            Err(refusal) => (refusal.into(), Vec::new()),
        }
    }

    /// The reply that the operator's `order` got, if its id is still remembered.
    #[doc(hidden)]
    pub fn first_reply(&self, order: &Order) -> Option<Reply> {
        self.receipts.repeat(None, order.ticket.as_ref()?)
    }

    /// What a lord is told of their ban, if they are banned.
    #[doc(hidden)]
    pub fn ban_refusal(&self, lord: LordId) -> Option<Refusal> {
        Decision::new(self, &self.rules, self.time).check_not_banned(lord).err()
    }

    /// The refusal that a banned lord's order gets without being logged. One that they are sending
    /// again is not turned away, since it may have been carried out before the ban.
    #[doc(hidden)]
    pub fn turns_away(&self, lord: LordId, order: &Order) -> Option<Refusal> {
        self.lords[lord].ban.as_ref()?;
        let first = order.ticket.as_ref().and_then(|it| self.receipts.repeat(Some(lord), it));
        first.is_none().then(|| self.preview(self.time, order).refusal().cloned())?
    }

    /// Decides the input of `record` afresh, in the world as it was just before that record.
    #[doc(hidden)]
    pub fn decide_again(&self, record: &Record) -> Result<Record, String> {
        match &record.input {
            Input::Founding(founding) => founding.decide().map_err(|invalid| invalid.to_string()),
            Input::Upgrade => Ok(self.decide_upgrade(record.time)),
            Input::Timer(_) => self.decide_next_timer().ok_or_else(|| "no timer was due".into()),
            Input::Order(logged, _) => {
                if let Some((due, _)) = self.timers.next().filter(|(due, _)| *due <= record.time) {
                    return Err(format!("a timer due at {due} should have come first"));
                }
                let order = logged.reopen(&record.cast).map_err(|refusal| refusal.to_string())?;
                Ok(self.decide_order(record.time, logged.by, &order))
            }
        }
    }

    pub(crate) fn sender(&self, order: &Order) -> Result<Option<LordId>, Refusal> {
        order.by().map(|name| self.lord_named(name)).transpose()
    }

    pub(crate) fn decide_order(&self, now: WorldTime, by: Option<LordId>, order: &Order) -> Record {
        let mut d = Decision::new(self, &self.rules, now);
        let mut about: Vec<Subject> = by.into_iter().map(Subject::Lord).collect();
        let answer = match carry_out(&mut d, by, order) {
            Ok(details) => {
                let disobedience = by.and_then(|lord| march::test_loyalty(&mut d, lord));
                Answer::Accepted(disobedience.map_or(details, Details::written))
            }
            Err(refusal) => {
                d = Decision::new(self, &self.rules, now);
                about.extend(self.named_in(order));
                Answer::Refused(refusal)
            }
        };
        let logged = order.logged(by, d.made_up_name.as_ref());
        d.into_record(Input::Order(logged, answer), about)
    }

    pub(crate) fn decide_next_timer(&self) -> Option<Record> {
        let (due, timer) = self.timers.next()?;
        let mut d = Decision::new(self, &self.rules, due);
        d.firing = Some(timer);
        timers::fire(&mut d, timer);
        Some(d.into_record(Input::Timer(timer.clone()), Vec::new()))
    }

    pub(crate) fn decide_upgrade(&self, now: WorldTime) -> Record {
        let mut d = Decision::new(self, &self.rules, now);
        operator::upgrade(&mut d);
        d.into_record(Input::Upgrade, Vec::new())
    }

    /// Whatever a refused order names, so that the refusal is part of its history.
    fn named_in(&self, order: &Order) -> Vec<Subject> {
        let names = order.names_given();
        let holders = |name| Space::ALL.into_iter().filter_map(move |s| self.names.find(s, name));
        names.iter().map(String::as_str).flat_map(holders).collect()
    }
}

fn carry_out(d: &mut Decision, by: Option<LordId>, order: &Order) -> Result<Written, Refusal> {
    let command = order.command().name();
    match (&order.parsed, by) {
        (Parsed::Lord(order), Some(lord)) => {
            d.check_not_banned(lord)?;
            d.check_not_over()?;
            if !order.is_open_on_leave() {
                d.world.check_not_away(lord)?;
            }
            let details = order.decide(d, lord)?;
            d.check_notice_is_kept(lord).map(|()| details)
        }
        (Parsed::Operator(order), None) => {
            if order.is_play() {
                d.check_not_over()?;
            }
            order.decide(d)
        }
        (Parsed::Lord(_), None) => {
            Err(Refusal::invalid(format!("{command} is a lord's order: say whose with \"by\"")))
        }
        (Parsed::Operator(_), Some(_)) => {
            Err(Refusal::new("not_yours", format!("only the operator can order {command}")))
        }
    }
}
