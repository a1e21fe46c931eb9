//! The files that people write: rulesets, battle set-ups and scenarios.

mod commented;
mod keys;
mod rules;
mod writing;

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use holdfast_battle::nearest;
use holdfast_world::text::MAX_FILE_BYTES;
pub use holdfast_world::text::{Document, FileError};

pub(crate) use commented::commented;
pub(crate) use keys::{contents, suggest, take_as};
pub use rules::RuleFiles;
pub(crate) use writing::inline;
pub use writing::to_toml;

/// Reads and parses the TOML or JSON file at `path`.
pub fn read(path: &Path) -> Result<Document, FileError> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    // One byte past the limit is enough to be refused, however endless the file.
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(path, &error))?;
    Document::parse(&bytes, &name)
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> FileError {
    let message = match (error.kind(), similar_file(path)) {
        (ErrorKind::NotFound, Some(near)) => {
            format!("there is no such file; did you mean {near:?}?")
        }
        (ErrorKind::NotFound, None) => "there is no such file".to_owned(),
        (ErrorKind::IsADirectory, _) => "this is a folder; name a file in it".to_owned(),
        _ => format!("cannot read it: {error}"),
    };
    FileError::new(&path.display().to_string(), message)
}

fn similar_file(path: &Path) -> Option<String> {
    const MOST_COMPARED: usize = 1000;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = folder.unwrap_or(Path::new(".")).read_dir().ok()?.take(MOST_COMPARED);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let typed = path.file_name()?.to_str()?;
    nearest(typed, names.filter(|name| name != typed))
}
