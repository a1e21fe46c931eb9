//! Reading a condition's text.
//!
//! Names may have spaces and signs, and need no quotes, so the text is not cut into words. It is
//! cut at `or`, then at `and`, then at a test's sign, wherever those stand outside quotes and brackets.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::ops::Range;

use holdfast_world::Path;
use holdfast_world::text::quoted;
use serde_json::Value;

use super::test::{Operand, Operator, Test};
use super::{Formula, Logic, is_of_things};
use crate::history::scene::ANY;

const LONGEST: usize = 4096;
const DEEPEST: usize = 32;
/// Each `*` within a subject multiplies the tests to be made of it.
const MOST_STARS: usize = 6;

const FORM: &str =
    "write PATH < 10, with one of < <= > >= == != contains; or PATH exists or missing";

/// A spelling comes before any that it starts with.
const SIGNS: [(&str, Operator); 7] = [
    ("<=", Operator::Compare(&[Less, Equal])),
    (">=", Operator::Compare(&[Greater, Equal])),
    ("==", Operator::Compare(&[Equal])),
    ("!=", Operator::Differs),
    ("<", Operator::Compare(&[Less])),
    (">", Operator::Compare(&[Greater])),
    ("=", Operator::Compare(&[Equal])),
];

/// Some text, and as many bytes of what is looked at: in lower case, and blank within quotes.
#[derive(Clone, Copy)]
struct Text<'a> {
    written: &'a str,
    masked: &'a str,
}

pub(super) fn formula(written: &str) -> Result<Formula, String> {
    if written.len() > LONGEST {
        return Err(refusal(written, &format!("give at most {LONGEST} bytes")));
    }
    let (masked, mut tests) = (masked(written), Vec::new());
    let logic = logic(Text { written, masked: &masked }, 0, &mut tests)?;
    let formula = Formula { tests, logic };
    match &formula.stars()[..] {
        [one, other, ..] if is_of_things(other) => Err(refusal(
            written,
            &format!("a * is one thing throughout, and not of both {one} and {other}; name one"),
        )),
        stars if stars.len() > MOST_STARS => {
            Err(refusal(written, &format!("it may have * in at most {MOST_STARS} places")))
        }
        _ => Ok(formula),
    }
}

/// The whole text as one test against a value, with no meaning for quotes in its path.
pub(super) fn single(written: &str) -> Option<Test> {
    let test = test(Text { written, masked: &written.to_ascii_lowercase() }, false).ok()?;
    // No name has a slash, so only `contains` can be looking for one.
    let has_slash =
        matches!(&test.operand, Operand::Value(Value::String(it), _) if it.contains('/'));
    (!has_slash).then_some(test)
}

fn refusal(text: &str, why: &str) -> String {
    format!("{} is no condition: {why}", quoted(text))
}

/// A quote opens only at the start of a word and closes only at the end of one, so `O'Neil` has none.
fn masked(written: &str) -> String {
    let parts_words = |byte: &u8| byte.is_ascii_whitespace() || b"/()<>=".contains(byte);
    let (mut bytes, mut at) = (written.to_ascii_lowercase().into_bytes(), 0);
    while at < bytes.len() {
        let opens = b"'\"".contains(&bytes[at]) && (at == 0 || parts_words(&bytes[at - 1]));
        let closes = |end: &usize| {
            bytes[*end] == bytes[at]
                && bytes.get(end + 1).is_none_or(|b| parts_words(b) || *b == b'!')
        };
        if let Some(end) = (at + 1..bytes.len()).filter(|_| opens).find(closes) {
            bytes[at + 1..end].fill(b'_');
            at = end;
        } else if bytes[at].is_ascii_whitespace() {
            bytes[at] = b' ';
        }
        at += 1;
    }
    String::from_utf8(bytes).expect("only whole characters are replaced")
}

impl<'a> Text<'a> {
    fn slice(self, range: Range<usize>) -> Text<'a> {
        let written = &self.written[range.clone()];
        let start = range.start + written.len() - written.trim_start().len();
        let range = start..start + written.trim().len();
        Text { written: &self.written[range.clone()], masked: &self.masked[range] }
    }

    fn from(self, start: usize) -> Text<'a> {
        self.slice(start..self.masked.len())
    }

    /// Each byte's place, with the number of brackets that are open after it.
    fn depths(self) -> impl Iterator<Item = (usize, i32)> {
        self.masked.bytes().enumerate().scan(0, |depth, (at, byte)| {
            *depth += i32::from(byte == b'(') - i32::from(byte == b')');
            Some((at, *depth))
        })
    }

    /// The parts between the places where `word` stands alone, outside brackets.
    fn split(self, word: &str) -> Vec<Text<'a>> {
        let bytes = self.masked.as_bytes();
        let stands_at = |at: usize| {
            bytes[at..].starts_with(word.as_bytes())
                && (at == 0 || b" )".contains(&bytes[at - 1]))
                && bytes.get(at + word.len()).is_none_or(|next| b" (".contains(next))
        };
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, _) in self.depths().filter(|(at, depth)| *depth == 0 && stands_at(*at)) {
            parts.push(self.slice(start..at));
            start = at + word.len();
        }
        parts.push(self.from(start));
        parts
    }

    fn unquoted(self) -> &'a str {
        let within = |quote| self.written.strip_prefix(quote)?.strip_suffix(quote);
        within('\'').or_else(|| within('"')).unwrap_or(self.written)
    }
}

