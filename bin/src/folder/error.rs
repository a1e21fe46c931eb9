//! What can go wrong with a world's folder.

use std::path::PathBuf;

use holdfast_world::Unreadable;

/// The result of reading or making a world's folder.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a world's folder could not be read or made. Each prints as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The log could not be opened, read or written.
    #[error(transparent)]
    Log(#[from] holdfast_persistence::Error),
    /// A record is whole, but not one that this build understands.
    #[error(
        "record {seq} in {} cannot be read ({cause}); a newer holdfast may have written it",
        .folder.display()
    )]
    #[non_exhaustive]
    Unreadable {
        /// The world's folder.
        folder: PathBuf,
        /// The record.
        seq: u64,
        /// What is wrong with it.
        cause: Unreadable,
    },
    /// A record does not fit the world that those before it make.
    #[error("record {seq} does not follow from those before it: {cause}")]
    #[non_exhaustive]
    Misfit {
        /// The record.
        seq: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The log was copied, but the lords' tokens were not.
    #[error("the world was copied, but not its lords' tokens: {0}")]
    Tokens(std::io::Error),
    /// An export cannot be imported.
    #[error("line {line} of the export: {cause}")]
    #[non_exhaustive]
    Export {
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
}
