//! Ledgers whose every line follows from the rules.

use holdfast::history::{History, LedgerOptions, Moment};
use holdfast::scenario::Scenario;
use holdfast_world::Record;

use super::*;

/// The opening, the changes by `by` and the closing.
#[track_caller]
fn sums(sandbox: &Sandbox, question: &str, by: &str) -> Value {
    let ledger = ask(sandbox, &format!("ledger {question} --by {by}"));
    json!([ledger["opening"], ledger[format!("by_{by}")], ledger["closing"]])
}

#[test]
fn production_upkeep_and_waste_stand_apart() {
    let world = played(FARMING);
    // A village makes 150 gold and 120 wood a day. 50 swordsmen cost 2 each, and a captain 10.
    assert_eq!(
        sums(&world, "lords/alice/gold --to 1d", "reason"),
        json!([100, { "production": 150, "upkeep": -110 }, 140])
    );
    // There is room for 10,000.
    assert_eq!(
        sums(&world, "VILLAGES/ashford/stores/Wood --from 6h --to 1d", "reason"),
        json!([9970, { "production": 90, "wasted": -60 }, 10_000])
    );
}

#[test]
fn production_and_upkeep_that_cancel_are_both_shown() {
    // 70 swordsmen and a captain cost just what the village makes, so the log has no rate at all.
    let world = farming_with(&[("swordsman = 50", "swordsman = 70")]);
    assert_eq!(
        sums(&world, "lords/alice/gold --to 1d", "reason"),
        json!([100, { "production": 150, "upkeep": -150 }, 100])
    );
}

#[test]
fn new_rules_change_production_from_their_moment() {
    let world = played(FARMING);
    let order =
        json!({ "command": "set_rules", "rules": { "village": { "produces": { "stone": 240 } } } });
    world.feed(&["send", "w"], order.to_string()).ok();
    world.run(&["simulate", "w", "--for", "1d"]).ok();
    assert_eq!(
        sums(&world, "villages/Bobton/stores/stone --from 2d", "reason")[1],
        json!({ "production": 60 + 240 })
    );
}

#[test]
fn loot_is_booked_against_its_victim_even_if_it_was_taken_before_the_opening() {
    let world = played(FARMING);
    let battle = ask(&world, "state battles/1");
    let (loot, just_after) = (sum(&battle["loot"]["gold"]), sum(&battle["time"]) + 1);
    assert!(loot > 0);
    assert_eq!(sums(&world, "lords/bob/gold", "counterparty")[1]["alice"], -loot);
    for from in ["1".to_owned(), format!("{just_after}ms")] {
        let question = format!("lords/alice/gold --from {from}");
        assert_eq!(sums(&world, &question, "counterparty")[1]["bob"], loot);
    }
    // Her store is full, so the wood gets no further than her gate.
    let wood = sum(&battle["loot"]["wood"]);
    assert_eq!(
        sums(&world, "villages/Ashford/stores/wood --from 1d --to 2d", "reason")[1],
        json!({ "loot": wood, "no_room": -wood, "production": 120, "wasted": -120 })
    );
}

#[test]
fn recruits_count_as_they_are_trained_though_no_record_says_so() {
    let world = played(FARMING);
    // Each takes two minutes, from 2d on.
    for (range, trained) in [("2d10m --to 2d21m", 5), ("2d10m", 15), ("2d --to 2d3m", 1)] {
        let question = format!("villages/Bobton/troops/militia --from {range}");
        assert_eq!(sums(&world, &question, "reason")[1], json!({ "trained": trained }));
    }
}

#[test]
fn ransoms_carts_and_stakes_have_the_other_lord_as_counterparty() {
    let ransom = played("tests/cases/war/ransom.toml");
    assert_eq!(
        sums(&ransom, "lords/alice/gold", "counterparty"),
        json!([100, { "bob": 250 }, 350])
    );
    assert_eq!(sums(&ransom, "lords/bob/troops", "reason"), json!([0, { "freed": 21 }, 21]));
    for case in ["village/cart-to-an-ally", "realm/match-for-a-stake"] {
        let world = played(&format!("tests/cases/{case}.toml"));
        let mut dealt = 0;
        for key in ["gold", "stores"] {
            let [hers, his] = [("alice", "bob"), ("bob", "alice")].map(|(own, other)| {
                sum(&sums(&world, &format!("lords/{own}/{key}"), "counterparty")[1][other])
            });
            assert_eq!(hers, -his, "{case}: {key}");
            dealt += hers.abs();
        }
        assert!(dealt > 0, "{case}");
    }
}

