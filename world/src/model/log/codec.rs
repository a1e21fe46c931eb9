//! The one place that knows how stored values become bytes.
//!
//! bincode is positional. A stored enum only ever gains variants at its end, and a stored struct
//! or variant never changes.

use bincode::Options;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Why stored bytes cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// They were written in a version of the format that this build does not read.
    #[error("it is in format {found}, and this build reads format {known}")]
    #[non_exhaustive]
    Version {
        /// The version of the bytes.
        found: u8,
        /// The version of this build.
        known: u8,
    },
    /// They do not hold what they should.
    #[error("it cannot be decoded: {0}")]
    Malformed(String),
}

fn options() -> impl Options {
    bincode::DefaultOptions::new().with_little_endian().with_varint_encoding()
}

/// Writes `value` in its envelope: one byte of `version`, then the value.
pub(crate) fn write(mut out: impl std::io::Write, version: u8, value: &impl Serialize) {
    let written = out.write_all(&[version]).map_err(bincode::Error::from);
    written
        .and_then(|()| options().serialize_into(out, value))
        .expect("stored types always encode, and memory does not refuse a write");
}

/// Reads what [`write`] wrote. A false length is an error, and reserves little memory.
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8], version: u8) -> Result<T, Unreadable> {
    match bytes.split_first() {
        Some((&found, value)) if found == version => {
            options().deserialize(value).map_err(|error| Unreadable::Malformed(error.to_string()))
        }
        Some((&found, _)) => Err(Unreadable::Version { found, known: version }),
        None => Err(Unreadable::Malformed("it is empty".into())),
    }
}
