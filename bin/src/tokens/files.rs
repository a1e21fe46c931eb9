//! `tokens` and its twin, with a line for each fact, and `operator.token`. Only their owner may
//! read them.
//!
//! A line is JSON, a tab and a checksum. Those of release 1 have only the JSON.

use std::collections::HashSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use holdfast_world::text;

use super::{Fact, hash};

/// They are written in this order.
const TWINS: [&str; 2] = ["tokens", "tokens.twin"];
const CHECKSUM_DIGITS: usize = 8;

/// What one of the two files holds.
struct Twin {
    path: PathBuf,
    exists: bool,
    facts: Vec<Fact>,
    first_damaged_line: Option<usize>,
}

impl Twin {
    fn read(path: PathBuf) -> io::Result<Twin> {
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.map_err(|error| at(&path, error))?),
        };
        let mut twin =
            Twin { path, exists: bytes.is_some(), facts: vec![], first_damaged_line: None };
        let bytes = bytes.unwrap_or_default();
        for (line, number) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
            match fact_on(line) {
                Some(fact) => twin.facts.push(fact),
                None if line.trim().is_empty() => {}
                None => _ = twin.first_damaged_line.get_or_insert(number),
            }
        }
        Ok(twin)
    }

    /// What `other` has, and this has not.
    fn lacks(&self, other: &Twin) -> Vec<Fact> {
        let mut own = HashSet::<_>::from_iter(&self.facts);
        other.facts.iter().filter(|fact| own.insert(fact)).cloned().collect()
    }
}

fn fact_on(line: &str) -> Option<Fact> {
    match line.split_once('\t') {
        Some((json, sum)) => serde_json::from_str(json).ok().filter(|_| sum == checksum(json)),
        None => serde_json::from_str(line).ok(),
    }
}

fn checksum(json: &str) -> String {
    hash(json)[..CHECKSUM_DIGITS].into()
}

/// Both files, having warned of what they have lost. A line that a crash tore is in only one of
/// them, and nobody was told of its fact.
fn read_twins(folder: &Path) -> io::Result<[Twin; 2]> {
    // Read against the order of writing, the first is never behind the second unless it is damaged.
    let second = Twin::read(folder.join(TWINS[1]))?;
    let first = Twin::read(folder.join(TWINS[0]))?;
    let (one, other) = (first.path.display(), second.path.display());
    let advice = "restore it from a backup, or give each lord a `new_token`";
    let is_unsound = |twin: &Twin| !twin.exists || twin.first_damaged_line.is_some();
    if !first.exists && !second.exists {
        if operator_path(folder).exists() {
            tracing::warn!("{one} is missing, so no lord has a token; if any had, {advice}");
        }
    } else if is_unsound(&first) && is_unsound(&second) {
        for Twin { path, first_damaged_line, .. } in [&first, &second] {
            let Some(line) = first_damaged_line else { continue };
            let path = path.display();
            tracing::warn!("{path}:{line} is damaged, and may have held a token or its revocation");
        }
    } else if !first.lacks(&second).is_empty() {
        tracing::warn!("{one} is missing or damaged, and {other} makes up for it");
    } else if second.first_damaged_line.is_some() && !second.lacks(&first).is_empty() {
        tracing::warn!("{other} is damaged, and {one} makes up for it");
    }
    Ok([first, second])
}

/// Every fact in `folder`, which is left as it is.
pub(crate) fn read(folder: &Path) -> io::Result<Vec<Fact>> {
    let [first, second] = read_twins(folder)?;
    Ok([first.lacks(&second), first.facts].concat())
}

/// The same, once each file has been given what only the other had.
pub(super) fn mend(folder: &Path) -> io::Result<Vec<Fact>> {
    let [first, second] = read_twins(folder)?;
    let lacking = first.lacks(&second);
    append_to(&first.path, &lacking)?;
    append_to(&second.path, &second.lacks(&first))?;
    Ok([lacking, first.facts].concat())
}

pub(super) fn append(folder: &Path, facts: &[Fact]) -> io::Result<()> {
    TWINS.iter().try_for_each(|name| append_to(&folder.join(name), facts))
}

fn append_to(path: &Path, facts: &[Fact]) -> io::Result<()> {
    if facts.is_empty() {
        return Ok(());
    }
    // Each line begins with its break, so that it cannot run on from a torn one.
    let mut lines = Vec::new();
    for fact in facts {
        let json = serde_json::to_string(fact)?;
        write!(lines, "\n{json}\t{}", checksum(&json))?;
    }
    write_privately(path, OpenOptions::new().append(true).create(true), &lines)
        .and_then(|()| path.parent().map_or(Ok(()), sync_folder))
        .map_err(|error| at(path, error))
}

/// Gives a copy of a world, which ends at record `last`, the lords' tokens and the invitations as
/// they were by then.
pub(crate) fn copy(from: &Path, to: &Path, last: u64) -> io::Result<()> {
    let mut facts = read(from)?;
    facts.retain(|fact| !fact.is_operators() && fact.holds_by(last));
    append(to, &facts)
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
