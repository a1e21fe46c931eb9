//! Lines of text from a stream, each as soon as it has arrived.

use std::io::{self, ErrorKind, Read};

/// How much is read at a time.
const CHUNK_BYTES: usize = 128 << 10;
/// Stands in for what is not UTF-16. It is not UTF-8 either, so it spoils its line and no other.
const BAD_BYTE: u8 = 0xff;

/// Splits UTF-8 or UTF-16, with or without a byte-order mark, at any kind of line end. Blank lines
/// are counted and passed over.
pub(crate) struct Lines<R> {
    source: R,
    longest: usize,
    encoding: Option<Encoding>,
    /// Bytes that are read and not yet decoded.
    raw: Vec<u8>,
    /// The line so far, in UTF-8. Past the longest it is cut to one byte more.
    line: Vec<u8>,
    number: u64,
    follows_cr: bool,
    has_ended: bool,
}

/// A line that is not blank.
#[derive(Debug, PartialEq)]
pub(crate) struct Line {
    /// Its number, from 1.
    pub number: u64,
    /// Its text, or why it has none.
    pub text: Result<String, String>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl<R: Read> Lines<R> {
    /// Lines of up to `longest` bytes.
    pub fn new(source: R, longest: usize) -> Lines<R> {
        let (raw, line) = (Vec::new(), Vec::new());
        let (follows_cr, has_ended) = (false, false);
        Lines { source, longest, encoding: None, raw, line, number: 1, follows_cr, has_ended }
    }

    /// All the lines that have arrived, waiting for one if need be. Empty at the end.
    pub fn next_batch(&mut self) -> io::Result<Vec<Line>> {
        let mut lines = Vec::new();
        while lines.is_empty() && !self.has_ended {
            self.has_ended = self.read()? == 0;
            let text = self.decode();
            self.split(&text, &mut lines);
            if self.has_ended {
                lines.extend(self.end_line());
            }
        }
        Ok(lines)
    }

    fn read(&mut self) -> io::Result<usize> {
        let held = self.raw.len();
        self.raw.resize(held + CHUNK_BYTES, 0);
        let count = loop {
            match self.source.read(&mut self.raw[held..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count?,
            }
        };
        self.raw.truncate(held + count);
        Ok(count)
    }

    /// Takes from `raw` all that can be decoded yet.
    fn decode(&mut self) -> Vec<u8> {
        // JSON begins with an ASCII character, which gives unmarked UTF-16 away.
        self.encoding = self.encoding.or(match self.raw[..] {
            [0xff, 0xfe, ..] | [_, 0, ..] => Some(Encoding::Utf16(u16::from_le_bytes)),
            [0xfe, 0xff, ..] | [0, _, ..] => Some(Encoding::Utf16(u16::from_be_bytes)),
            [] | [_] if !self.has_ended => None,
            _ => Some(Encoding::Utf8),
        });
        match self.encoding {
            None => Vec::new(),
            Some(Encoding::Utf8) => std::mem::take(&mut self.raw),
            Some(Encoding::Utf16(unit)) => self.decode_utf16(unit),
        }
    }

    fn decode_utf16(&mut self, unit: fn([u8; 2]) -> u16) -> Vec<u8> {
        let mut units: Vec<u16> = self.raw.as_chunks().0.iter().copied().map(unit).collect();
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.raw.drain(..units.len() * 2);
        let mut text = Vec::with_capacity(units.len());
        for c in char::decode_utf16(units) {
            match c {
                Ok(c) => text.extend(c.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => text.push(BAD_BYTE),
            }
        }
        text.extend((self.has_ended && !self.raw.is_empty()).then_some(BAD_BYTE));
        text
    }

    fn split(&mut self, text: &[u8], lines: &mut Vec<Line>) {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text).map(|end| end + 1).chain([text.len()]);
        let pieces = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            let ends_crlf = self.follows_cr && piece == b"\n";
            self.follows_cr = piece.ends_with(b"\r");
            let whole = piece.strip_suffix(b"\n").or(piece.strip_suffix(b"\r"));
            self.line.extend_from_slice(whole.unwrap_or(piece));
            self.line.truncate(self.longest + 1);
            if whole.is_some() && !ends_crlf {
                lines.extend(self.end_line());
            }
        }
    }

    fn end_line(&mut self) -> Option<Line> {
        let (number, bytes) = (self.number, std::mem::take(&mut self.line));
        self.number += 1;
        if bytes.len() > self.longest {
            let text = Err(format!("the line is longer than {} bytes", self.longest));
            return Some(Line { number, text });
        }
        let Ok(mut text) = String::from_utf8(bytes) else {
            return Some(Line { number, text: Err("the line is neither UTF-8 nor UTF-16".into()) });
        };
        // Files that were joined together have a mark where each began.
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        (!text.trim().is_empty()).then_some(Line { number, text: Ok(text) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives out so many bytes at a time.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..self.1])
        }
    }

    /// The lines in `bytes`, which must not depend on how the bytes arrive.
    fn check(bytes: &[u8], expected: &[(u64, Option<&str>)]) {
        for size in [1, 2, 3, 1000] {
            let mut lines = Lines::new(Trickle(bytes, size), 10);
            let batches = std::iter::repeat_with(|| lines.next_batch().unwrap());
            let all: Vec<_> = batches.take_while(|batch| !batch.is_empty()).flatten().collect();
            let found: Vec<_> = all.iter().map(|l| (l.number, l.text.as_deref().ok())).collect();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        let expected = [(1, Some("a")), (3, Some("é🏰")), (4, Some("c")), (6, Some("d"))];
        for text in ["a\r\n\r\né🏰\rc\n \t\nd", "\u{feff}a\n\né🏰\n\u{feff}c\n\nd\n"] {
            check(text.as_bytes(), &expected);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                check(&text.encode_utf16().flat_map(order).collect::<Vec<_>>(), &expected);
            }
        }
    }

    #[test]
    fn a_bad_or_overlong_line_spoils_no_other() {
        let expected = [(1, None), (2, Some("ten bytes.")), (3, None), (4, Some("z"))];
        check(b"a\xc3\nten bytes.\neleven byte\nz", &expected);
        // A lone surrogate, and half a unit at the end.
        check(b"a\0\0\xd8\n\0b\0\n\0c", &[(1, None), (2, Some("b")), (3, None)]);
        check(b"", &[]);
    }
}
