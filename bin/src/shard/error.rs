//! Why a shard stops.

use holdfast_world::WorldTime;
use serde_json::{Value, json};

/// The result of running a shard.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a shard could not open, or had to stop.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The world could not be opened.
    #[error(transparent)]
    Folder(#[from] crate::folder::Error),
    /// A commit failed. Its orders were not answered, and may or may not be in the log.
    #[error(
        "{cause}; the shard has stopped, and every order that it answered is safe (records 1 to \
         {last_good}); mend the disk or make room, then start it again"
    )]
    #[non_exhaustive]
    Write {
        /// What the log said.
        cause: holdfast_persistence::Error,
        /// The last record known to be committed.
        last_good: u64,
    },
    /// A timer could not be decided. Nothing of its instant was committed.
    #[error(
        "the timer {timer}, due at {due}, cannot be decided: {cause}. This is a fault in holdfast, \
         and nothing of that instant was committed. To get past it, give `holdfast send` this \
         order and start again: {}",
        json!({ "command": "skip_timer", "timer": .timer })
    )]
    #[non_exhaustive]
    BadTimer {
        /// The timer, as `skip_timer` takes it.
        timer: Value,
        /// When it fell due.
        due: WorldTime,
        /// What went wrong.
        cause: String,
    },
    /// A bot's turn could not be played. Nothing of its instant was committed.
    #[error(
        "a bot's turn at {due} cannot be played: {cause}. This is a fault in holdfast, and nothing \
         of that instant was committed. To get past it, use --no-bots until after that time"
    )]
    #[non_exhaustive]
    BadBot {
        /// When the bot woke.
        due: WorldTime,
        /// What went wrong.
        cause: String,
    },
    /// A commit did not reach the shard's bucket. Its orders were not answered.
    #[doc(hidden)]
    #[error("a commit did not reach the bucket: {0}")]
    Bucket(String),
    /// The shard's thread could not start, or died.
    #[error("the shard's thread failed: {0}")]
    Thread(String),
}

impl From<holdfast_persistence::Error> for Error {
    fn from(error: holdfast_persistence::Error) -> Error {
        Error::Folder(error.into())
    }
}

impl Error {
    /// Whether another process has the world open for writing.
    pub fn is_locked(&self) -> bool {
        use holdfast_persistence::Error::Locked;
        matches!(self, Error::Folder(crate::folder::Error::Log(Locked(_))))
    }
}
