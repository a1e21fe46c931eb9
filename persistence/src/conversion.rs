//! Bringing a folder to the present format, which only a writer does.
//!
//! The head says format 2 before any volume is sealed, so release 1 refuses a folder that is half
//! converted. Such a folder is like any whose sealing is behind, and each opening carries on.

use crate::head::{folder_format, head_bytes};
use crate::layout::Layout;
use crate::lock::Mender;
use crate::sealed::Effort;
use crate::sealer::seal;
use crate::{FORMAT, Options, Position, Result, Snapshots};

const JOB: &str = "sealing old volumes";

/// Converts a mended log that ends at `end` in volume `last`, and seals all the volumes before.
pub(crate) fn convert(layout: &Layout, options: &Options, last: u32, end: &Position) -> Result<()> {
    let disk = &*options.disk;
    let full: Vec<_> = (1..last).filter(|&volume| layout.has_open_files(volume)).collect();
    if folder_format(layout)? < FORMAT {
        let folder = layout.folder.display();
        tracing::warn!(
            "converting {folder} to format {FORMAT}, which release 1 cannot open; it is safe to \
             stop, and the next start carries on"
        );
        let _mender = Mender::wait(layout)?;
        // These go first, since on a full disk that makes room for the rest.
        Snapshots::on(&layout.folder, options.disk.clone()).remove_older_formats()?;
        disk.replace(&layout.head(), &head_bytes(FORMAT, end))?;
        disk.create_folder(&layout.sealed_folder())?;
    }
    for (done, &volume) in (0..).zip(&full) {
        options.report(JOB, done, full.len() as u64);
        seal(disk, layout, volume, Effort::Full)?;
    }
    if !full.is_empty() {
        options.report(JOB, full.len() as u64, full.len() as u64);
    }
    Ok(())
}
