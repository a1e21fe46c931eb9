//! Exact totals of every number in many results, whatever their engine.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

/// Results hold at most six decimal places.
const SCALE: f64 = 1e6;

/// A list whose entries are not the same things from one battle to the next.
const UNSUMMED: &str = "damage";

/// The totals at one place in a result, and below it.
#[derive(Default)]
pub(super) struct Sums {
    millionths: Option<i128>,
    words: BTreeMap<String, u64>,
    /// A table's keys, in the order first met, or a list's items.
    parts: Vec<(Option<String>, Sums)>,
}

impl Sums {
    pub fn add(&mut self, result: &impl Serialize) {
        self.add_value(serde_json::to_value(result).unwrap_or_default());
    }

    fn add_value(&mut self, value: Value) {
        match value {
            Value::Null => {}
            Value::Bool(flag) => self.add_millionths(i128::from(flag) * SCALE as i128),
            Value::Number(number) => self.add_millionths(match number.as_i128() {
                Some(whole) => whole * SCALE as i128,
                None => (number.as_f64().unwrap_or_default() * SCALE).round() as i128,
            }),
            Value::String(word) => *self.words.entry(word).or_default() += 1,
            Value::Array(items) => {
                for (place, item) in items.into_iter().enumerate() {
                    self.part(place, None).add_value(item);
                }
            }
            Value::Object(table) => {
                for (place, (key, value)) in table.into_iter().enumerate() {
                    if key != UNSUMMED {
                        self.part(place, Some(key)).add_value(value);
                    }
                }
            }
        }
    }

    fn add_millionths(&mut self, millionths: i128) {
        *self.millionths.get_or_insert(0) += millionths;
    }

    /// The part under `key`, which is most likely at `place`.
    fn part(&mut self, place: usize, key: Option<String>) -> &mut Sums {
        let found = match self.parts.get(place) {
            Some((there, _)) if *there == key => Some(place),
            _ => self.parts.iter().position(|(there, _)| key.is_some() && *there == key),
        };
        let place = found.unwrap_or_else(|| {
            self.parts.push((key, Sums::default()));
            self.parts.len() - 1
        });
        &mut self.parts[place].1
    }

    /// The totals of these results and then the `later` ones.
    pub fn joined(mut self, later: Sums) -> Sums {
        if let Some(millionths) = later.millionths {
            self.add_millionths(millionths);
        }
        for (word, count) in later.words {
            *self.words.entry(word).or_default() += count;
        }
        for (place, (key, sums)) in later.parts.into_iter().enumerate() {
            let part = self.part(place, key);
            *part = std::mem::take(part).joined(sums);
        }
        self
    }

    /// The share of `runs` in which each word stood under `key`.
    pub fn shares(&self, key: &str, runs: u64) -> Value {
        let parts = self.parts.iter().filter(|(there, _)| there.as_deref() == Some(key));
        let words = parts.flat_map(|(_, sums)| &sums.words);
        words.map(|(word, count)| (word.clone(), *count as f64 / runs as f64)).collect()
    }

    /// The mean of each number. One that a result left out counts as 0 there.
    pub fn means(&self, runs: u64) -> Value {
        match (self.millionths, self.parts.first()) {
            (Some(millionths), _) => (millionths as f64 / (SCALE * runs as f64)).into(),
            (None, None) => Value::Null,
            (None, Some((None, _))) => {
                self.parts.iter().map(|(_, sums)| sums.means(runs)).collect()
            }
            (None, Some(_)) => {
                let numeric = self.parts.iter().filter(|(_, sums)| sums.words.is_empty());
                let means = numeric.filter_map(|(key, sums)| {
                    let mean = Some(sums.means(runs)).filter(|mean| !mean.is_null());
                    let counts = key.as_ref()?.ends_with("_by_unit").then(|| Map::new().into());
                    Some((key.clone()?, mean.or(counts)?))
                });
                means.collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn means_count_an_absent_number_as_nought() {
        let [mut first, mut second] = [Sums::default(), Sums::default()];
        first.add(&json!({"winner": "a", "by": {"ox": 1}, "list": [0.1, 4], "fell": true}));
        second
            .add(&json!({"winner": "b", "by": {"elk": 3, "ox": 2}, "list": [0.2], "fell": false}));
        let sums = first.joined(second);
        let means = json!({"by": {"ox": 1.5, "elk": 1.5}, "list": [0.15, 2.0], "fell": 0.5});
        assert_eq!(sums.means(2), means);
        assert_eq!(sums.shares("winner", 2), json!({"a": 0.5, "b": 0.5}));
    }
}
