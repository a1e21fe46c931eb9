//! Input as people write it.
//!
//! Bytes become a [`Document`], whose JSON value may be merged over another and is then
//! [`read`] into a type. Whatever is wrong comes back as an [`Invalid`](holdfast_battle::Invalid)
//! with a dotted key, which the document can place on a line.

mod document;
mod encoding;
mod fault;
mod fields;
mod json;
mod listed;
mod merge;

mod reader;
mod toml_text;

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

fn too_deep() -> String {
    format!("tables and lists are nested more than {MAX_NESTING} deep")
}
