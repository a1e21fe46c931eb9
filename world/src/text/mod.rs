//! Input as people write it.
//!
//! Bytes become a [`Document`], whose JSON value may be merged over another and is then
//! [`read`] into a type. Whatever is wrong comes back as an [`Invalid`](holdfast_battle::Invalid)
//! with a dotted key, which the document can place on a line.

mod cuts;
mod document;
mod encoding;
mod fault;
mod fields;
mod json;
mod listed;
mod merge;

mod reader;
mod toml_text;

pub(crate) use cuts::{Cut, astray, get_mut};
pub use cuts::{find, is_within, missing};
pub use document::{Document, FileError};
pub use encoding::decode;
pub(crate) use fault::Fault;
pub(crate) use fields::Fields;
pub use json::parse_json;
pub(crate) use listed::Listed;
pub use merge::{changes, get, merge, take};

pub use reader::{read, read_tagged};

pub use crate::base::{Name, quoted};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// How many tables and lists may stand inside one another.
pub const MAX_NESTING: usize = 32;

/// Text that is not well-formed.
struct Malformed {
    line: Option<usize>,
    message: String,
}

/// What copying from a web page or a chat has left in the faulty `text`, if anything.
fn paste_fault(text: &str) -> Option<&'static str> {
    if text.starts_with("```") {
        Some("a Markdown fence is left over")
    } else if text.contains('\u{a0}') {
        Some("a no-break space stands for a plain one")
    } else if text.contains(['“', '”', '‘', '’']) {
        Some("curly quotes stand for straight ones")
    } else {
        None
    }
}

fn too_deep() -> String {
    format!("tables and lists are nested more than {MAX_NESTING} deep")
}

/// A message of no more than can be sent back and logged, whatever it quotes.
pub fn cut_short(message: String) -> String {
    const LONGEST_MESSAGE: usize = 1000;
    cut_to(&message, LONGEST_MESSAGE).unwrap_or(message)
}

/// The beginning and the end of `text`, in that many bytes at most, unless it has no more.
pub(crate) fn cut_to(text: &str, bytes: usize) -> Option<String> {
    let half = (bytes - "...".len()) / 2;
    let tail = text.len().checked_sub(half).filter(|_| text.len() > bytes)?;
    let head = (0..=half).rfind(|at| text.is_char_boundary(*at))?;
    let tail = (tail..).find(|at| text.is_char_boundary(*at))?;
    Some([&text[..head], "...", &text[tail..]].concat())
}
