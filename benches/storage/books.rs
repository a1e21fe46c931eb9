//! Ledgers and battles over all of a long history, each from a fresh process.

use std::path::Path;
use std::process::Stdio;

use holdfast::history::History;

use crate::{best_in_turns, holdfast, row, seconds};

/// Adds the rows for the world in `folder`, whose full rebuild takes `rebuild` seconds.
pub fn measure(folder: &Path, rebuild: f64, target: &str) {
    let history = History::open(folder).unwrap();
    let scene = history.seek(history.end().unwrap()).unwrap();
    let events = scene.world().event_count() as f64 / 1e6;
    let files = folder.join("index").read_dir().unwrap().map(|file| file.unwrap().path());
    let books = files.filter(|file| file.extension().is_some_and(|kind| kind == "books"));
    let bytes = books.map(|file| file.metadata().unwrap().len()).sum::<u64>() as f64 / events / 1e6;
    let (measured, share) = (format!("{bytes:.1} bytes"), "Their share: 6".into());
    row("Movements and battles, for each event", measured, share, bytes / 6.0, "At most 1x");
    let lord = scene.keys(&"lords".parse().unwrap()).unwrap().remove(0);
    let [gold, troops] = ["gold", "troops"].map(|key| format!("lords/{lord}/{key}"));
    let questions: [(&str, &[&str], &str); 4] = [
        ("`ledger` of a lord's gold", &["ledger", ".", &gold, "--by", "counterparty"], target),
        ("`ledger` of a lord's troops", &["ledger", ".", &troops], target),
        ("`ledger` of every lord's gold", &["ledger", ".", "lords/*/gold"], "None"),
        ("`battles --by lord`", &["battles", ".", "--by", "lord"], "None"),
    ];
    let times = best_in_turns(questions, |(_, args, _)| {
        let mut command = holdfast(folder, args);
        seconds(|| assert!(command.stdout(Stdio::null()).status().unwrap().success()))
    });
    for ((work, _, target), took) in questions.into_iter().zip(times) {
        let work = format!("{work}, {events:.1} million events");
        row(&work, format!("{took:.3} s"), "The full rebuild".into(), rebuild / took, target);
    }
}
