//! In a world of bots, each quick answer equals the one that looking at every record gives.

use std::sync::LazyLock;

use holdfast::files::RuleFiles;
use holdfast::folder::NewWorld;
use holdfast::history::{Direction, Fork, History, Moment, Point, Verdict};
use holdfast::scenario::Scenario;
use holdfast_persistence::Snapshots;
use holdfast_world::{
    Aspects, Founding, Game, Path, Record, Ruleset, Span, Subject, World, WorldTime,
};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;
use tempfile::TempDir;

use crate::binary::in_repository;

const RECORDS: usize = 900;
const SNAPSHOT_EVERY: usize = 170;

/// A bot world's records, and full replay up to each of them, from none.
struct Played {
    records: Vec<Record>,
    worlds: Vec<World>,
    now: WorldTime,
}

static PLAYED: LazyLock<Played> = LazyLock::new(|| {
    let mut records = Vec::new();
    let founding = Founding::generated(5, Ruleset::default(), 4);
    let mut game = Game::found(&founding, &mut records).unwrap();
    while records.len() < RECORDS {
        game.advance(game.now() + Span::HOUR, &mut records);
    }
    let mut worlds = vec![World::default()];
    for record in &records {
        worlds.push(worlds.last().unwrap().clone());
        worlds.last_mut().unwrap().apply(record);
    }
    Played { records, worlds, now: game.now() }
});

fn stored() -> (TempDir, History) {
    let folder = TempDir::new().unwrap();
    let mut new = NewWorld::begin(folder.path()).unwrap();
    new.add(&PLAYED.records).unwrap();
    let archive = new.finish(PLAYED.now).unwrap();
    for world in PLAYED.worlds.iter().step_by(SNAPSHOT_EVERY).skip(1) {
        let hash = archive.log().position(world.seq()).unwrap().hash;
        Snapshots::of(folder.path()).write(world.seq(), hash, &world.snapshot()).unwrap();
    }
    (folder, History::of(archive))
}

fn value(seq: u64, time: WorldTime, path: &Path) -> Option<Value> {
    PLAYED.worlds[seq as usize].view(time).get(path).ok()
}

/// The paths of a lord, their village, its province and an army that fought.
fn subjects() -> Vec<Path> {
    let founded = &PLAYED.worlds[PLAYED.records.len()];
    let village = founded.view(PLAYED.now).keys(&"villages".parse().unwrap()).unwrap().remove(0);
    let village: Path = ["villages", &village].into_iter().collect();
    let linked = |collection: &str, key: &str| {
        let name = founded.view(PLAYED.now).get(&village.join(key)).unwrap();
        [collection, name.as_str().unwrap()].into_iter().collect()
    };
    let fights = PLAYED.records.iter().filter(|record| record.battles().next().is_some());
    let mut cast = fights.flat_map(Record::subjects);
    let (_, army) = cast.find(|(subject, _)| matches!(subject, Subject::Army(_))).unwrap();
    let army = ["armies", army.as_str()].into_iter().collect();
    vec![linked("lords", "lord"), linked("provinces", "province"), village.clone(), army]
}

/// The value at `path` just before and just after each record.
fn sides(path: &Path) -> Vec<[Option<Value>; 2]> {
    let both = |r: &Record| [r.seq() - 1, r.seq()].map(|seq| value(seq, r.time(), path));
    PLAYED.records.iter().map(both).collect()
}

