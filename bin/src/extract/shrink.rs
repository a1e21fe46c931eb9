//! Taking out of a draft whatever does not matter, in the manner of delta debugging.

use holdfast_world::{Ruleset, Subject};
use serde_json::Value;

use super::{Draft, Stretch, castles, reach};

/// The search stops, with the smallest draft so far, once the drafts tried add up to this many
/// subjects and orders. A bound on work and not on time gives the same scenario on any machine.
const EFFORT: usize = 150_000;

/// Tables deeper than this stay whole.
const DEEPEST: usize = 5;

/// What makes a listed thing what it is, even where the story would be the same without.
const ALWAYS_LISTED: [&str; 6] = ["terrain", "owner", "links", "roads", "rivers", "troops"];

/// The same for an army: whose it is, and where it is going.
const ALWAYS_STATED: [&str; 7] = ["name", "lord", "home", "province", "errand", "leg", "route"];

/// What troops carry that seldom decides a battle.
const DETAILS: [(&str, &str); 6] = [
    ("companies", "morale_lost"),
    ("companies", "shaken_at"),
    ("companies", "xp"),
    ("leaders", "xp"),
    ("leaders", "attributes"),
    ("leaders", "titles"),
];

pub(super) struct Shrinker<'a> {
    stretch: &'a Stretch,
    holds: &'a dyn Fn(&Draft) -> Result<(), String>,
    effort_left: usize,
}

/// The keys that lead to a part of a draft's world.
type Place = Vec<String>;

impl<'a> Shrinker<'a> {
    pub fn new(
        stretch: &'a Stretch,
        holds: &'a dyn Fn(&Draft) -> Result<(), String>,
    ) -> Shrinker<'a> {
        Shrinker { stretch, holds, effort_left: EFFORT }
    }

    /// Shrinks the first of `drafts` that will do, or says why the last would not.
    pub fn first_of(
        mut self,
        drafts: impl IntoIterator<Item = Result<Draft, String>>,
    ) -> Result<Draft, String> {
        let mut why_not = String::new();
        for draft in drafts {
            match draft.and_then(|draft| (self.holds)(&draft).map(|()| draft)) {
                Ok(draft) => return Ok(self.shrink(draft)),
                Err(fault) => why_not = fault,
            }
            tracing::debug!("a draft will not do: {why_not}");
        }
        Err(why_not)
    }

    fn shrink(&mut self, mut draft: Draft) -> Draft {
        // Lords go first, since each takes holdings and orders along and makes later trials quicker.
        self.drop_subjects(&mut draft, |subject| matches!(subject, Subject::Lord(_)));
        // An order may keep a subject in, and a subject an order.
        for _ in 0..2 {
            self.drop_orders(&mut draft);
            self.drop_subjects(&mut draft, |_| true);
        }
        for depth in [1, 2, 1].into_iter().chain(2..=DEEPEST).chain([2]) {
            let places = places(&draft.keys, depth);
            self.drop_any(&mut draft, &places, without_places);
        }
        let all_at_once =
            |draft: &Draft, _: &[()]| without_places(draft, &coordinates(&draft.keys));
        self.drop_any(&mut draft, &[()], all_at_once);
        let (villages, details) = (castles::stated(&draft), details_of_troops(&draft.keys));
        self.drop_any(&mut draft, &villages, castles::listed);
        self.drop_any(&mut draft, &details, without_places);
        for depth in [3, 2] {
            let mut emptied = places(&draft.keys, depth);
            emptied.retain(|place| place[0] == "state" && place[1] == "castles");
            self.drop_any(&mut draft, &emptied, without_places);
        }
        for depth in 1..=2 {
            let mut changed = parts_at(&draft.rules.changes(), depth);
            changed.retain(|place| *place != ["edition"]);
            self.drop_any(&mut draft, &changed, without_changes_of_rules);
        }
        draft
    }

    fn drop_orders(&mut self, draft: &mut Draft) {
        let orders = draft.orders.clone();
        self.drop_any(draft, &orders, |draft, dropped| {
            let orders = draft.orders.iter().filter(|order| !dropped.contains(order));
            Some(Draft { orders: orders.cloned().collect(), ..draft.clone() })
        });
        self.trace("orders", draft);
    }

    fn drop_subjects(&mut self, draft: &mut Draft, may_go: fn(&Subject) -> bool) {
        let (stretch, subjects) =
            (self.stretch, Vec::from_iter(draft.subjects.iter().copied().filter(may_go)));
        self.drop_any(draft, &subjects, |draft, dropped| {
            let left = reach::without(stretch, &draft.subjects, dropped);
            (left != draft.subjects).then(|| draft.keeping(stretch, left).ok())?
        });
        self.trace("subjects", draft);
    }

    fn trace(&self, dropped: &str, draft: &Draft) {
        let (subjects, orders) = (draft.subjects.len(), draft.orders.len());
        tracing::debug!(subjects, orders, effort_left = self.effort_left, "dropped {dropped}");
    }

    /// Tries to do without all of `parts`, and failing that without each half, and so on.
    fn drop_any<P>(
        &mut self,
        draft: &mut Draft,
        parts: &[P],
        without: impl Fn(&Draft, &[P]) -> Option<Draft> + Copy,
    ) {
        if parts.is_empty() || self.effort_left == 0 {
            return;
        }
        let Some(smaller) = without(draft, parts) else { return };
        let size = 1 + smaller.subjects.len() + smaller.orders.len();
        self.effort_left = self.effort_left.saturating_sub(size);
        if (self.holds)(&smaller).is_ok() {
            *draft = smaller;
        } else if parts.len() > 1 {
            // Later parts lean on earlier ones, and seldom the other way round.
            let (earlier, later) = parts.split_at(parts.len() / 2);
            self.drop_any(draft, later, without);
            self.drop_any(draft, earlier, without);
        }
    }
}

