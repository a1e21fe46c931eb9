//! `tokens`, a line of JSON for each hash, and `operator.token`. Only their owner may read them.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use holdfast_world::text::{self, Name};
use serde::{Deserialize, Serialize};

use super::Pass;

const HASHES: &str = "tokens";

#[derive(Serialize, Deserialize)]
pub(crate) struct Line {
    hash: String,
    lord: Option<Name>,
    seq: u64,
}

impl From<Pass> for Line {
    fn from(Pass { hash, lord, seq }: Pass) -> Line {
        Line { hash: hash.to_string(), lord, seq }
    }
}

impl TryFrom<Line> for Pass {
    type Error = blake3::HexError;

    fn try_from(Line { hash, lord, seq }: Line) -> Result<Pass, Self::Error> {
        Ok(Pass { hash: hash.parse()?, lord, seq })
    }
}

/// Every pass in `folder`. A line that a crash tore was never given out, and is passed over.
pub(super) fn read(folder: &Path) -> io::Result<Vec<Pass>> {
    let path = folder.join(HASHES);
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.map_err(|error| at(&path, error))?,
    };
    let lines = bytes.split(|byte| *byte == b'\n').zip(1..).filter(|(line, _)| !line.is_empty());
    let passes = lines.filter_map(|(line, number)| {
        let pass = serde_json::from_slice::<Pass>(line).ok();
        if pass.is_none() {
            tracing::warn!("{}:{number} is damaged; its token is void", path.display());
        }
        pass
    });
    Ok(passes.collect())
}

pub(super) fn append(folder: &Path, passes: &[Pass]) -> io::Result<()> {
    if passes.is_empty() {
        return Ok(());
    }
    // Each line begins with its break, so that it cannot run on from a torn one.
    let mut lines = Vec::new();
    for pass in passes {
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, pass)?;
    }
    let path = folder.join(HASHES);
    let written = write_privately(&path, OpenOptions::new().append(true).create(true), &lines);
    written.and_then(|()| sync_folder(folder)).map_err(|error| at(&path, error))
}

/// Gives a copy of a world, which ends at record `last`, the lords' tokens that were issued by then.
pub(crate) fn copy(from: &Path, to: &Path, last: u64) -> io::Result<()> {
    let mut passes = read(from)?;
    passes.retain(|pass| pass.lord.is_some() && pass.seq <= last);
    append(to, &passes)
}

pub(super) fn operator_path(folder: &Path) -> PathBuf {
    folder.join("operator.token")
}

/// What the operator's file holds.
pub(crate) fn operator_token(folder: &Path) -> io::Result<String> {
    let path = operator_path(folder);
    let bytes = fs::read(&path).map_err(|error| at(&path, error))?;
    Ok(text::decode(&bytes).map(|text| text.trim().to_owned()).unwrap_or_default())
}

/// Replaces the operator's file all at once.
pub(super) fn write_operator_token(folder: &Path, token: &str) -> io::Result<()> {
    let path = operator_path(folder);
    let draft = path.with_extension("token.new");
    let _ = fs::remove_file(&draft);
    let line = format!("{token}\n");
    write_privately(&draft, OpenOptions::new().write(true).create_new(true), line.as_bytes())
        .and_then(|()| fs::rename(&draft, &path))
        .and_then(|()| sync_folder(folder))
        .map_err(|error| at(&path, error))
}

fn write_privately(path: &Path, options: &mut OpenOptions, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    let mut file = options.open(path)?;
    file.write_all(bytes)?;
    file.sync_data()
}

fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// The same error, naming its file.
pub(super) fn at(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
