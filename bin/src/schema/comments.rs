//! Describing the keys of the rules by the comments that the default rules have on them.

use holdfast_world::Ruleset;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, RawString, Table};

use super::definitions::{Definitions, referred};

/// Describes each table of `rules`, and each key that has no doc comment of its own.
pub(super) fn describe(rules: &mut Value, all: &mut Definitions) {
    let written: DocumentMut = Ruleset::default_text().parse().expect("the default rules are TOML");
    describe_keys(rules, written.as_table(), all);
}

fn describe_keys(schema: &mut Value, table: &Table, all: &mut Definitions) {
    if let Some(name) = referred(schema)
        && let Some(mut target) = all.take(&name)
    {
        describe_keys(&mut target, table, all);
        all.define(&name, target);
    }
    let Some(keys) = schema.get_mut("properties") else { return };
    for (key, item) in table.iter() {
        let Some(schema) = keys.get_mut(key) else { continue };
        let comment = match item {
            Item::Table(inner) => {
                describe_keys(schema, inner, all);
                comment_in(inner.decor().prefix())
            }
            Item::Value(value) if schema.get("description").is_none() => {
                let above = || comment_in(table.key(key)?.leaf_decor().prefix());
                comment_in(value.decor().suffix()).or_else(above)
            }
            _ => None,
        };
        if let Some(comment) = comment {
            schema["description"] = comment.into();
        }
    }
}

/// The comment that ends the `space` before or after something, with no blank line between.
fn comment_in(space: Option<&RawString>) -> Option<String> {
    let lines = space?.as_str()?.lines().rev().map_while(|line| line.trim().strip_prefix('#'));
    let mut lines: Vec<&str> = lines.map(str::trim).collect();
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
