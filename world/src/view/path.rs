//! The address of a value in the world.

use std::fmt;
use std::str::FromStr;

use crate::text::{MAX_NESTING, quoted};

/// The most bytes in a path.
const LONGEST: usize = 2048;

/// The address of a value, such as `villages/Ashford/stores/wood`. The empty path is the world.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(Vec<String>);

/// Why a path gives no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PathError {
    /// There could be a value there, but there is none now, or none that the viewer may see.
    #[error("{0}")]
    Absent(String),
    /// The path is malformed, or names a key that such a thing does not have for this viewer.
    #[error("{0}")]
    Mistyped(String),
}

impl Path {
    /// Its parts, from the top down.
    pub fn parts(&self) -> &[String] {
        &self.0
    }

    /// The path of `part` within this one.
    #[must_use]
    pub fn join(&self, part: impl Into<String>) -> Path {
        self.0.iter().cloned().chain([part.into()]).collect()
    }
}

impl<S: Into<String>> FromIterator<S> for Path {
    fn from_iter<I: IntoIterator<Item = S>>(parts: I) -> Path {
        Path(parts.into_iter().map(Into::into).collect())
    }
}

impl FromStr for Path {
    type Err = PathError;

    /// Slashes at either end, or doubled, make no difference.
    fn from_str(text: &str) -> Result<Path, PathError> {
        let parts = text.split('/').filter(|part| !part.is_empty());
        if text.len() > LONGEST || parts.clone().count() > MAX_NESTING {
            let limit = format!("at most {LONGEST} bytes and {MAX_NESTING} parts");
            return Err(PathError::Mistyped(format!("{} is no path: give {limit}", quoted(text))));
        }
        Ok(parts.collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.join("/"))
    }
}