fn logic(text: Text, depth: usize, tests: &mut Vec<Test>) -> Result<Logic, String> {
    if depth > DEEPEST {
        return Err(refusal(text.written, &format!("it lies more than {DEEPEST} deep")));
    }
    for (word, join) in [("or", Logic::Any as fn(_) -> _), ("and", Logic::All)] {
        let parts = text.split(word);
        if parts.len() > 1 && parts.iter().any(|part| part.written.is_empty()) {
            return Err(refusal(text.written, &format!("`{word}` needs a test on each side")));
        } else if parts.len() > 1 {
            let parts = parts.into_iter().map(|part| logic(part, depth + 1, tests));
            return parts.collect::<Result<Vec<Logic>, _>>().map(join);
        }
    }
    if text.masked.starts_with("not ") || text.masked.starts_with("not(") {
        return logic(text.from(3), depth + 1, tests).map(|inner| Logic::Not(inner.into()));
    }
    let (last, closed) = (text.masked.len().saturating_sub(1), text.depths().find(|it| it.1 == 0));
    if text.depths().any(|(at, depth)| depth < 0 || at == last && depth > 0) {
        return Err(refusal(
            text.written,
            "its brackets do not pair up; quote a name that has one",
        ));
    } else if text.masked.starts_with('(') && closed == Some((last, 0)) {
        return logic(text.slice(1..last), depth + 1, tests);
    }
    tests.push(test(text, true).map_err(|why| refusal(text.written, &why))?);
    Ok(Logic::Test(tests.len() - 1))
}

fn test(text: Text, is_in_formula: bool) -> Result<Test, String> {
    let (path, operator, operand) = halves(text).ok_or(FORM)?;
    let is_unary = matches!(operator, Operator::Exists | Operator::Missing);
    if operand.written.is_empty() != is_unary || operand.written.starts_with(['<', '>', '=']) {
        return Err(FORM.into());
    }
    let read_path = |text: Text| -> Result<Path, String> {
        let path: Path = text.written.parse().map_err(|error| format!("{error}"))?;
        if path.parts().first().is_none_or(|top| top == ANY) {
            return Err("start its path with what it is about, such as lords or villages".into());
        }
        let plain = |part: &String| Text { written: part, masked: part }.unquoted().to_owned();
        Ok(if is_in_formula { path.parts().iter().map(plain).collect() } else { path })
    };
    let is_path = operand.masked.contains('/') || operator.orders() && operand.masked == "time";
    let operand = match serde_json::from_str(operand.written) {
        Ok(json) => Operand::value(json),
        Err(_) if is_path && is_in_formula => Operand::Path(read_path(operand)?),
        Err(_) if operand.masked == "none" => Operand::value(Value::Null),
        Err(_) if is_in_formula => Operand::value(operand.unquoted().into()),
        Err(_) => Operand::value(operand.written.trim_matches('\'').into()),
    };
    if operator.orders() && matches!(operand, Operand::Value(_, None)) {
        return Err("< and > take a number, a duration or a path".into());
    }
    Ok(Test { path: read_path(path)?, operator, operand })
}

/// The path, the operator and the operand. A name may hold a sign, so one between spaces wins.
fn halves(text: Text<'_>) -> Option<(Text<'_>, Operator, Text<'_>)> {
    let first_of = |pad: &str, operators: &[(&str, Operator)]| {
        let place = |&(word, operator): &(&str, Operator)| {
            let at = text.masked.find(&format!("{pad}{word}{pad}"))?;
            Some((at, operator, at + word.len() + 2 * pad.len()))
        };
        operators.iter().filter_map(place).min_by_key(|(at, ..)| *at)
    };
    let last_word = |word: &str, operator| {
        Some((text.masked.strip_suffix(word)?.len(), operator, text.masked.len()))
    };
    let (end, operator, start) =
        first_of(" ", &[&SIGNS[..], &[("contains", Operator::Contains)]].concat())
            .or_else(|| last_word(" exists", Operator::Exists))
            .or_else(|| last_word(" missing", Operator::Missing))
            .or_else(|| first_of("", &SIGNS))?;
    Some((text.slice(0..end), operator, text.from(start)))
}
