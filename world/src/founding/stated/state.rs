//! Laying a scenario's `[state]` table over its world, and working one out for an excerpt.

use std::collections::BTreeMap;

use crate::founding::Draft;
use crate::model::World;
use crate::model::founding::Event;
use crate::model::founding::state::{
    Ids, Labels, NOT_STATED, NOTHING, bare, changed, label, write,
};
use crate::model::log::mentions;
use crate::prelude::*;
use crate::rules::derived;
use crate::rules::economy::accounts;
use crate::text;

/// Lays a scenario's `[state]` table over the world that it lists.
pub(super) fn restate(draft: &mut Draft, changes: &Value) -> Result<(), Invalid> {
    draft.stage(|d| {
        let changes = changes.to_string();
        changed(d.world, &changes)?.check_nothing_gone_is_held()?;
        d.book(Event::Restated { changes });
        Ok(())
    })?;
    // Rates follow from buildings and troops, so part of a world need not state them.
    draft.stage(|d| {
        d.world.lords.keys().for_each(|lord| accounts::review(d, lord));
        derived::restore_timers(d);
        Ok(())
    })?;
    draft.world.check_invariants().map_err(|broken| Invalid::new("", broken))
}

/// The `[state]` table that turns `listed` into as much of `world` as `is_kept`.
pub(crate) fn difference(
    listed: &World,
    world: &World,
    is_kept: &dyn Fn(Subject) -> bool,
) -> Value {
    let kept = |subject| {
        (is_kept(subject) || world.name_of(subject).is_none()).then(|| label(world, subject))
    };
    let mut base = stated(listed, &|subject| Some(label(listed, subject)));
    let mut wanted = stated(world, &kept);
    let (base_timers, timers) = (base["timers"].take(), wanted["timers"].take());
    let mut changes = differences(&base, wanted);
    // The order of timers counts, which comparing two tables would overlook.
    let [listed_order, wanted_order] = [&base_timers, &timers].map(Value::to_string);
    if listed_order != wanted_order {
        changes["timers"] = timers;
    }
    changes
}

/// What can be stated of `world`, with its timers as a table of due times in firing order.
fn stated(world: &World, labels: Labels) -> Value {
    let mut state = write(&bare(world), labels);
    NOT_STATED.iter().for_each(|field| drop(text::take(&mut state, field)));
    let timers =
        world.timers.iter().map(|(due, timer)| write(&BTreeMap::from([(timer, due)]), labels));
    state["timers"] = timers.filter_map(|timer| timer.as_object().cloned()).flatten().collect();
    state
}

fn differences(base: &Value, wanted: Value) -> Value {
    let (Value::Object(base), Value::Object(wanted)) = (base, &wanted) else { return wanted };
    let gone = base.keys().filter(|key| !wanted.contains_key(*key));
    let gone = gone.map(|key| (key.clone(), NOTHING.into()));
    let changed = wanted.iter().filter(|(key, value)| base.get(*key) != Some(value));
    let changed = changed.map(|(key, value)| {
        (key.clone(), differences(base.get(key).unwrap_or(&Value::Null), value.clone()))
    });
    changed.chain(gone).collect()
}

impl World {
    /// Errands, timers and reports outlive what they name. These parts of the state never do.
    fn check_nothing_gone_is_held(&self) -> Result<(), Invalid> {
        let mut held = Vec::from_iter(self.subjects());
        mentions::collect(&(&self.provinces, &self.lords, &self.villages), &mut held);
        mentions::collect(&(&self.troops, &self.stores, &self.hunger, &self.mines), &mut held);
        let Some(gone) = held.into_iter().find(|held| held.number() > Ids::HIGHEST * 2) else {
            return Ok(());
        };
        let number = u32::MAX - gone.number();
        let message =
            format!("\"#{number}\" is one that no longer exists, and stands where one must");
        Err(Invalid::new(gone.collection(), message))
    }
}
