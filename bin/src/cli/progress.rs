//! A progress bar for what opening a world may have to do first.

use std::sync::{Mutex, PoisonError};

use holdfast_persistence::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// One bar for each job in turn. Where there is no terminal, each tenth is logged instead.
#[derive(Debug, Default)]
pub(super) struct Bars(Mutex<Option<ProgressBar>>);

impl Progress for Bars {
    fn report(&self, job: &'static str, done: u64, all: u64) {
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bar = shown.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}  ({eta} left)");
            let bar = ProgressBar::new(all).with_style(style.expect("the template is sound"));
            bar.with_message(job).with_finish(ProgressFinish::AndClear)
        });
        if bar.is_hidden() && done * 10 / all > bar.position() * 10 / all {
            tracing::info!("{job}: {done} of {all}");
        }
        bar.set_position(done);
        if done == all {
            *shown = None;
        }
    }
}
