//! A durable log of opaque records. It knows nothing of the game.
//!
//! A `Log` is the one writer. Each `Commit` goes to sled, is synced, and is then appended to
//! the mirror, a set of plain files that any number of `Reader`s use beside the writer. Either
//! copy is mended from the other. Records are numbered from 1 and hash-chained; notes travel with
//! them but have no number and are outside the chain.
//!
//! The log is cut into volumes of a few megabytes. The newest is a sled database and a mirror
//! segment holding the same bytes. A full one is sealed: it becomes two compressed files.
//!
//! Each file's layout is at the top of the module that reads it. There, `name(4)` takes four bytes.
//! Numbers are unsigned and little-endian, a `varint` is LEB128, and `crc32` is zlib's.
//!
//! ```
//! use holdfast_persistence::{Commit, Draft, Log, Options, Reader};
//! # let temporary = tempfile::tempdir().unwrap();
//! # let folder = temporary.path();
//!
//! let mut draft = Draft::begin(folder, Options::default())?;
//! draft.commit(Commit::new().record(0, b"founded"))?;
//! draft.publish()?;
//!
//! let mut log = Log::open(folder, Options::default())?;
//! log.commit(Commit::new().record(5, b"marched").note(b"clock"))?;
//!
//! let reader = Reader::open(folder)?;
//! assert_eq!(reader.seq_at(4)?, 1);
//! assert_eq!(reader.scan(2..)?.next_record()?.unwrap().bytes, b"marched");
//! # Ok::<(), holdfast_persistence::Error>(())
//! ```
//!
//! A program that embeds Holdfast reaches the log through `holdfast::folder`, and meets only this
//! crate's [`Error`] and [`Salvaged`].
//!
//! Items hidden from this documentation are public only so that Holdfast's own crates and tests can
//! reach them. They are not part of the promise of compatibility, and may change in any release.

mod block;
mod checked;
mod commit;
mod compression;
mod conversion;
mod copies;
mod cursor;
mod disk;
mod draft;
mod error;
mod head;
mod index;
mod keeper;
mod layout;
mod lock;
mod log;
mod mend;
mod options;
mod packer;
mod position;
mod reader;
mod remains;
mod salvage;
mod scan;
mod sealed;
mod sealer;
mod shelf;
mod simulated;
mod snapshots;
mod stamp;
mod volume;

pub use error::Error;
pub use salvage::Salvaged;

#[doc(hidden)]
pub use self::{
    commit::Commit,
    disk::{Disk, RealDisk, Step},
    draft::Draft,
    error::Result,
    index::Note,
    layout::holds_log,
    log::Log,
    mend::{Mend, Part, scrub},
    options::{Options, Progress},
    position::{ChainHash, Position},
    reader::Reader,
    salvage::salvage,
    scan::{Entry, Record, Scan},
    simulated::SimulatedDisk,
    snapshots::{Snapshot, Snapshots},
};

/// The version of the files on disk. A folder with a higher one is refused.
pub const FORMAT: u32 = 2;
