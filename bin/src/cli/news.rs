//! A running world's news, in the terminal.

use std::thread;
use std::time::Duration;

use holdfast_world::{Record, Span, WorldTime};

use super::{Output, Result, note};
use crate::shard::{Commits, Gap, Handle};

/// How long a stopping shard waits for its last news to be read.
const PATIENCE: Duration = Duration::from_secs(1);

/// Picks the sentences of a record that are worth printing.
pub(super) type Editor = fn(&Record) -> Vec<String>;

/// A thread that prints the news. A slow reader misses some, and never holds up the shard.
pub(super) struct News(crossbeam_channel::Receiver<()>);

impl News {
    /// Prints sentences, or under `--json` each record that has any, beginning with `earlier`.
    pub fn start(earlier: Vec<Record>, handle: &Handle, editor: Editor, wants_json: bool) -> News {
        let (commits, (printing, done)) = (handle.subscribe(), crossbeam_channel::bounded(0));
        thread::spawn(move || {
            if let Err(failure) = print(&earlier, commits, editor, wants_json) {
                note(failure);
            }
            drop(printing);
        });
        News(done)
    }

    pub fn finish(self) {
        let _ = self.0.recv_timeout(PATIENCE);
    }
}

fn relay(records: &[Record], editor: Editor, wants_json: bool, out: &mut Output) -> Result {
    records.iter().try_for_each(|record| tell(record, &editor(record), wants_json, out))?;
    out.flush()
}

fn print(earlier: &[Record], mut commits: Commits, editor: Editor, wants_json: bool) -> Result {
    let mut out = Output::new(wants_json);
    relay(earlier, editor, wants_json, &mut out)?;
    while !out.is_closed() {
        match commits.blocking_recv() {
            Ok(records) => relay(&records, editor, wants_json, &mut out)?,
            Err(Gap::Lagged) => note("Some news was skipped; `holdfast log` has it all."),
            Err(Gap::Stopped) => break,
        }
    }
    Ok(())
}

fn tell(record: &Record, news: &[String], wants_json: bool, out: &mut Output) -> Result {
    if wants_json && !news.is_empty() {
        return out.json(&record.describe(None));
    }
    news.iter().try_for_each(|sentence| out.line(format!("{}  {sentence}", dial(record.time()))))
}

/// A time to the minute, as in ` 3d 04h 05m`, which is also a moment that commands take.
fn dial(time: WorldTime) -> String {
    let minutes = time.millis() / Span::MINUTE.millis();
    format!("{:>3}d {:02}h {:02}m", minutes / (24 * 60), minutes / 60 % 24, minutes % 60)
}
