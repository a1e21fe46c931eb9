//! The words of a ruleset.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use holdfast_world::Ruleset;
use serde_json::Value;

/// The keys of each table in a ruleset, by the table's own name, however deep it lies.
#[derive(Debug, Default)]
pub(in crate::soak) struct Lore(BTreeMap<String, Vec<String>>);

impl Lore {
    /// The lore of `rules`. That of the last few rulesets is kept.
    pub fn of(rules: &Ruleset) -> Arc<Lore> {
        const KEPT: usize = 8;
        static KNOWN: Mutex<Vec<(Ruleset, Arc<Lore>)>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, lore)) = known.iter().find(|(known, _)| known == rules) {
            return lore.clone();
        }
        let lore = Arc::new(Lore::gather(&rules.to_json()));
        known.truncate(KEPT);
        known.insert(0, (rules.clone(), lore.clone()));
        lore
    }

    /// Of two tables with one name, the one nearer the top is meant.
    fn gather(rules: &Value) -> Lore {
        let (mut lore, mut level) = (Lore::default(), vec![rules]);
        while !level.is_empty() {
            let entries = level.into_iter().filter_map(Value::as_object).flatten();
            let tables: Vec<_> = entries
                .filter_map(|(name, value)| Some((name, value, value.as_object()?)))
                .collect();
            for (name, _, table) in &tables {
                lore.0.entry(name.to_string()).or_insert_with(|| table.keys().cloned().collect());
            }
            level = tables.into_iter().map(|(_, value, _)| value).collect();
        }
        lore
    }

    /// The keys of the table called `name`.
    pub fn keys(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    /// The keys of the table that a field is named after: those of `units` for `unit`.
    pub fn keys_for(&self, field: &str) -> &[String] {
        let stem = field.strip_suffix('y').unwrap_or(field);
        let names = [format!("{field}s"), format!("{stem}ies"), field.to_owned()];
        names.iter().map(|name| self.keys(name)).find(|keys| !keys.is_empty()).unwrap_or(&[])
    }
}
