//! How a test failed.

use std::fmt;

use holdfast_world::text::Document;
use serde::Serialize;
use serde_json::Value;

use crate::expect::Expectation;

/// One way in which a world or a battle was not as a test expected.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    /// The line of the test that was not met.
    pub line: Option<usize>,
    /// The path that was looked at, or else what was being done.
    pub subject: String,
    /// The step and the world time, or nothing for a battle.
    pub when: Option<String>,
    /// What should have been, in words.
    pub expected: String,
    /// What was. Null is nothing at all.
    pub actual: Value,
    /// How it came to be so.
    pub why: Option<String>,
    /// Whether it is an expectation that was not met, and not an answer or a fault of the log.
    #[serde(skip)]
    pub(crate) is_of_a_value: bool,
    /// The keys that lead to it in its file.
    #[serde(skip)]
    pub(crate) place: Vec<String>,
}

impl Problem {
    pub(crate) fn new(subject: &str, expected: impl ToString, actual: impl Into<Value>) -> Problem {
        let (subject, expected) = (subject.to_owned(), expected.to_string());
        Problem { subject, expected, actual: actual.into(), ..Problem::default() }
    }

    pub(crate) fn unmet(expectation: &Expectation, actual: Option<Value>) -> Problem {
        Problem { is_of_a_value: true, ..Problem::new(&expectation.path, expectation, actual) }
    }

    pub(crate) fn at(self, document: &Document, key: &str) -> Problem {
        Problem { line: document.line_of(key), place: document.place_of(key), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.subject)?;
        if let Some(when) = &self.when {
            write!(f, " ({when})")?;
        }
        write!(f, "\n  expected: {}\n  actual:   ", self.expected)?;
        match &self.actual {
            Value::Null => f.write_str("nothing")?,
            actual => write!(f, "{actual}")?,
        }
        match &self.why {
            Some(why) => {
                write!(f, "\n  why:      {}", why.trim_end().replace('\n', "\n            "))
            }
            None => Ok(()),
        }
    }
}
