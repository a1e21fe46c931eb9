//! A battle told for people.

use std::collections::BTreeMap;

use super::{Cause, Event, PieceKind, Replay, Role};
use crate::{Fixed, Side};

/// The most lines of the timeline; a long one loses its middle.
const MOMENTS: usize = 24;

impl Replay {
    /// The result, each side's losses and what caused them, the damage, and the turning points.
    pub fn report(&self) -> String {
        let outcome = &self.outcome;
        let mut lines = vec![format!(
            "The {} wins after {} ({} ticks): {}.",
            outcome.winner,
            self.clock(outcome.ticks),
            outcome.ticks,
            outcome.ending
        )];
        for side in Side::BOTH {
            lines.push(String::new());
            lines.extend(self.losses(side));
        }
        let mut damage = self.damage();
        let mut timeline = self.timeline();
        for part in [&mut damage, &mut timeline].into_iter().filter(|part| !part.is_empty()) {
            lines.push(String::new());
            lines.append(part);
        }
        lines.join("\n") + "\n"
    }

    fn clock(&self, tick: u32) -> String {
        let seconds = self.tick_seconds.floor_of(tick.into());
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    fn losses(&self, side: Side) -> Vec<String> {
        let mut units = BTreeMap::<&str, (u64, u64)>::new();
        for soldier in self.soldiers.iter().filter(|soldier| soldier.side == side) {
            let (lost, fielded) = units.entry(&soldier.unit).or_default();
            *lost += u64::from(soldier.hp_left == Fixed::ZERO);
            *fielded += 1;
        }
        let fielded: u64 = units.values().map(|(_, fielded)| fielded).sum();
        let lost = self.outcome.losses(side).lost;
        let mut lines = vec![format!("The {side} lost {lost} of {fielded} on the field.")];
        for (unit, (lost, fielded)) in units {
            lines.push(format!("  {unit:<16} {lost:>5} of {fielded}"));
        }
        let causes = self.events.iter().filter_map(|(_, event)| match *event {
            Event::Death { soldier, cause } if self.soldiers[soldier as usize].side == side => {
                Some(self.killer(cause))
            }
            _ => None,
        });
        lines.extend(tally(causes).map(|list| format!("  killed by: {list}")));
        lines
    }

    fn killer(&self, cause: Cause) -> &str {
        match cause {
            Cause::Soldier(soldier) => &self.soldiers[soldier as usize].unit,
            Cause::Piece(piece) => &self.pieces[piece as usize].name,
            Cause::Fire(_) => "fire",
            Cause::Fall(_) => "falling pieces",
        }
    }

    fn damage(&self) -> Vec<String> {
        let list = |heading, destroyed| {
            let pieces = self.outcome.damage.iter().filter(|left| (left.hp == 0) == destroyed);
            let names = pieces.map(|left| self.pieces[left.piece as usize].name.as_str());
            tally(names).map(|list| format!("{heading}: {list}"))
        };
        list("Destroyed", true).into_iter().chain(list("Damaged", false)).collect()
    }

    fn timeline(&self) -> Vec<String> {
        let mut blooded = false;
        let mut lines = Vec::new();
        for &(tick, event) in &self.events {
            let first_blood = !blooded && matches!(event, Event::Death { .. });
            blooded |= first_blood;
            let told = self.turning_point(event, first_blood);
            lines.extend(told.map(|told| format!("{:>5}  {told}", self.clock(tick))));
        }
        if lines.len() > MOMENTS {
            let middle = MOMENTS / 2..lines.len() + 1 - MOMENTS / 2;
            let gap = format!("       ... {} more", middle.len());
            lines.splice(middle, [gap]);
        }
        lines
    }

    fn turning_point(&self, event: Event, first_blood: bool) -> Option<String> {
        match event {
            Event::Death { soldier, cause } => {
                let dead = &self.soldiers[soldier as usize];
                let lead = if first_blood { "first blood: " } else { "" };
                let (side, unit, killer) = (dead.side, &dead.unit, self.killer(cause));
                (first_blood || dead.role == Role::Commander)
                    .then(|| format!("{lead}the {side}'s {unit} is killed by {killer}"))
            }
            Event::PieceFell { piece }
            | Event::TrapSprung { piece, .. }
            | Event::MoatFilled { piece, .. } => {
                let piece = &self.pieces[piece as usize];
                let fate = match piece.kind {
                    PieceKind::Trap => "springs",
                    PieceKind::Moat | PieceKind::ShallowMoat => "is filled",
                    _ => "falls",
                };
                Some(format!("the {} at {} {fate}", piece.name, piece.at))
            }
            Event::KeepTaken { soldier } => {
                Some(format!("the {} takes the keep", self.soldiers[soldier as usize].unit))
            }
            _ => None,
        }
    }
}

/// `archer 12, fire 3`, the most frequent first; nothing if there are no names.
fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut counts = BTreeMap::<&str, u64>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let listed: Vec<_> = counts.iter().map(|(name, count)| format!("{name} {count}")).collect();
    (!listed.is_empty()).then(|| listed.join(", "))
}
