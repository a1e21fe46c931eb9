//! Any part of the state as a JSON value that people can read.
//!
//! An id is written as its holder's name and a time as a duration. A field that is 0, false, empty
//! or none is left out. A key of several parts is those parts with `/` between them.

use std::fmt;

use serde::ser;
use serde_json::Map;

use super::NOTHING;
use crate::prelude::*;

/// What stands for a subject, or nothing if all mention of it is to be dropped.
pub(crate) type Labels<'a> = &'a dyn Fn(Subject) -> Option<Value>;

/// `value` as text. An entry of a list or table that mentions a dropped subject is left out.
pub(crate) fn write(value: &impl Serialize, labels: Labels) -> Value {
    let written = value.serialize(Writer { labels, in_key: false });
    written.map_or(Value::Null, |written| written.value)
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    labels: Labels<'a>,
    in_key: bool,
}

struct Written {
    value: Value,
    /// Whether it is what a field that is left out reads as.
    is_blank: bool,
}

/// The value mentions a subject that is dropped.
#[derive(Debug, thiserror::Error)]
#[error("dropped")]
struct Dropped;

impl ser::Error for Dropped {
    fn custom<T: fmt::Display>(_: T) -> Dropped {
        Dropped
    }
}

type Writing = Result<Written, Dropped>;

fn stated(value: impl Into<Value>) -> Written {
    Written { value: value.into(), is_blank: false }
}

/// The words of `value`, which was written as a key.
fn words(value: Value) -> String {
    match value {
        Value::String(word) => word,
        other => other.to_string(),
    }
}

impl<'a> Writer<'a> {
    fn parts(self, variant: Option<&'static str>) -> Result<Parts<'a>, Dropped> {
        let (items, fields) = Default::default();
        Ok(Parts { writer: self, variant, items, fields, key: None, is_blank: true })
    }

    fn tagged(self, variant: &str, content: Value) -> Written {
        match self.in_key {
            true => stated(format!("{variant}/{}", words(content))),
            false => stated(json!({ variant: content })),
        }
    }
}

macro_rules! plain_values {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, plain: $type) -> Writing {
            Ok(Written { is_blank: plain == <$type>::default(), value: json!(plain) })
        }
    )*};
}

macro_rules! compounds {
    ($($kind:ident $method:ident($($ignored:ty),*) $(as $variant:ident)?;)*) => {$(
        type $kind = Parts<'a>;
        fn $method(
            self,
            $(_: $ignored,)*
            $($variant: &'static str, _: usize)?
        ) -> Result<Parts<'a>, Dropped> {
            self.parts(None$(.or(Some($variant)))?)
        }
    )*};
}

impl<'a> ser::Serializer for Writer<'a> {
    type Ok = Written;
    type Error = Dropped;

    plain_values! {
        serialize_bool bool, serialize_char char, serialize_str &str, serialize_bytes &[u8],
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_f32 f32, serialize_f64 f64,
    }

