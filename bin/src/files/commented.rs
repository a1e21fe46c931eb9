//! An edition's default rules as TOML, with the comments that explain each key.

use std::ops::Range;

use holdfast_world::Ruleset;
use serde_json::{Map, Value};
use toml::de::{DeTable, DeValue};

use super::writing::inline;

/// The text of edition 1 with the values of `rules` written in, and then whatever they add.
pub(crate) fn commented(rules: &Ruleset) -> String {
    let first = Ruleset::default_text();
    let written = DeTable::parse(&first).expect("the default rules are TOML");
    let mut edits = Vec::new();
    let added = place(
        &first,
        written.get_ref(),
        [&Ruleset::default().to_json(), &rules.to_json()],
        &mut edits,
    );
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = first.clone();
    edits.into_iter().for_each(|(span, value)| text.replace_range(span, &value));
    if !added.is_empty() {
        text += "\n";
        add_sections(&mut text, written.get_ref(), "", added);
    }
    text
}

/// Finds where each value of `rules` that is not what it `was` stands in `table`, and returns those
/// that stand nowhere. A table in braces is written again whole, since it may lose or gain keys.
fn place(
    text: &str,
    table: &DeTable,
    [was, rules]: [&Value; 2],
    edits: &mut Vec<(Range<usize>, String)>,
) -> Map<String, Value> {
    let mut added = Map::new();
    for (key, value) in rules.as_object().into_iter().flatten().filter(|(k, v)| was[*k] != **v) {
        match table.get(key.as_str()).map(|value| (value.get_ref(), value.span())) {
            Some((DeValue::Table(inner), span)) if !text[span.clone()].starts_with('{') => {
                let rest = place(text, inner, [&was[key], value], edits);
                added.extend((!rest.is_empty()).then(|| (key.clone(), rest.into())));
            }
            Some((_, span)) => edits.push((span, inline(value))),
            None => drop(added.insert(key.clone(), value.clone())),
        }
    }
    added
}

/// Writes each new named thing, such as a unit, as a section of its own.
fn add_sections(text: &mut String, table: &DeTable, above: &str, added: Map<String, Value>) {
    for (key, value) in added {
        match (table.get(key.as_str()).map(|value| value.get_ref()), value) {
            (Some(DeValue::Table(inner)), Value::Object(rest)) => {
                add_sections(text, inner, &format!("{above}{key}."), rest);
            }
            (_, value) => {
                *text += &format!("\n[{above}{key}]\n");
                for (key, value) in value.as_object().into_iter().flatten() {
                    *text += &format!("{key} = {}\n", inline(value));
                }
            }
        }
    }
}
