//! Finds the subjects that a value mentions, by walking it as a serializer would.
//!
//! No event has to list what it is about, so none can forget to.

use std::fmt::Error;

use serde::ser::{self, Serialize};

use crate::base::Subject;

/// Types too large to walk, whose ids say nothing of what a record is about.
const PASSED_OVER: [&str; 2] = ["Chart", "Fight"];

/// Adds to `found` every subject whose id stands anywhere in `value`.
pub(crate) fn collect(value: &impl Serialize, found: &mut Vec<Subject>) {
    value.serialize(&mut Walk { found, inside_id: None }).expect("the walk refuses nothing");
}

struct Walk<'a> {
    found: &'a mut Vec<Subject>,
    inside_id: Option<fn(u32) -> Subject>,
}

macro_rules! ignore {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<(), Error> { Ok(()) }
    )*};
}

macro_rules! enter {
    ($($kind:ident $method:ident($($argument:ty),*))*) => {$(
        type $kind = Self;
        fn $method(self, $(_: $argument),*) -> Result<Self, Error> { Ok(self) }
    )*};
}

impl ser::Serializer for &mut Walk<'_> {
    type Ok = ();
    type Error = Error;

    ignore! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_i128(i128) serialize_u8(u8) serialize_u16(u16) serialize_u64(u64)
        serialize_u128(u128) serialize_f32(f32) serialize_f64(f64) serialize_none()
        serialize_unit() serialize_unit_struct(&'static str)
        serialize_unit_variant(&'static str, u32, &'static str)
    }

    enter! {
        SerializeSeq serialize_seq(Option<usize>)
        SerializeTuple serialize_tuple(usize)
        SerializeTupleStruct serialize_tuple_struct(&'static str, usize)
        SerializeTupleVariant serialize_tuple_variant(&'static str, u32, &'static str, usize)
        SerializeMap serialize_map(Option<usize>)
        SerializeStruct serialize_struct(&'static str, usize)
        SerializeStructVariant serialize_struct_variant(&'static str, u32, &'static str, usize)
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn serialize_u32(self, number: u32) -> Result<(), Error> {
        // An id tends to come again soon, and each repeat would be looked up and sorted.
        if let Some(subject) = self.inside_id.take().map(|subject| subject(number))
            && !self.found.iter().rev().take(8).any(|known| *known == subject)
        {
            self.found.push(subject);
        }
        Ok(())
    }

    fn serialize_some<T: ?Sized + Serialize>(self, value: &T) -> Result<(), Error> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: ?Sized + Serialize>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.inside_id = Subject::maker(name);
        if PASSED_OVER.contains(&name) { Ok(()) } else { value.serialize(self) }
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: ?Sized + Serialize>(
        self,
        name: &'static str,
        _: u32,
        _: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.serialize_newtype_struct(name, value)
    }
}

macro_rules! walk_parts {
    ($($kind:ident { $($method:ident($($key:ty)?))* })*) => {$(
        impl ser::$kind for &mut Walk<'_> {
            type Ok = ();
            type Error = Error;
            $(fn $method<T: ?Sized + Serialize>(&mut self, $(_: $key,)? part: &T) -> Result<(), Error> {
                part.serialize(&mut **self)
            })*
            ignore! { end() }
        }
    )*};
}

walk_parts! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(&'static str) }
    SerializeStructVariant { serialize_field(&'static str) }
}
