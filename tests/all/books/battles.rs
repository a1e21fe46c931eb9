//! Totals over battles, and what decided one.

use super::*;

/// In `tuesday.toml`, alice's 20 swordsmen and captain attack bob's 12 knights at 1d 1h 20m.
const TUESDAY: &str = "docs/examples/tuesday.toml";

#[test]
fn totals_are_those_of_the_side_that_they_are_about() {
    let world = played(TUESDAY);
    let report = ask(&world, "state battles/1");
    let [hers, his] = ["attacker", "defender"].map(|side| sum(&report[side]["lost_by_unit"]));
    let totals = |question: &str| {
        let totals = ask(&world, &format!("battles --by {question}"))["totals"].take();
        let row = |it: &Value| {
            json!(["key", "won", "attacks", "men", "men_lost", "enemy_lost"].map(|key| &it[key]))
        };
        totals.as_array().unwrap().iter().map(row).collect::<Value>()
    };
    assert_eq!(
        totals("lord"),
        json!([["alice", 0, 1, 21, hers, his], ["bob", 1, 0, 12, his, hers]])
    );
    assert_eq!(totals("Engine"), json!([["castle", 0, 1, 21, hers, his]]));
    assert_eq!(totals("occasion --lord BOB"), json!([["raid", 1, 0, 12, his, hers]]));
    assert_eq!(totals("time --every 5h"), json!([[25 * 3_600_000, 0, 1, 21, hers, his]]));
    assert_eq!(totals("unit --as bob"), json!([["knight", 1, 0, 12, his, hers]]));
    let fallen = &report["attacker"]["lost_by_unit"]["swordsman"];
    assert_eq!(totals("unit")[2], json!(["swordsman", 0, 1, 20, fallen, his]));
}

#[test]
fn a_filter_leaves_out_battles_and_a_slip_in_one_is_refused() {
    let world = played(TUESDAY);
    let listed =
        |filter: &str| world.run(&on_w(&format!("battles --json {filter}"))).ok().lines().count();
    for filter in
        ["--lord alice", "--engine Castle", "--occasion RAID", "--from 1d1h20m", "--to 1d1h20m"]
    {
        assert_eq!(listed(filter), 1, "{filter}");
    }
    for filter in ["--engine field", "--occasion siege", "--from 1d1h21m", "--to 1d1h19m"] {
        assert_eq!(listed(filter), 0, "{filter}");
    }
    for (question, cause) in [
        ("--lord alise", "did you mean \"alice\""),
        ("--occasion riad --by lord", "did you mean \"raid\""),
        ("--engine naval", "castle, field, fort, skirmish"),
        ("--by day", "lord, engine, occasion, time, unit"),
        ("--by lord --every 1d", "by time"),
        ("--by time --every 0s", "longer than nothing"),
    ] {
        world.run(&on_w(&format!("battles {question}"))).fails(2, &[cause]);
    }
}

#[test]
fn why_a_battle_gives_its_odds_and_what_decided_it() {
    let world = played(TUESDAY);
    let inquest = ask(&world, "why battles/1")["inquest"].take();
    world.run(&["battle", "w", "1", "--setup", "raid.toml"]).ok();
    let runs = inquest["runs"].to_string();
    let odds = world.run(&["fight", "raid.toml", "--seed", "1", "--runs", &runs, "--json"]).json();
    let shares = [&inquest, &odds].map(|answer| answer["win_rate"].as_f64().unwrap());
    assert!((shares[0] + shares[1] - 1.0).abs() < 1e-3, "{shares:?}");
    // A castle with nobody in it falls to any commander.
    let first = json!({ "kind": "unit", "text": "Without the defender's 12 knight, the defender wins 0%.", "win_rate": 0.0 });
    assert_eq!(inquest["factors"][0], first);
    let last = inquest["factors"].as_array().unwrap().last().unwrap();
    assert!(last["kind"] == "numbers" && last["win_rate"].as_f64().unwrap() < 0.5, "{last}");
}

#[test]
fn a_starved_garrison_lost_by_hunger_and_an_empty_one_by_numbers() {
    for (case, kind) in [("forts/starve", "hunger"), ("raid/a-lord-raids-a-village", "numbers")] {
        let why = ask(&played(&format!("tests/cases/{case}.toml")), "why battles/1");
        assert_eq!(why["inquest"]["factors"][0]["kind"], kind);
    }
}

#[test]
fn a_lord_learns_nothing_of_traps_that_never_sprang() {
    let [few, many] = [21, 24].map(|last| {
        let traps = format!("{{ kind = 'killing_pit', at = [16, 10], to = [{last}, 10] }}");
        let castle = format!(
            "pieces = [{{ kind = 'keep', at = [14, 14] }}, {traps}], stores = {{ wood = 1000 }}"
        );
        ask(&farming_with(&[("stores = { wood = 1000 }", &castle)]), "why battles/1 --as alice")
                ["inquest"]
                .take()
    });
    assert!(few["caveat"].is_string(), "{few}");
    assert_eq!(few, many);
}

#[test]
fn a_battle_of_any_engine_is_explained() {
    for (case, engine) in
        [("war/meeting", "field"), ("forts/storm", "fort"), ("realm/match-for-a-stake", "skirmish")]
    {
        let world = played(&format!("tests/cases/{case}.toml"));
        let why = ask(&world, "why battles/1");
        assert_eq!(why["value"]["engine"], engine);
        assert_eq!(why["inquest"]["winner"], why["value"]["winner"]);
        assert_eq!(why["inquest"]["caveat"].is_string(), engine == "skirmish");
        assert!(engine == "skirmish" || why["inquest"]["factors"][0]["text"].is_string(), "{why}");
    }
}
