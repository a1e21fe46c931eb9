//! Going through the stretches of a log, and joining up what each shows.

use std::collections::BTreeMap;

use holdfast_world::WorldTime;
use rayon::prelude::*;

use super::Direction;
use super::looking::{Binding, Plan};
use super::skipping::Verdict;
use super::sweep::{Spell, Sweep};
use crate::history::{Point, Result, Viewpoint};
use crate::index::values::Stretch;

pub(super) struct Search<'a> {
    viewpoint: &'a Viewpoint,
    plan: &'a Plan,
    from: Point,
    to: Point,
    stretches: Vec<Stretch>,
}

impl<'a> Search<'a> {
    pub fn new(viewpoint: &'a Viewpoint, plan: &'a Plan, from: Point, to: Point) -> Result<Self> {
        let stretches =
            if from > to { Vec::new() } else { viewpoint.history.stretches(from.seq, to)? };
        Ok(Search { viewpoint, plan, from, to, stretches })
    }

    /// Whether every test is of numbers, and the index has seen a number at each path.
    pub fn is_known_to_fit(&self) -> bool {
        let has_numbers = |path| {
            let mut summaries = self.stretches.iter().rev().filter_map(|it| it.summary.as_deref());
            summaries.any(|summary| {
                let is_exact = summary.members(path).is_some_and(|members| !members.is_empty());
                is_exact && summary.has_only_numbers(path)
            })
        };
        let formula = &self.plan.formula;
        formula.tests.iter().all(|test| test.is_of_numbers()) && formula.paths().all(has_numbers)
    }

    pub fn first(&self) -> Result<Option<Spell>> {
        let mut first = None;
        self.each(
            Direction::Forward,
            |_| true,
            |spells| {
                first = spells.into_iter().next();
                first.is_none()
            },
        )?;
        Ok(first)
    }

    /// The spell that ended last, from its true start. Of several, it is the first by name.
    pub fn last(&self) -> Result<Option<Spell>> {
        let mut last = None;
        self.each(
            Direction::Backward,
            |_| false,
            |spells| {
                last =
                    spells.into_iter().min_by(|a, b| (b.to, &a.binding).cmp(&(a.to, &b.binding)));
                last.is_none()
            },
        )?;
        let Some(mut last) = last else { return Ok(None) };
        if last.came_before && last.from > self.from {
            // With a name for each star, far more of the way back can be passed over.
            let named = self.plan.formula.narrowed(|path| self.plan.fill(path, &last.binding));
            let named =
                named.filter(|_| self.plan.things().is_some() && self.plan.stars.len() == 1);
            let (own, binding) = (named.map(Plan::of), last.binding.clone());
            let is_it =
                |spell: &Spell| spell.goes_on && (own.is_some() || spell.binding == binding);
            let plan = own.as_ref().unwrap_or(self.plan);
            let earlier = Search::new(self.viewpoint, plan, self.from, last.from)?;
            earlier.each(
                Direction::Backward,
                |_| false,
                |spells| {
                    let earlier = spells.into_iter().find(is_it);
                    earlier.iter().for_each(|spell| last.from = spell.from);
                    earlier.is_some_and(|spell| spell.came_before)
                },
            )?;
        }
        self.ended_in_time(last).map(Some)
    }

    pub fn all(&self) -> Result<Vec<Spell>> {
        let (mut all, mut open) = (Vec::<Spell>::new(), BTreeMap::<Binding, usize>::new());
        self.each(
            Direction::Forward,
            |_| false,
            |spells| {
                let mut earlier = std::mem::take(&mut open);
                for spell in spells {
                    let place = earlier.remove(&spell.binding).filter(|_| spell.came_before);
                    open.extend(
                        spell.goes_on.then(|| (spell.binding.clone(), place.unwrap_or(all.len()))),
                    );
                    match place {
                        Some(place) => {
                            (all[place].to, all[place].goes_on) = (spell.to, spell.goes_on)
                        }
                        None => all.push(spell),
                    }
                }
                true
            },
        )?;
        all.into_iter().map(|spell| self.ended_in_time(spell)).collect()
    }

