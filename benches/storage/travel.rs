//! Questions about the past: as the log grows, and on one core and two.

use std::path::Path;

use holdfast::files::RuleFiles;
use holdfast::history::{History, Moment};
use holdfast_world::{Span, WorldTime};
use serde_json::{Value, json};

use crate::{best_in_turns, found, holdfast, on_two_cores, play, row, seconds};

const LORDS: u32 = 100;
const YOUNG: Span = Span::DAY.times(30);
const OLD: Span = Span::DAY.times(120);
/// Each question is asked of this many subjects.
const SUBJECTS: usize = 10;

/// Asks one question about the subject of that name.
type Question = fn(&History, &str);

/// Each question, with the collection whose subjects it is asked of.
const QUESTIONS: [(&str, &str, Question); 4] = [
    ("`why` of a lord's gold", "lords", |history, name| why(history, format!("lords/{name}/gold"))),
    ("`why` of a village's lord", "villages", |history, name| {
        why(history, format!("villages/{name}/lord"))
    }),
    ("`why` of an army", "armies", |history, name| why(history, format!("armies/{name}"))),
    ("`log --about` an army", "armies", |history, name| {
        let story =
            history.story(&["armies", name].into_iter().collect(), history.last_seq()).unwrap();
        assert!(history.tell(&story, 1..=u64::MAX).unwrap().map(Result::unwrap).count() > 0);
    }),
];

pub fn measure(folder: &Path) {
    let [young, old] = [YOUNG, OLD].map(|age| {
        let folder = folder.join(age.to_string());
        let mut shard = found(&folder, LORDS);
        play(&mut shard, age);
        shard.close().unwrap();
        assert!(holdfast(&folder, &["index", ".", "--main"]).output().unwrap().status.success());
        folder
    });
    for (work, collection, question) in QUESTIONS {
        let [young, old] = best_in_turns([&young, &old], |at| ask(at, collection, question));
        let work = format!("{work}, {LORDS} bots after {OLD}");
        let baseline = format!("After {YOUNG}: {:.1}", young * 1000.0);
        row(&work, format!("{:.1} ms", old * 1000.0), baseline, old / young, "No slower");
    }

    let history = History::open(&young).unwrap();
    in_pools("`verify`", || json!(history.verify(|_| {}).unwrap()));
    let knight = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/examples/knight.toml");
    let rules = RuleFiles::load(Path::new(knight)).unwrap();
    in_pools("`rebalance`", || json!(history.rebalance(&rules, 1..=u64::MAX, |_| {}).unwrap()));
}

fn why(history: &History, path: String) {
    history.why(&path.parse().unwrap(), history.end().unwrap()).unwrap();
}

/// The mean seconds that a fresh process would take over `question`. Its subjects are those of
/// five days before the end, so the armies among them are gone.
fn ask(folder: &Path, collection: &str, question: Question) -> f64 {
    let history = History::open(folder).unwrap();
    let earlier = history.end().unwrap().time.millis() - Span::DAY.times(5).millis();
    let point = history.locate(&Moment::Time(WorldTime::from_millis(earlier))).unwrap();
    let mut names = history.seek(point).unwrap().keys(&collection.parse().unwrap()).unwrap();
    names.truncate(SUBJECTS);
    let took = |name: &String| seconds(|| question(&History::open(folder).unwrap(), name));
    names.iter().map(took).sum::<f64>() / names.len() as f64
}

fn in_pools(work: &str, answer: impl Fn() -> Value + Sync) {
    on_two_cores(work, "1.8x", |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(&answer)
    });
}
