//! `why`, `find`, `series` and `log --about` equal plain replay, with and without the indexes.
//!
//! The oracle holds the world after every record of a bot world, and reads each by path.

use std::fs::DirEntry;
use std::sync::LazyLock;

use holdfast::history::{Direction, Filter, History, Period, Point, Sampling};
use holdfast_world::{LordId, Path, Span, Subject, WorldTime};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use super::bots::{PLAYED, store};
use crate::binary::Sandbox;

/// The world with only its snapshots, with the main values indexed, and with all of it.
fn histories() -> (Sandbox, [History; 3]) {
    type Files = Vec<(String, Vec<u8>)>;
    /// Each file of either index, made once.
    static INDEXES: LazyLock<[Files; 2]> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        store(&sandbox.path("w"));
        [&["index", "w", "--main"][..], &["index", "w"]].map(|args| {
            sandbox.run(args).ok();
            let files = std::fs::read_dir(sandbox.path("w/index")).unwrap().map(Result::unwrap);
            let read = |it: DirEntry| {
                (it.file_name().into_string().unwrap(), std::fs::read(it.path()).unwrap())
            };
            files.map(read).collect()
        })
    });
    let sandbox = Sandbox::new();
    let histories = ["bare", "main", "full"].map(|name| store(&sandbox.path(name)));
    for (world, files) in ["main", "full"].iter().zip(&*INDEXES) {
        files
            .iter()
            .for_each(|(name, bytes)| sandbox.write(&format!("{world}/index/{name}"), bytes));
    }
    (sandbox, histories)
}

struct Dice(TestRng);