    /// The nearest spell to begin, other than at `here`.
    pub fn onset(&self, direction: Direction, here: Point) -> Result<Option<Spell>> {
        let is_onset = |spell: &Spell| !spell.came_before && spell.from != here;
        let is_enough = |spell: &Spell| direction == Direction::Forward && is_onset(spell);
        let mut onset = None;
        self.each(direction, is_enough, |spells| {
            let mut onsets = spells.into_iter().filter(is_onset);
            onset =
                if direction == Direction::Forward { onsets.next() } else { onsets.next_back() };
            onset.is_none()
        })?;
        Ok(onset)
    }

    /// As a world time, the instant of the record that ended a spell would mean after that record.
    /// So it is given as ending a millisecond earlier, if it held then and no record lies between.
    fn ended_in_time(&self, mut spell: Spell) -> Result<Spell> {
        let (history, Point { seq, time }) = (&self.viewpoint.history, spell.to);
        let is_cut_short = !spell.goes_on && spell.from.time < time && seq < history.last_seq();
        if is_cut_short && history.time_of(seq + 1)? == time && history.time_of(seq)? < time {
            spell.to.time = WorldTime::from_millis(time.millis() - 1);
        }
        Ok(spell)
    }

    /// Hands `take` the spells of each stretch in turn, for as long as it asks for more. Several
    /// stretches are replayed at a time, each only until it has a spell that `is_enough`.
    fn each(
        &self,
        direction: Direction,
        is_enough: impl Fn(&Spell) -> bool + Sync,
        mut take: impl FnMut(Vec<Spell>) -> bool,
    ) -> Result<()> {
        let mut places: Vec<usize> = (0..self.stretches.len()).collect();
        if direction == Direction::Backward {
            places.reverse();
        }
        let (threads, mut holds_at_edge) = (rayon::current_num_threads(), false);
        for some in places.chunks(16 * threads) {
            let judge = |&place: &usize| {
                let summary = self.stretches[place].summary.as_deref();
                match summary.map_or(Verdict::Unknown, |it| self.viewpoint.verdict(self.plan, it)) {
                    // The first has no neighbour to go by.
                    Verdict::Unchanged if place == places[0] => (place, Verdict::Unknown),
                    verdict => (place, verdict),
                }
            };
            let judged: Vec<(usize, Verdict)> = some.par_iter().map(judge).collect();
            let mut unknown = judged.iter().filter(|it| it.1 == Verdict::Unknown).map(|it| it.0);
            let mut swept = Vec::new().into_iter();
            for &(place, verdict) in &judged {
                if verdict == Verdict::Unknown && swept.len() == 0 {
                    let sweep = |place| {
                        Sweep::run(self.viewpoint, self.plan, self.ends(place)?, &is_enough)
                    };
                    let wave: Vec<usize> = unknown.by_ref().take(threads).collect();
                    swept = wave.into_par_iter().map(sweep).collect::<Vec<_>>().into_iter();
                }
                let spells = match verdict {
                    Verdict::Unknown => swept.next().expect("each is swept in its turn")?,
                    Verdict::Never => Vec::new(),
                    Verdict::Unchanged if !holds_at_edge => Vec::new(),
                    Verdict::Always | Verdict::Unchanged => {
                        let (from, to) = self.ends(place)?;
                        vec![Spell {
                            binding: Vec::new(),
                            from,
                            to,
                            came_before: true,
                            goes_on: true,
                        }]
                    }
                };
                holds_at_edge = spells.iter().any(|spell| match direction {
                    Direction::Forward => spell.goes_on,
                    Direction::Backward => spell.came_before,
                });
                if !take(spells) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn ends(&self, place: usize) -> Result<(Point, Point)> {
        let stretch @ &Stretch { after, last, .. } = &self.stretches[place];
        let at = |seq| self.viewpoint.history.end_of(stretch, seq);
        let from = if place == 0 { self.from } else { at(after)? };
        Ok((from, if place + 1 == self.stretches.len() { self.to } else { at(last)? }))
    }
}
