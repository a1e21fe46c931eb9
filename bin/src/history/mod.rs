//! Questions about a world's past.
//!
//! A [`History`] reads a world's folder beside a running shard, or a log in memory. Each answer
//! serializes as the JSON of its command, and displays as that command's text.
//!
//! ```
//! use holdfast::history::History;
//! use holdfast::world::{Founding, Game, Order, Ruleset};
//! use holdfast::json;
//!
//! let stated = json!({ "provinces": { "Ash": {} }, "lords": { "alice": { "gold": 300 } } });
//! let mut records = Vec::new();
//! let mut game = Game::found(&Founding::stated(7, Ruleset::default(), &stated), &mut records)?;
//! let grant = json!({ "command": "grant", "lord": "alice", "gold": 50 });
//! game.send(&Order::from_json(grant)?, &mut records);
//!
//! let history = History::in_memory(records, game.now());
//! let gold = "lords/alice/gold".parse()?;
//! assert_eq!(history.seek(history.locate(&"1".parse()?)?)?.get(&gold)?, 300);
//! let why = history.why(&gold, history.end()?)?;
//! assert_eq!(why.chain[0].text, "The operator orders grant: lord alice, gold 50");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod battle;
mod battles;
mod books;
mod calendar;
mod changes;
mod comparison;
mod condition;
mod debugger;
mod diff;
mod divergence;
mod error;
mod filter;
mod find;
mod fork;
mod hindsight;
mod inquest;
mod ledger;
mod life;
mod moment;
mod names;
mod outline;
mod rebalance;
mod revisions;
mod scene;
mod series;
mod sieve;
mod source;
mod status;
mod story;
mod tables;
mod telling;
mod verification;
mod verify;
mod viewpoint;
mod watch;
mod why;

use std::path::Path;
use std::sync::Arc;

use holdfast_world::{Record, WorldTime};

pub(crate) use self::battle::LabelledReplay;
pub use self::battle::PastBattle;
pub(crate) use self::battles::engine_named;
pub use self::battles::{BattleFilter, BattleRow, BattleSide, BattleTotal, BattleTotals, Grouping};
pub(crate) use self::calendar::Dated;
pub use self::comparison::{BattleChange, OrderChange, Parting, Replayed};
pub use self::condition::Condition;
pub(crate) use self::debugger::{Answer, Debugger};
pub use self::diff::{Diff, Difference};
pub use self::divergence::Divergence;
pub use self::error::{Error, Result};
pub use self::filter::Filter;
pub(crate) use self::filter::Selection;
pub use self::find::{Direction, Found, Period, Periods};
pub(crate) use self::fork::rules_order;
pub use self::fork::{Fork, Forked};
use self::hindsight::RenamingsSeen;
pub use self::inquest::{Factor, Inquest};
pub use self::ledger::{Entry, Ledger, LedgerOptions, Sums};
pub(crate) use self::life::Life;
pub use self::moment::{Moment, Point};
pub(crate) use self::names::Named;
pub(crate) use self::outline::outline;
pub use self::rebalance::{Flip, Rebalance, Shift, Unfought};
pub use self::scene::Scene;
pub(crate) use self::scene::value_at;
pub(crate) use self::series::escaped;
pub use self::series::{Sample, Sampling, Series};
pub(crate) use self::sieve::{List, Sieve};
use self::source::Source;
pub use self::status::Status;
#[doc(hidden)]
pub use self::story::Story;
pub use self::tables::Table;
pub use self::telling::Told;
pub(crate) use self::telling::{Detail, brief, count, passage};
pub use self::verification::{OtherRevision, RuleChange, Verdict, Verification};
pub use self::viewpoint::Viewpoint;
pub use self::why::{Flow, Loss, Trend, Why};
use crate::folder::Archive;
use crate::index::Mentions;

/// A world's past, up to some record. It is cheap to clone, and clones share one index.
#[derive(Clone, Debug)]
pub struct History {
    source: Source,
    mentions: Arc<Mentions>,
    renamings: Arc<RenamingsSeen>,
    has_hindsight: bool,
}

impl History {
    /// The past of the world in `folder`, whether or not a shard is running on it.
    pub fn open(folder: impl AsRef<Path>) -> Result<History> {
        Ok(History::of(Archive::open(folder)?))
    }

    /// The past that `archive` holds.
    pub fn of(archive: Archive) -> History {
        History::reading(Source::Folder(archive))
    }

    /// The past that `records` make, from the founding on, in a world that has reached `now`.
    pub fn in_memory(records: impl Into<Arc<[Record]>>, now: WorldTime) -> History {
        History::reading(Source::Memory(records.into(), now))
    }

    fn reading(source: Source) -> History {
        History {
            source,
            mentions: Arc::default(),
            renamings: Arc::default(),
            has_hindsight: false,
        }
    }

    /// Takes in what a shard has committed since, and says whether there was anything.
    pub fn refresh(&mut self) -> Result<bool> {
        match &mut self.source {
            Source::Folder(archive) => Ok(archive.refresh()?),
            Source::Memory(..) => Ok(false),
        }
    }

    /// The folder underneath, unless the log is in memory.
    pub fn archive(&self) -> Option<&Archive> {
        match &self.source {
            Source::Folder(archive) => Some(archive),
            Source::Memory(..) => None,
        }
    }
}
