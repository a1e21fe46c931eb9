//! History turned back into scenarios.

use holdfast::extract::Stretch;
use holdfast::scenario::Scenario;
use holdfast::world::{Founding, Game, Path, Record, Ruleset, Span, Subject, World, WorldTime};
use holdfast::{Harness, Value, files, json};

use crate::binary::{Sandbox, in_repository};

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
    let (start, end) = (hours(40), hours(52));
    let (world, records, last) = history(5, 3, start, end);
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
    let (_, records, _) = history(3, 4, hours(12), hours(30));
    let fought = records.iter().rfind(|record| record.battles().next().is_some()).unwrap();
    let (_, army) = fought.subjects().find(|(s, _)| matches!(s, Subject::Army(_))).unwrap();
    let start = WorldTime::from_millis(fought.time().millis() - 60_000);
    let (world, records, last) = history(3, 4, start, fought.time());

    let path: Path = format!("armies/{army}/troops").parse().unwrap();
    let extract = Stretch::new(world, start, records, fought.time()).extract(&path).unwrap();
    let text = &extract.scenario;
    assert!(extract.lords.kept <= 2 && text.lines().count() < 60, "{text}");
    let scenario = Scenario::parse(text).unwrap();
    let ends_as = Harness::seeded(&scenario, scenario.seed()).get(&path.to_string());
    assert_eq!(ends_as, last.view(fought.time()).get(&path).unwrap_or_default());
    assert!(text.contains("# Battle"), "{text}");
}

/// Alice pillages Bobton, while carol, far away, has business of her own.
fn incident() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "world.toml",
        r#"
        provinces = { Ash = { links = ["Birch"] }, Birch = { links = ["Cedar"] }, Cedar = {} }
        lords = { alice = {}, bob = { gold = 300 }, carol = {} }
        [villages]
        Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 20, captain = 1 } }
        Bobton = { lord = "bob", province = "Birch", stores = { wood = 900 }, troops = { militia = 5 } }
        Carden = { lord = "carol", province = "Cedar" }
        [[steps]]
        send = { by = "alice", command = "siege", from = "Ashford", target = "Bobton", goal = "pillage", name = "first", troops = { swordsman = 20, captain = 1 } }
        wait = "10m"
        [[steps]]
        send = { command = "grant", lord = "carol", gold = 5 }
        wait = "5m"
        [[steps]]
        send = { command = "grant", lord = "bob", gold = 100 }
        wait = "5d"
        "#,
    );
    sandbox.run(&["init", "w", "--from", "world.toml"]).ok();
    sandbox
}

#[test]
fn an_extract_passes_ends_the_same_and_drops_what_does_not_matter() {
    let sandbox = incident();
    let question =
        ["extract", "w", "lords/alice/gold", "--from", "5m", "--out", "s.toml", "--json"];
    let extract = sandbox.run(&question).json();
    // Bob's grant swells the loot. Carol's does not, and the siege was ordered before the stretch.
    assert_eq!(extract["lords"], json!({ "kept": 2, "total": 3 }));
    assert_eq!(extract["orders"], json!({ "kept": 1, "total": 2 }));
    sandbox.run(&["test", "s.toml"]).ok();
    sandbox.run(&["init", "again", "--from", "s.toml"]).ok();
    let gold = |world| sandbox.run(&["state", world, "lords/alice/gold", "--json"]).json();
    assert!(gold("w").as_u64() > Some(0));
    assert_eq!(gold("again"), gold("w"));

    sandbox.write("weak.toml", "units.swordsman.carry = 1");
    sandbox.run(&["test", "s.toml", "--rules", "weak.toml"]).fails(1, &["lords/alice/gold"]);
    sandbox.run(&question).fails(2, &["s.toml", "exists"]);
}

#[test]
fn an_extract_keeps_only_the_changes_of_rules_that_matter() {
    let sandbox = Sandbox::new();
    let tuesday = std::fs::read_to_string(in_repository("docs/examples/tuesday.toml")).unwrap();
    let changes = "\n[rules.units]\nknight.castle.hp = 77\narcher.castle.hp = 66\n";
    sandbox.write("world.toml", tuesday + changes);
    sandbox.run(&["init", "w", "--from", "world.toml"]).ok();
    let text = sandbox.run(&["extract", "w", "armies/first"]).ok();
    assert!(text.lines().count() < 60 && text.contains("command = \"raid\""), "{text}");
    assert!(text.contains("hp = 77") && !text.contains("archer"), "{text}");
}

/// Two hundred knights ride down a hundred archers, but how many fall is up to the dice.
#[test]
fn a_loose_extract_passes_with_other_seeds() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "world.toml",
        r#"
        provinces = { Ash = { links = ["Birch"] }, Birch = {} }
        lords = { alice = {}, bob = {} }
        armies.first = { lord = "alice", province = "Ash", troops = { knight = 200, captain = 1 } }
        armies.second = { lord = "bob", province = "Birch", troops = { archer = 100, captain = 1 } }
        [[steps]]
        send = { by = "alice", command = "march", army = "first", to = "Birch" }
        wait = "1h"
        "#,
    );
    sandbox.run(&["init", "w", "--from", "world.toml"]).ok();
    sandbox.run(&["extract", "w", "battles/1", "--out", "exact.toml"]).ok();
    sandbox.run(&["test", "exact.toml", "--seeds", "20"]).fails(1, &["/lost"]);
    sandbox.run(&["extract", "w", "battles/1", "--loose", "--out", "loose.toml"]).ok();
    sandbox.run(&["test", "loose.toml", "--seeds", "20"]).ok();
    let loose = std::fs::read_to_string(sandbox.path("loose.toml")).unwrap();
    assert!(loose.contains("winner\" = \"attacker\"") && loose.contains("max = "), "{loose}");
}

#[test]
fn an_extract_is_json_if_its_name_says_so() {
    let sandbox = incident();
    sandbox.run(&["extract", "w", "armies/first", "--out", "s.json"]).ok();
    assert_eq!(sandbox.run(&["test", "s.json", "--json"]).json()["passed"], 1);
}

#[test]
fn an_army_that_is_gone_and_a_battle_need_no_moments() {
    let sandbox = incident();
    for (path, phrase) in [("armies/first", "exists = false"), ("battles/1", "battles/1/winner")] {
        let scenario = sandbox.run(&["extract", "w", path]).ok();
        assert!(scenario.contains(phrase) && !scenario.contains("carol"), "{scenario}");
    }
    sandbox.run(&["extract", "w", "armies/frist"]).fails(2, &["\"first\""]);
    sandbox
        .run(&["extract", "w", "armies/first", "--from", "4d", "--to", "3d"])
        .fails(2, &["after it ends"]);
}
