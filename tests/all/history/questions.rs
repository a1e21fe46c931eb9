//! `status`, `state`, `log`, `why`, `find`, `diff`, `battle` and `debug`, through the binary.

use serde_json::json;

use super::*;

/// A leg between plains of alice's and nobody's takes 30m, and into bob's 50m.
const BATTLE: u64 = DAY + 80 * MINUTE;

#[test]
fn state_and_status_are_of_any_moment_and_any_eyes() {
    let sandbox = tuesday();
    let state = |args: &[&str]| ask(&sandbox, &[&["state", "w"], args].concat());
    assert_eq!(state(&["armies/first/province", "--at", "1d 29m 59s"]), "Ash");
    assert_eq!(state(&["armies/first/province", "--at", "1d30m"]), "Birch");
    assert_eq!(state(&["villages/ashford/troops/swordsman", "--at", "1"]), 20);
    assert_eq!(state(&["battles/1/winner"]), "defender");
    assert_eq!(state(&["lords/*/gold", "--as", "bob"]), json!({ "lords/bob/gold": 300 }));
    sandbox.run(&["state", "w", "lords/alice/gold", "--as", "bob"]).fails(2, &["gold"]);
    sandbox.run(&["state", "w", "battles/1", "--at", "1d"]).fails(2, &["no battle 1"]);
    sandbox.run(&["state", "w", "lords/alise"]).fails(2, &["did you mean \"alice\""]);
    for moment in ["0", "9999", "4d", "2001-01-01", "2999-01-01 10:00"] {
        sandbox.run(&["status", "w", "--at", moment]).fails(2, &["records 1 to", "0s to 3d"]);
    }
    sandbox.run(&["status", "w", "--at", "soon"]).fails(2, &["is no moment"]);

    let [early, late] = ["1d", "now"].map(|at| ask(&sandbox, &["status", "w", "--at", at]));
    assert_eq!([&early["time"], &early["battles"], &late["time"]], [DAY, 0, 3 * DAY]);
    assert_eq!(
        late["battles_by_engine"],
        json!({ "castle": 1, "field": 0, "fort": 0, "skirmish": 0 })
    );
    assert_ne!(early["digest"], late["digest"]);
}

#[test]
fn why_tells_a_battle_in_words() {
    let told = tuesday().run(&["why", "w", "battles/1"]).ok();
    assert!(told.starts_with("Battle 1 (raid): first") && !told.contains('{'), "{told}");
}

#[test]
fn a_stretch_that_runs_backwards_is_refused() {
    let sandbox = tuesday();
    sandbox.write("none.toml", "");
    for command in [&["log", "w"][..], &["rebalance", "w", "--rules", "none.toml"]] {
        let between = |from, to| sandbox.run(&[command, &["--from", from, "--to", to]].concat());
        between("3d", "1d").fails(2, &["after --to"]);
        between("3", "2").fails(2, &["after --to"]);
        between("1d", "2").ok();
    }
}

#[test]
fn the_log_is_cut_at_moments_and_keeps_a_lords_secrets() {
    let sandbox = tuesday();
    let log = |args: &[&str]| lines(sandbox.run(&[&["log", "w", "--json"], args].concat()));
    let all = log(&[]);
    assert!(all.iter().zip(1..).all(|(record, seq)| record["seq"] == seq));
    let is_within = |record: &&Value| (DAY..=BATTLE).contains(&record["time"].as_u64().unwrap());
    assert_eq!(
        log(&["--from", "1d", "--to", "1d80m"]),
        all.iter().filter(is_within).cloned().collect::<Vec<_>>()
    );
    assert_eq!(log(&["--from", "2", "--to", "3"]), all[1..3]);
    assert_eq!(log(&["--to", "99d"]), all);
    let seen = sandbox.run(&["log", "w", "--as", "bob"]).ok();
    assert!(seen.contains("Battle 1") && !seen.contains("orders"), "{seen}");
}