#[test]
fn seeking_equals_full_replay_at_random_moments() {
    let (_folder, history) = stored();
    let config = Config { cases: 40, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let moments = (1..=PLAYED.records.len() as u64, 0..=PLAYED.now.millis());
    let outcome = runner.run(&moments, |(seq, millis)| {
        let time = WorldTime::from_millis(millis);
        let by_then = PLAYED.records.iter().filter(|record| record.time() <= time).count() as u64;
        let of_record = PLAYED.records[seq as usize - 1].time();
        for (moment, seq, time) in
            [(Moment::Record(seq), seq, of_record), (Moment::Time(time), by_then, time)]
        {
            let scene = history.seek(history.locate(&moment).unwrap()).unwrap();
            assert_eq!(scene.point(), Point { seq, time });
            assert!(
                scene.world().snapshot() == PLAYED.worlds[seq as usize].snapshot(),
                "{moment:?}"
            );
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn why_gives_the_last_record_that_changed_each_value() {
    /// The others may depend on a third party, whose change can be undone unseen.
    const EXACT: [&str; 11] = [
        "gold", "renown", "villages", "armies", "lord", "troops", "stores", "threats", "owner",
        "province", "loot",
    ];
    let (_folder, history) = stored();
    let mut asked = 0;
    for subject in subjects() {
        let sides = sides(&subject);
        let example = sides.iter().find_map(|[_, after]| after.as_ref()?.as_object()).unwrap();
        for key in example.keys() {
            let under = |seq: u64| {
                sides[seq as usize - 1].each_ref().map(|v| v.as_ref()?.get(key).cloned())
            };
            let is_exact = EXACT.contains(&key.as_str());
            let ends = [SNAPSHOT_EVERY as u64 + 31, PLAYED.records.len() as u64];
            for &at in &ends[..if is_exact { 2 } else { 1 }] {
                let last = (1..=at).rev().find(|seq| matches!(under(*seq), [a, b] if a != b));
                let why =
                    history.why(&subject.join(key), history.locate(&Moment::Record(at)).unwrap());
                assert_eq!(why.is_ok(), last.is_some(), "{subject}/{key} at {at}: {why:?}");
                let Ok(why) = why else { continue };
                assert_ne!(why.before, why.after, "{why}");
                assert_eq!([why.before.clone(), why.after.clone()], under(why.seq), "{why}");
                assert!(!is_exact || Some(why.seq) == last, "it should be {last:?}: {why}");
                asked += 1;
            }
        }
    }
    assert!(asked > 50);
}

/// Checks that a search by aspects passes over none of `records` that changes one of its subjects.
fn check_aspects(records: &[Record]) {
    let mut world = World::default();
    for record in records {
        let before = world.clone();
        world.apply(record);
        for ((subject, name), (_, aspects)) in record.subjects().zip(record.aspects_by_name()) {
            let seen =
                |world: &World| world.view(record.time()).subject(subject).unwrap_or_default();
            let (before, after) = (seen(&before), seen(&world));
            for key in after.as_object().into_iter().flat_map(|seen| seen.keys()) {
                let path: Path = [subject.collection(), name.as_str(), key].into_iter().collect();
                // A value that is searched by its aspects may be read without the rest of its subject.
                if Aspects::of(&path) != Aspects::ANY || key == "province" {
                    assert_eq!(world.view(record.time()).get(&path).as_ref(), Ok(&after[key]));
                }
                let is_found = aspects.meets(Aspects::of(&path));
                assert!(is_found || before[key] == after[key], "{path}: {}", record.headline());
            }
        }
    }
}

#[test]
fn a_record_that_changes_a_value_has_its_aspects() {
    check_aspects(&PLAYED.records[..RECORDS / 2]);
    for folder in ["siege", "war"] {
        for file in std::fs::read_dir(in_repository(&format!("tests/cases/{folder}"))).unwrap() {
            // A file of rules for the others is no scenario.
            if let Ok(scenario) = Scenario::load(file.unwrap().path()) {
                check_aspects(&scenario.play(None).unwrap().records);
            }
        }
    }
}

#[test]
fn find_gives_the_first_and_the_last_millisecond() {
    let (_folder, history) = stored();
    let (from, to) = (history.locate(&Moment::Record(1)).unwrap(), history.end().unwrap());
    let path = subjects()[0].join("gold");
    let samples = sides(&path).into_iter().zip(&PLAYED.records).flat_map(|(both, record)| {
        let point = |seq| Point { seq, time: record.time() };
        [point(record.seq() - 1), point(record.seq())].into_iter().zip(both)
    });
    let samples: Vec<_> =
        samples.filter_map(|(point, gold)| Some((point, gold?.as_u64()?))).collect();
    let line = samples.iter().map(|(_, gold)| gold).sum::<u64>() / samples.len() as u64;
    for (sign, order) in [("<", std::cmp::Ordering::Less), (">", std::cmp::Ordering::Greater)] {
        let holds = |seq, time| {
            value(seq, time, &path)
                .and_then(|v| v.as_u64())
                .is_some_and(|gold| gold.cmp(&line) == order)
        };
        let condition = format!("{path} {sign} {line}").parse().unwrap();
        let found = |direction| history.find(&condition, direction, from, to).unwrap().unwrap();
        let [first, last] = [Direction::Forward, Direction::Backward].map(found);
        assert!(holds(first.seq, first.time) && holds(last.seq, last.time), "{first}\n{last}");
        if first.record.is_none() {
            let earlier = WorldTime::from_millis(first.time.millis() - 1);
            assert!(
                !holds(history.locate(&Moment::Time(earlier)).unwrap().seq, earlier),
                "{first}"
            );
        }
        for (point, gold) in &samples {
            let is_within =
                point.time >= first.time && point.time.millis() <= last.time.millis() + 1;
            assert!(is_within || gold.cmp(&line) != order, "{point}: {first}\n{last}");
            let is_in_last_stretch =
                last.since.unwrap() <= *point && point.seq <= last.seq && point.time <= last.time;
            assert!(!is_in_last_stretch || gold.cmp(&line) == order, "{point}: {last}");
        }
    }
}

#[test]
fn a_story_has_every_record_about_its_subject_and_each_battle_is_found() {
    let (_folder, history) = stored();
    for path in subjects() {
        let story = history.story(&path, history.last_seq()).unwrap();
        let told: Vec<_> =
            history.tell(&story, 1..=u64::MAX).unwrap().map(Result::unwrap).collect();
        let scanned: Vec<_> =
            PLAYED.records.iter().filter(|r| story.includes(r)).cloned().collect();
        assert!(!told.is_empty() && told == scanned, "{path}");
    }
    let battles: Vec<_> = PLAYED.records.iter().flat_map(Record::battles).collect();
    for battle in &battles {
        assert_eq!(history.battle(battle.number()).unwrap().as_ref(), Some(*battle));
    }
    assert!(history.refight(battles.len() as u64).unwrap().is_alike());
    assert_eq!(history.battle(battles.len() as u64 + 1).unwrap(), None);
}

#[test]
fn with_nothing_changed_nothing_differs() {
    let (_folder, history) = stored();
    let verification = history.verify(|_| {}).unwrap();
    assert_eq!(
        (verification.verdict, verification.decided_again),
        (Verdict::Passed, history.last_seq())
    );
    assert!(verification.snapshots.len() >= RECORDS / SNAPSHOT_EVERY);

    let rebalance = history.rebalance(&RuleFiles::default(), 1..=u64::MAX, |_| {}).unwrap();
    assert_eq!(
        (rebalance.battles, rebalance.changed),
        (PLAYED.worlds.last().unwrap().battle_count(), 0)
    );

    // In the middle of an instant, with a follow-up still to come.
    let is_cut = |pair: &&[Record]| pair[0].seq() > 300 && pair[1].cause() == Some(pair[0].seq());
    let seq = PLAYED.records.windows(2).find(is_cut).unwrap()[0].seq();
    let mut fork = Fork::at(history.locate(&Moment::Record(seq)).unwrap());
    fork.replay = true;
    let new = TempDir::new().unwrap();
    let replayed = history.fork(&fork, new.path(), |_| {}).unwrap().replayed.unwrap();
    assert!(replayed.same_world && replayed.first_divergence.is_none(), "{replayed}");
    assert!(replayed.orders > 0 && replayed.changed_battles.is_empty());
    let chain = |history: &History| history.archive().unwrap().log().end().hash;
    assert_eq!(chain(&History::open(new.path()).unwrap()), chain(&history));
}
