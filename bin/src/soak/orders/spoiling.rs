//! Making a sound order into one that a careless or hostile client might send.

use holdfast_battle::Dice;
use serde_json::{Value, json};

/// Replaces, removes or respells one value somewhere in `value`.
pub(super) fn spoil(value: &mut Value, dice: &mut Dice) {
    let goes_deeper = dice.below(8) > 0;
    match value {
        Value::Object(table) if !table.is_empty() && goes_deeper => {
            let key = table.keys().nth(dice.below(table.len() as u64) as usize).cloned();
            let key = key.expect("the place is in the table");
            if dice.below(6) == 0 {
                drop(table.shift_remove(&key))
            } else {
                spoil(&mut table[&key], dice)
            }
        }
        Value::Array(items) if !items.is_empty() && goes_deeper => {
            let place = dice.below(items.len() as u64) as usize;
            if dice.below(3) == 0 {
                items.push(items[place].clone())
            } else {
                spoil(&mut items[place], dice)
            }
        }
        Value::String(text) if dice.below(2) == 0 => *text = text.to_uppercase(),
        Value::Number(_) if goes_deeper => {
            let edges = [
                0,
                1,
                -1,
                255,
                65_536,
                u32::MAX.into(),
                1_000_000_000_000,
                1_000_000_000_001,
                i64::MAX,
            ];
            *value = json!(dice.pick(&edges));
        }
        _ => {
            let odd = json!([null, true, 0, 0.5, "", "*", "nobody", "\u{202e}城", "x".repeat(40), [], {}, [[]], {"": 1}]);
            *value = odd.as_array().and_then(|odd| dice.pick(odd)).cloned().unwrap_or_default();
        }
    }
}
