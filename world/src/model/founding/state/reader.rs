//! Reads back what [`write`](super::writer::write) wrote, or a person wrote like it.

use std::cell::RefCell;
use std::str::Split;

use serde::de::value::{StrDeserializer, U32Deserializer, U64Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

use super::NOTHING;
use crate::prelude::*;
use crate::text::{self, Fault};

/// The number of the id of the type named, which this word stands for.
pub(crate) type Ids<'a> = &'a dyn Fn(&str, &str) -> Result<u32, Invalid>;

pub(super) fn read<T: DeserializeOwned>(value: &Value, ids: Ids) -> Result<T, Invalid> {
    T::deserialize(Reader { source: Source::Value(value), ids }).map_err(Fault::into_invalid)
}

type Words = &'static [&'static str];

#[derive(Clone, Copy)]
struct Reader<'a, 'k> {
    source: Source<'a, 'k>,
    ids: Ids<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a, 'k> {
    /// A null is a field that was left out.
    Value(&'a Value),
    /// What is left of a key.
    Key(&'a RefCell<Split<'k, char>>),
}

impl<'a, 'k> Reader<'a, 'k> {
    pub(super) fn of(self, value: &'a Value) -> Reader<'a, 'k> {
        Reader { source: Source::Value(value), ..self }
    }

    /// One plain value as text, or `blank` if it was left out.
    fn word(self, blank: &str) -> Result<String, Fault> {
        match self.source {
            Source::Value(Value::Null) => Ok(blank.to_owned()),
            Source::Value(Value::String(word)) => Ok(word.clone()),
            Source::Value(compound @ (Value::Array(_) | Value::Object(_))) => {
                Err(Fault::expected("one value", compound))
            }
            Source::Value(plain) => Ok(plain.to_string().trim_end_matches(".0").to_owned()),
            Source::Key(words) => words
                .borrow_mut()
                .next()
                .map(str::to_owned)
                .ok_or_else(|| Fault::new("this key needs more parts, with / between them")),
        }
    }

    /// The parts of a list, or of something with a fixed `length`.
    fn items(self, length: Option<usize>) -> Result<Items<'a, 'k>, Fault> {
        let (list, length) = match (self.source, length) {
            (Source::Key(_), None) => (&[][..], self.word("0")?.parse().map_err(Fault::custom)?),
            (Source::Key(_) | Source::Value(Value::Null), length) => (&[][..], length.unwrap_or(0)),
            (Source::Value(Value::Array(list)), _) if length.is_none_or(|n| n == list.len()) => {
                (&list[..], list.len())
            }
            (Source::Value(other), None) => return Err(Fault::expected("a list", other)),
            (Source::Value(other), Some(n)) => {
                return Err(Fault::expected(&format!("a list of {n}"), other));
            }
        };
        let values = list.iter().chain(std::iter::repeat(&Value::Null));
        let labelled = (0..length).map(|place| place.to_string()).zip(values);
        Ok(Items { reader: self, rest: Box::new(labelled), entry: None })
    }

    fn entries(self) -> Result<impl Iterator<Item = (&'a String, &'a Value)> + use<'a>, Fault> {
        let table = match self.source {
            Source::Value(Value::Object(table)) => Some(table),
            Source::Value(Value::Null) | Source::Key(_) => None,
            Source::Value(other) => return Err(Fault::expected("a table", other)),
        };
        Ok(table.into_iter().flatten())
    }

    /// Every one of `fields`, in order, as the stored form has them.
    fn fields(self, fields: Words) -> Result<Items<'a, 'k>, Fault> {
        let Source::Value(table) = self.source else { return self.items(Some(fields.len())) };
        let is_known = |key: &str| fields.iter().any(|field| Name::same(field, key));
        if let Some((key, _)) = self.entries()?.find(|(key, _)| !is_known(key)) {
            return Err(Fault::unknown_field(key, fields));
        }
        let value = move |field: &&str| {
            (field.to_string(), text::get(table, field).unwrap_or(&Value::Null))
        };
        Ok(Items { reader: self, rest: Box::new(fields.iter().map(value)), entry: None })
    }

    /// The parts of a key have no place of their own.
    fn placed(self, fault: Fault, key: &str) -> Fault {
        if matches!(self.source, Source::Key(_)) { fault } else { fault.under(&key) }
    }
}