impl Dice {
    fn new() -> Dice {
        Dice(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u64() as usize % limit
    }

    /// A point from the latter half of the log, at a record or between two.
    fn point(&mut self) -> Point {
        let half = PLAYED.records.len() / 2;
        let seq = half + self.below(half) + 1;
        let next = PLAYED.records.get(seq).map_or(PLAYED.now, |record| record.time());
        let time = PLAYED.records[seq - 1].time();
        let later = self.below(next.since(time).millis().max(1) as usize) as u64;
        Point { seq: seq as u64, time: time + Span::from_millis(later) }
    }

    /// The path of a single value, or now and then of a table, in a subject of `collection`.
    fn path(&mut self, collection: &str, point: Point) -> Option<Path> {
        let view = PLAYED.worlds[point.seq as usize].view(point.time);
        let mut path: Path = collection.parse().unwrap();
        loop {
            let keys = view.keys(&path).unwrap();
            if keys.is_empty() || path.parts().len() > 2 && self.below(6) == 0 {
                return Some(path).filter(|path| path.parts().len() > 2);
            }
            path = path.join(&keys[self.below(keys.len())]);
        }
    }
}

fn value(path: &Path, Point { seq, time }: Point, lord: Option<LordId>) -> Option<Value> {
    let world = &PLAYED.worlds[seq as usize];
    // Saying what is nearest to a name that nothing has would take most of the test's time.
    world.subject(&path.parts()[0], &path.parts()[1])?;
    world.view(time).seen_by(lord).get(path).ok()
}

/// The points just before and just after record `seq`.
fn sides(seq: u64) -> [Point; 2] {
    [seq - 1, seq].map(|at| Point { seq: at, time: PLAYED.records[seq as usize - 1].time() })
}

fn at_time(time: WorldTime) -> Point {
    Point { seq: PLAYED.records.partition_point(|record| record.time() <= time) as u64, time }
}

fn lords() -> Vec<(LordId, String)> {
    let world = PLAYED.worlds.last().unwrap();
    let id = |subject| if let Subject::Lord(id) = subject { Some(id) } else { None };
    world.subjects().filter_map(id).map(|id| (id, world.name_of(id).unwrap().to_string())).collect()
}

fn capital(lord: &str) -> String {
    let path = Path::from_iter(["lords", lord, "villages", "0"]);
    value(&path, at_time(PLAYED.now), None).unwrap().as_str().unwrap().into()
}

#[test]
fn why_gives_the_last_record_that_changed_any_value() {
    let ((_sandbox, histories), mut dice, (lord, name)) =
        (histories(), Dice::new(), lords().remove(0));
    let (mut asked, mut drifted) = (0, 0);
    let own = [format!("lords/{name}"), format!("villages/{}", capital(&name))];
    let stores = format!("{}/stores", own[1]);
    let tops = [
        "lords",
        "villages",
        "armies",
        "provinces",
        "villages",
        "sites",
        &own[0],
        &own[1],
        &stores,
    ];
    for (turn, top) in tops.iter().cycle().take(45).enumerate() {
        // What was there at one point is asked about at a later one, when it may be gone.
        let mut points = [dice.point(), dice.point()];
        points.sort();
        let (Some(path), point) = (dice.path(top, points[0]), points[turn % 2]) else { continue };
        let viewer = (top.contains('/') && turn % 2 == 0).then_some((lord, name.as_str()));
        let read = |point| value(&path, point, viewer.map(|(lord, _)| lord));
        let changes = |seq: &u64| matches!(sides(*seq).map(read), [a, b] if a != b);
        let expected = (1..=point.seq).rev().find(changes);
        let answers = histories.each_ref().map(|history| {
            history.seen_by(viewer.map(|(_, name)| name)).unwrap().why(&path, point).ok()
        });
        let changed = answers[0].as_ref().filter(|why| why.before != why.after);
        assert_eq!(changed.map(|why| why.seq), expected, "{path} at {point}");
        let [bare, main, full] = answers.each_ref().map(|why| serde_json::json!(why));
        assert!(bare == main && bare == full, "{path} at {point}:\n{bare}\n{main}\n{full}");
        let Some(why) = &answers[0] else { continue };
        assert_eq!([why.before.clone(), why.after.clone()], sides(why.seq).map(read), "{why}");
        assert_eq!(why.value, read(point), "{why}");
        assert_eq!(why.reached.is_some(), why.value != why.after, "{why}");
        if let Some(reached) = why.reached {
            let eve = at_time(WorldTime::from_millis(reached.millis() - 1));
            assert!(
                read(eve) != why.value && read(Point { time: reached, ..eve }) == why.value,
                "{why}"
            );
            drifted += 1;
        }
        if let Some(flow) = &why.flow {
            assert_eq!(
                flow.terms.iter().map(|term| term.per_day).sum::<i64>(),
                flow.per_day,
                "{why}"
            );
        }
        asked += 1;
    }
    assert!(asked > 35 && drifted > 1, "{asked} were asked, and {drifted} had drifted");
}

/// A condition with `@` for a thing's name, and when it holds, given the numbers at its `paths`.
struct Case {
    text: String,
    paths: Vec<String>,
    holds: Holds,
}

type Holds = Box<dyn Fn(&[Option<u64>]) -> bool>;

fn case(text: String, paths: &[&str], holds: impl Fn(&[Option<u64>]) -> bool + 'static) -> Case {
    Case { text, paths: paths.iter().map(|path| (*path).into()).collect(), holds: Box::new(holds) }
}

fn cases(dice: &mut Dice) -> Vec<Case> {
    let [a, b] = [0, 1].map(|place| lords()[place].1.clone());
    let mut some =
        |path: String| value(&path.parse().unwrap(), dice.point(), None).unwrap().as_u64();
    let (gold, renown) = (some(format!("lords/{a}/gold")), some(format!("lords/{b}/renown")));
    let wood = some(format!("villages/{}/stores/wood", capital(&b)));
    let plots = some(format!("villages/{}/free_plots", capital(&a)));
    let [g, r, w, p] = [gold, renown, wood, plots].map(Option::unwrap);
    let [gold_of_a, gold_of_b, renown_of_b] = [(&a, "gold"), (&b, "gold"), (&b, "renown")]
        .map(|(lord, key)| format!("lords/{lord}/{key}"));
    let plots_of_a = format!("villages/{}/free_plots", capital(&a));
    vec![
        case(format!("lords/*/gold > {g}"), &["lords/@/gold"], move |it| it[0] > gold),
        case(format!("{gold_of_a} <= {g}"), &[&gold_of_a], move |it| it[0] <= gold),
        case(format!("{renown_of_b} >= {r}"), &[&renown_of_b], move |it| it[0] >= renown),
        case(format!("{plots_of_a} == {p}"), &[&plots_of_a], move |it| it[0] == plots),
        case(format!("{gold_of_a} > {gold_of_b}"), &[&gold_of_a, &gold_of_b], |it| it[0] > it[1]),
        case(format!("villages/*/stores/wood == {w}"), &["villages/@/stores/wood"], move |it| {
            it[0] == wood
        }),
        case(
            format!(
                "lords/*/renown >= {r} and not (lords/*/gold < {g} or lords/*/gold > {})",
                2 * g
            ),
            &["lords/@/renown", "lords/@/gold"],
            move |it| it[0] >= renown && (gold..=Some(2 * g)).contains(&it[1]),
        ),
        case("armies/*/men > 3".into(), &["armies/@/men"], |it| it[0] > Some(3)),
        case("villages/*/jobs/0/done >= 2".into(), &["villages/@/jobs/0/done"], |it| {
            it[0] >= Some(2)
        }),
        case("lords/*/gold > 999999999".into(), &["lords/@/gold"], |_| false),
    ]
}

#[test]
fn find_gives_every_stretch_to_the_millisecond() {
    let ((_sandbox, histories), mut dice) = (histories(), Dice::new());
    let (start, end) = (sides(1)[1], at_time(PLAYED.now));
    let mut held = 0;
    for (turn, Case { text, paths, holds }) in cases(&mut dice).into_iter().enumerate() {
        let (condition, to) =
            (text.parse().unwrap(), if turn % 3 == 2 { dice.point() } else { end });
        let from = if turn % 4 == 1 {
            at_time(WorldTime::from_millis(to.time.millis() / 3))
        } else {
            start
        };
        let [periods, main, full] =
            histories.each_ref().map(|it| it.find_all(&condition, from, to).unwrap());
        assert!(periods == main && periods == full, "{text}:\n{periods}\n{main}\n{full}");
        let periods = periods.periods;
        held += periods.len();

        // Both sides of every fourth record, and each end of a stretch with the millisecond beyond.
        let step = |time: WorldTime, by| {
            at_time(WorldTime::from_millis(time.millis().saturating_add_signed(by)))
        };
        let ends = periods
            .iter()
            .flat_map(|it| [it.from, it.to, step(it.from.time, -1), step(it.to.time, 1)]);
        let records = (2..=end.seq).step_by(4).flat_map(sides);
        for point in ends.chain(records).filter(|point| (from..=to).contains(point)) {
            let top: Path = paths[0].split('/').take(1).collect();
            let world = &PLAYED.worlds[point.seq as usize];
            let names = if text.contains('*') {
                world.view(point.time).keys(&top).unwrap()
            } else {
                vec![String::new()]
            };
            for name in names {
                let named: Vec<String> =
                    paths.iter().map(|path| path.replace('@', &name)).collect();
                let numbers = Vec::from_iter(
                    named.iter().map(|it| value(&it.parse().unwrap(), point, None)?.as_u64()),
                );
                // A stretch that a record ends is given as ending a millisecond before that record.
                let is_eve = |it: &Period| {
                    sides((it.to.seq + 1).min(end.seq))[0] == point
                        && it.to.time.millis() + 1 == point.time.millis()
                };
                let own = || periods.iter().filter(|it| it.path == named[0]);
                let is_within = own().any(|it| (it.from..=it.to).contains(&point));
                assert!(
                    is_within == (!numbers.contains(&None) && holds(&numbers)) || own().any(is_eve),
                    "{text} for {name} at {point}"
                );
            }
        }

        for history in [&histories[0], &histories[2]] {
            let found = |direction| history.find(&condition, direction, from, to).unwrap();
            let first = found(Direction::Forward).map(|it| Point { seq: it.seq, time: it.time });
            assert_eq!(first, periods.first().map(|it| it.from), "{text}");
            let Some(last) = found(Direction::Backward) else {
                assert_eq!(periods, [], "{text}");
                continue;
            };
            let own = periods.iter().rfind(|it| it.path == last.path).unwrap();
            assert_eq!(
                (last.since, last.seq, last.time),
                (Some(own.from), own.to.seq, own.to.time),
                "{text}"
            );
            assert!(
                periods.iter().all(|it| it.to <= own.to) && last.holds_at_end == own.holds_at_end,
                "{text}"
            );
        }
    }
    assert!(held > 40, "{held}");
}

#[test]
fn a_series_has_the_value_at_each_time() {
    let ((_sandbox, histories), (_, lord)) = (histories(), lords().remove(1));
    let (start, end, village) = (sides(1)[1], at_time(PLAYED.now), capital(&lord));
    for (path, sum, minutes) in [
        (format!("lords/{lord}/gold"), false, 60),
        (format!("lords/{lord}/renown"), false, 210),
        (format!("villages/{village}/stores/wood"), false, 120),
        (format!("villages/{village}/troops"), true, 180),
        (format!("villages/{village}/free_plots"), false, 360),
        ("lords/*/gold".into(), true, 60),
        ("lords/*/renown".into(), false, 300),
        ("villages/*/stores/*".into(), true, 240),
        ("armies/*/men".into(), true, 240),
    ] {
        let (path, mut sampling) =
            (path.parse().unwrap(), Sampling::new(start, end, Span::SECOND.times(60 * minutes)));
        sampling.sum = sum;
        let [series, main, full] =
            histories.each_ref().map(|it| it.series(&path, &sampling).unwrap());
        assert!(series == main && series == full, "{series}\n{main}\n{full}");
        assert_eq!(series.samples.len() as u64, PLAYED.now.millis() / (minutes * 60_000) + 1);
        for (sample, number) in series.samples.iter().zip(0..).step_by(5) {
            assert_eq!(sample.time.millis(), number * minutes * 60_000);
            let value = histories[0].seek(at_time(sample.time)).unwrap().get(&path).unwrap();
            let total =
                || value.as_object().unwrap().values().map(|it| it.as_u64().unwrap()).sum::<u64>();
            assert_eq!(
                sample.value,
                if sum { total().into() } else { value },
                "{path} at {}",
                sample.time
            );
        }
    }
}

#[test]
fn the_log_about_a_value_has_just_the_records_that_changed_it() {
    let ((_sandbox, histories), (_, lord)) = (histories(), lords().remove(2));
    for path in [format!("lords/{lord}/gold"), format!("villages/{}/buildings", capital(&lord))] {
        let mut filter = Filter::default();
        filter.about = path.parse().unwrap();
        let changes = |seq: &u64| matches!(sides(*seq).map(|at| value(&filter.about, at, None)), [a, b] if a != b);
        let expected: Vec<u64> = (1..=PLAYED.records.len() as u64).filter(changes).collect();
        for history in &histories {
            let records = history.log(&filter, 1..=u64::MAX).unwrap();
            assert_eq!(
                Vec::from_iter(records.iter().map(|record| record.seq())),
                expected,
                "{path}"
            );
        }
        assert!(expected.len() > 2);
    }
}

#[test]
fn each_key_alone_is_as_in_the_whole_and_each_word_can_be_sought() {
    let (_sandbox, [.., history]) = histories();
    let (point, mut sought) = (Dice::new().point(), std::collections::BTreeSet::new());
    let view = PLAYED.worlds[point.seq as usize].view(point.time);
    let whole = view.get(&Path::default()).unwrap();
    let mut pending = vec![(Path::default(), &whole)];
    while let Some((path, value)) = pending.pop() {
        assert!(path.parts().len() != 3 || view.get(&path).as_ref() == Ok(value), "{path}");
        match value {
            Value::Object(table) => {
                pending.extend(table.iter().map(|(key, it)| (path.join(key), it)))
            }
            Value::Array(items) => {
                pending.extend(items.iter().zip(0..).map(|(it, n)| (path.join(n.to_string()), it)))
            }
            Value::String(word)
                if sought.insert((
                    path.parts()[0].clone(),
                    path.parts().get(2).cloned(),
                    path.parts().get(4).cloned(),
                )) =>
            {
                let condition = format!("{path} == \"{word}\"").parse().unwrap();
                assert!(
                    history.find(&condition, Direction::Forward, point, point).unwrap().is_some(),
                    "{path}"
                );
            }
            _ => {}
        }
    }
    assert!(sought.len() > 20);
}

#[test]
fn a_damaged_or_foreign_file_changes_no_answer_and_is_written_again() {
    let sandbox = Sandbox::new();
    let history = store(&sandbox.path("w"));
    sandbox.run(&["index", "w", "--main"]).ok();
    let files = |world: &str| {
        let all = std::fs::read_dir(sandbox.path(world).join("index"))
            .unwrap()
            .map(|it| it.unwrap().path());
        let mut files: Vec<_> =
            all.filter(|it| it.extension().is_some_and(|kind| kind == "values")).collect();
        files.sort();
        files
    };
    let (start, end) = (sides(1)[1], at_time(PLAYED.now));
    let gold = || {
        history
            .series(&"lords/*/gold".parse().unwrap(), &Sampling::new(start, end, Span::HOUR))
            .unwrap()
    };
    let (right, second) = (gold(), files("w").remove(1));
    let sound = std::fs::read(&second).unwrap();
    // The head and the first bucket take less than this, and stay whole.
    let flipped = sound.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at >= 1150));
    std::fs::write(&second, Vec::from_iter(flipped)).unwrap();
    assert!(gold() == right && !second.exists());
    sandbox.run(&["index", "w", "--main"]).ok();
    assert!(std::fs::read(&second).unwrap() == sound);

    // A fork has records of the same numbers, in which a lord is richer from the start.
    sandbox.run(&["fork", "w", "f", "--at", "1m"]).ok();
    let grant = serde_json::json!({ "command": "grant", "lord": lords()[0].1, "gold": 7_000_000 });
    sandbox.feed(&["send", "f"], grant.to_string()).ok();
    sandbox.run(&["simulate", "f", "--for", "2d", "--index"]).ok();
    std::fs::create_dir_all(sandbox.path("f/index")).unwrap();
    let own = &files("w")[0];
    std::fs::copy(own, sandbox.path("f/index").join(own.file_name().unwrap())).unwrap();
    assert_eq!(
        super::ask(&sandbox, &["find", "f", "lords/*/gold > 6000000"])["record"]["order"]["command"],
        "grant"
    );
}
