//! Caches that release 1 kept, and that nothing reads any more.

use std::fs;
use std::path::Path;

/// Removes the stored replays of the world in `folder`. One that stays only takes room.
pub(crate) fn remove_stored_replays(folder: &Path) {
    let replays = folder.join("replays");
    let files = fs::read_dir(&replays).into_iter().flatten().flatten().map(|entry| entry.path());
    for file in files.filter(|path| path.extension().is_some_and(|it| it == "replay")) {
        let _ = fs::remove_file(file);
    }
    let _ = fs::remove_dir(replays);
}