macro_rules! plain_values {
    ($($method:ident $visit:ident $blank:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let word = self.word($blank)?;
            visitor.$visit(word.parse().map_err(|error| unfit(&word, &error))?)
        }
    )*};
}

fn unfit(word: &str, error: &dyn std::error::Error) -> Fault {
    Fault::new(format!("{} will not do here: {error}", text::quoted(word)))
}

impl<'de> Deserializer<'de> for Reader<'_, '_> {
    type Error = Fault;

    plain_values! {
        deserialize_bool visit_bool "false", deserialize_char visit_char "\0",
        deserialize_i8 visit_i8 "0", deserialize_i16 visit_i16 "0", deserialize_i32 visit_i32 "0",
        deserialize_i64 visit_i64 "0", deserialize_i128 visit_i128 "0", deserialize_u8 visit_u8 "0",
        deserialize_u16 visit_u16 "0", deserialize_u32 visit_u32 "0", deserialize_u64 visit_u64 "0",
        deserialize_u128 visit_u128 "0", deserialize_f32 visit_f32 "0", deserialize_f64 visit_f64 "0",
    }

    serde::forward_to_deserialize_any! { str string identifier bytes byte_buf ignored_any }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(&self.word("")?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let is_none = match self.source {
            Source::Value(value) => value.is_null() || value == NOTHING,
            Source::Key(words) => words.borrow().clone().next() == Some(NOTHING),
        };
        if is_none {
            self.word("").and_then(|_| visitor.visit_none())
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.word("").and_then(|_| visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if name == "Span" {
            let word = self.word("0")?;
            let millis = word.parse().or_else(|_| word.parse().map(Span::millis));
            visitor.visit_newtype_struct(U64Deserializer::new(millis.map_err(Fault::custom)?))
        } else if name == "LeaderId" || Subject::maker(name).is_some() {
            let id = (self.ids)(name, &self.word("")?).map_err(Fault::custom)?;
            visitor.visit_newtype_struct(U32Deserializer::new(id))
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_seq(self.items(None)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_seq(self.items(Some(length))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let entries = self.entries()?.map(|(key, value)| (key.clone(), value));
        visitor.visit_map(Items { reader: self, rest: Box::new(entries), entry: None })
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Words,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_seq(self.fields(fields)?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Words,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let (typed, content) = match self.source {
            Source::Value(Value::Object(table)) if table.len() == 1 => {
                let (key, content) = table.iter().next().expect("the table has one entry");
                (key.clone(), self.of(content))
            }
            Source::Value(_) => {
                (self.word(variants.first().unwrap_or(&""))?, self.of(&Value::Null))
            }
            Source::Key(_) => (self.word("")?, self),
        };
        let variant = variants.iter().find(|variant| Name::same(variant, &typed));
        let variant = variant.ok_or_else(|| Fault::unknown_variant(&typed, variants))?;
        visitor.visit_enum(Variant(variant, content)).map_err(|fault| content.placed(fault, &typed))
    }
}

/// The parts of a list, a struct or a map, each with its key.
struct Items<'a, 'k> {
    reader: Reader<'a, 'k>,
    rest: Box<dyn Iterator<Item = (String, &'a Value)> + 'a>,
    entry: Option<(String, &'a Value)>,
}

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        let is_in_key = matches!(self.reader.source, Source::Key(_));
        let part = seed.deserialize(if is_in_key { self.reader } else { self.reader.of(value) });
        part.map(Some).map_err(|fault| self.reader.placed(fault, &key))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.entry = self.rest.next();
        let Some((key, _)) = &self.entry else { return Ok(None) };
        let words = RefCell::new(key.split('/'));
        let read = seed.deserialize(Reader { source: Source::Key(&words), ids: self.reader.ids });
        match (read, words.borrow_mut().next()) {
            (Err(fault), _) => Err(fault.under(key)),
            (Ok(_), Some(_)) => Err(Fault::new("this key has too many parts").under(key)),
            (Ok(read), None) => Ok(Some(read)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value) = self.entry.take().expect("serde reads a key before its value");
        seed.deserialize(self.reader.of(value)).map_err(|fault| fault.under(&key))
    }
}

struct Variant<'a, 'k>(&'static str, Reader<'a, 'k>);

impl<'de, 'a, 'k> de::EnumAccess<'de> for Variant<'a, 'k> {
    type Error = Fault;
    type Variant = Reader<'a, 'k>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Reader<'a, 'k>), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'_, '_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Words, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_struct("", fields, visitor)
    }
}
