//! The parts of a list, a table or a choice, as serde asks for them one by one.

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use serde_json::Value;

use super::{Fault, Field, Names, Reader, variant_named};

pub(super) struct Items<'a> {
    pub items: &'a [Value],
    pub next: usize,
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let index = self.next;
        let Some(item) = self.items.get(index) else { return Ok(None) };
        self.next += 1;
        match seed.deserialize(Reader::new(item)) {
            Ok(item) => Ok(Some(item)),
            Err(fault) => Err(fault.under(&index)),
        }
    }
}

/// Which keys a table may have.
#[derive(Clone, Copy)]
pub(super) enum Keys {
    Fields(Names),
    Any,
    /// Any, nulls and doubles included: the table is being copied, and will be read later.
    Verbatim,
}

/// The entries of a table that are still to be read.
#[derive(Clone)]
pub(super) enum Rest<'a> {
    Table(serde_json::map::Iter<'a>),
    Fields(std::slice::Iter<'a, Field<'a>>),
}

impl<'a> Iterator for Rest<'a> {
    type Item = (&'a str, &'a Value);

    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Rest::Table(rest) => rest.next().map(|(key, value)| (&**key, value)),
            Rest::Fields(rest) => rest.next().map(|(key, value)| (&**key, value)),
        }
    }
}

pub(super) struct Entries<'a> {
    pub rest: Rest<'a>,
    pub keys: Keys,
    pub envelope: &'a [&'a str],
    pub current: (&'a str, &'a Value),
}

impl<'a> Entries<'a> {
    fn advance(&mut self) -> Result<Option<Word<'a>>, Fault> {
        for (key, value) in self.rest.by_ref() {
            let is_meant = |name: &&str| name.eq_ignore_ascii_case(key);
            if self.envelope.iter().any(is_meant) {
                continue;
            }
            let word = match self.keys {
                Keys::Fields(fields) => fields.iter().copied().find(is_meant).ok_or_else(|| {
                    Fault::unknown("key", key, &[fields, self.envelope].concat()).under(&key)
                })?,
                Keys::Any | Keys::Verbatim => key,
            };
            // Among amounts a null is a number that got lost, as NaN does on its way into JSON.
            if !value.is_null() || !matches!(self.keys, Keys::Fields(_)) {
                self.current = (key, value);
                return Ok(Some(Word(word)));
            }
        }
        Ok(None)
    }
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(word) = self.advance()? else { return Ok(None) };
        match seed.deserialize(word) {
            Ok(key) => Ok(Some(key)),
            Err(fault) => Err(fault.under(&self.current.0)),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        placed(seed.deserialize(Reader::new(self.current.1)), Some(self.current.0))
    }
}

fn placed<T>(result: Result<T, Fault>, key: Option<&str>) -> Result<T, Fault> {
    match (result, key) {
        (Err(fault), Some(key)) => Err(fault.under(&key)),
        (result, _) => result,
    }
}

/// A variant of an enum, and what was written for it.
pub(super) struct Choice<'a> {
    pub variant: &'static str,
    pub content: Reader<'a>,
    pub key: Option<&'a str>,
}

impl Choice<'_> {
    pub fn bare(typed: &str, variants: Names) -> Result<Choice<'static>, Fault> {
        let variant = variant_named("choice", typed, variants)?;
        Ok(Choice { variant, content: Reader::new(&Value::Null), key: None })
    }
}

impl<'de> EnumAccess<'de> for Choice<'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(Word(self.variant))?, self))
    }
}

impl<'de> VariantAccess<'de> for Choice<'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        if self.content.value.is_null() {
            return Ok(());
        }
        let entries = self.content.entries(Keys::Fields(&[]));
        placed(entries.and_then(|mut entries| entries.advance().map(drop)), self.key)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        placed(seed.deserialize(self.content), self.key)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        placed(self.content.deserialize_tuple(length, visitor), self.key)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Fault> {
        placed(self.content.deserialize_struct("", fields, visitor), self.key)
    }
}

/// A key of a table, or the name of a variant.
struct Word<'a>(&'a str);

macro_rules! numeric_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.0.parse() {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => Err(Fault::new("this key must be a whole number")),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Word<'de> {
    type Error = Fault;

    numeric_keys! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(Choice::bare(self.0, variants)?)
    }
}
