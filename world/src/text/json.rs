//! JSON text to a value.

use std::fmt;

use holdfast_battle::Invalid;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::{MAX_NESTING, Malformed, paste_fault, quoted, too_deep};

/// The value that one line or request body spells. Unlike `serde_json`, this refuses a key given
/// twice, and nesting past [`MAX_NESTING`].
pub fn parse_json(text: &str) -> Result<Value, Invalid> {
    parse(text.trim_start_matches('\u{feff}')).map_err(|error| Invalid::new("", error.message))
}

pub(super) fn parse(text: &str) -> Result<Value, Malformed> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = Strict { depth: 0 }.deserialize(&mut parser);
    value.and_then(|value| parser.end().map(|()| value)).map_err(|error| {
        let told = error.to_string();
        let cause = told.rsplit_once(" at line ").map_or(&*told, |(cause, _)| cause);
        let cause = stray_text(text, &error).unwrap_or(cause);
        let message = format!("not valid JSON at column {}: {cause}", error.column());
        Malformed { line: Some(error.line()), message }
    })
}

/// What stands at a fault of syntax, if it is something that people often leave in JSON.
fn stray_text(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    let line = text.lines().nth(error.line().checked_sub(1)?).filter(|_| error.is_syntax())?;
    let rest = line.get(error.column().checked_sub(1)?..)?;
    if ["//", "/*", "#"].iter().any(|opening| rest.starts_with(opening)) {
        return Some("JSON has no comments");
    }
    let first = rest.chars().next()?;
    paste_fault(if first == '`' { rest } else { &rest[..first.len_utf8()] })
}

#[derive(Clone, Copy)]
pub(super) struct Strict {
    pub depth: usize,
}

impl Strict {
    fn inside<E: de::Error>(self) -> Result<Strict, E> {
        let depth = self.depth + 1;
        if depth > MAX_NESTING { Err(E::custom(too_deep())) } else { Ok(Strict { depth }) }
    }
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! plain_values {
    ($($method:ident $type:ty,)*) => {$(
        fn $method<E>(self, plain: $type) -> Result<Value, E> {
            Ok(plain.into())
        }
    )*};
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    plain_values! { visit_bool bool, visit_i64 i64, visit_u64 u64, visit_f64 f64, visit_str &str, }

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let (inside, mut list) = (self.inside()?, Vec::new());
        while let Some(item) = items.next_element_seed(inside)? {
            list.push(item);
        }
        Ok(Value::Array(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (inside, mut table) = (self.inside()?, Map::new());
        while let Some(key) = entries.next_key::<String>()? {
            match table.entry(key) {
                Entry::Vacant(entry) => entry.insert(entries.next_value_seed(inside)?),
                Entry::Occupied(entry) => {
                    let key = quoted(entry.key());
                    return Err(de::Error::custom(format!("the key {key} is given twice")));
                }
            };
        }
        Ok(Value::Object(table))
    }
}

/// The line of the value at `place`. The parser tells its position only in errors, so it is made
/// to fail there.
pub(super) fn line_of(text: &str, place: &[&str]) -> Option<usize> {
    let mut parser = serde_json::Deserializer::from_str(text);
    StopAt(place).deserialize(&mut parser).err().map(|error| error.line())
}

struct StopAt<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for StopAt<'_> {
    type Value = ();
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.0.is_empty() {
            // This visitor takes no plain value, so asking for one fails on the spot.
            deserializer.deserialize_bool(self)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for StopAt<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("to go on")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Some((index, rest)) = self.0.split_first() else { return Ok(()) };
        for _ in 0..index.parse().unwrap_or(0) {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(StopAt(rest)).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let Some((wanted, rest)) = self.0.split_first() else { return Ok(()) };
        while let Some(key) = entries.next_key::<String>()? {
            if key == *wanted {
                return entries.next_value_seed(StopAt(rest));
            }
            entries.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