#[test]
fn an_armys_story_goes_through_splits_and_merges_but_not_to_its_siblings() {
    let sandbox = stated(
        r#"
        provinces = { Ash = { links = ["Birch"] }, Birch = {} }
        lords = { alice = {} }
        villages = { Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 40, captain = 5 } } }
        steps = [
          { send = { by = "alice", command = "march", from = "Ashford", to = "Birch", name = "main", troops = { swordsman = 20, captain = 3 }, id = "a" } },
          { send = { by = "alice", command = "march", from = "Ashford", to = "Birch", name = "host", troops = { swordsman = 10, captain = 1 }, id = "b" }, wait = "2h" },
          { send = { by = "alice", command = "split", army = "main", name = "wing", troops = { swordsman = 5, captain = 1 }, id = "c" } },
          { send = { by = "alice", command = "recall", army = "main", id = "d" } },
          { send = { by = "alice", command = "merge", army = "wing", into = "host", id = "e" } },
          { send = { by = "alice", command = "recall", army = "wing", id = "f" }, refused = "unknown_name" },
          { send = { by = "alice", command = "recall", army = "host", id = "g" }, wait = "2h" },
          { send = { by = "alice", command = "march", from = "Ashford", to = "Birch", name = "main", troops = { captain = 1 }, id = "h" } },
        ]"#,
    );
    let ids = |args: &[&str]| -> String {
        let records = lines(sandbox.run(&[&["log", "w", "--json", "--about"], args].concat()));
        records.iter().filter_map(|record| record["order"]["id"].as_str()).collect()
    };
    assert_eq!(ids(&["armies/wing"]), "acefg");
    assert_eq!(ids(&["armies/host"]), "abceg");
    assert_eq!(ids(&["armies/main"]), "h");
    assert_eq!(ids(&["armies/main", "--to", "3h"]), "acdefg");
    sandbox.run(&["log", "w", "--about", "armies/wnig"]).fails(2, &["did you mean \"wing\""]);
}

#[test]
fn why_leads_from_the_losses_through_the_battle_to_the_order() {
    let sandbox = tuesday();
    for (path, before) in
        [("villages/Bobton/troops/knight", 12), ("armies/first/troops/swordsman", 20)]
    {
        let why = ask(&sandbox, &["why", "w", path, "--at", "1d90m"]);
        assert_eq!(
            [&why["time"], &why["before"], &why["chain"][0]["battles"][0]],
            [BATTLE, before, 1]
        );
        let order = why["chain"].as_array().unwrap().last().unwrap();
        assert_eq!([&order["order"]["by"], &order["order"]["command"]], ["alice", "raid"]);
    }
    let gone = ask(&sandbox, &["why", "w", "armies/first/lord"]);
    assert_eq!([&gone["before"], &gone["after"]], [&json!("alice"), &Value::Null]);
    // The record in which the army leaves Ash for the first time does not name Ash.
    assert_eq!(
        ask(&sandbox, &["why", "w", "provinces/Ash/armies", "--at", "1d2h"])["time"],
        DAY + 30 * MINUTE
    );
    sandbox.run(&["why", "w", "armies/frist"]).fails(2, &["did you mean \"first\""]);
    sandbox.run(&["why", "w", "armies/first/trops"]).fails(2, &["did you mean \"troops\""]);
}

#[test]
fn why_names_the_order_behind_recruits_and_a_rule_that_was_changed_back() {
    let sandbox = stated(
        r#"
        rules = { units = { militia = { carry = 12, recruit = { cost = { gold = 1 }, time = "2m" } } } }
        provinces = { Ash = {} }
        lords = { alice = { gold = 1000 } }
        villages = { Ashford = { lord = "alice", province = "Ash", troops = { militia = 1 } } }
        steps = [
          { send = { by = "alice", command = "recruit", village = "Ashford", troops = { militia = 10 } }, wait = "1h" },
          { send = { command = "set_rules", rules = { units = { militia = { carry = 1 } } } }, wait = "1h" },
          { send = { command = "set_rules", rules = { units = { militia = { carry = 12 } } } }, wait = "1h" },
        ]"#,
    );
    // One every 2m.
    let why = ask(&sandbox, &["why", "w", "villages/Ashford/troops/militia", "--at", "7m"]);
    assert_eq!([&why["after"], &why["value"]], [1, 4]);
    assert_eq!(why["course"][0]["order"]["command"], "recruit");
    assert_eq!(
        ask(&sandbox, &["find", "w", "villages/*/troops/militia == 6"])["time"],
        10 * MINUTE
    );
    let why = ask(&sandbox, &["why", "w", "rules/units/militia/carry"]);
    assert_eq!([&why["time"], &why["before"], &why["after"]], [2 * HOUR, 1, 12]);
}

