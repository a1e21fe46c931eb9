//! What a running world names, and so cannot lose from its rules.

use crate::model::World;
use crate::model::founding::state;
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// Each table of named things: the keys that an entry in use cannot lose either, and the fields of
/// [`World`] in which entries are named.
const NAMED_IN: &[(&str, &[&str], &[&str])] = &[
    (
        "units",
        &["castle"],
        &["troops", "works", "castles", "armies", "lords", "scouted", "tournament"],
    ),
    ("goods", &[], &["works", "sites", "forts", "scouted"]),
    ("buildings", &[], &["buildings", "works"]),
    ("research", &[], &["research", "works"]),
    ("cards", &[], &["cards"]),
    ("sites", &["layout", "gold_a_day"], &["sites"]),
    ("pieces", &[], &["castles", "works", "scouted"]),
    ("fort.kinds", &[], &["forts"]),
    ("forts.kinds", &[], &["forts"]),
    ("fort.artillery", &[], &["forts"]),
    ("forts.artillery", &[], &["forts"]),
    ("fort.formations", &[], &["armies"]),
    ("field.promotions", &[], &["troops"]),
    ("field.attributes", &[], &["troops", "tournament"]),
    ("field.leader_promotions", &[], &["troops", "tournament"]),
    ("field.titles", &[], &["troops", "tournament"]),
];

/// Refuses `new` rules that lack something which `world` has. Keys start at the ruleset's root.
pub(super) fn check(world: &World, new: &Ruleset, now: WorldTime) -> Result<(), Invalid> {
    let mut written = None;
    for key in new.lacking(&world.rules) {
        for (table, vital, fields) in NAMED_IN {
            let Some(entry) = key.strip_prefix(&format!("{table}.")) else { continue };
            let owner = vital.iter().find_map(|part| entry.strip_suffix(&format!(".{part}")));
            let name = Key::new(owner.unwrap_or(entry));
            // In quotes, the name of a lord or a place is not taken for the name of a thing.
            let label = |subject| Some(state::label(world, subject).to_string().into());
            let state = written.get_or_insert_with(|| state::write(&state::bare(world), &label));
            let found = fields.iter().find_map(|field| where_named(field, &state[*field], &name));
            let stocked =
                || (*table == "goods").then(|| where_stocked(world, &name, now)).flatten();
            if let Some(place) = found.or_else(stocked) {
                let advice = match *table {
                    "units" => "; to stop more being raised, remove its `recruit`",
                    _ => "",
                };
                let message = format!("the world still has {name}, in {place}{advice}");
                return Err(Invalid::new(key, message));
            }
        }
    }
    Ok(())
}

fn where_named(field: &str, rows: &Value, name: &Key) -> Option<String> {
    let row = rows.as_object()?.iter().find(|(_, row)| names(row, name))?;
    Some(format!("{field} of {}", row.0.replace('/', " ")))
}

fn names(value: &Value, name: &Key) -> bool {
    match value {
        Value::String(word) => word == name.as_str(),
        Value::Array(items) => items.iter().any(|item| names(item, name)),
        Value::Object(table) => {
            // A `name` is that of a lord, a place or a leader.
            let mut entries =
                table.iter().filter(|(key, inner)| *key != "name" || !inner.is_string());
            entries.any(|(key, inner)| key == name.as_str() || names(inner, name))
        }
        _ => false,
    }
}

/// Every village has room for every good, so only what is there or on its way counts.
fn where_stocked(world: &World, good: &Key, now: WorldTime) -> Option<String> {
    let has =
        |purse: &_| world.held(*purse, good, now) > 0 || world.flow(*purse, good).per_day != 0;
    let purse = world.stores.keys().find(has)?;
    Some(format!(
        "stores of {}",
        state::write(&purse, &|subject| Some(state::label(world, subject)))
    ))
}
