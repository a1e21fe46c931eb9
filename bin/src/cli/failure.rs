//! How a command fails.

use std::fmt::{self, Display};
use std::process::ExitCode;

pub(super) type Result<T = ()> = std::result::Result<T, Failure>;

/// Why a command did not succeed. `?` turns any error into [`Failure::Unusable`].
#[derive(Debug)]
pub(super) enum Failure {
    /// A test or check ran and failed: exit code 1.
    Check(String),
    /// Bad input, or a world that cannot be opened: exit code 2.
    Unusable(String),
}

impl Failure {
    pub(super) fn check(message: impl Display) -> Failure {
        Failure::Check(message.to_string())
    }

    pub(super) fn unusable(message: impl Display) -> Failure {
        Failure::Unusable(message.to_string())
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        match self {
            Failure::Check(_) => ExitCode::from(1),
            Failure::Unusable(_) => ExitCode::from(2),
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::unusable(error)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Failure::Check(message) => write!(f, "failed: {message}"),
            Failure::Unusable(message) => write!(f, "error: {message}"),
        }
    }
}
