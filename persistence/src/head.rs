//! The file that gives the folder's format, and says how far the log reached, so that a shorter
//! one is never taken for whole.
//!
//! ```text
//! head = "HFHD" format(4) position(56) crc32(4)
//! ```
//!
//! A later format may put anything in place of the position. The rest must stay, since it is how
//! every release knows a folder that it must not touch.

use crate::checked::{self, Kind};
use crate::layout::{Layout, read_if_present};
use crate::{Error, FORMAT, Position, Result};

const HEAD: Kind = *b"HFHD";

/// The head file for a log that is durable up to `end`.
pub(crate) fn head_bytes(format: u32, end: &Position) -> Vec<u8> {
    checked::wrap(HEAD, format, |out| end.put(out))
}

/// How far the log is known to reach, unless the head is missing, damaged or being written.
pub(crate) fn read_head(layout: &Layout) -> Result<Option<Position>> {
    Ok(read(layout)?.map(|(_, end)| end))
}

/// The format that the head states. Without a head, it is the least that the files allow.
pub(crate) fn folder_format(layout: &Layout) -> Result<u32> {
    match read(layout)? {
        Some((format, _)) => Ok(format),
        None => {
            Ok(if layout.sealed_folder().exists() || layout.last_sealed()? > 0 { 2 } else { 1 })
        }
    }
}

fn read(layout: &Layout) -> Result<Option<(u32, Position)>> {
    match checked::unwrap(HEAD, &read_if_present(&layout.head())?) {
        Some((found, _)) if found > FORMAT => {
            Err(Error::NewerFormat { folder: layout.folder.clone(), found })
        }
        head => Ok(head.and_then(|(format, mut rest)| Some((format, Position::take(&mut rest)?)))),
    }
}
