//! The files that commands write when they are given a name.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::{Failure, Result};

/// Whether a file of this name is read as JSON, and so must be written as that.
pub(super) fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// Writes `text` to `path`, in place of whatever is there.
pub(super) fn replace(path: &Path, text: &str) -> Result {
    fs::write(path, text).map_err(|error| unwritable(path, error))
}

/// Sees that `path` can be written, before long work whose result is to go there.
pub(super) fn check(path: &Path) -> Result {
    let tried = match path.exists() {
        true => File::options().append(true).open(path).map(drop),
        false => File::create_new(path).and_then(|_| fs::remove_file(path)),
    };
    tried.map_err(|error| unwritable(path, error))
}

/// Writes `text` to `path`, unless something is there.
pub(super) fn create(path: &Path, text: &str) -> Result {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| unwritable(path, error))
}

pub(super) fn unwritable(path: &Path, why: impl Display) -> Failure {
    Failure::unusable(format!("cannot write {}: {why}", path.display()))
}