/// Every part of `keys` at `depth` that might go.
fn places(keys: &Value, depth: usize) -> Vec<Place> {
    parts_at(keys, depth).into_iter().filter(may_go).collect()
}

fn parts_at(keys: &Value, depth: usize) -> Vec<Place> {
    let mut found = vec![(Place::new(), keys)];
    for _ in 0..depth {
        let inside = found.into_iter().flat_map(|(place, value)| {
            let parts: Vec<(String, &Value)> = match value {
                Value::Object(table) => table.iter().map(|(key, v)| (key.clone(), v)).collect(),
                Value::Array(forces) if place == ["forces"] => forces
                    .iter()
                    .filter_map(|force| Some((force.as_str()?.to_owned(), force)))
                    .collect(),
                _ => Vec::new(),
            };
            parts.into_iter().map(move |(key, value)| ([place.clone(), vec![key]].concat(), value))
        });
        found = inside.collect();
    }
    found.into_iter().map(|(place, _)| place).collect()
}

fn may_go(place: &Place) -> bool {
    match place.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["start"] => false,
        ["state", "armies", _, field, ..] => !ALWAYS_STATED.contains(&field),
        ["state", ..] | [_] | [_, _] => true,
        [_, _, key] => !ALWAYS_LISTED.contains(&key) && key != "x" && key != "y",
        _ => false,
    }
}

fn coordinates(keys: &Value) -> Vec<Place> {
    let provinces = keys["provinces"].as_object().into_iter().flat_map(|table| table.keys());
    provinces
        .flat_map(|name| ["x", "y"].map(|axis| ["provinces", name, axis].map(String::from).into()))
        .collect()
}

/// Each of the [`DETAILS`] in each list of companies or leaders.
fn details_of_troops(keys: &Value) -> Vec<Place> {
    let posts = keys["state"]["troops"].as_object().into_iter().flat_map(|table| table.keys());
    let at = |post, (list, key)| ["state", "troops", post, list, key].map(String::from).into();
    posts.flat_map(|post| DETAILS.map(|detail| at(post.as_str(), detail))).collect()
}

fn without_places(draft: &Draft, places: &[Place]) -> Option<Draft> {
    Some(Draft { keys: without(&draft.keys, places)?, ..draft.clone() })
}

/// The draft with those parts of its rules back at their edition's defaults.
fn without_changes_of_rules(draft: &Draft, places: &[Place]) -> Option<Draft> {
    let rules = Ruleset::default().merged(&without(&draft.rules.changes(), places)?).ok()?;
    Some(Draft { rules, ..draft.clone() })
}

/// `whole` without `places`, if it has any of them. A key of a list goes from each of its rows.
fn without(whole: &Value, places: &[Place]) -> Option<Value> {
    let mut keys = whole.clone();
    for (last, above) in places.iter().filter_map(|place| place.split_last()) {
        match above.iter().try_fold(&mut keys, |table, key| table.get_mut(key)) {
            Some(Value::Object(table)) => drop(table.shift_remove(last)),
            Some(Value::Array(items)) => {
                items.retain(|word| word != last);
                let rows = items.iter_mut().filter_map(Value::as_object_mut);
                rows.for_each(|row| drop(row.shift_remove(last)));
            }
            _ => {}
        }
    }
    (keys != *whole).then_some(keys)
}
