//! Progress bars on stderr. Each goes when it is dropped.

use std::sync::{Mutex, PoisonError};

use holdfast_persistence::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// A bar with its message and the time that is left.
pub(super) fn of_work(all: u64) -> ProgressBar {
    bar(all, "{msg}  ({eta} left)")
}

/// A bar that counts records.
pub(super) fn of_records(last: u64) -> ProgressBar {
    bar(last, "record {pos} of {len}")
}

fn bar(length: u64, words: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&["{bar:30} {percent:>3}%  ", words].concat());
    ProgressBar::new(length).with_style(style.expect("the template is sound"))
}

/// A bar for each job that opening a world has to do first. Where there is no terminal, each
/// tenth is logged instead.
#[derive(Debug, Default)]
pub(super) struct Bars(Mutex<Option<ProgressBar>>);

impl Progress for Bars {
    fn report(&self, job: &'static str, done: u64, all: u64) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = shown.get_or_insert_with(|| of_work(all).with_message(job));
        if bar.is_hidden() && done * 10 / all > bar.position() * 10 / all {
            tracing::info!("{job}: {done} of {all}");
        }
        bar.set_position(done);
        if done == all {
            *shown = None;
        }
    }
}