#[test]
fn entries_run_from_the_opening_to_the_closing() {
    let ledger = ask(&played(FARMING), "ledger lords/bob/gold --entries");
    let mut balance = sum(&ledger["opening"]);
    for entry in ledger["entries"].as_array().unwrap() {
        balance += sum(&entry["amount"]);
        assert_eq!(entry["balance"], balance);
    }
    assert_eq!(ledger["closing"], balance);
    let entries = ledger["entries"].as_array().unwrap().iter();
    let recorded: Vec<_> = entries.filter(|entry| !entry["seq"].is_null()).collect();
    assert_eq!(recorded.len(), 2);
    assert_eq!([&recorded[0]["reason"], &recorded[0]["counterparty_lord"]], ["loot", "alice"]);
    // 20 militia at 10 each.
    assert_eq!((&recorded[1]["reason"], sum(&recorded[1]["amount"])), (&json!("recruits"), -200));
}

#[test]
fn a_lord_sees_a_village_only_while_it_is_theirs() {
    let scenario = "
        forces = ['production']
        provinces = { Ash = { owner = 'alice', links = ['Birch'] }, Birch = { owner = 'bob' } }
        lords = { alice = {}, bob = {} }
        [villages]
        Ashford = { lord = 'alice', province = 'Ash', troops = { swordsman = 50, captain = 1 } }
        Bobton = { lord = 'bob', province = 'Birch', stores = { iron = 77 } }
        [[steps]]
        send = { by = 'alice', command = 'siege', goal = 'capture', from = 'Ashford', target = 'Bobton', troops = { swordsman = 50, captain = 1 } }
        wait = '10d'";
    let world = Sandbox::new();
    world.write("scenario.toml", scenario);
    world.run(&["init", "w", "--from", "scenario.toml"]).ok();
    assert_eq!(ask(&world, "state villages/Bobton/lord"), "alice");
    let [all, his, hers] = ["", " --as bob", " --as alice"]
        .map(|eyes| sums(&world, &format!("villages/Bobton/stores/iron{eyes}"), "reason"));
    // It makes 10 a day, whoever holds it.
    assert_eq!(
        [&all[0], &all[1]["production"], &all[1]["conquest"]],
        [&json!(77), &json!(100), &json!(null)]
    );
    assert_eq!([&his[0], &his[2], &hers[0], &hers[2]], [&json!(77), &json!(0), &json!(0), &all[2]]);
    assert_eq!(sum(&his[1]["conquest"]), -sum(&hers[1]["conquest"]));
    assert_eq!(sum(&his[1]["production"]) + sum(&hers[1]["production"]), 100);
    let early = ["ledger", "w", "villages/Bobton/stores", "--as", "alice", "--to", "1m"];
    world.run(&early).fails(2, &["you held no villages/Bobton"]);
}

#[test]
fn a_lord_is_not_shown_that_a_hidden_army_has_the_name_of_theirs() {
    let world = played("docs/examples/tuesday.toml");
    let mut orders = String::new();
    for (lord, from, unit) in [("bob", "Bobton", "knight"), ("alice", "Ashford", "swordsman")] {
        let grant = json!({ "command": "grant", "lord": lord, "troops": { "captain": 1 } });
        let mut march = json!({ "command": "march", "by": lord, "from": from, "to": "Birch" });
        (march["name"], march["troops"]) = (json!("twin"), json!({ unit: 1, "captain": 1 }));
        orders += &format!("{grant}\n{march}\n");
    }
    world.feed(&["send", "w"], orders).ok();
    let told = |question: &str| ask(&world, &format!("ledger {question} --entries")).to_string();
    assert!(told("villages/Ashford/troops").contains("armies/twin~"));
    for question in ["villages/Ashford/troops", "armies/*/troops", "armies/twin/troops"] {
        let told = told(&format!("{question} --as alice"));
        assert!(
            told.contains("armies/twin") && !told.contains('~') && !told.contains("knight"),
            "{told}"
        );
    }
    assert_eq!(ask(&world, "ledger armies/twin/loot --as alice")["closing"], 0);
}

