//! The file or the standard input that a command streams from.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::{Failure, Result};

/// Opens `file`, or stdin if there is none or it is `-`.
pub(super) fn open(file: Option<&Path>) -> Result<Box<dyn Read + Send>> {
    let Some(path) = file.filter(|path| *path != Path::new("-")) else {
        return Ok(Box::new(io::stdin()));
    };
    let opened =
        if path.is_dir() { Err(io::ErrorKind::IsADirectory.into()) } else { File::open(path) };
    match opened {
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Failure::unusable(format!("cannot read {}: {error}", path.display()))),
    }
}
