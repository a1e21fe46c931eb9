//! Questions about the past: as the log grows, and on one core and two.

use std::path::Path;

use holdfast::files::RuleFiles;
use holdfast::history::{History, Moment};
use holdfast::shard::{Options, Shard};
use holdfast_world::{Span, WorldTime};
use serde_json::{Value, json};

use crate::{found, play, row, seconds};

const LORDS: u32 = 100;
const YOUNG: Span = Span::DAY.times(30);
const GROWTH: u64 = 4;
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
    let grow = |mut shard: Shard, span| {
        play(&mut shard, span);
        shard.close().unwrap();
        QUESTIONS.map(|(_, collection, question)| ask(folder, collection, question))
    };
    let young = grow(found(folder, LORDS), YOUNG);
    let old = grow(Shard::open(folder, Options::default()).unwrap(), YOUNG.times(GROWTH - 1));
    for (((work, ..), young), old) in QUESTIONS.iter().zip(young).zip(old) {
        let work = format!("{work}, {LORDS} bots after {}", YOUNG.times(GROWTH));
        let baseline = format!("After {YOUNG}: {:.1}", young * 1000.0);
        row(&work, format!("{:.1} ms", old * 1000.0), baseline, old / young, "No slower");
    }

    let history = History::open(folder).unwrap();
    on_two_cores("`verify`", || json!(history.verify(|_| {}).unwrap()));
    let knight = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples/knight.toml");
    let rules = RuleFiles::load(Path::new(knight)).unwrap();
    on_two_cores("`rebalance`", || json!(history.rebalance(&rules, 1..=u64::MAX, |_| {}).unwrap()));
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

fn on_two_cores(work: &str, answer: impl Fn() -> Value + Sync) {
    let [(one, first), (two, second)] = [1, 2].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut answered = Value::Null;
        (seconds(|| answered = pool.install(&answer)), answered)
    });
    assert_eq!(first, second);
    let work = format!("{work} on 2 cores");
    row(&work, format!("{two:.2} s"), format!("One thread: {one:.2}"), one / two, "1.8x");
}
