//! The schema of a timer, found by reading one of each kind from nothing and noting what it asks
//! for. Deriving it would not do: `utoipa` takes the parts of a variant such as `Done(id, queue)`
//! for objects.

use serde::de::value::{Error, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use utoipa::PartialSchema;
use utoipa::openapi::schema::{AdditionalProperties, ArrayItems};
use utoipa::openapi::{ArrayBuilder, ObjectBuilder, OneOfBuilder, RefOr, Schema, Type};

use crate::model::AnyTimer;
use crate::prelude::*;

impl PartialSchema for AnyTimer {
    fn schema() -> RefOr<Schema> {
        let (mut reading, mut kinds) = (Reading::default(), OneOfBuilder::new());
        loop {
            AnyTimer::deserialize(&mut reading).expect("a timer holds only ids, numbers and words");
            kinds = kinds.item(reading.take_last());
            if !reading.choose_anew() {
                return Schema::OneOf(kinds.build()).into();
            }
        }
    }
}

impl ToSchema for AnyTimer {}

#[derive(Default)]
struct Reading {
    /// For each enum on the way, the variant to read and those that are left after it.
    choices: Vec<&'static [&'static str]>,
    enums_met: usize,
    /// The schema of each value that has been read, and is not yet part of another.
    read: Vec<Schema>,
}

impl Reading {
    /// Moves on to the next kind of timer, if there is one.
    fn choose_anew(&mut self) -> bool {
        self.enums_met = 0;
        while let Some(variants) = self.choices.pop() {
            if variants.len() > 1 {
                self.choices.push(&variants[1..]);
                return true;
            }
        }
        false
    }

    fn note(&mut self, schema: ObjectBuilder) {
        self.read.push(Schema::Object(schema.build()));
    }

    fn take_last(&mut self) -> Schema {
        self.read.pop().expect("something was read")
    }

    /// Makes the values last read into an object, each under one of `keys`.
    fn gather(&mut self, keys: &[&str]) {
        let closed = Some(AdditionalProperties::<Schema>::FreeForm(false));
        let mut object = ObjectBuilder::new().additional_properties(closed);
        for (key, schema) in keys.iter().zip(self.read.split_off(self.read.len() - keys.len())) {
            object = object.property(*key, schema).required(*key);
        }
        self.note(object);
    }
}

fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

impl<'de> Deserializer<'de> for &mut Reading {
    type Error = Error;

    /// An id gives its kind only to a binary format.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.note(ObjectBuilder::new().schema_type(Type::Integer).minimum(Some(0)));
        visitor.visit_u64(0)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.note(text());
        visitor.visit_str("word")
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = visitor.visit_newtype_struct(&mut *self)?;
        if let Some(kind) = name.strip_suffix("Id") {
            self.read.pop();
            self.note(text().pattern(Some(format!("^{}/[0-9]+$", kind.to_lowercase()))));
        }
        Ok(value)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.enums_met == self.choices.len() {
            self.choices.push(variants);
        }
        let name = self.choices[self.enums_met][0];
        self.enums_met += 1;
        visitor.visit_enum(Variant(self, name))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> de::SeqAccess<'de> for Reading {
    type Error = Error;

    fn next_element_seed<T>(&mut self, seed: T) -> Result<Option<T::Value>, Error>
    where
        T: DeserializeSeed<'de>,
    {
        seed.deserialize(self).map(Some)
    }
}

struct Variant<'a>(&'a mut Reading, &'static str);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.1))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.0.note(text().enum_values(Some([self.1])));
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        let value = seed.deserialize(&mut *self.0)?;
        self.0.gather(&[self.1]);
        Ok(value)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let Variant(reading, name) = self;
        let value = visitor.visit_seq(&mut *reading)?;
        let parts = reading.read.split_off(reading.read.len() - length);
        let list = ArrayBuilder::new().prefix_items(parts).items(ArrayItems::False);
        reading.read.push(Schema::Array(list.min_items(Some(length)).build()));
        reading.gather(&[name]);
        Ok(value)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let value = visitor.visit_seq(&mut *self.0)?;
        self.0.gather(fields);
        self.0.gather(&[self.1]);
        Ok(value)
    }
}
