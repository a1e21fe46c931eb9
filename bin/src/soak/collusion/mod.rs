//! Two lords who play together to win, and the properties that the rules must keep against them.
//!
//! They repeat, interleave, split and merge at the instants when things happen. Each property is
//! checked on copies of the world, so a seed plays out the same whichever of them are asked for.

mod absence;
mod instant;
mod realm;
mod regrouping;
mod restating;
mod secrecy;
mod table;
#[cfg(test)]
mod tests;
mod transcript;
mod tricks;

use holdfast_battle::Dice;
use holdfast_world::{Ruleset, Span};
use serde_json::Value;

use self::table::Table;
use self::transcript::Transcript;
use self::tricks::Tricks;
use super::{Finding, Part, Result, Tally};
use crate::panics;
use crate::scenario::Audit;

const COLLUDERS: [&str; 2] = ["ann", "ben"];
const VICTIMS: [&str; 2] = ["cat", "dan"];

/// One test of a property. It holds no dice, so it can be put again to a shorter history.
#[derive(Clone, Debug)]
enum Probe {
    /// The colluders' orders in one instant.
    Instant(Vec<Value>),
    /// A `split` or a `merge`.
    Regrouping(Value),
    /// Others' orders that `viewer` should know nothing of, and orders to preview as `viewer`.
    Secrecy { viewer: &'static str, hidden: Vec<Value>, asked: Vec<Value> },
    /// The kinds of timer to leave out, and how long to carry on for.
    Restating { dropped: Vec<&'static str>, span: Span },
    /// A lord who goes on leave, and what everyone tries meanwhile.
    Absence { lord: &'static str, tries: Vec<Value>, warning: Span },
}

impl Probe {
    fn part(&self) -> Part {
        match self {
            Probe::Instant(_) => Part::Instant,
            Probe::Regrouping(_) => Part::Regrouping,
            Probe::Secrecy { .. } => Part::Secrecy,
            Probe::Restating { .. } => Part::Restating,
            Probe::Absence { .. } => Part::Absence,
        }
    }

    /// Whether there was anything to compare, or else what did not hold.
    fn check(&self, table: &Table) -> Result<bool> {
        match self {
            Probe::Instant(orders) => instant::check(table, orders),
            Probe::Regrouping(order) => regrouping::check(table, order),
            Probe::Secrecy { viewer, hidden, asked } => {
                secrecy::check(table, viewer, hidden, asked)
            }
            Probe::Restating { dropped, span } => restating::check(table, dropped, *span),
            Probe::Absence { lord, tries, warning } => absence::check(table, lord, tries, *warning),
        }
    }

    fn orders(&self) -> &[Value] {
        match self {
            Probe::Instant(orders) | Probe::Secrecy { hidden: orders, .. } => orders,
            Probe::Regrouping(order) => std::slice::from_ref(order),
            Probe::Restating { .. } | Probe::Absence { .. } => &[],
        }
    }
}

struct Plot<'a> {
    parts: &'a [Part],
    tally: &'a mut Tally,
    dice: Dice,
    transcript: Transcript,
    /// The probe that is being checked.
    probing: Option<Probe>,
}

/// Plays one seed for `rounds` rounds, and checks those properties that are among `parts`.
pub(super) fn run(
    seed: u64,
    rounds: u32,
    rules: &Ruleset,
    parts: &[Part],
    tally: &mut Tally,
) -> Option<Finding> {
    let mut dice = Dice::new(Dice::derive_seed(seed, "collusion", 0, &[]));
    let transcript = realm::draw(seed, rules, &mut dice);
    let mut plot = Plot { parts, tally, dice, transcript, probing: None };
    let played = panics::catch(|| plot.play(rounds));
    let fault = played.and_then(|played| played.map_err(|fault| fault.0)).err()?;
    let first = parts.iter().copied().find(|part| !matches!(part, Part::Shard | Part::Standby));
    let part = plot.probing.as_ref().map(Probe::part).or(first)?;
    Some(plot.transcript.finding(part, fault, plot.probing))
}

impl Plot<'_> {
    fn play(&mut self, rounds: u32) -> Result {
        let mut table = self.transcript.found()?;
        let mut audit = Audit::default();
        for round in 0..rounds {
            self.pass_time(&mut table);
            if self.dice.below(3) == 0 {
                let victim = VICTIMS[self.dice.below(2) as usize];
                let orders = Tricks::new(&table, &mut self.dice).any(victim);
                self.give(&mut table, &orders);
            }
            if let Some(order) = Tricks::new(&table, &mut self.dice).regrouping() {
                self.probe(&table, Probe::Regrouping(order))?;
            }
            if round % 5 == 2 {
                let probe = secrecy::draw(&table, &mut self.dice);
                self.probe(&table, probe)?;
            }
            if round % 20 == 14 {
                let probe = restating::draw(&table, &mut self.dice);
                self.probe(&table, probe)?;
            }
            if round % 10 == 1 {
                let probe = absence::draw(&table, &mut self.dice);
                self.probe(&table, probe)?;
            }
            self.collude(&mut table)?;
            for record in table.records.drain(..) {
                self.tally.count_record(&record);
                audit.follow(&record)?;
            }
        }
        Ok(())
    }

    /// Moves on to the next thing that happens, to just before or after it, or by a while.
    fn pass_time(&mut self, table: &mut Table) {
        let (now, turn) = (table.game.now(), table.rule("time/turn"));
        let next = table.game.next_due().map_or(turn, |due| due.since(now));
        let span = match self.dice.below(8) {
            0..=3 => next.min(turn.times(7)),
            4 => next.min(turn) - Span::from_millis(1),
            5 => Span::from_millis(1),
            _ => Span::from_millis(self.dice.below(turn.times(3).millis())),
        };
        self.transcript.end = now + span;
        table.wait_until(now + span);
    }

    /// The colluders play a few tricks in one instant, and some of them again.
    fn collude(&mut self, table: &mut Table) -> Result {
        let (before, mark) = (table.fork(), self.transcript.orders.len());
        let mut last = Vec::new();
        for _ in 0..self.dice.between(1, 5) {
            if last.is_empty() || self.dice.below(3) > 0 {
                let lord = COLLUDERS[self.dice.below(3) as usize / 2];
                last = Tricks::new(table, &mut self.dice).any(lord);
            }
            self.give(table, &last);
        }
        let run = self.transcript.orders.split_off(mark);
        let orders = Vec::from_iter(run.iter().map(|(_, order)| order.clone()));
        if orders.iter().all(|order| COLLUDERS.iter().any(|lord| order["by"] == *lord)) {
            self.probe(&before, Probe::Instant(orders))?;
        }
        self.transcript.orders.extend(run);
        Ok(())
    }

    fn give(&mut self, table: &mut Table, orders: &[Value]) {
        for order in orders {
            self.transcript.orders.push((table.game.now(), order.clone()));
            table.send(order);
        }
    }

    fn probe(&mut self, table: &Table, probe: Probe) -> Result {
        let part = probe.part();
        if self.parts.contains(&part) && self.probing.insert(probe).check(table)? {
            self.tally.count(part.counted_as());
        }
        self.probing = None;
        Ok(())
    }
}
