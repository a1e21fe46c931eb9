//! `DIR/address`, by which another process finds the shard that runs in a folder.
//!
//! The server keeps the file locked. One that a crash left behind is unlocked, and is not believed:
//! its port may be anyone's by now.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const FILE: &str = "address";

/// The file, for as long as its server runs.
#[derive(Debug)]
pub(super) struct Notice {
    path: PathBuf,
    _locked: File,
}

impl Notice {
    pub fn post(folder: &Path, url: &str) -> io::Result<Notice> {
        let path = folder.join(FILE);
        let draft = path.with_extension("new");
        let mut file = File::create(&draft)?;
        writeln!(file, "{url}")?;
        file.lock()?;
        fs::rename(draft, &path)?;
        Ok(Notice { path, _locked: file })
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The URL of the server that runs in `folder`, if one does.
pub(super) fn find(folder: &Path) -> Option<String> {
    let (mut file, mut url) = (File::open(folder.join(FILE)).ok()?, String::new());
    file.read_to_string(&mut url).ok()?;
    matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)).then(|| url.trim().to_owned())
}