#[test]
fn find_catches_stock_between_records_and_what_has_stopped_holding() {
    let sandbox = stated(
        r#"
        forces = ["production"]
        rules = { village = { produces = { wood = 240 } } }
        provinces = { Ash = {} }
        lords = { alice = {} }
        villages = { Ashford = { lord = "alice", province = "Ash", stores = { wood = 100 } } }
        steps = [{ wait = "5h" }, { send = { command = "grant", lord = "alice", goods = { wood = 500 } }, wait = "5h" }]"#,
    );
    let find = |args: &[&str]| ask(&sandbox, &[&["find", "w"], args].concat());
    // One more every 6m: 100 + 21 at 126m, 150 when 500 are granted, and 660 an hour later.
    let found = find(&["villages/Ashford/stores/wood > 120"]);
    assert_eq!(found["time"], 126 * MINUTE);
    assert_eq!(found["seq"], ask(&sandbox, &["status", "w", "--at", "126m"])["seq"]);
    assert_eq!(find(&["villages/*/stores/wood == 660"])["time"], 6 * HOUR);
    assert_eq!(find(&["villages/Ashford/stores/wood >= 200"])["time"], 5 * HOUR);
    let last = find(&["villages/Ashford/stores/wood == 110", "--last"]);
    assert_eq!([&last["since"]["time"], &last["time"]], [HOUR, 66 * MINUTE - 1]);
    assert_eq!(find(&["villages/Ashford/stores/wood < 200", "--last"])["time"], 5 * HOUR - 1);
    sandbox.run(&["find", "w", "villages/Ashford/stores/wood == 300"]).fails(1, &["never held"]);
    sandbox.run(&["find", "w", "villages/*/stores/wod < 1"]).fails(2, &["did you mean \"wood\""]);
    sandbox.run(&["find", "w", "villages/Ashfrod/lord == bob"]).fails(2, &["\"Ashford\""]);
    sandbox.run(&["find", "w", "villages/Ashford/lord < 3"]).fails(2, &["need a number"]);

    let sandbox = tuesday();
    let find = |args: &[&str]| ask(&sandbox, &[&["find", "w"], args].concat());
    let found = find(&["armies/*/province == cedar"]);
    assert_eq!(
        [&found["time"], &found["path"], &found["holds_at_end"]],
        [&json!(BATTLE), &json!("armies/first/province"), &json!(false)]
    );
    assert_eq!(find(&["battles/*/winner == defender", "--last"])["time"], BATTLE);
}

#[test]
fn diff_lists_the_changed_paths() {
    let sandbox = tuesday();
    let changes = |args: &[&str]| ask(&sandbox, &[&["diff", "w"], args].concat())["changes"].take();
    assert_eq!(changes(&["1h", "2h"]), json!([]));
    let left = json!({ "path": "villages/Ashford/troops/swordsman", "before": 20, "after": 0 });
    assert!(changes(&["1", "1d"]).as_array().unwrap().contains(&left));
    assert_eq!(changes(&["1", "1d", "--path", "villages/*/troops/swordsman"]), json!([left]));
    assert_eq!(changes(&["1d", "--path", "armies"])[0]["after"], Value::Null);
}

#[test]
fn a_battle_is_fought_again_from_the_log_and_from_its_set_up_file() {
    let sandbox = played("tests/cases/world/pillage.toml");
    let battle = ask(&sandbox, &["battle", "w", "1", "--setup", "one.toml", "--html", "one.html"]);
    assert_eq!(battle["refought"]["alike"], true);
    let fought = ask(&sandbox, &["fight", "one.toml"]);
    assert_eq!([&fought["winner"], &fought["ticks"]], [&battle["winner"], &battle["ticks"]]);
    let replay = ask(&sandbox, &["battle", "w", "1", "--report"]);
    assert_eq!(replay, ask(&sandbox, &["fight", "one.toml", "--report"]));
    assert!(std::fs::read_to_string(sandbox.path("one.html")).unwrap().contains("Bobton"));
    sandbox.run(&["battle", "w", "2"]).fails(2, &["battles 1 to 1"]);
}

#[test]
fn the_debugger_stops_for_watches_in_both_directions() {
    let sandbox = tuesday();
    let script = "watch armies/first/province\r\ngoto start\nc\ncontinue\nc\ncontinue back\n\
        unwatch\nwatch lords/bob/renown > 0\nc\nc\nreverse\nback\np lords/bob/renown\nstep\nquit\nstep";
    let answers = lines(sandbox.feed(&["debug", "w", "--json"], script));
    let times: Vec<_> = answers.iter().filter_map(|answer| answer["time"].as_u64()).collect();
    let birch = DAY + 30 * MINUTE;
    assert_eq!(times, [0, DAY, birch, BATTLE, birch, BATTLE, 3 * DAY, BATTLE, BATTLE, BATTLE]);
    assert_eq!(answers[3]["watches"][0]["value"], "Birch");
    assert_eq!(answers[12], 0);
    sandbox.feed(&["debug", "w"], "stpe\nstatus").fails(2, &["try step", "Digest"]);
}

