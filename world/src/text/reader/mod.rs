//! A lenient deserializer over a JSON value.
//!
//! It is instantiated for every type that people write, so each generic method only hands over to
//! a plain function.

mod parts;

use std::collections::BTreeSet;

use holdfast_battle::Invalid;
use serde::de::{DeserializeOwned, Deserializer, Visitor};
use serde_json::{Number, Value};

use self::parts::{Choice, Entries, Items, Keys, Rest};
use super::fault::Fault;
use super::fields::Field;
use super::{Fields, Name, get};

/// Reads `value` as a `T`.
///
/// Keys and choices may be in any letter case, `5.0` stands for 5, and a null field is absent.
/// Unknown and doubled keys are errors. The error's key is the dotted place of the fault.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Invalid> {
    T::deserialize(Reader::new(value)).map_err(Fault::into_invalid)
}

/// Reads an enum from a table that names the variant under the key `envelope[0]`, beside the
/// variant's own keys: `{"command": "recall", "army": "first"}`. The other keys in `envelope` are
/// passed over.
pub fn read_tagged<T: DeserializeOwned>(value: &Value, envelope: &[&str]) -> Result<T, Invalid> {
    T::deserialize(Reader { envelope, ..Reader::new(value) }).map_err(Fault::into_invalid)
}

impl Fields<'_> {
    /// [`read`]s them as a struct.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        let reader = Reader { fields: Some(&self.0), ..Reader::new(&Value::Null) };
        T::deserialize(reader).map_err(Fault::into_invalid)
    }
}

type Names = &'static [&'static str];

#[derive(Clone, Copy)]
struct Reader<'a> {
    value: &'a Value,
    /// A table that stands in place of `value`.
    fields: Option<&'a [Field<'a>]>,
    envelope: &'a [&'a str],
}

impl<'a> Reader<'a> {
    fn new(value: &'a Value) -> Reader<'a> {
        Reader { value, fields: None, envelope: &[] }
    }

    fn whole(self, least: i128, most: i128) -> Result<i128, Fault> {
        let Value::Number(number) = self.value else {
            return Err(Fault::expected("a whole number", self.value));
        };
        let size = number.as_f64().unwrap_or_default();
        let problem = match exactly_whole(number) {
            Some(whole) if (least..=most).contains(&whole) => return Ok(whole),
            _ if size < 0.0 && least == 0 => "is negative; give 0 or more".to_owned(),
            _ if size.fract() != 0.0 => "has a fraction; give a whole number".to_owned(),
            _ if size < 0.0 => format!("is too small; the least is {least}"),
            _ if size >= most as f64 => format!("is too large; the most is {most}"),
            _ => "is too large to be exact; write it out in digits".to_owned(),
        };
        Err(Fault::new(format!("{number} {problem}")))
    }

    fn items(self, length: Option<usize>) -> Result<Items<'a>, Fault> {
        match (self.value.as_array(), length) {
            (None, _) => Err(Fault::expected("a list", self.value)),
            (Some(items), Some(length)) if items.len() != length => Err(Fault::new(format!(
                "expected a list of {length}, but this one has {}",
                items.len()
            ))),
            (Some(items), _) => Ok(Items { items, next: 0 }),
        }
    }

    fn entries(self, keys: Keys) -> Result<Entries<'a>, Fault> {
        let rest = match (self.fields, self.value) {
            (Some(fields), _) => Rest::Fields(fields.iter()),
            (None, Value::Object(table)) => Rest::Table(table.iter()),
            (None, other) => return Err(Fault::expected("a table", other)),
        };
        if !matches!(keys, Keys::Verbatim) {
            refuse_doubled(rest.clone().map(|(key, _)| key))?;
        }
        Ok(Entries { rest, keys, envelope: self.envelope, current: ("", &Value::Null) })
    }

    fn choice(self, variants: Names) -> Result<Choice<'a>, Fault> {
        match (self.value, self.envelope.first()) {
            (Value::Object(_), Some(tag)) => {
                let variant = match get(self.value, tag) {
                    Some(Value::String(typed)) => variant_named(tag, typed, variants),
                    Some(other) => Err(Fault::expected("a name", other)),
                    None => Err(Fault::new("this key is missing")),
                };
                Ok(Choice { variant: variant.map_err(|f| f.under(tag))?, content: self, key: None })
            }
            (other, Some(_)) => Err(Fault::expected("a table", other)),
            (Value::String(typed), None) => Choice::bare(typed, variants),
            (Value::Object(table), None) if table.len() == 1 => {
                let (key, content) = table.iter().next().expect("the table has one entry");
                let variant = variant_named("choice", key, variants)?;
                Ok(Choice { variant, content: Reader::new(content), key: Some(key) })
            }
            (other, None) => {
                Err(Fault::expected(&format!("one of {}", variants.join(", ")), other))
            }
        }
    }
}

fn exactly_whole(number: &Number) -> Option<i128> {
    const LARGEST_EXACT_DOUBLE: f64 = (1u64 << 53) as f64;
    number.as_i128().or_else(|| {
        let double = number.as_f64()?;
        (double.fract() == 0.0 && double.abs() <= LARGEST_EXACT_DOUBLE).then_some(double as i128)
    })
}

fn refuse_doubled<'a>(mut keys: impl Iterator<Item = &'a str> + Clone) -> Result<(), Fault> {
    let is_folded = |key: &str| key.bytes().all(|b| b.is_ascii() && !b.is_ascii_uppercase());
    if keys.clone().all(is_folded) {
        return Ok(());
    }
    let mut seen = BTreeSet::new();
    match keys.find(|key| !seen.insert(Name::fold(key))) {
        Some(key) => Err(Fault::doubled(key)),
        None => Ok(()),
    }
}

/// Spaces and hyphens stand for underscores in a choice.
fn variant_named(what: &str, typed: &str, variants: Names) -> Result<&'static str, Fault> {
    let loose = |b: u8| if matches!(b, b' ' | b'-') { b'_' } else { b.to_ascii_lowercase() };
    let word = Name::fold(typed.trim());
    let is_meant = |name: &&str| {
        name.len() == word.len() && name.bytes().map(loose).eq(word.bytes().map(loose))
    };
    variants.iter().copied().find(is_meant).ok_or_else(|| Fault::unknown(what, typed, variants))
}

macro_rules! whole_numbers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.whole(<$type>::MIN.into(), <$type>::MAX.into())? as $type)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'de> {
    type Error = Fault;

    whole_numbers! {
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32, deserialize_u64 visit_u64 u64,
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32, deserialize_i64 visit_i64 i64,
    }

    serde::forward_to_deserialize_any! {
        i128 u128 f32 f64 char bytes byte_buf unit unit_struct identifier
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match exactly_whole(number) {
                Some(whole) if whole >= 0 => visitor.visit_u64(whole as u64),
                Some(whole) => visitor.visit_i64(whole as i64),
                None => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => visitor.visit_seq(Items { items, next: 0 }),
            Value::Object(_) => visitor.visit_map(self.entries(Keys::Verbatim)?),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            other => Err(Fault::expected("true or false", other)),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value {
            Value::String(text) => visitor.visit_borrowed_str(text),
            other => Err(Fault::expected("text in quotes", other)),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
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
        visitor.visit_map(self.entries(Keys::Any)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_map(self.entries(Keys::Fields(fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.choice(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}

#[cfg(test)]
mod tests;
