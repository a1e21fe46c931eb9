//! The stored shape of a type: every field and variant in it, with its place and its width.
//!
//! It is found by deserializing the type from a source that makes up whatever is asked for, once
//! for each name of each variant. Serde lists aliases among the names, so those that turn out to
//! mean one variant are then given one tag.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

/// One part of a stored value, as the labels of all the parts round it and then its own.
pub type Part = Vec<String>;

/// A text that is a name, a key and a ruleset alike.
const ANY_TEXT: &str = "{}";

pub fn of<T: DeserializeOwned>() -> BTreeSet<Part> {
    let mut survey = Survey { unvisited: vec![vec![]], ..Survey::default() };
    while let Some(goal) = survey.unvisited.pop() {
        survey.goal = goal;
        if let Err(error) = T::deserialize(Probe { survey: &mut survey, at: Vec::new() }) {
            panic!("on the way to {:?}: {error}", survey.goal);
        }
    }
    let tags = survey.tags();
    let relabel = |part: &Part| {
        let label = |end: usize| tags.get(&part[..=end]).unwrap_or(&part[end]).clone();
        (0..part.len()).map(label).collect()
    };
    survey.parts.iter().map(relabel).collect()
}

/// A shape as an indented outline.
pub fn write(parts: &BTreeSet<Part>) -> String {
    parts.iter().map(|part| " ".repeat(part.len() - 1) + part.last().unwrap() + "\n").collect()
}

pub fn read(outline: &str) -> BTreeSet<Part> {
    let mut part = Part::new();
    let parts = outline.lines().map(|line| {
        part.truncate(line.len() - line.trim_start().len());
        part.push(line.trim().to_owned());
        part.clone()
    });
    parts.collect()
}

/// The name in a variant's label, such as `march` in `#018 march`.
pub fn variant(label: &str) -> Option<&str> {
    Some(label.strip_prefix('#')?.split_once(' ')?.1)
}

#[derive(Default)]
struct Survey {
    parts: BTreeSet<Part>,
    /// The variant that this pass is to reach.
    goal: Part,
    unvisited: Vec<Part>,
    /// For each name of a variant, a text that it shares only with that variant's other names.
    meanings: BTreeMap<Part, String>,
}

impl Survey {
    /// For each name of a variant, its true label: the tag that is stored, and all of its names.
    fn tags(&self) -> BTreeMap<Part, String> {
        let mut enums: BTreeMap<&[String], Vec<(&Part, &String)>> = BTreeMap::new();
        for (part, meaning) in &self.meanings {
            enums.entry(&part[..part.len() - 1]).or_default().push((part, meaning));
        }
        let mut tags = BTreeMap::new();
        for (tag, names) in
            enums.values().flat_map(|names| names.chunk_by(|a, b| a.1 == b.1).enumerate())
        {
            let all: Vec<_> = names.iter().filter_map(|(part, _)| variant(part.last()?)).collect();
            let label = format!("#{tag:03} {}", all.join(" | "));
            tags.extend(names.iter().map(|(part, _)| ((*part).clone(), label.clone())));
        }
        tags
    }
}

struct Probe<'a> {
    survey: &'a mut Survey,
    at: Part,
}

impl<'a> Probe<'a> {
    fn within(&mut self, label: String) -> Probe<'_> {
        let at = [&self.at[..], &[label]].concat();
        self.survey.parts.insert(at.clone());
        Probe { survey: self.survey, at }
    }

    fn row(self, labels: impl DoubleEndedIterator<Item = String>) -> Row<'a> {
        Row { probe: self, labels: labels.rev().collect() }
    }
}

macro_rules! leaves {
    ($($method:ident $label:literal $visit:ident($($value:expr)?);)*) => {$(
        fn $method<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
            self.within($label.into());
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    leaves! {
        deserialize_bool "bool" visit_bool(true);
        deserialize_u8 "u8" visit_u8(1);
        deserialize_u16 "u16" visit_u16(1);
        deserialize_u32 "u32" visit_u32(1);
        deserialize_u64 "u64" visit_u64(1);
        deserialize_i8 "i8" visit_i8(1);
        deserialize_i16 "i16" visit_i16(1);
        deserialize_i32 "i32" visit_i32(1);
        deserialize_i64 "i64" visit_i64(1);
        deserialize_i128 "i128" visit_i128(1);
        deserialize_u128 "u128" visit_u128(1);
        deserialize_str "text" visit_str(ANY_TEXT);
        deserialize_string "text" visit_str(ANY_TEXT);
        deserialize_unit "nothing" visit_unit();
    }

    serde::forward_to_deserialize_any! {
        f32 f64 char bytes byte_buf unit_struct identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(de::Error::custom(format!("{:?} is of a type that is not to be stored", self.at)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self.within("maybe".into()))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(self.row(["each".into()].into_iter()))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.row(["key".into(), "value".into()].into_iter()))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        size: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.row((0..size).map(|place| format!("{place:02}"))))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        size: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(size, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let labels = fields.iter().enumerate().map(|(place, field)| format!("{place:02} {field}"));
        visitor.visit_seq(self.row(labels))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        mut self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let label = |tag: usize| format!("#{tag:03} {}", variants[tag]);
        let mut chosen = 0;
        for tag in 0..variants.len() {
            let part = [&self.at[..], &[label(tag)]].concat();
            if self.survey.goal.starts_with(&part) {
                chosen = tag;
            }
            if self.survey.parts.insert(part.clone()) {
                self.survey.unvisited.push(part);
            }
        }
        visitor.visit_enum(Choice { probe: self.within(label(chosen)), name: variants[chosen] })
    }
}

/// The parts of a struct, tuple, list or table.
struct Row<'a> {
    probe: Probe<'a>,
    /// Those still to come, last first.
    labels: Vec<String>,
}

impl<'de> de::SeqAccess<'de> for Row<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.labels.pop().map(|label| seed.deserialize(self.probe.within(label))).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Row<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        Ok(self.next_key_seed(seed)?.expect("a key has a value"))
    }
}

struct Choice<'a> {
    probe: Probe<'a>,
    name: &'a str,
}

impl<'de, 'a> de::EnumAccess<'de> for Choice<'a> {
    type Error = Error;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Probe<'a>), Error> {
        let chosen = seed.deserialize(StrDeserializer::<Error>::new(self.name))?;
        let meaning = format!("{:?}", std::mem::discriminant(&chosen));
        self.probe.survey.meanings.insert(self.probe.at.clone(), meaning);
        Ok((chosen, self.probe))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, size: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(size, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
