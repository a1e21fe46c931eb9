//! The JSON Schemas of the rules: whole, and as the changes that are laid over them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use utoipa::PartialSchema;
use utoipa::openapi::schema::AdditionalProperties;
use utoipa::openapi::{
    ArrayBuilder, Object, ObjectBuilder, OneOfBuilder, Ref, RefOr, Schema, Type,
};

use super::Ruleset;
use super::book::TABLES;
use super::bots::BotRules;
use super::overlay::WITH_MODELS;
use crate::prelude::*;

/// Schemas by name, as OpenAPI lists its components.
pub(super) type Components = Vec<(String, RefOr<Schema>)>;

/// The keys that any table of changes may have, each with the name and description of its schema.
const CUTS: [(&str, &str, &str); 2] = [
    ("remove", "KeysToRemove", "Keys to take away, from this table down."),
    (
        "replace",
        "KeysToReplace",
        "Tables to empty first, so that what is given stands in their place.",
    ),
];

/// One key at the top of a ruleset.
pub(super) struct TableSchema {
    pub name: &'static str,
    schema: fn() -> RefOr<Schema>,
    components: fn(&mut Components),
}

impl TableSchema {
    pub const fn of<T: ToSchema>(name: &'static str) -> TableSchema {
        TableSchema { name, schema: T::schema, components: T::schemas }
    }
}

/// Adds `T`, and all that it refers to.
pub(super) fn collect<T: ToSchema>(components: &mut Components) {
    components.push((T::name().into(), T::schema()));
    T::schemas(components);
}

/// A table with any keys, each of which holds what the component called `entry` describes.
pub(super) fn by_name(entry: &str) -> RefOr<Schema> {
    ObjectBuilder::new().additional_properties(Some(Ref::from_schema_name(entry))).into()
}

/// The schema of `bots.styles`.
pub(super) fn styles() -> Object {
    let mut table = Object::default();
    table.description = Some("Changes to `[bots]`, by which some bots play: any JSON.".into());
    table.additional_properties = Some(Box::new(AdditionalProperties::FreeForm(true)));
    table
}

/// It describes [`Ruleset::to_json`], and not the text that is stored.
#[doc(hidden)]
impl PartialSchema for Ruleset {
    fn schema() -> RefOr<Schema> {
        let whole = ObjectBuilder::new()
            .description(Some("Every number of the game."))
            .additional_properties(Some(AdditionalProperties::<Schema>::FreeForm(false)));
        let add = |whole: ObjectBuilder, table: &TableSchema| {
            whole.property(table.name, (table.schema)()).required(table.name)
        };
        TABLES.iter().fold(whole, add).into()
    }
}

#[doc(hidden)]
impl ToSchema for Ruleset {
    fn schemas(components: &mut Components) {
        TABLES.iter().for_each(|table| (table.components)(components));
    }
}

/// Stands in schemas for the changes that [`Ruleset::merged`] takes.
#[derive(Debug)]
pub struct Overlay;

impl PartialSchema for Overlay {
    fn schema() -> RefOr<Schema> {
        Loosening::of_the_rules().0
    }
}

impl ToSchema for Overlay {
    fn name() -> Cow<'static, str> {
        "RulesOverlay".into()
    }

    fn schemas(components: &mut Components) {
        let Loosening { whole, loosened } = Loosening::of_the_rules().1;
        components.extend(whole.into_iter().chain(loosened));
        let key = || ObjectBuilder::new().schema_type(Type::String);
        for (_, name, description) in CUTS {
            let keys = OneOfBuilder::new().item(ArrayBuilder::new().items(key())).item(key());
            components.push((name.into(), keys.description(Some(description)).into()));
        }
    }
}

/// Turns the schemas of whole tables into those of changes to them, in which every key is optional.
/// A list is replaced whole, so the tables in one stay as they are.
struct Loosening {
    whole: BTreeMap<String, RefOr<Schema>>,
    loosened: BTreeMap<String, RefOr<Schema>>,
}

