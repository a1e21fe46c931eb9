//! What the commands that read a world's past have in common.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Failure, Global, Output, Result, note, progress};
use crate::folder::Archive;
use crate::history::{History, Moment, Point, Scene, Viewpoint};

/// The world asked about.
#[derive(clap::Args)]
pub(super) struct Dir {
    /// The world's folder
    pub dir: PathBuf,
}

impl Dir {
    pub fn open(&self, global: Global) -> Result<History> {
        Ok(History::of(Archive::open(&self.dir)?.using_snapshots(!global.no_snapshots)))
    }
}

/// The moment asked about.
#[derive(clap::Args)]
pub(super) struct At {
    /// A record (1200), a world time (3d4h) or a real date (2026-03-03 18:00, tuesday 18:00)
    #[arg(long, value_name = "MOMENT", default_value = "now", allow_hyphen_values = true)]
    pub at: Moment,
}

/// Whose eyes are looked through.
#[derive(clap::Args)]
pub(super) struct Viewer {
    /// Show only what this lord could see
    #[arg(long = "as", value_name = "LORD")]
    pub lord: Option<String>,
}

impl Viewer {
    pub fn of(&self, history: &History) -> Result<Viewpoint> {
        Ok(history.seen_by(self.lord.as_deref())?)
    }

    pub fn seek(&self, history: &History, moment: &Moment) -> Result<Scene> {
        let scene = history.seek(history.locate(moment)?)?;
        Ok(self.lord.iter().try_fold(scene, |scene, lord| scene.seen_by(lord))?)
    }
}

/// The part of the log asked about.
#[derive(clap::Args)]
pub(super) struct Between {
    /// Start at this moment: a record, a world time or a real date [default: the founding]
    #[arg(long, value_name = "MOMENT", allow_hyphen_values = true)]
    from: Option<Moment>,
    /// End with this moment
    #[arg(long, value_name = "MOMENT", default_value = "now", allow_hyphen_values = true)]
    pub to: Moment,
}

impl Between {
    /// Its first record, once it is known not to run backwards.
    pub fn first(&self, history: &History) -> Result<u64> {
        let from = self.from.unwrap_or(Moment::Record(1));
        if let (Ok(start), Ok(end)) = (history.locate(&from), history.locate(&self.to)) {
            // A time takes in all of its records, so it may be paired with any one of them.
            if start.time > end.time || matches!(from, Moment::Record(seq) if seq > end.seq) {
                return Err(backwards(start, end));
            }
        }
        Ok(history.first_record_from(&from)?)
    }

    /// The points at which it begins and ends.
    pub fn points(&self, history: &History) -> Result<(Point, Point)> {
        let start = history.locate(&self.from.unwrap_or(Moment::Record(1)))?;
        let end = history.locate(&self.to)?;
        if start > end { Err(backwards(start, end)) } else { Ok((start, end)) }
    }
}

fn backwards(from: Point, to: Point) -> Failure {
    Failure::unusable(format!("--from is {from}, which is after --to, {to}"))
}

/// Prints an answer as JSON or as its own text.
pub(super) fn answer(out: &mut Output, answer: &(impl Serialize + Display)) -> Result {
    out.result(answer, || answer.to_string())
}

/// Asks a question that the index can speed up, and says so if it was slow for the want of that.
pub(super) fn indexed<T>(history: &History, question: impl FnOnce() -> T) -> T {
    const SLOW: Duration = Duration::from_secs(2);
    let (began, answer) = (Instant::now(), question());
    if began.elapsed() > SLOW && history.lacks_index().unwrap_or(false) {
        note(
            "Part of this world is not fully indexed; `holdfast index` makes most questions quick.",
        );
    }
    answer
}

/// Runs `work` with a bar on stderr, which it moves by saying which record it has reached.
pub(super) fn with_progress<T>(
    history: &History,
    work: impl FnOnce(&(dyn Fn(u64) + Sync)) -> T,
) -> T {
    let bar = progress::of_records(history.last_seq());
    let done = work(&|seq| bar.set_position(seq));
    bar.finish_and_clear();
    done
}
