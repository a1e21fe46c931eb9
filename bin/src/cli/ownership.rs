//! Keeping a service's world its own when root runs a command on it.
//!
//! Even a command that only reads may mend the log or write a cache, and a file that root owned
//! would lock the service out. So root makes its files as the owner of the world's folder. It keeps
//! its rights, since the other files that the command names may be root's alone.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use rustix::process::{Gid, Uid, geteuid};
use rustix::thread::{capabilities, set_capabilities, set_thread_res_gid, set_thread_res_uid};

/// The arguments that name a world's folder: one that is there, or else one that is to be made.
const FOLDERS: [&str; 2] = ["dir", "new"];

/// It changes only this thread, and those that it starts later, so it must come before any.
pub(super) fn act_as_owner(matches: &ArgMatches) {
    let Some((_, args)) = matches.subcommand().filter(|_| geteuid().is_root()) else { return };
    let folder = FOLDERS.into_iter().find_map(|id| args.try_get_one::<PathBuf>(id).ok()?);
    if let Some(folder) = folder
        && let Err(error) = act_as_owner_of(folder)
    {
        let folder = folder.display();
        tracing::warn!(
            "what is written in {folder} may belong to root, and not its owner: {error}"
        );
    }
}

fn act_as_owner_of(folder: &Path) -> io::Result<()> {
    let nearest = Path::new(".").join(folder).ancestors().find_map(|path| path.metadata().ok());
    let Some(nearest) = nearest.filter(|it| it.uid() != 0) else { return Ok(()) };
    let rights = capabilities(None)?;
    set_thread_res_gid(None, Gid::from_raw(nearest.gid()), None)?;
    set_thread_res_uid(None, Uid::from_raw(nearest.uid()), None)?;
    Ok(set_capabilities(None, rights)?)
}
