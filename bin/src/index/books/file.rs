//! A book as a file: a bucket that says how far it goes, and then one for each section.

use std::io;
use std::path::PathBuf;

use bincode::Options;
use holdfast_world::books::Holding;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Book, Section};
use crate::index::{IndexFile, Log};

/// Raised whenever a section's form changes, or the postings that a record gives.
const LAYOUT: u8 = 1;

pub(super) struct BookFile {
    file: IndexFile,
    pub last: u64,
    /// The log's chain hash before its first record, and after its last.
    chain: [[u8; 32]; 2],
}

impl BookFile {
    /// The file of the book that begins with record `first`, unless it is missing or damaged.
    fn open(log: &impl Log, first: u64) -> Option<BookFile> {
        let file = IndexFile::open(path(log, first)?, &seal(first), Section::all().count() + 1)?;
        let (last, chain) = bincode::options().deserialize(&file.bucket(0)?).ok()?;
        Some(BookFile { file, last, chain })
    }

    /// Whether it was made from this history.
    fn is_of(&self, log: &impl Log) -> bool {
        self.last <= log.last_seq() && log.chain_at(self.last) == Some(self.chain[1])
    }

    /// The files of the books that begin with `firsts`, as far as they are of this history. A file
    /// vouches for the one before it, which spares opening each sealed volume for its hash.
    pub fn open_all(log: &impl Log, firsts: &[u64]) -> Vec<Option<BookFile>> {
        let (mut files, mut known) = (Vec::new(), None);
        for &first in firsts.iter().rev() {
            let is_sound = |file: &BookFile| known == Some(file.chain[1]) || file.is_of(log);
            let file = BookFile::open(log, first).filter(is_sound);
            known = file.as_ref().map(|file| file.chain[0]);
            files.push(file);
        }
        files.reverse();
        files
    }

    /// The book with only the `wanted` sections filled in, unless one of those is damaged.
    pub fn read(&self, wanted: impl IntoIterator<Item = Section>) -> Option<Book> {
        let mut book = Book::after(self.last);
        for section in wanted {
            let place = Section::all().position(|listed| listed == section)?;
            let bytes = self.file.bucket(place + 1)?;
            match section {
                Section::Battles => book.battles = unpacked(&bytes)?,
                Section::Musters => book.musters = unpacked(&bytes)?,
                Section::Of(holding) => book.postings[holding as usize] = unpacked(&bytes)?,
            }
        }
        Some(book)
    }

    /// Stores a book that has all its sections, if the log has a folder.
    pub fn write(log: &impl Log, first: u64, book: &Book) -> io::Result<()> {
        let before = if first == 1 { Some([0; 32]) } else { log.chain_at(first - 1) };
        let chain = before.zip(log.chain_at(book.last)).map(<[_; 2]>::from);
        let Some((path, chain)) = path(log, first).zip(chain) else { return Ok(()) };
        let head = bincode::options().serialize(&(book.last, chain)).map_err(io::Error::other);
        let sections = Section::all().map(|section| match section {
            Section::Battles => packed(&book.battles),
            Section::Musters => packed(&book.musters),
            Section::Of(holding) => packed(book.postings(holding)),
        });
        let buckets: Vec<_> = [head].into_iter().chain(sections).collect::<io::Result<_>>()?;
        IndexFile::write(path, &seal(first), &buckets).map(drop)
    }
}

impl Section {
    pub(super) fn all() -> impl Iterator<Item = Section> {
        [Section::Battles, Section::Musters].into_iter().chain(Holding::ALL.map(Section::Of))
    }
}

fn path(log: &impl Log, first: u64) -> Option<PathBuf> {
    Some(log.index_folder()?.join(format!("{first:012}.books")))
}

fn seal(first: u64) -> Vec<u8> {
    [&b"books"[..], &[LAYOUT], &first.to_le_bytes()].concat()
}

fn packed(section: &impl Serialize) -> io::Result<Vec<u8>> {
    let plain = bincode::options().serialize(section).map_err(io::Error::other)?;
    zstd::bulk::compress(&plain, zstd::DEFAULT_COMPRESSION_LEVEL)
}

fn unpacked<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let size = zstd::zstd_safe::get_frame_content_size(bytes).ok()??;
    let plain = zstd::bulk::decompress(bytes, usize::try_from(size).ok()?).ok()?;
    bincode::options().deserialize(&plain).ok()
}