#[test]
fn a_question_that_means_nothing_is_refused_with_the_cause() {
    let world = played(FARMING);
    for (question, cause) in [
        ("lords/alice/rank", "has no ledger"),
        ("lords/alice/gold/coins", "has no ledger"),
        ("lords/alise/gold", "did you mean \"alice\""),
        ("villages/*/stores/wod", "did you mean \"wood\""),
        ("villages/Ashford/troops/wood", "there is no unit"),
        ("villages/Ashford/stores/gold", "lords/NAME/gold"),
        ("lords/bob/gold --as alice", "no books but their own"),
        ("lords/bob/gold --as bib", "did you mean \"bob\""),
        ("lords/bob/gold --from 2d --to 1d", "after --to"),
        ("lords/bob/gold --csv --json", "either --csv or --json"),
        ("lords/bob/gold --by lord", "counterparty"),
    ] {
        world.run(&on_w(&format!("ledger {question}"))).fails(2, &[cause]);
    }
}

#[test]
fn a_name_that_is_a_formula_stays_text_in_csv() {
    let world = farming_with(&[("\"alice\"", "'=1+1'"), ("\nalice", "\n'=1+1'")]);
    let csv = |question: &str| world.run(&on_w(&format!("{question} --csv"))).ok();
    let ledger = csv("ledger lords/bob/gold --by counterparty");
    assert!(ledger.starts_with("path,line,counterparty,amount\nlords/bob/gold,opening,,2000\n"));
    for table in
        [ledger, csv("ledger lords/bob/gold --entries"), csv("battles"), csv("battles --by lord")]
    {
        let cells: Vec<_> = table.split([',', '\n']).collect();
        assert!(
            cells.contains(&"'=1+1") && !cells.iter().any(|cell| cell.starts_with('=')),
            "{table}"
        );
    }
}

/// The golden worlds have every kind of event, as earlier releases logged it, and the scenarios
/// have the odd corners of the rules.
#[test]
fn nothing_is_left_unexplained_in_any_golden_world_or_scenario() {
    let files = |folder: &str| {
        std::fs::read_dir(in_repository(folder)).unwrap().map(|it| it.unwrap().path())
    };
    let mut logs = Vec::new();
    for export in
        files("tests/golden").map(|world| world.join("export.jsonl")).filter(|it| it.exists())
    {
        let lines = std::fs::read_to_string(&export).unwrap();
        let sandbox = Sandbox::new();
        sandbox.write("export.jsonl", lines);
        sandbox.run(&["import", "w", "export.jsonl"]).ok();
        let history = History::open(sandbox.path("w")).unwrap();
        let records: Vec<Record> =
            history.records(1..=u64::MAX).unwrap().map(Result::unwrap).collect();
        logs.push((export, History::in_memory(records, history.end().unwrap().time)));
    }
    for case in ["forts", "raid", "siege", "supply", "village", "war"]
        .map(|it| files(&format!("tests/cases/{it}")))
        .into_iter()
        .flatten()
    {
        if case.ends_with("prices.toml") {
            continue;
        }
        let played = Scenario::load(&case).unwrap().play(None).unwrap();
        logs.push((case, History::in_memory(played.records, played.now)));
    }
    let mut reasons = std::collections::BTreeSet::new();
    for (name, history) in logs {
        let [from, to] =
            [Moment::Record(1), Moment::Now].map(|moment| history.locate(&moment).unwrap());
        let mut options = LedgerOptions::default();
        options.entries = Some(usize::MAX);
        for key in ["gold", "renown", "stores", "troops", "carts", "prisoners"]
            .map(|key| format!("lords/*/{key}"))
            .iter()
            .map(String::as_str)
            .chain(["armies/*/loot", "armies/*/troops", "sites/*/troops"])
        {
            let entries =
                history.ledger(&key.parse().unwrap(), from, to, &options).unwrap().entries;
            for entry in entries.unwrap() {
                assert!(entry.reason != "unexplained" && entry.balance >= 0, "{name:?}: {entry:?}");
                reasons.insert(entry.reason);
            }
        }
    }
    for reason in ["captured", "conquest", "desertion", "hunger", "marched_in", "merge", "split"] {
        assert!(reasons.contains(reason), "{reason} is not in {reasons:?}");
    }
}
