//! Harm to one file of a stopped world.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use holdfast_battle::Dice;

/// Flips a bit of one file under `folder`, cuts it short or deletes it, and says which.
pub(super) fn harm_one_file(folder: &Path, dice: &mut Dice) -> io::Result<String> {
    let mut files = Vec::new();
    list(folder, &mut files)?;
    files.sort();
    // Always three rolls, whatever files there are.
    let (file, kind, place) = (dice.pick(&files), dice.below(3), dice.word());
    let Some(file) = file else { return Ok("find no file to harm".into()) };
    let name = file.strip_prefix(folder).unwrap_or(file).display();
    let mut bytes = fs::read(file)?;
    let place = (place % bytes.len().max(1) as u64) as usize;
    match kind {
        0 if !bytes.is_empty() => {
            bytes[place] ^= 1 << (place % 8);
            fs::write(file, bytes).map(|()| format!("flip a bit in byte {place} of {name}"))
        }
        1 => fs::write(file, &bytes[..place]).map(|()| format!("cut {name} to {place} bytes")),
        _ => fs::remove_file(file).map(|()| format!("delete {name}")),
    }
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() { list(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
