//! A replay as one who fought in the battle may see it.

use std::collections::BTreeSet;

use super::Battle;
use crate::prelude::*;

impl Battle {
    /// Takes from this battle's `replay`, as JSON, what `lord` could not have seen: the seed and,
    /// unless the castle was theirs, the traps that never sprang.
    #[doc(hidden)]
    pub fn redact(&self, replay: &mut Value, lord: LordId) {
        crate::text::take(replay, "seed");
        if self.engine() == super::Engine::Castle && self.defender.lord() != Some(lord) {
            forget_unsprung_traps(replay);
        }
    }
}

/// The other pieces are renumbered, since a gap would tell how many traps there were and where.
fn forget_unsprung_traps(replay: &mut Value) {
    let events = replay["events"].as_array().into_iter().flatten();
    let sprung: BTreeSet<u64> =
        events.filter_map(|timed| timed[1]["trap_sprung"]["piece"].as_u64()).collect();
    let Some(pieces) = replay["pieces"].as_array_mut() else { return };
    let mut forgotten = Vec::new();
    for (piece, number) in std::mem::take(pieces).into_iter().zip(0..) {
        if piece["hidden"] == true && !sprung.contains(&number) {
            forgotten.push(number);
        } else {
            pieces.push(piece);
        }
    }
    if !forgotten.is_empty() {
        renumber_pieces(replay, &forgotten);
    }
}

fn renumber_pieces(value: &mut Value, forgotten: &[u64]) {
    /// Every key under which a castle replay names a piece by its number.
    const KEYS: [&str; 4] = ["piece", "on", "fire", "fall"];
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| renumber_pieces(item, forgotten)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match value.as_u64().filter(|_| KEYS.contains(&key.as_str())) {
                    Some(old) => {
                        *value = (old - forgotten.partition_point(|gone| *gone < old) as u64).into()
                    }
                    None => renumber_pieces(value, forgotten),
                }
            }
        }
        _ => {}
    }
}
