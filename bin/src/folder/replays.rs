//! Stored replays of the latest battles. They are a cache: any battle can be fought again.
//!
//! `replays/N.replay` is a line of checksum, then the replay as JSON.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use holdfast_world::Ruleset;
use holdfast_world::battles::Battle;

use super::Archive;

/// How many of the latest battles have a stored replay.
pub(crate) const REPLAYS_KEPT: u64 = 300;

const EXTENSION: &str = "replay";

/// The stored replays of one world.
#[derive(Clone, Debug)]
pub(crate) struct Replays(PathBuf);

impl Replays {
    pub fn of(folder: &Path) -> Replays {
        Replays(folder.join("replays"))
    }

    /// Fights `battle` again under the `rules` that it had, and stores the replay.
    pub fn write(&self, battle: &Battle, rules: &Ruleset) -> io::Result<()> {
        let replay = battle.setup().replay(rules, battle.seed()).map_err(io::Error::other)?;
        let json = serde_json::to_string(&replay)?;
        fs::create_dir_all(&self.0)?;
        fs::write(self.path(battle.number()), format!("{}\n{json}", checksum(battle, &json)))
    }

    /// Removes the replays that are too old once battle `latest` has been fought.
    pub fn thin(&self, latest: u64) -> io::Result<()> {
        for entry in fs::read_dir(&self.0)? {
            let path = entry?.path();
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if number
                .is_some_and(|n| n <= latest.saturating_sub(REPLAYS_KEPT) && path == self.path(n))
            {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    fn path(&self, number: u64) -> PathBuf {
        self.0.join(format!("{number}.{EXTENSION}"))
    }
}

impl Archive {
    /// The stored replay of `battle` as JSON, unless it is missing, damaged or of another history.
    /// It was made by the build that fought the battle.
    #[doc(hidden)]
    pub fn stored_replay(&self, battle: &Battle) -> Option<String> {
        let file = fs::read_to_string(Replays::of(self.folder()).path(battle.number())).ok()?;
        let (stated, json) = file.split_once('\n')?;
        (stated == checksum(battle, json)).then(|| json.to_owned())
    }
}

fn checksum(battle: &Battle, json: &str) -> String {
    let mut hasher = blake3::Hasher::new();
    hasher.update(&battle.seed().to_le_bytes()).update(json.as_bytes()).finalize().to_string()
}