    compounds! {
        SerializeSeq serialize_seq(Option<usize>);
        SerializeMap serialize_map(Option<usize>);
        SerializeTuple serialize_tuple(usize);
        SerializeTupleStruct serialize_tuple_struct(&'static str, usize);
        SerializeStruct serialize_struct(&'static str, usize);
        SerializeTupleVariant serialize_tuple_variant(&'static str, u32) as variant;
        SerializeStructVariant serialize_struct_variant(&'static str, u32) as variant;
    }

    /// The stored form is the one that every part of the state is sure to come back from.
    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_i128(self, number: i128) -> Writing {
        self.serialize_str(&number.to_string())
    }

    fn serialize_u128(self, number: u128) -> Writing {
        self.serialize_str(&number.to_string())
    }

    fn serialize_none(self) -> Writing {
        Ok(Written { value: NOTHING.into(), is_blank: true })
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Writing {
        match value.serialize(self) {
            Err(Dropped) if !self.in_key => self.serialize_none(),
            written => Ok(stated(written?.value)),
        }
    }

    fn serialize_unit(self) -> Writing {
        Ok(Written { value: true.into(), is_blank: true })
    }

    fn serialize_unit_struct(self, _: &'static str) -> Writing {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Writing {
        Ok(stated(variant))
    }

    fn serialize_newtype_struct<T: ?Sized + Serialize>(
        self,
        name: &'static str,
        inner: &T,
    ) -> Writing {
        let written = inner.serialize(self)?;
        match (Subject::maker(name), written.value.as_u64()) {
            (Some(subject), Some(id)) => {
                (self.labels)(subject(id as u32)).map(stated).ok_or(Dropped)
            }
            (_, Some(millis))
                if matches!(name, "Span" | "WorldTime") && millis <= Span::LONGEST.millis() =>
            {
                Ok(Written { value: Span::from_millis(millis).to_string().into(), ..written })
            }
            _ => Ok(written),
        }
    }

    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        content: &T,
    ) -> Writing {
        Ok(self.tagged(variant, content.serialize(self)?.value))
    }
}

struct Parts<'a> {
    writer: Writer<'a>,
    variant: Option<&'static str>,
    items: Vec<Value>,
    fields: Map<String, Value>,
    /// The key of the entry being written, unless that entry is dropped.
    key: Option<String>,
    is_blank: bool,
}

impl Parts<'_> {
    fn add(&mut self, field: Option<&str>, part: Written) {
        self.is_blank &= part.is_blank;
        match field.filter(|_| !self.writer.in_key) {
            Some(_) if part.is_blank => {}
            Some(field) => drop(self.fields.insert(field.to_owned(), part.value)),
            None => self.items.push(part.value),
        }
    }

    fn finish(self, is_table: bool) -> Writing {
        let value = match (self.writer.in_key, is_table) {
            (true, _) => self.items.into_iter().map(words).collect::<Vec<_>>().join("/").into(),
            (false, true) => self.fields.into(),
            (false, false) => self.items.into(),
        };
        Ok(match self.variant {
            Some(variant) => self.writer.tagged(variant, value),
            None => Written { value, is_blank: self.is_blank },
        })
    }
}

macro_rules! fixed_parts {
    ($($kind:ident $method:ident($($field:ident)?) $is_table:literal;)*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = Written;
            type Error = Dropped;

            fn $method<T: ?Sized + Serialize>(
                &mut self,
                $($field: &'static str,)?
                part: &T,
            ) -> Result<(), Dropped> {
                part.serialize(self.writer).map(|part| self.add(None$(.or(Some($field)))?, part))
            }

            fn end(self) -> Writing {
                self.finish($is_table)
            }
        }
    )*};
}

fixed_parts! {
    SerializeTuple serialize_element() false;
    SerializeTupleStruct serialize_field() false;
    SerializeTupleVariant serialize_field() false;
    SerializeStruct serialize_field(field) true;
    SerializeStructVariant serialize_field(field) true;
}

impl ser::SerializeSeq for Parts<'_> {
    type Ok = Written;
    type Error = Dropped;

    fn serialize_element<T: ?Sized + Serialize>(&mut self, item: &T) -> Result<(), Dropped> {
        if let Ok(item) = item.serialize(self.writer) {
            self.add(None, stated(item.value));
        }
        Ok(())
    }

    fn end(mut self) -> Writing {
        if self.writer.in_key {
            self.items.insert(0, self.items.len().into());
        }
        self.finish(false)
    }
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Written;
    type Error = Dropped;

    fn serialize_key<T: ?Sized + Serialize>(&mut self, key: &T) -> Result<(), Dropped> {
        let written = key.serialize(Writer { in_key: true, ..self.writer });
        self.key = written.ok().map(|key| words(key.value));
        Ok(())
    }

    fn serialize_value<T: ?Sized + Serialize>(&mut self, value: &T) -> Result<(), Dropped> {
        if let Some(key) = self.key.take()
            && let Ok(written) = value.serialize(self.writer)
        {
            self.add(Some(&key), stated(written.value));
        }
        Ok(())
    }

    fn end(self) -> Writing {
        self.finish(true)
    }
}
