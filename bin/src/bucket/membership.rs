//! `DIR/replica`, which says that a folder has been kept up with a bucket.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Result;
use super::folder::{at, move_world, sync_folder};

const FILE: &str = "replica";
const SET_ASIDE: &str = "set-aside";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub url: String,
    /// The bucket's own id.
    pub bucket: u64,
    /// The id by which the bucket knows this folder.
    pub folder: u64,
    /// Whether the store has been seen to settle a race between two creates.
    pub has_raced: bool,
}

impl Membership {
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(FILE)
    }

    pub fn of(folder: &Path) -> Result<Option<Membership>> {
        let path = Membership::path(folder);
        match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            read => serde_json::from_slice(&read.map_err(|error| at(&path, error))?)
                .map_err(|error| at(&path, format!("{error}; delete it, and it is made again"))),
        }
    }

    pub fn write(&self, folder: &Path) -> Result {
        let path = Membership::path(folder);
        let draft = path.with_extension("new");
        let written = File::create(&draft).and_then(|mut file| {
            writeln!(file, "{}", serde_json::json!(self))?;
            file.sync_data()?;
            fs::rename(&draft, &path)
        });
        written.map_err(|error| at(&path, error)).and_then(|()| sync_folder(folder))
    }
}

/// Moves the world in `folder`, which is not open, to a new place inside it, and returns that.
pub(crate) fn set_aside(folder: &Path) -> Result<PathBuf> {
    let places = folder.join(SET_ASIDE);
    let is_free = |place: &PathBuf| !place.exists();
    let place = (1u64..).map(|number| places.join(number.to_string())).find(is_free);
    let place = place.expect("there are more numbers than folders");
    fs::create_dir_all(&place).map_err(|error| at(&place, error))?;
    sync_folder(&places)?;
    move_world(folder, &place).map(|()| place)
}
