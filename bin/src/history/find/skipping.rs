//! What the index can say of a formula over a stretch, without replaying it.

use holdfast_world::{Path, View};

use super::looking::Plan;
use crate::history::Viewpoint;
use crate::history::condition::Truth;
use crate::history::scene::{ANY, is_pattern};
use crate::index::values::{Bounds, ByMember, Member, Summary};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Never,
    /// Only a formula with no `*` gets this, or the next.
    Always,
    /// None of its values changed, so it was throughout what it was at either end.
    Unchanged,
    Unknown,
}

/// What is known of the values at one path.
struct Known<'a> {
    members: Vec<Member<'a>>,
    /// Of all those together.
    pooled: Bounds,
    tracks: Option<ByMember<(u64, u64)>>,
    is_of_things: bool,
    has_inner_star: bool,
}

impl Viewpoint {
    pub(super) fn verdict(&self, plan: &Plan, summary: &Summary) -> Verdict {
        let tests = &plan.formula.tests;
        let known: Vec<Vec<Option<Known>>> = tests
            .iter()
            .map(|test| test.paths().map(|it| self.known(it, summary)).collect())
            .collect();
        // Each test of a thing is of the same one, so they are taken together, thing by thing.
        let truth_for = |thing: Option<usize>| {
            plan.formula.truth(true, &|test| {
                let bounds = |it: &Option<Known>| Some(it.as_ref()?.bounds(thing));
                match &known[test].iter().map(bounds).collect::<Option<Vec<_>>>().as_deref() {
                    Some([(own, is_there)]) => tests[test].within(own, None, *is_there),
                    Some([(own, a), (other, b)]) => tests[test].within(own, Some(other), *a && *b),
                    _ => Truth::UNKNOWN,
                }
            })
        };
        let is_tracked = |it: &&Known| it.is_of_things && it.tracks.is_some();
        let truth = match known.iter().flatten().flatten().find(is_tracked) {
            Some(tracked) if !tracked.members.is_empty() => {
                (0..tracked.members.len()).map(Some).map(truth_for).fold(Truth::VOID, Truth::either)
            }
            _ => truth_for(None),
        };
        let is_unchanged = |path| self.may_change(path, Some(summary)) == [false; 2];
        match truth {
            Truth { may_hold: false, .. } => Verdict::Never,
            _ if !plan.stars.is_empty() => Verdict::Unknown,
            Truth { may_fail: false, .. } => Verdict::Always,
            _ if plan.formula.paths().all(is_unchanged) => Verdict::Unchanged,
            _ => Verdict::Unknown,
        }
    }

    fn known<'a>(&self, path: &Path, summary: &'a Summary) -> Option<Known<'a>> {
        let (members, parts) = (summary.members(path)?, path.parts());
        if self.lord.is_some()
            && (members.is_empty() || !members.iter().all(|it| self.is_indexed(path, it)))
        {
            return None;
        }
        let mut pooled = match members.is_empty() {
            true => Bounds::default(),
            false => summary.bounds(path)?,
        };
        let is_count = |key: &String| key == ANY || View::is_of_counts(key);
        if parts.len() > 3 && is_count(&parts[parts.len() - 2]) {
            pooled.take_in((0.0, 0.0));
        }
        Some(Known {
            members,
            pooled,
            tracks: summary.tracks(path),
            is_of_things: parts[1] == ANY,
            has_inner_star: is_pattern(&parts[2..].iter().collect()),
        })
    }
}

impl Known<'_> {
    /// Its bounds, for one `thing` if it is about those, and whether there was always a value.
    fn bounds(&self, thing: Option<usize>) -> (Bounds, bool) {
        let member = match (self.is_of_things, &self.members[..]) {
            (true, members) => thing.and_then(|thing| members.get(thing)),
            (false, [only]) => Some(only),
            (false, _) => None,
        };
        let Some((member, tracks)) = member.zip(self.tracks.as_ref()) else {
            return (self.pooled.clone(), false);
        };
        let (own, mut bounds) = (&tracks[member.place], Bounds::default());
        own.iter().for_each(|(least, most)| bounds.take_in((*least as f64, *most as f64)));
        if own.is_empty() {
            bounds.take_in((0.0, 0.0));
        }
        (bounds, member.is_constant() && !self.has_inner_star)
    }
}
