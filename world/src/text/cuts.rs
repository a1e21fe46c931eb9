//! The keys `remove` and `replace`, which take away what merging alone would keep.

use holdfast_battle::Invalid;
use serde_json::Value;

use super::{Fault, Name, get, take};

/// One entry of a `remove` or `replace` list.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    /// Whether the table is emptied, for what is given in its place, or the key is taken away.
    pub replaces: bool,
    /// The dotted key of what is cut.
    pub target: String,
    /// The dotted key of the entry itself.
    pub written_at: String,
}

impl Cut {
    /// Takes the lists out of `table` and all tables in it. Each names keys from where it stands.
    pub fn take_all(table: &mut Value) -> Result<Vec<Cut>, Invalid> {
        let mut cuts = Vec::new();
        for (word, replaces) in [("replace", true), ("remove", false)] {
            // Anything else is a thing that has this name, and not a list of keys.
            let targets: Vec<String> = match get(table, word) {
                Some(Value::String(one)) => vec![one.clone()],
                Some(list @ Value::Array(items))
                    if !items.first().is_some_and(Value::is_number) =>
                {
                    super::read(list).map_err(|fault| fault.under(word))?
                }
                _ => continue,
            };
            take(table, word);
            if get(table, word).is_some() {
                return Err(Fault::doubled(word).into_invalid());
            }
            let cut = |(n, target)| Cut { replaces, target, written_at: format!("{word}.{n}") };
            cuts.extend(targets.into_iter().enumerate().map(cut));
        }
        for (key, inner) in table.as_object_mut().into_iter().flatten() {
            let within = Cut::take_all(inner).map_err(|fault| fault.under(key))?;
            cuts.extend(within.into_iter().map(|cut| Cut {
                target: format!("{key}.{}", cut.target),
                written_at: format!("{key}.{}", cut.written_at),
                ..cut
            }));
        }
        Ok(cuts)
    }

    /// Whether it cuts the dotted `key`, or a table that holds it.
    pub fn covers(&self, key: &str) -> bool {
        is_within(key, &self.target)
    }

    /// Makes the cut in `table`, and says whether there was anything to cut.
    pub fn make(&self, table: &mut Value) -> bool {
        cut_out(table, &self.target, self.replaces)
    }
}

/// Whether the dotted `key` is `table` or lies under it, in any letter case.
pub fn is_within(key: &str, table: &str) -> bool {
    let (key, table) = (Name::fold(key), Name::fold(table));
    key.strip_prefix(&*table).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The ways to part a dotted key into a name, which may itself hold dots, and the rest.
fn partings(key: &str) -> impl Iterator<Item = (&str, &str)> {
    const MOST_DOTS_TRIED: usize = 40;
    key.match_indices('.').take(MOST_DOTS_TRIED).map(|(at, _)| (&key[..at], &key[at + 1..]))
}

fn is_word(item: &Value, word: &str) -> bool {
    item.as_str().is_some_and(|item| Name::same(item, word))
}

/// The value at the dotted `key`, which may end in a word of a list.
pub fn find<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    if let Value::Array(items) = table {
        let numbered = || {
            let (number, rest) = key.split_once('.')?;
            find(items.get(number.parse::<usize>().ok()?)?, rest)
        };
        return items.iter().find(|item| is_word(item, key)).or_else(numbered);
    }
    get(table, key).or_else(|| partings(key).find_map(|(name, rest)| find(get(table, name)?, rest)))
}

/// The value under `key`, in any letter case.
pub(crate) fn get_mut<'a>(table: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    let mut entries = table.as_object_mut()?.iter_mut();
    entries.find(|(spelling, _)| Name::same(spelling, key)).map(|(_, value)| value)
}

fn cut_out(table: &mut Value, key: &str, empties: bool) -> bool {
    if let Value::Array(items) = table {
        return items.extract_if(.., |item| is_word(item, key)).count() > 0;
    }
    match get_mut(table, key) {
        Some(Value::Object(inner)) if empties => inner.clear(),
        Some(_) => drop(take(table, key)),
        None => {
            return partings(key).any(|(name, rest)| {
                get_mut(table, name).is_some_and(|inner| cut_out(inner, rest, empties))
            });
        }
    }
    true
}

/// The fault of a dotted `key` that is not in `table`, with the nearest name where it goes astray.
pub(crate) fn astray(table: &Value, key: &str) -> String {
    if let Some((name, rest, inner)) = partings(key).find_map(|(n, r)| Some((n, r, get(table, n)?)))
    {
        return format!("in {name}, {}", astray(inner, rest)).replacen(", in ", ".", 1);
    }
    let keys = table.as_object().into_iter().flat_map(|table| table.keys().map(String::as_str));
    let words = table.as_array().into_iter().flatten().filter_map(Value::as_str);
    Invalid::unknown("", "key", key.split('.').next().unwrap_or(key), keys.chain(words)).message
}

/// The dotted keys of `base` that `table` lacks: what must be removed before merging
/// its [changes](super::changes).
pub fn missing(base: &Value, table: &Value) -> Vec<String> {
    let entries = base.as_object().filter(|_| table.is_object()).into_iter().flatten();
    let lacking = entries.flat_map(|(key, was)| match get(table, key) {
        None if was.is_null() => Vec::new(),
        None => vec![key.clone()],
        Some(is) => missing(was, is).iter().map(|inner| format!("{key}.{inner}")).collect(),
    });
    lacking.collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_name_may_hold_dots_or_be_remove() {
        let mut table = json!({"a": {"Remove": ["st. ives.x", "list.B"], "replace": 3}});
        let cuts = Cut::take_all(&mut table).unwrap();
        assert_eq!(table, json!({"a": {"replace": 3}}));
        let mut base = json!({"a": {"St. Ives": {"x": 1, "y": 2}, "list": ["b", "c", "b"]}});
        assert!(cuts.iter().all(|cut| cut.make(&mut base)));
        assert_eq!(base, json!({"a": {"St. Ives": {"y": 2}, "list": ["c"]}}));
    }
}
