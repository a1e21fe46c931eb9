//! In a world of bots, each quick answer equals the one that looking at every record gives.

use std::sync::LazyLock;

use holdfast::files::RuleFiles;
use holdfast::folder::{Mark, NewWorld};
use holdfast::history::{Fork, History, Moment, Point, Verdict};
use holdfast_persistence::Snapshots;
use holdfast_world::{Founding, Game, Path, Record, Ruleset, Span, Subject, World, WorldTime};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tempfile::TempDir;

const RECORDS: usize = 900;
const SNAPSHOT_EVERY: usize = 170;

/// A bot world's records, and full replay up to each of them, from none.
pub(super) struct Played {
    pub records: Vec<Record>,
    pub worlds: Vec<World>,
    pub now: WorldTime,
}

pub(super) static PLAYED: LazyLock<Played> = LazyLock::new(|| {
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
    let history = store(folder.path());
    (folder, history)
}

/// Makes the world in `folder`, with snapshots close together.
pub(super) fn store(folder: &std::path::Path) -> History {
    let mut new = NewWorld::begin(folder).unwrap();
    new.add(&PLAYED.records).unwrap();
    // Every copy has the same dates.
    new.mark(Mark::stopped(PLAYED.now, std::time::UNIX_EPOCH));
    let archive = new.publish().unwrap();
    for world in PLAYED.worlds.iter().step_by(SNAPSHOT_EVERY).skip(1) {
        let hash = archive.log().position(world.seq()).unwrap().hash;
        Snapshots::of(folder).write(world.seq(), hash, &world.snapshot()).unwrap();
    }
    History::of(archive)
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
