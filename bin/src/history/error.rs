//! Why a question about the past has no answer.

use holdfast_world::PathError;
use holdfast_world::text::FileError;

use crate::folder;

/// The result of asking about the past.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question has no answer. Each prints as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The log could not be read, or a fork could not be written.
    #[error(transparent)]
    Folder(#[from] folder::Error),
    /// There is nothing at the path.
    #[error(transparent)]
    Path(#[from] PathError),
    /// A rules file does not fit the world's rules.
    #[error(transparent)]
    Rules(#[from] FileError),
    /// The moment is outside the log. The message gives the range there is.
    #[error("{0}")]
    Outside(String),
    /// The question is malformed, or cannot be asked of this world.
    #[error("{0}")]
    Invalid(String),
}

impl From<holdfast_persistence::Error> for Error {
    fn from(error: holdfast_persistence::Error) -> Error {
        Error::Folder(error.into())
    }
}

/// The end of a message about a slip: the name that was likely meant, if there is one.
pub(super) fn hint(near: Option<impl AsRef<str>>) -> String {
    near.map(|near| format!("; did you mean {:?}?", near.as_ref())).unwrap_or_default()
}
