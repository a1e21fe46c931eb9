//! Comparing a record with what a build of another rules revision makes of its input.

use holdfast_world::Record;
use serde_json::{Value, json};

/// Whether two records say the same, but for their places in their logs, the wording of a refusal,
/// and the revision that a founding or an upgrade names.
pub(super) fn agree(one: &Record, other: &Record) -> bool {
    let may_be_reworded = one.refusal().is_some() || one.sets_rules();
    one.does_the_same_as(other) || may_be_reworded && gist(one) == gist(other)
}

/// The exported form is frozen, so these keys stay where they are.
fn gist(record: &Record) -> [Value; 3] {
    let mut exported = json!(record);
    let blank = |value: &mut Value, key: &str| value.pointer_mut(key).map(Value::take);
    blank(&mut exported, "/input/order/1/refused/message");
    for logged in exported["events"].as_array_mut().into_iter().flatten() {
        blank(logged, "/event/founding/revised/revision");
    }
    ["time", "input", "events"].map(|key| exported[key].take())
}
