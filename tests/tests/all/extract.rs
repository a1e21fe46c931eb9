//! History turned back into scenarios.

use holdfast::extract::Stretch;
use holdfast::scenario::Scenario;
use holdfast::world::{Founding, Game, Path, Record, Ruleset, Span, Subject, World, WorldTime};
use holdfast::{Harness, Value, files};

/// A world of bots at `start`, and its records from then until `end`.
fn history(seed: u64, lords: u32, start: WorldTime, end: WorldTime) -> (World, Vec<Record>, World) {
    let (founding, mut records) = (Founding::generated(seed, Ruleset::default(), lords), vec![]);
    let mut game = Game::found(&founding, &mut records).unwrap();
    game.advance(start, &mut records);
    let first = game.world().clone();
    records.clear();
    game.advance(end, &mut records);
    (first, records, game.world().clone())
}

fn hours(hours: u64) -> WorldTime {
    WorldTime::ZERO + Span::HOUR.times(hours)
}

/// If this fails, some part of the state does not come back from a scenario's `[state]` table.
#[test]
fn a_whole_world_can_be_stated_and_then_goes_on_the_same() {
    let (start, end) = (hours(100), hours(124));
    let (world, records, last) = history(5, 4, start, end);
    let keys = world.excerpt(start, &world.subjects().collect()).unwrap();
    let mut stated = Harness::new(&files::to_toml(&keys));
    for record in &records {
        if let Some(order) = record.order() {
            stated.wait(record.time().since(stated.now())).try_send(order.unwrap().to_json());
        }
    }
    stated.wait(end.since(stated.now()));

    let told = |records: &[Record]| -> Vec<_> {
        records.iter().map(|record| (record.time(), record.sentences(None))).collect()
    };
    assert!(records.iter().any(|record| record.battles().next().is_some()));
    for (again, first) in told(&stated.records()[1..]).iter().zip(told(&records)) {
        assert_eq!(*again, first);
    }
    let whole: Value = last.view(end).get(&Path::default()).unwrap();
    for collection in ["lords", "villages", "armies", "sites", "provinces"] {
        for (name, value) in whole[collection].as_object().unwrap() {
            assert_eq!(stated.get(&format!("{collection}/{name}")), *value, "{name}");
        }
    }
}

#[test]
fn a_battle_of_an_army_under_way_becomes_a_scenario_of_its_own_lords() {
    let (_, records, _) = history(3, 6, hours(24), hours(72));
    let fought = records.iter().rfind(|record| record.battles().next().is_some()).unwrap();
    let (_, army) = fought.subjects().find(|(s, _)| matches!(s, Subject::Army(_))).unwrap();
    let start = WorldTime::from_millis(fought.time().millis() - 60_000);
    let (world, records, last) = history(3, 6, start, fought.time());

    let path: Path = format!("armies/{army}/troops").parse().unwrap();
    let extract = Stretch::new(world, start, records, fought.time()).extract(&path).unwrap();
    let text = &extract.scenario;
    assert!(extract.lords[0] <= 2 && text.lines().count() < 120, "{text}");
    let scenario = Scenario::parse(text).unwrap();
    let ends_as = Harness::seeded(&scenario, scenario.seed()).get(&path.to_string());
    assert_eq!(ends_as, last.view(fought.time()).get(&path).unwrap_or_default());
    assert!(text.contains("# Battle"), "{text}");
}
