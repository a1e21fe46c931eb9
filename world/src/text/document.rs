//! A file that a person wrote.

use std::fmt;

use holdfast_battle::Invalid;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MAX_FILE_BYTES, Malformed, Name, decode, json, read, toml_text};

/// A parsed TOML or JSON file, which can say on what line a key stands.
#[derive(Clone, Debug)]
pub struct Document {
    file: String,
    text: String,
    is_json: bool,
    value: Value,
}

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// The file's name.
    pub file: String,
    /// The line, from 1, if the fault is on one.
    pub line: Option<usize>,
    /// The dotted key, or nothing if the fault is the whole file's.
    pub key: String,
    /// What is wrong, and what would do instead.
    pub message: String,
}

impl FileError {
    /// A fault of the whole file.
    #[doc(hidden)]
    pub fn new(file: &str, message: impl Into<String>) -> FileError {
        FileError { file: file.to_owned(), line: None, key: String::new(), message: message.into() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", self.key)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for FileError {}

impl Document {
    /// Parses `bytes` as JSON if `file` ends in `.json` or they begin with `{`, and else as TOML.
    pub fn parse(bytes: &[u8], file: &str) -> Result<Document, FileError> {
        if bytes.len() > MAX_FILE_BYTES {
            let most = MAX_FILE_BYTES >> 20;
            return Err(FileError::new(file, format!("the file is over the limit of {most} MiB")));
        }
        let text = decode(bytes).map_err(|error| FileError::new(file, error.message))?.into_owned();
        let is_json =
            file.to_ascii_lowercase().ends_with(".json") || text.trim_start().starts_with('{');
        let parsed = if is_json { json::parse(&text) } else { toml_text::parse(&text) };
        match parsed {
            Ok(value @ Value::Object(_)) => {
                Ok(Document { file: file.to_owned(), text, is_json, value })
            }
            Ok(_) => Err(FileError::new(file, "the file must hold one JSON object, in { }")),
            Err(Malformed { line, message }) => {
                Err(FileError { line, ..FileError::new(file, message) })
            }
        }
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's top table, with keys in the order written.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The file as it is written.
    #[doc(hidden)]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it was read as JSON.
    #[doc(hidden)]
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Reads the whole file as a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        read(&self.value).map_err(|invalid| self.locate(invalid))
    }

    /// Places a fault in this file: on the line of its key, or else of the nearest table above it.
    pub fn locate(&self, invalid: Invalid) -> FileError {
        let line = self.line_of(&invalid.key);
        FileError { file: self.file.clone(), line, key: invalid.key, message: invalid.message }
    }

    /// The line of the dotted `key`, or else of the nearest table above it.
    pub fn line_of(&self, key: &str) -> Option<usize> {
        let place = self.place_of(key);
        let place: Vec<&str> = place.iter().map(String::as_str).collect();
        let line_of = if self.is_json { json::line_of } else { toml_text::line_of };
        if place.is_empty() { None } else { line_of(&self.text, &place) }
    }

    /// How many leading parts of the dotted `key` are written in this file.
    pub fn depth_of(&self, key: &str) -> usize {
        self.place_of(key).len()
    }

    /// The leading parts of `key` that exist, as the file spells them.
    #[doc(hidden)]
    pub fn place_of(&self, key: &str) -> Vec<String> {
        let (mut place, mut value, mut rest) = (Vec::new(), &self.value, key);
        while let Some((spelling, child, taken)) = step(value, rest) {
            place.push(spelling);
            (value, rest) = (child, rest.get(taken + 1..).unwrap_or_default());
        }
        place
    }
}

/// The child of `parent` that `key` begins with, and how many bytes of `key` name it. A name may
/// itself hold dots, so each dot is tried as its end.
fn step<'a>(parent: &'a Value, key: &str) -> Option<(String, &'a Value, usize)> {
    const MOST_DOTS_TRIED: usize = 40;
    let dots = key.match_indices('.').map(|(at, _)| at).take(MOST_DOTS_TRIED);
    dots.chain([key.len()]).find_map(|end| {
        let part = &key[..end];
        match parent {
            Value::Array(items) => {
                Some((part.to_owned(), items.get(part.parse::<usize>().ok()?)?, end))
            }
            Value::Object(table) => table
                .get_key_value(part)
                .or_else(|| table.iter().find(|(spelling, _)| Name::same(spelling, part)))
                .map(|(spelling, child)| (spelling.clone(), child, end)),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const TOML: &str = "zeal = 1\n\n[[Steps]]\nwait = 2\n[[Steps]]\n\"St. Ives\" = [\n 1,\n 2.5]\n";
    const JSON: &str =
        "{\"zeal\": 1,\n\n\"Steps\": [{\n\"wait\": 2},\n{\n\"St. Ives\": [\n 1,\n 2.5]}]}";

    #[test]
    fn every_encoding_gives_one_value() {
        let expected = json!({"zeal": 1, "Steps": [{"wait": 2}, {"St. Ives": [1, 2.5]}]});
        for text in [TOML, JSON] {
            let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
            for bytes in [
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            ] {
                let document = Document::parse(&bytes, "a").unwrap();
                assert_eq!(document.value().to_string(), expected.to_string());
            }
        }
    }

    #[test]
    fn keys_are_found_on_their_lines() {
        for text in [TOML, JSON] {
            let document = Document::parse(text.as_bytes(), "a").unwrap();
            let keys = ["zeal", "steps.0.wait", "steps.1.absent", "steps.1.st. ives.1", "absent"];
            assert_eq!(
                keys.map(|key| document.line_of(key)),
                [Some(1), Some(4), Some(5), Some(8), None]
            );
        }
    }

    #[test]
    fn malformed_files_are_refused_with_the_cause() {
        let deep = format!("a = {}{}", "[".repeat(100_000), "]".repeat(100_000));
        for (text, message) in [
            ("a = 1\nb = \n", "f:2: not valid TOML"),
            ("a =\u{a0}1", "f:1: not valid TOML: a no-break space"),
            ("a = “b”", "f:1: not valid TOML: curly quotes"),
            ("a = nan", "f:1: \"nan\" is not a finite number"),
            (&deep, "f:1: not valid TOML"),
            (&format!("{}a = 1", "a.".repeat(40)), "nested more than 32 deep"),
            (&"{\"a\":".repeat(100_000), "nested more than 32 deep"),
            (
                "{\"a\": 1,\n\"a\": 2}",
                "f:2: not valid JSON at column 3: the key \"a\" is given twice",
            ),
        ] {
            let error = Document::parse(text.as_bytes(), "f").unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
