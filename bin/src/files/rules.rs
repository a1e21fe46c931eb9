//! Rules written over the default ones, in files that may extend one another.

use std::path::{Path, PathBuf};

use holdfast_battle::Invalid;
use holdfast_world::text::{self, Document, FileError};
use holdfast_world::{Misfit, Ruleset};
use serde_json::Value;

/// The most files that one ruleset may be merged from.
const MAX_RULE_FILES: usize = 64;

/// The changes that a `--rules` file or a `[rules]` table makes, with those of every file that it
/// extends. The default makes none.
#[derive(Clone, Debug, Default)]
pub struct RuleFiles {
    /// In the order of merging.
    layers: Vec<Layer>,
}

#[derive(Clone, Debug)]
struct Layer {
    document: Document,
    /// Whether the changes are the document's `[rules]` table, and not all of it.
    is_nested: bool,
    changes: Value,
}

impl RuleFiles {
    /// Reads a ruleset file, or the `[rules]` table of any file that has one.
    pub fn load(path: impl AsRef<Path>) -> Result<RuleFiles, FileError> {
        let (path, mut files) = (path.as_ref(), RuleFiles::default());
        files.add(super::read(path)?, path, &mut Vec::new())?;
        Ok(files)
    }

    /// Reads the file of a `--rules` option, if it was given.
    pub(crate) fn given(path: Option<&Path>) -> Result<RuleFiles, FileError> {
        path.map_or(Ok(RuleFiles::default()), RuleFiles::load)
    }

    /// The `[rules]` table of `document`, if it has one. `path` is where the document lies.
    #[doc(hidden)]
    pub fn within(document: &Document, path: &Path) -> Result<RuleFiles, FileError> {
        let mut files = RuleFiles::default();
        if text::get(document.value(), "rules").is_some() {
            files.add(document.clone(), path, &mut Vec::new())?;
        }
        Ok(files)
    }

    /// These changes, and then those of `later`.
    #[must_use]
    pub fn then(mut self, later: &RuleFiles) -> RuleFiles {
        self.layers.extend(later.layers.iter().cloned());
        self
    }

    /// Whether any of the files says which edition it is written for.
    pub(crate) fn names_an_edition(&self) -> bool {
        self.layers.iter().any(|layer| text::get(&layer.changes, "edition").is_some())
    }

    /// `base` with these changes made, and checked. A fault is placed in the file that wrote it.
    pub fn over(&self, base: &Ruleset) -> Result<Ruleset, FileError> {
        if self.layers.is_empty() {
            return Ok(base.clone());
        }
        let overlays: Vec<&Value> = self.layers.iter().map(|layer| &layer.changes).collect();
        base.merged_in_turn(&overlays).map_err(|Misfit { overlay, invalid, references }| {
            let mut error = match overlay {
                Some(place) => self.layers[place].locate(invalid),
                None => self.locate(invalid),
            };
            let lines: String = references.iter().map(|key| self.line_for(key, base)).collect();
            if !lines.is_empty() {
                error.message += &format!(":{lines}");
            }
            error
        })
    }

    /// Says where `key` is written: in the last file that has it, or else in `base`.
    fn line_for(&self, key: &str, base: &Ruleset) -> String {
        match self.layers.iter().rfind(|layer| text::find(&layer.changes, key).is_some()) {
            Some(layer) => {
                let FileError { file, line, key, .. } = layer.locate(Invalid::new(key, ""));
                format!("\n  {file}:{}: {key}", line.unwrap_or(1))
            }
            None if text::find(&base.changes(), key).is_some() => {
                format!("\n  the world's rules: {key}")
            }
            None => format!("\n  the default rules: {key}"),
        }
    }

    /// Blames the file that spells out most of the faulty key, and of those the last merged.
    fn locate(&self, invalid: Invalid) -> FileError {
        let depth = |layer: &&Layer| {
            let key = layer.own(invalid.clone()).key;
            layer.document.depth_of(&key) - usize::from(layer.is_nested)
        };
        match self.layers.iter().max_by_key(depth) {
            Some(layer) => layer.locate(invalid),
            None => FileError::new("the default rules", invalid.to_string()),
        }
    }

    /// `naming` holds the files that led to this one.
    fn add(
        &mut self,
        document: Document,
        path: &Path,
        naming: &mut Vec<PathBuf>,
    ) -> Result<(), FileError> {
        let nested = text::get(document.value(), "rules").cloned();
        let is_nested = nested.is_some();
        let changes = nested.unwrap_or_else(|| super::contents(&document));
        let mut layer = Layer { document, is_nested, changes };
        let extended = layer.take_extends().map_err(|invalid| layer.locate(invalid))?;
        naming.push(identity(path));
        for name in extended {
            let refuse = |message| layer.locate(Invalid::new("extends", message));
            let next = beside(path, &name);
            if let Some(cycle) = cycle(naming, &identity(&next)) {
                return Err(refuse(format!("these files extend one another: {cycle}")));
            }
            if self.layers.len() + naming.len() >= MAX_RULE_FILES {
                return Err(refuse(format!("a ruleset may have at most {MAX_RULE_FILES} files")));
            }
            let document = super::read(&next).map_err(|error| match error.line {
                Some(_) => error,
                None => refuse(error.to_string()),
            })?;
            self.add(document, &next, naming)?;
        }
        naming.pop();
        self.layers.push(layer);
        Ok(())
    }
}

impl Layer {
    fn take_extends(&mut self) -> Result<Vec<String>, Invalid> {
        if !self.changes.is_object() {
            let form = "expected a table; to use a file, write rules = { extends = \"FILE\" }";
            return Err(Invalid::new("", form));
        }
        let names = match text::take(&mut self.changes, "extends") {
            None => Ok(Vec::new()),
            Some(list @ Value::Array(_)) => text::read(&list),
            Some(one) => text::read(&one).map(|name| vec![name]),
        };
        names.map_err(|invalid| invalid.under("extends"))
    }

    /// A fault of the rules, with its key as this layer's document would write it.
    fn own(&self, invalid: Invalid) -> Invalid {
        if self.is_nested { invalid.under("rules") } else { invalid }
    }

    fn locate(&self, invalid: Invalid) -> FileError {
        self.document.locate(self.own(invalid))
    }
}

/// The file that `naming` means by `name`. A file written on Windows may part folders with `\`.
fn beside(naming: &Path, name: &str) -> PathBuf {
    let folder = naming.parent().unwrap_or(Path::new(""));
    let as_written = folder.join(name);
    if as_written.exists() { as_written } else { folder.join(name.replace('\\', "/")) }
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn cycle(naming: &[PathBuf], next: &PathBuf) -> Option<String> {
    let start = naming.iter().position(|path| path == next)?;
    let files = naming[start..].iter().chain([next]).filter_map(|path| path.file_name());
    Some(files.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join(" -> "))
}
