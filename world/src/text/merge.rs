//! Tables whose keys are matched in any letter case.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Name;

/// Lays `over` on `base`: tables are merged key by key, ignoring letter case, and anything else,
/// lists included, is replaced whole. A null changes nothing.
pub fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(over)) => {
            let mut spellings: BTreeMap<_, _> =
                base.keys().map(|key| (Name::fold(key), key.clone())).collect();
            for (key, value) in over.into_iter().filter(|(_, value)| !value.is_null()) {
                // A spelling is matched once, so a key that `over` doubles stays for `read` to refuse.
                let key = match spellings.remove(&Name::fold(&key)) {
                    Some(spelling) => spelling,
                    None if base.contains_key(&key) => key.to_uppercase(),
                    None => key,
                };
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over,
    }
}

/// The value under `key` in `table`, in any letter case. A null counts as absent.
pub fn get<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    let table = table.as_object()?;
    let other_spelling = || table.iter().find(|(k, _)| Name::same(k, key)).map(|(_, value)| value);
    table.get(key).or_else(other_spelling).filter(|value| !value.is_null())
}

/// Removes from `table` the value under `key`, in any letter case. A null counts as absent.
pub fn take(table: &mut Value, key: &str) -> Option<Value> {
    let table = table.as_object_mut()?;
    let spelling = table.keys().find(|k| Name::same(k, key))?.clone();
    table.shift_remove(&spelling).filter(|value| !value.is_null())
}

/// The least that must be [merged](merge) over the table `base` to give `table`.
pub fn changes(base: &Value, table: &Value) -> Value {
    let changed = |(key, value): (&String, &Value)| {
        if !(value.is_object() && base[key].is_object()) {
            return Some((key.clone(), value.clone()));
        }
        Some((key.clone(), changes(&base[key], value))).filter(|(_, inner)| *inner != json!({}))
    };
    let entries = table.as_object().into_iter().flatten();
    entries.filter(|(key, value)| base[key.as_str()] != **value).filter_map(changed).collect()
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn tables_merge_and_lists_are_replaced() {
        let mut base = json!({"units": {"knight": {"hp": 1, "cost": 2, "tags": [1, 2]}}});
        merge(
            &mut base,
            json!({"Units": {"KNIGHT": {"hp": 5, "cost": null, "tags": [3]}, "ox": {}}}),
        );
        assert_eq!(base, json!({"units": {"knight": {"hp": 5, "cost": 2, "tags": [3]}, "ox": {}}}));
    }

    #[test]
    fn a_doubled_key_is_still_doubled_after_merging() {
        let mut base = json!({"hp": 1});
        merge(&mut base, json!({"Hp": 2, "hp": 3}));
        assert!(crate::text::read::<BTreeMap<String, u32>>(&base).is_err());
    }
}