#[test]
fn state_prints_like_things_as_a_table() {
    let sandbox = stated(
        r#"
        provinces = { Ash = {}, Birch = { links = ["Ash"] } }
        lords = { alice = { gold = 1200, renown = 5 }, "山田" = { gold = 30, renown = 40 } }
        villages.Ashford = { lord = "alice", province = "Ash", troops = { archer = 12, scout = 1 } }
        villages.Birchby = { lord = "山田", province = "Birch", troops = { archer = 3 } }
        "#,
    );
    let state = |path: &str| sandbox.run(&["state", "w", path, "--at", "1"]).ok();
    // Each of those two characters is two columns wide.
    assert_eq!(
        state("standings"),
        "   place  name   renown  rank    house  villages  bot\n\
         0      1  山田       40  squire  none          1  false\n\
         1      2  alice       5  squire  none          1  false\n"
    );
    assert_eq!(state("lords/*/gold"), "lords/alice/gold  1200\nlords/山田/gold     30\n");
    let troops = "                         archer  scout\n\
        villages/Ashford/troops      12      1\n\
        villages/Birchby/troops       3\n";
    assert_eq!(state("villages/*/troops"), troops);
    assert!(sandbox.feed(&["debug", "w"], "print villages/*/troops\n").ok().contains(troops));

    // A table that would be too wide names each key that it leaves out.
    let (villages, one) = (state("villages"), ask(&sandbox, &["state", "w", "villages/Ashford"]));
    let [header, ashford, _, "", note] = villages.lines().collect::<Vec<_>>()[..] else {
        panic!("{villages}")
    };
    assert!(ashford.starts_with("Ashford  alice  Ash") && header.len() <= 120, "{villages}");
    for key in one.as_object().unwrap().keys() {
        let has = |line: &str| line.split([' ', ',', '.']).any(|word| word == key);
        assert_ne!(has(header), has(note), "{key}:\n{villages}");
    }
    // Unlike things are listed.
    assert_eq!(state("villages/Ashford/troops"), "archer: 12\nscout: 1\n");
    assert!(state("villages/Ashford/*").starts_with("villages/Ashford/lord: alice\n"));
}

#[test]
fn the_operator_reads_an_order_in_its_keys_and_a_lord_in_words() {
    let sandbox = stated(
        r#"
        forces = ["production"]
        provinces.Ash = {}
        lords.bob = {}
        villages.Bobton = { lord = "bob", province = "Ash", buildings = { iron_mine = 2 } }
        "#,
    );
    let order = json!({ "by": "bob", "command": "dig_in", "army": "my_men" });
    let pieces = json!([{ "kind": "stone_wall", "at": [1, 2] }]);
    let place = json!({ "by": "bob", "command": "place", "village": "Bobton", "pieces": pieces });
    sandbox.feed(&["send", "w"], format!("{order}\n{place}\n"));
    let says = |args: &[&str], words: &str| {
        let said = sandbox.run(args).ok();
        assert!(said.contains(words), "{said}");
    };
    says(&["log", "w"], "bob orders dig_in: army my_men; refused (unknown_name)");
    says(&["log", "w"], "pieces [(kind stone_wall, at [1,2])]");
    says(&["log", "w", "--as", "bob"], "bob orders dig in: army my_men; refused: there is no army");
    says(&["why", "w", "villages/Bobton/stores/iron"], "  2 iron mine\n");
}

#[test]
fn of_several_that_held_last_find_gives_the_first_by_name() {
    let sandbox = stated(
        r#"
        provinces.Ash = {}
        lords = { bob = { gold = 50 }, alice = { gold = 0 }, carl = { gold = 50 } }
        steps = [{ wait = "1h" }, { send = { command = "grant", lord = "alice", gold = 50 }, wait = "1h" }]
        "#,
    );
    let found = ask(&sandbox, &["find", "w", "lords/*/gold > 5", "--last"]);
    assert_eq!(found["path"], "lords/alice/gold");
    assert_eq!(found["since"]["time"], HOUR);
}
