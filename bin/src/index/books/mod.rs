//! Movements and battles, as columns.
//!
//! A book holds those of a fixed run of records, in sections that are read one at a time. It is
//! made by replay, since a movement's owner and rate are in the world and not in its record. The
//! last book's file is written again as the log grows.

mod battles;
mod columns;
mod file;
mod postings;

use std::io;
use std::ops::RangeInclusive;

use holdfast_world::books::{Entering, Holding};
use holdfast_world::{Record, Renamings, World};
use rayon::prelude::*;

use self::battles::{Battles, Musters};
pub(crate) use self::battles::{Particulars, Score};
pub(crate) use self::columns::Place;
use self::file::BookFile;
use self::postings::Postings;
use super::{Job, Log};

/// How many records a book covers.
const RECORDS: u64 = 1 << 15;
/// A question that had to replay this many records stores them for the next.
const WORTH_STORING: u64 = 1 << 11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Section {
    Battles,
    Musters,
    Of(Holding),
}

/// A book up to record `last`. Sections that were not asked for may be empty.
#[derive(Debug, Default)]
pub(crate) struct Book {
    last: u64,
    pub battles: Battles,
    pub musters: Musters,
    postings: [Postings; Holding::ALL.len()],
}

/// Brings a world forward to a later record.
pub(crate) trait Advance<E>: Fn(World, u64) -> Result<World, E> + Sync {}
impl<E, F: Fn(World, u64) -> Result<World, E> + Sync> Advance<E> for F {}

/// A book that is yet to be read, as far as record `last`.
pub(crate) struct Shelved {
    first: u64,
    last: u64,
    file: Option<BookFile>,
}

impl Shelved {
    /// How many of its records its file lacks.
    fn unfiled(&self) -> u64 {
        self.last.saturating_sub(self.file.as_ref().map_or(self.first - 1, |file| file.last))
    }
}

/// The first record of each book that holds any of `records`.
fn firsts(records: &RangeInclusive<u64>) -> Vec<u64> {
    let first = records.start().saturating_sub(1) / RECORDS * RECORDS + 1;
    (first..=*records.end()).step_by(RECORDS as usize).filter(|_| !records.is_empty()).collect()
}

impl Book {
    /// The books that hold any of `records`, in order.
    pub fn covering(log: &impl Log, records: &RangeInclusive<u64>) -> Vec<Shelved> {
        let until = log.last_seq().min(*records.end());
        let firsts = firsts(&(*records.start()..=until));
        let files = BookFile::open_all(log, &firsts);
        let shelved = |(first, file)| Shelved { first, last: until.min(first + RECORDS - 1), file };
        firsts.into_iter().zip(files).map(shelved).collect()
    }

    /// The `wanted` sections of a book. What its file lacks is replayed in `world`, which must not
    /// be past the book's first record.
    pub fn read<L: Log>(
        log: &L,
        Shelved { first, last, file }: Shelved,
        wanted: &[Section],
        world: &mut World,
        advance: &impl Advance<L::Error>,
    ) -> Result<Book, L::Error> {
        let end = first + RECORDS - 1;
        let filed = || file.as_ref()?.read(wanted.iter().copied());
        if let Some(book) = file.as_ref().filter(|file| file.last >= last).and_then(|_| filed()) {
            return Ok(book);
        }
        // Battles need no world, so none is sought just to store part of a book.
        let needs_world = wanted.iter().any(|section| matches!(section, Section::Of(_)));
        if !needs_world && (last < end || log.index_folder().is_none()) {
            let mut book = filed().unwrap_or_else(|| Book::after(first - 1));
            for record in log.records(book.last + 1..=last)? {
                book.enter_battles(&record?);
            }
            return Ok(book);
        }
        let mut book = Book::resumed(first, file);
        let is_worth_storing = last == end || last >= book.last + WORTH_STORING;
        book.extend(log, last, world, advance, &Job::default())?;
        if is_worth_storing && let Err(error) = BookFile::write(log, first, &book) {
            tracing::debug!("the book from record {first} stays in memory: {error}");
        }
        Ok(book)
    }

    /// Writes the books that the folder lacks, unless `job` is called off first.
    pub fn write_all<L: Log>(
        log: &L,
        advance: &impl Advance<L::Error>,
        job: &Job,
    ) -> io::Result<()> {
        let mut shelf = Book::covering(log, &(1..=log.last_seq()));
        shelf.retain(|book| book.unfiled() > 0);
        job.expect(shelf.iter().map(Shelved::unfiled).sum());
        let write = |world: &mut World, shelved: Shelved| {
            if job.is_called_off() {
                return Ok(());
            }
            let (unfiled, Shelved { first, last, file }) = (shelved.unfiled(), shelved);
            let mut book = Book::resumed(first, file);
            let filed = book.last;
            let extended = book.extend(log, last, world, advance, job);
            extended.map_err(|error| io::Error::other(error.to_string()))?;
            job.did(unfiled);
            if book.last > filed { BookFile::write(log, first, &book) } else { Ok(()) }
        };
        if job.is_final {
            return shelf.into_par_iter().try_for_each_init(World::default, write);
        }
        let mut world = World::default();
        shelf.into_iter().try_for_each(|shelved| write(&mut world, shelved))
    }

    /// Gives its lords and holders their latest names. It is then only good for reading.
    pub fn rename(&mut self, renamings: &Renamings) {
        if !renamings.is_empty() {
            self.battles.lords.values_mut().for_each(|lord| renamings.update("lords", lord));
            let holders = self.postings.iter_mut().flat_map(|it| it.holders.values_mut());
            holders.for_each(|holder| holder.rename(renamings));
        }
    }

    pub fn postings(&self, holding: Holding) -> &Postings {
        &self.postings[holding as usize]
    }

    fn after(last: u64) -> Book {
        Book { last, ..Book::default() }
    }

    /// All that `file` holds, or else an empty book that begins with record `first`.
    fn resumed(first: u64, file: Option<BookFile>) -> Book {
        file.and_then(|file| file.read(Section::all())).unwrap_or_else(|| Book::after(first - 1))
    }

    /// Takes in the records up to `last`, or as many as there is time for before `job` is called off.
    fn extend<L: Log>(
        &mut self,
        log: &L,
        last: u64,
        world: &mut World,
        advance: &impl Advance<L::Error>,
        job: &Job,
    ) -> Result<(), L::Error> {
        if self.last >= last {
            return Ok(());
        }
        *world = advance(std::mem::take(world), self.last)?;
        let mut postings = Vec::new();
        for record in log.records(self.last + 1..=last)?.take_while(|_| !job.is_called_off()) {
            let record = record?;
            let entering = Entering::begin(world, &record, &mut postings);
            world.apply(&record);
            entering.finish(world, &record, &mut postings);
            for posting in postings.drain(..) {
                self.postings[posting.account.holder.holding as usize].add(&posting);
            }
            self.enter_battles(&record);
        }
        Ok(())
    }

    fn enter_battles(&mut self, record: &Record) {
        for battle in record.battles().map(|battle| battle.summary()) {
            self.battles.add(record.seq(), &battle);
            self.musters.add(&battle);
        }
        self.last = record.seq();
    }
}