impl Loosening {
    fn of_the_rules() -> (RefOr<Schema>, Loosening) {
        let mut whole = Components::new();
        Ruleset::schemas(&mut whole);
        collect::<BotRules>(&mut whole);
        let mut all = Loosening { whole: whole.into_iter().collect(), loosened: BTreeMap::new() };
        let mut root = Ruleset::schema();
        if let Some(top) = table_in(&mut root) {
            top.description = Some("Changes to the rules, merged over them key by key.".into());
            top.properties.insert("bots".into(), Ref::from_schema_name(BotRules::name()).into());
        }
        all.loosen(&mut root, "");
        (root, all)
    }

    /// `path` is the dotted key of what `schema` describes, with `*` for any name.
    fn loosen(&mut self, schema: &mut RefOr<Schema>, path: &str) {
        match schema {
            RefOr::Ref(reference) => self.redirect(reference, path),
            RefOr::T(Schema::OneOf(choice)) => {
                choice.default = None;
                choice.items.iter_mut().for_each(|item| self.loosen(item, path));
            }
            RefOr::T(Schema::Array(list)) => list.default = None,
            RefOr::T(Schema::Object(object)) => {
                // What is left out keeps the value that it has, whatever a new table would start with.
                object.default = None;
                if is_table(object) {
                    self.loosen_table(object, path);
                }
            }
            RefOr::T(_) => {}
        }
    }

    /// Points a reference to a table at the changes to that table.
    fn redirect(&mut self, reference: &mut Ref, path: &str) {
        let name = reference.ref_location.rsplit('/').next().unwrap_or_default();
        let changes = format!("{name}Changes");
        if !self.loosened.contains_key(&changes) {
            let Some(mut table) = self.whole.get(name).cloned() else { return };
            if table_in(&mut table).is_none() {
                return;
            }
            // It holds the place, since a table may lead back to itself.
            self.loosened.insert(changes.clone(), table.clone());
            self.loosen(&mut table, path);
            self.loosened.insert(changes.clone(), table);
        }
        reference.ref_location = Ref::from_schema_name(changes).ref_location;
    }

    fn loosen_table(&mut self, table: &mut Object, path: &str) {
        let under = |key: &str| format!("{path}.{key}").trim_start_matches('.').to_owned();
        if path == "bots.styles" {
            table.description = Some("Changes to `[bots]`, by which some bots play.".into());
            let style = Ref::from_schema_name(BotRules::name());
            table.additional_properties = Some(Box::new(style.into()));
        }
        table.required.clear();
        admit_cuts(table);
        for (key, schema) in &mut table.properties {
            self.loosen(schema, &under(key));
        }
        if let Some(AdditionalProperties::RefOr(entry)) = table.additional_properties.as_deref_mut()
        {
            self.loosen(entry, &under("*"));
        }
        for (word, name, _) in CUTS {
            table.properties.insert(word.into(), Ref::from_schema_name(name).into());
        }
        if WITH_MODELS.iter().any(|models| format!("{}.*", models.join(".")) == path) {
            let description = Some("Another entry of this table, of which this starts as a copy.");
            let model = ObjectBuilder::new().schema_type(Type::String).description(description);
            table.properties.insert("like".into(), model.into());
        }
    }
}

fn is_table(object: &Object) -> bool {
    !object.properties.is_empty() || object.additional_properties.is_some()
}

fn table_in(schema: &mut RefOr<Schema>) -> Option<&mut Object> {
    match schema {
        RefOr::T(Schema::Object(object)) if is_table(object) => Some(object),
        _ => None,
    }
}

/// Lifts any limit on the keys of `table` that would bar `remove` and `replace`.
fn admit_cuts(table: &mut Object) {
    let Some(Schema::Object(mut keys)) = table.property_names.take().map(|keys| *keys) else {
        return;
    };
    if let Some(pattern) = &mut keys.pattern {
        pattern.push_str("|^(remove|replace)$");
        table.property_names = Some(Box::new(Schema::Object(keys)));
    } else if let Some(words) = keys.enum_values {
        let closed = Box::new(AdditionalProperties::FreeForm(false));
        let entry = table.additional_properties.replace(closed).map(|entry| *entry);
        if let Some(AdditionalProperties::RefOr(entry)) = entry {
            let words = words.iter().filter_map(Value::as_str);
            table.properties.extend(words.map(|word| (word.to_owned(), entry.clone())));
        }
    }
}
