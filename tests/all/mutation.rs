//! Seeded mutation of sound inputs, for the fuzz tests.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use holdfast::battle::Dice;
use serde_json::{Value, json};

/// Pieces that parsers treat specially, or get wrong.
const SPLINTERS: [&str; 40] = [
    "/",
    "//",
    "*",
    ".",
    "..",
    "-",
    "+",
    "0",
    "9",
    "1e308",
    "0.000000001",
    "18446744073709551615",
    "99999999999999999999999",
    "-9223372036854775808",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "\"",
    "'",
    "\\",
    "[",
    "]",
    "{",
    "}",
    "=",
    "<",
    ">=",
    "!",
    ",",
    ":",
    "#",
    "T",
    "é",
    "ß",
    "İ",
    "城",
    "\u{301}",
    "\u{feff}",
];

/// Runs `check` on `quick` inputs, or for as many seconds as `HOLDFAST_FUZZ_SECONDS` says. It
/// returns whether the input was accepted; a run in which all or none were has shown nothing.
pub fn fuzz<T: std::fmt::Debug>(
    quick: u64,
    mut make: impl FnMut(&mut Dice) -> T,
    mut check: impl FnMut(&T) -> bool,
) {
    let seconds = std::env::var("HOLDFAST_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    let (mut tried, mut accepted) = (0, 0);
    while tried < quick || Instant::now() < end {
        let input = make(&mut Dice::new(tried));
        match catch_unwind(AssertUnwindSafe(|| check(&input))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => panic!("input {tried} fails: {input:?}"),
        }
        tried += 1;
    }
    println!(
        "{}: {tried} inputs, {accepted} accepted",
        std::thread::current().name().unwrap_or("")
    );
    assert!(0 < accepted && accepted < tried, "{accepted} of {tried} were accepted");
}

/// One of `samples`, with a few flips, cuts, repeats, splinters and pieces of the others.
pub fn bytes(samples: &[impl AsRef<[u8]>], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = dice.pick(samples).unwrap().as_ref().to_vec();
    for _ in 0..dice.between(1, 3) {
        let span = stretch(&bytes, dice);
        let put = match dice.below(7) {
            0 => bytes[span.clone()].iter().map(|byte| byte ^ (1 << dice.below(8))).collect(),
            1 => Vec::new(),
            2 => bytes[span.clone()].repeat(1 << dice.below(7)),
            3 => [&[253][..], &(u64::MAX >> dice.below(40)).to_le_bytes()].concat(),
            4 => {
                let other = dice.pick(samples).unwrap().as_ref();
                other[stretch(other, dice)].to_vec()
            }
            _ => dice.pick(&SPLINTERS).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(span, put);
    }
    bytes
}

/// The same, as text.
pub fn text(samples: &[&str], dice: &mut Dice) -> String {
    String::from_utf8_lossy(&bytes(samples, dice)).into_owned()
}

fn stretch(bytes: &[u8], dice: &mut Dice) -> std::ops::Range<usize> {
    let start = dice.below(bytes.len() as u64 + 1) as usize;
    let longest = 1 << dice.below(5);
    start..bytes.len().min(start + dice.between(0, longest) as usize)
}

/// The JSON pointer of everything inside `value`.
pub fn pointers(value: &Value) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(table) => {
            table.iter().map(|(key, v)| (key.replace('~', "~0").replace('/', "~1"), v)).collect()
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(place, v)| (place.to_string(), v)).collect()
        }
        _ => Vec::new(),
    };
    let with_inner = |(key, part): (String, &Value)| {
        let inner = [String::new()].into_iter().chain(pointers(part));
        inner.map(move |inner| format!("/{key}{inner}"))
    };
    parts.into_iter().flat_map(with_inner).collect()
}

/// The values of the same type as `value` that are most likely to break what reads it.
pub fn extremes(value: &Value) -> Vec<Value> {
    let extremes = match value {
        Value::Number(_) => json!([
            0,
            -1,
            1,
            0.000001,
            0.999999,
            100,
            255,
            1000,
            65_535,
            1_000_000,
            u32::MAX,
            1_000_000_000_000u64,
            i64::MAX,
            -1_000_000
        ]),
        Value::String(text) if text.parse::<holdfast::world::Span>().is_ok() => {
            json!(["0", "1ms", "1s", "1000y"])
        }
        Value::String(_) => json!(["", "nonesuch"]),
        Value::Bool(flag) => json!([!flag]),
        Value::Array(items) => json!([
            [],
            items.iter().rev().collect::<Vec<_>>(),
            items.iter().cycle().take(300).collect::<Vec<_>>()
        ]),
        Value::Object(table) => json!([{ "nonesuch": table.values().next() }]),
        Value::Null => json!([0]),
    };
    extremes.as_array().unwrap().iter().filter(|extreme| *extreme != value).cloned().collect()
}

/// One of `samples`, with one or two of its values made extreme or swapped for another of its own.
pub fn value(samples: &[Value], dice: &mut Dice) -> Value {
    let mut value = dice.pick(samples).unwrap().clone();
    for _ in 0..dice.between(1, 2) {
        let places = pointers(&value);
        let [place, other] = [(); 2].map(|()| dice.pick(&places).unwrap());
        let mut choices = extremes(value.pointer(place).unwrap());
        choices.push(value.pointer(other).unwrap().clone());
        *value.pointer_mut(place).unwrap() = dice.pick(&choices).unwrap().clone();
    }
    value
}
