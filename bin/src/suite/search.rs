//! Finding the files that may be tests.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use holdfast_world::text::FileError;

use crate::files::unreadable;

/// Each file that is named, and each TOML or JSON file under each folder that is named, in order
/// and once only. Hidden files and folders, build output and `node_modules` are passed over.
pub fn find_files(places: &[PathBuf]) -> Result<Vec<PathBuf>, FileError> {
    let mut search = Search::default();
    places.iter().try_for_each(|place| search.visit(place))?;
    Ok(search.found)
}

#[derive(Default)]
struct Search {
    found: Vec<PathBuf>,
    /// Links may lead to one place twice, or round in a circle.
    seen: BTreeSet<PathBuf>,
}

impl Search {
    fn visit(&mut self, path: &Path) -> Result<(), FileError> {
        let is_folder = path.metadata().map_err(|error| unreadable(path, &error))?.is_dir();
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return Ok(());
        }
        if !is_folder {
            self.found.push(path.to_owned());
            return Ok(());
        }
        let entries = list(path).map_err(|error| unreadable(path, &error))?;
        entries.iter().filter(|entry| is_wanted(entry)).try_for_each(|entry| self.visit(entry))
    }
}

fn list(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

fn is_wanted(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let may_hold_tests =
        if path.is_dir() { !path.join("CACHEDIR.TAG").exists() } else { is_source(path) };
    may_hold_tests && !name.starts_with('.') && name != "node_modules"
}

/// Whether `path` is named as a test would be.
pub(crate) fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|it| ["toml", "json"].iter().any(|e| it.eq_ignore_ascii_case(e)))
}
