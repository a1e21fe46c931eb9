//! Finding all that still refers to what was removed, so that one error can list it.
//!
//! This only explains a refusal. A reference that is not known here is refused all the same, alone,
//! by the check of its own table.

use crate::prelude::*;
use crate::text::{self, Cut};

/// Tables of named things, and how the keys that refer to their entries end. Such a key holds one
/// name, a list of names, or a table by name.
const REFERENCES: &[(&[&str], &[&str])] = &[
    (
        &["units"],
        &[
            "troops",
            "garrison",
            "raiders",
            "steward.commanders",
            "sites.*.leader",
            "scouting.unit",
            "castle.swordsmen",
            "castle.pikemen",
            "research.*.units",
            "research.*.training",
        ],
    ),
    (
        &["goods"],
        &["cost", "units.*.upkeep", "produces", "production", "hoard", "prices", "start.stores"],
    ),
    (&["buildings", "research"], &["needs", "start.buildings", "steward.buildings"]),
    (&["layouts"], &["layout", "siege.camp", "steward.castle"]),
    (&["pieces"], &["masonry.pieces", "layouts.*.pieces.*.kind"]),
    (&["fort.kinds"], &["forts.kinds"]),
    (&["fort.artillery"], &["forts.artillery"]),
    (&["field.weapons"], &["field.weapon"]),
    (&["field.armours"], &["field.armour"]),
    (&["castle.projectiles"], &["projectile"]),
    (&["skirmish.units"], &["skirmish.army", "abilities.*.unit"]),
    (&["skirmish.abilities"], &["units.*.abilities"]),
    (&["skirmish.structures"], &["trained_at"]),
];

/// Why changes to rules were refused.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The place among the overlays of the one at fault, if only one can be.
    pub overlay: Option<usize>,
    /// What is wrong.
    pub invalid: Invalid,
    /// The dotted keys that still refer to what was removed, if that is what is wrong.
    pub references: Vec<String>,
}

impl From<Invalid> for Misfit {
    fn from(invalid: Invalid) -> Misfit {
        Misfit { overlay: None, invalid, references: Vec::new() }
    }
}

impl From<Misfit> for Invalid {
    fn from(Misfit { invalid, references, .. }: Misfit) -> Invalid {
        let colon = if references.is_empty() { "" } else { ": " };
        Invalid::new(invalid.key, format!("{}{colon}{}", invalid.message, references.join(", ")))
    }
}

/// The refusal of `rules`, if they refer to things that `cuts` took away. Each cut comes with the
/// place of its overlay, and `existed` says whether a dotted key was there to be taken.
pub(super) fn dangling(
    rules: &Value,
    cuts: &[(usize, Cut)],
    existed: impl Fn(&str) -> bool,
) -> Option<Misfit> {
    let (mut blamed, mut removed, mut references) = (None, Vec::new(), Vec::new());
    each_name(rules, &mut Vec::new(), &mut |place, name, key| {
        let refers = |ending: &&str| ends_with(place, ending);
        for (tables, _) in REFERENCES.iter().filter(|(_, endings)| endings.iter().any(refers)) {
            let entries = || tables.iter().map(|table| format!("{table}.{name}"));
            if entries().any(|entry| text::find(rules, &entry).is_some()) {
                continue;
            }
            for entry in entries().filter(|entry| existed(entry)) {
                let Some(cut) = cuts.iter().rfind(|(_, cut)| cut.covers(&entry)) else { continue };
                blamed.get_or_insert(cut);
                references.push(key());
                if !removed.contains(&entry) {
                    removed.push(entry);
                }
            }
        }
    });
    let (overlay, cut) = blamed?;
    let message =
        format!("these still refer to {}, so change or remove them too", removed.join(", "));
    let invalid = Invalid::new(&cut.written_at, message);
    Some(Misfit { overlay: Some(*overlay), invalid, references })
}

fn ends_with(place: &[String], ending: &str) -> bool {
    let mut parts = place.iter().rev();
    ending
        .rsplit('.')
        .all(|wanted| parts.next().is_some_and(|it| wanted == "*" || Name::same(it, wanted)))
}

type Visit<'a> = dyn FnMut(&[String], &str, &dyn Fn() -> String) + 'a;

/// Visits each word and key in `value`, with the place of what holds it and its own dotted key.
fn each_name(value: &Value, place: &mut Vec<String>, visit: &mut Visit) {
    let mut enter = |part: String, name: Option<&str>, inner: Option<&Value>| {
        if let Some(name) = name {
            visit(place, name, &|| format!("{}.{name}", place.join(".")));
        }
        if let Some(inner) = inner {
            place.push(part);
            each_name(inner, place, visit);
            place.pop();
        }
    };
    match value {
        Value::Object(table) => {
            table.iter().for_each(|(key, inner)| enter(key.clone(), Some(key), Some(inner)));
        }
        Value::Array(items) => {
            for (n, item) in items.iter().enumerate() {
                enter(n.to_string(), item.as_str(), Some(item).filter(|item| !item.is_string()));
            }
        }
        Value::String(name) => visit(place, name, &|| place.join(".")),
        _ => {}
    }
}
