use std::io;
use std::path::{Path, PathBuf};

/// The result of anything that touches the log.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the log could not be opened, read or written. Each prints as one line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder is missing or holds no log.
    #[error("{} holds no world; found one with `holdfast init` or `holdfast run`", .0.display())]
    NoLog(PathBuf),
    /// A log cannot be founded where there is one.
    #[error("{} already holds a world, which is never overwritten; choose another folder", .0.display())]
    Exists(PathBuf),
    /// A log cannot be founded among other files.
    #[error("{} is not empty and holds no world; choose a new or empty folder", .0.display())]
    Occupied(PathBuf),
    /// Another writer has the log open.
    #[error("{} is in use by another holdfast process; stop that one first", .0.display())]
    Locked(PathBuf),
    /// The log was written by a later release.
    #[error(
        "{} is in format {found}, newer than this holdfast reads ({}); upgrade holdfast",
        .folder.display(), crate::FORMAT
    )]
    #[non_exhaustive]
    NewerFormat {
        /// The world's folder.
        folder: PathBuf,
        /// Its format.
        found: u32,
    },
    /// Neither copy has what follows `last_good`.
    #[error(
        "both copies of the log in {0} are damaged: the last good record is {last_good}; \
         restore a backup, or salvage with `holdfast recover {0} NEW`",
        .folder.display()
    )]
    #[non_exhaustive]
    Lost {
        /// The world's folder.
        folder: PathBuf,
        /// The end of the last whole commit; 0 if there is none.
        last_good: u64,
    },
    /// Not even the first commit could be salvaged.
    #[error("nothing in {} can be salvaged: its first record is lost; restore a backup", .0.display())]
    NothingToSalvage(PathBuf),
    /// The copy that readers use is damaged and could not be mended now.
    #[error(
        "{} is damaged after record {last_good}; it is mended from the other copy once no shard is \
         running and the folder is writable",
        .file.display()
    )]
    #[non_exhaustive]
    MirrorDamaged {
        /// The damaged file.
        file: PathBuf,
        /// The last record read before the damage.
        last_good: u64,
    },
    /// A record was asked for that the log does not have.
    #[error("there is no record {seq}; the log has records 1 to {last}")]
    NoSuchRecord {
        /// What was asked for.
        seq: u64,
        /// The last record.
        last: u64,
    },
    /// The commit breaks a rule of the log. Nothing was written.
    #[error("cannot store this commit: {0}")]
    BadCommit(String),
    /// A write has failed, so nothing more may be written until the log is opened again.
    #[error("the log takes no more commits after a failed write; open it again")]
    Stopped,
    /// The operating system refused.
    #[error("cannot {action} {}: {cause}", .path.display())]
    #[non_exhaustive]
    Io {
        /// What was being done, as a verb.
        action: &'static str,
        /// To what.
        path: PathBuf,
        /// The system's answer.
        cause: io::Error,
    },
}

/// Names the file and the action in an I/O error.
pub(crate) trait Doing<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.to_owned(), cause })
    }
}

/// Turns "no such file" into `None`.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
