//! How much of a world may have had a hand in some of its records.

use std::collections::BTreeSet;

use holdfast_world::text::Name;
use holdfast_world::{Record, Subject};

use super::{Draft, Stretch};

/// How many times a draft takes in its neighbours, before the whole world is tried.
const NEAR_DRAFTS: usize = 5;

/// First drafts, each with more of the world than the last, and the last with all of it.
pub(super) fn widening(
    stretch: &Stretch,
    seeds: BTreeSet<u64>,
    subject: Option<Subject>,
) -> impl Iterator<Item = Result<Draft, String>> {
    let mut watched = BTreeSet::from_iter(subject);
    let near = (0..NEAR_DRAFTS).map(move |_| {
        let (mut subjects, records) = leading_to(stretch, &seeds, &watched);
        subjects.extend(named_by_orders(stretch, &records));
        let subjects = with_needs(stretch, subjects);
        watched = subjects.iter().flat_map(|subject| stretch.world.neighbours(*subject)).collect();
        watched.extend(&subjects);
        Draft::of(stretch, subjects, records.into_iter())
    });
    let whole = || Draft::of(stretch, stretch.world.subjects().collect(), stretch.records.iter());
    near.chain(std::iter::once_with(whole))
}

/// The records that are numbered in `seeds` or are about a `watched` subject, every earlier one that
/// shares a subject with those, and so on; and all their subjects.
fn leading_to<'a>(
    stretch: &'a Stretch,
    seeds: &BTreeSet<u64>,
    watched: &BTreeSet<Subject>,
) -> (BTreeSet<Subject>, Vec<&'a Record>) {
    let (mut subjects, mut records, mut wanted) = (watched.clone(), Vec::new(), seeds.clone());
    for record in stretch.records.iter().rev() {
        let about = || record.subjects().map(|(subject, _)| subject);
        // Nearly every record names a lord and a province, so by themselves these lead no further.
        let leads = |subject| match subject {
            Subject::Lord(_) | Subject::Province(_) => watched.contains(&subject),
            _ => subjects.contains(&subject),
        };
        if wanted.contains(&record.seq()) || about().any(leads) {
            subjects.extend(about());
            wanted.extend(record.cause());
            records.push(record);
        }
    }
    records.reverse();
    (subjects, records)
}

/// An order may name what its record leaves untouched.
fn named_by_orders(stretch: &Stretch, records: &[&Record]) -> Vec<Subject> {
    let orders = records.iter().filter_map(|record| record.order()?.ok());
    let fields = orders.filter_map(|order| order.to_json().as_object().cloned()).flatten();
    let words: BTreeSet<_> =
        fields.filter_map(|(_, value)| value.as_str().map(Name::fold)).collect();
    let is_named =
        |s: &Subject| stretch.world.name_of(*s).is_some_and(|name| words.contains(&name.folded()));
    stretch.world.subjects().filter(is_named).collect()
}

/// Those of `subjects` that exist at the start, with all that they need.
fn with_needs(stretch: &Stretch, subjects: BTreeSet<Subject>) -> BTreeSet<Subject> {
    let (mut kept, mut waiting) = (BTreeSet::new(), Vec::from_iter(subjects));
    while let Some(subject) = waiting.pop() {
        if stretch.world.name_of(subject).is_some() && kept.insert(subject) {
            waiting.extend(stretch.world.needs(subject));
        }
    }
    kept
}

/// `kept` without `dropped`, or anything that needs them.
pub(super) fn without(
    stretch: &Stretch,
    kept: &BTreeSet<Subject>,
    dropped: &[Subject],
) -> BTreeSet<Subject> {
    let mut left = kept.clone();
    let mut dropped: BTreeSet<Subject> = dropped.iter().copied().collect();
    while !dropped.is_empty() {
        left.retain(|subject| !dropped.contains(subject));
        let is_stranded =
            |s: &Subject| stretch.world.needs(*s).iter().any(|need| dropped.contains(need));
        dropped = left.iter().copied().filter(is_stranded).collect();
    }
    left
}
