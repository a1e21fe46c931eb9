//! Caches that release 1 kept, and that nothing reads any more. One that stays only takes room.

use std::fs;
use std::path::Path;

/// Removes the stored replays of the world in `folder`.
pub(crate) fn remove_stored_replays(folder: &Path) {
    let replays = folder.join("replays");
    remove_each(&replays, "replay");
    let _ = fs::remove_dir(replays);
}

/// Removes the index that lay beside the mirror's segments.
pub(super) fn remove_old_index(folder: &Path) {
    remove_each(&folder.join("log/mirror"), "subjects");
}

fn remove_each(folder: &Path, extension: &str) {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for file in files.filter(|path| path.extension().is_some_and(|it| it == extension)) {
        let _ = fs::remove_file(file);
    }
}
