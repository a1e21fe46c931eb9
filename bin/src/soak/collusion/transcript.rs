//! What the colluders did, and the least of it that breaks a property.

use holdfast_world::{Founding, Game, Ruleset, WorldTime, text};
use serde_json::{Value, json};

use super::{Probe, Table};
use crate::files::to_toml;
use crate::panics;
use crate::soak::{Finding, Part, Result};

/// How many of the last orders a finding shows.
const ORDERS_SHOWN: usize = 12;
/// The search for a shorter history stops once it has given this many orders.
const EFFORT: usize = 3000;

#[derive(Clone)]
pub(super) struct Transcript {
    pub seed: u64,
    pub rules: Ruleset,
    /// The keys that state its world.
    pub world: Value,
    pub orders: Vec<(WorldTime, Value)>,
    pub end: WorldTime,
}

impl Transcript {
    pub fn found(&self) -> Result<Table> {
        let mut records = Vec::new();
        let founding = Founding::stated(self.seed, self.rules.clone(), &self.world);
        Ok(Table { game: Game::found(&founding, &mut records)?, records })
    }

    /// What `probe` finds wrong at the end, if anything.
    fn fault(&self, probe: &Probe) -> Option<String> {
        let checked = panics::catch(|| {
            let mut table = self.found()?;
            for (time, order) in &self.orders {
                table.wait_until(*time);
                table.send(order);
            }
            table.wait_until(self.end);
            probe.check(&table)
        });
        checked.and_then(|checked| checked.map_err(|fault| fault.0)).err()
    }

    /// Drops runs of orders, the long ones first, for as long as `probe` still fails.
    fn shorten(&mut self, probe: &Probe, fault: &mut String) {
        let (mut length, mut effort) = (self.orders.len(), 0);
        while length > 0 {
            for start in (0..self.orders.len()).step_by(length).rev() {
                let mut shorter = self.clone();
                shorter.orders.drain(start..(start + length).min(self.orders.len()));
                effort += shorter.orders.len();
                if effort > EFFORT {
                    return;
                } else if let Some(found) = shorter.fault(probe) {
                    (*self, *fault) = (shorter, found);
                }
            }
            length /= 2;
        }
    }

    pub fn finding(mut self, part: Part, mut fault: String, probe: Option<Probe>) -> Finding {
        if let Some(probe) = &probe {
            self.shorten(probe, &mut fault);
            let end = self.end;
            self.orders.extend(probe.orders().iter().map(|order| (end, order.clone())));
        }
        let last = &self.orders[self.orders.len().saturating_sub(ORDERS_SHOWN)..];
        let doings = last.iter().map(|(time, order)| format!("at {time}, send {order}")).collect();
        Finding { seed: self.seed, part, fault, doings, scenario: Some(self.scenario()) }
    }

    fn scenario(&self) -> String {
        let (mut steps, mut now) = (Vec::new(), WorldTime::ZERO);
        let orders = self.orders.iter().map(|(time, order)| (*time, Some(order)));
        for (time, order) in orders.chain([(self.end, None)]) {
            steps.extend((time > now).then(|| json!({ "wait": time.since(now).to_string() })));
            steps.extend(order.map(|order| json!({ "send": order, "may_refuse": true })));
            now = time;
        }
        let rules = self.rules.changes();
        let mut keys = json!({ "seed": self.seed, "rules": rules });
        text::merge(&mut keys, self.world.clone());
        keys["steps"] = steps.into();
        to_toml(&keys)
    }
}
