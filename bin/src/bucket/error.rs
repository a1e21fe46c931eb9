//! What can go wrong with a bucket.

pub(crate) type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why the bucket could not be used. Each is one line, to follow the bucket's URL.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Error {
    /// A request failed. It may have taken effect, and may succeed if it is made again.
    #[error("{0}")]
    Away(String),
    #[error("it holds no world; `holdfast run DIR --replicate URL` puts one there")]
    Empty,
    #[error("it holds another world; give each world a bucket, or a path in one, of its own")]
    OtherWorld,
    #[error("it has a gap: {name} is missing, so its log is whole only up to record {last_good}")]
    Gap { name: String, last_good: u64 },
    #[error("{name} is damaged ({cause})")]
    Damaged { name: String, cause: String },
    #[error("{name} was written by a newer holdfast; upgrade this one")]
    Newer { name: String },
    #[error("another shard has taken over as its writer")]
    Deposed,
    #[error(
        "this store cannot keep two writers apart, since {0}; use one that honours If-None-Match"
    )]
    Unfit(&'static str),
    /// The fault is in the folder, and not in the bucket.
    #[error("{0}")]
    Local(String),
}

impl Error {
    pub fn damaged(name: &str, cause: impl ToString) -> Error {
        Error::Damaged { name: name.into(), cause: cause.to_string() }
    }

    pub fn local(cause: impl ToString) -> Error {
        Error::Local(cause.to_string())
    }
}

impl From<holdfast_persistence::Error> for Error {
    fn from(error: holdfast_persistence::Error) -> Error {
        Error::local(error)
    }
}
