//! Results to stdout, and notes to stderr.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use serde::Serialize;

use super::{Failure, Result};

/// Standard output. It is buffered unless it is a terminal, so [`flush`](Output::flush) what a
/// reader may be waiting for.
///
/// Once the reader closes the pipe, writing does nothing: the command still finishes its work and
/// exits as it would have. One that only prints should stop at [`is_closed`](Output::is_closed).
pub(super) struct Output {
    stdout: BufWriter<Stdout>,
    wants_json: bool,
    is_terminal: bool,
    is_closed: bool,
}

impl Output {
    pub(super) fn new(wants_json: bool) -> Output {
        let stdout = io::stdout();
        let is_terminal = stdout.is_terminal();
        Output {
            stdout: BufWriter::with_capacity(64 << 10, stdout),
            wants_json,
            is_terminal,
            is_closed: false,
        }
    }

    /// Prints `value` under `--json`, and otherwise what `for_people` gives.
    pub(super) fn result(
        &mut self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> String,
    ) -> Result {
        if self.wants_json { self.json(value) } else { self.line(for_people().trim_end()) }
    }

    /// Prints `value` as one line of JSON.
    pub(super) fn json(&mut self, value: &impl Serialize) -> Result {
        self.write_line(&serde_json::to_string(value)?)
    }

    /// Prints `text` and a newline.
    pub(super) fn line(&mut self, text: impl Display) -> Result {
        self.write_line(&text.to_string())
    }

    /// Prints what `draw` gives, telling it whether to use colour. It must hold no user's text.
    pub(super) fn picture(&mut self, draw: impl FnOnce(bool) -> String) -> Result {
        let in_colour =
            self.is_terminal && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty());
        let written = writeln!(self.stdout, "{}", draw(in_colour));
        self.settle(written)
    }

    pub(super) fn flush(&mut self) -> Result {
        // With nothing to write, there is no waiting for another thread that is stuck writing.
        if self.stdout.buffer().is_empty() {
            return Ok(());
        }
        let flushed = self.stdout.flush();
        self.settle(flushed)
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    fn write_line(&mut self, text: &str) -> Result {
        if self.is_closed() {
            return Ok(());
        }
        let written = self
            .stdout
            .write_all(harmless(text).as_bytes())
            .and_then(|()| self.stdout.write_all(b"\n"));
        self.settle(written)?;
        if self.is_terminal { self.flush() } else { Ok(()) }
    }

    fn settle(&mut self, written: io::Result<()>) -> Result {
        match written {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_closed = true,
            Err(error) => {
                return Err(Failure::unusable(format!("cannot write the output: {error}")));
            }
            Ok(()) => {}
        }
        Ok(())
    }
}

/// Prints a line on stderr. Unlike `eprintln!`, it does not panic if nobody is reading.
pub(super) fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", harmless(&text.to_string()));
}

/// `text` with each character that a terminal would obey written as `\uXXXX`, which in JSON and
/// TOML still means that character.
fn harmless(text: &str) -> Cow<'_, str> {
    let is_obeyed = |c: char| {
        let reorders_text = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        reorders_text || c.is_control() && c != '\n' && c != '\t'
    };
    let is_plain = text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_obeyed) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::new();
    for c in text.chars() {
        let _ = if is_obeyed(c) {
            write!(escaped, "\\u{:04x}", c as u32)
        } else {
            escaped.write_char(c)
        };
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::harmless;

    #[test]
    fn escape_sequences_are_shown_and_not_sent() {
        assert_eq!(
            harmless("Zoë\u{1b}[2J\r\u{9b}\u{202e}\n"),
            "Zoë\\u001b[2J\\u000d\\u009b\\u202e\n"
        );
    }
}
