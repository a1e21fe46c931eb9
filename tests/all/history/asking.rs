//! No command ignores part of what it was asked, or answers from part of the data.

use serde_json::json;

use super::*;

/// alice gains 10 gold an hour from 100, and bob 20 from 0. She becomes an earl at 5h.
const RIVALS: &str = r#"
forces = ["production"]
provinces = { Ash = {}, Birch = {} }
lords = { alice = { gold = 100 }, bob = {}, "Salt and Pepper" = {} }
steps = [
  { wait = "5h" },
  { send = { command = "grant", lord = "alice", renown = 700 }, wait = "15h" },
  { send = { command = "grant", lord = "alice", gold = 200 }, wait = "28h" },
]
[rules]
village = { produces = { gold = 240 } }
lords = { ranks = { earl = 700 } }
[villages]
Ashford = { lord = "alice", province = "Ash" }
"Rock and Roll" = { lord = "bob", province = "Birch" }
"=1+1 <b>&" = { lord = "bob", province = "Birch" }
"#;

fn never(sandbox: &Sandbox, condition: &str) {
    sandbox.run(&["find", "w", condition]).fails(1, &["never held"]);
}

#[test]
fn find_joins_tests_and_compares_paths() {
    let sandbox = stated(RIVALS);
    let find = |args: &[&str]| ask(&sandbox, &[&["find", "w"], args].concat());
    let found = find(&["lords/*/rank == earl and lords/*/gold > 5"]);
    assert_eq!([&found["time"], &found["path"]], [&json!(5 * HOUR), &json!("lords/alice/rank")]);
    assert_eq!(found["values"], json!({ "lords/alice/rank": "earl", "lords/alice/gold": 150 }));
    // At 5h there is an earl, and a lord with less than 120, but they are two lords.
    never(&sandbox, "lords/*/rank == earl AND lords/*/gold < 120");
    // bob has 1 at 3m. `and` binds before `or`, and brackets before either.
    let [a, b, c] = ["lords/bob/gold > 0", "lords/bob/gold > 39", "lords/alice/renown > 0"];
    assert_eq!(find(&[&format!("{a} or {b} and {c}")])["time"], 3 * MINUTE);
    assert_eq!(find(&[&format!("({a} or {b})and({c})")])["time"], 5 * HOUR);
    assert_eq!(find(&[&format!("{a} and not ({b} or {c})"), "--last"])["time"], 2 * HOUR - 1);
    assert_eq!(find(&["armies/*/men > 0 or lords/bob/gold > 0"])["path"], "lords/bob/gold");

    // Both have 200 at 10h. He has 201 after 3m, as she does after 6m, when he has 202. She leaps
    // to 500 at 20h, and both have 600 at 30h.
    let stretches = find(&["lords/bob/gold > lords/alice/gold", "--all"]);
    let times = |it: &Value| json!([it["from"]["time"], it["to"]["time"], it["holds_at_end"]]);
    assert_eq!(
        Value::from_iter(stretches.as_array().unwrap().iter().map(times)),
        json!([
            [10 * HOUR + 3 * MINUTE, 20 * HOUR - 1, false],
            [30 * HOUR + 3 * MINUTE, 2 * DAY, true]
        ])
    );
    let csv = sandbox.run(&["find", "w", "lords/*/gold >= 900", "--all", "--csv"]).ok();
    let row: Vec<_> = csv.lines().nth(1).unwrap().split(',').collect();
    assert_eq!([row[0], row[2]], ["lords/bob/gold", &(45 * HOUR).to_string()]);
}

#[test]
fn a_name_with_and_in_it_is_still_a_name() {
    let sandbox = stated(RIVALS);
    let path = |condition: &str| ask(&sandbox, &["find", "w", condition])["path"].take();
    assert_eq!(path("villages/Rock and Roll/lord == bob"), "villages/Rock and Roll/lord");
    assert_eq!(path("lords/*/villages contains Rock and Roll"), "lords/bob/villages");
    assert_eq!(
        path("villages/'Rock and Roll'/lord == bob and time > 1h"),
        "villages/Rock and Roll/lord"
    );
    assert_eq!(path("lords/*/villages contains \"=1+1 <b>&\" and time > 1h"), "lords/bob/villages");
    never(&sandbox, "villages/*/lord == Salt and Pepper");
}

#[test]
fn a_condition_that_could_never_hold_is_refused() {
    let sandbox = stated(RIVALS);
    sandbox.run(&["index", "w"]).ok();
    let deep = format!("{}time > 1{}", "(".repeat(99), ")".repeat(99));
    for (condition, hint) in [
        ("lords/*/rank == erl", "did you mean \"earl\""),
        ("lords/*/rank != erl", "did you mean \"earl\""),
        ("villages/*/lord == alise", "did you mean \"alice\""),
        ("lords/*/villages contains Ashfrod", "did you mean \"Ashford\""),
        ("provinces/*/terrain == planes", "did you mean \"plains\""),
        ("armies/*/errand == riad", "did you mean \"raid\""),
        ("armies/*/trops/knight > 1", "did you mean \"troops\""),
        ("armies/*/troops/knigt > 1", "did you mean \"knight\""),
        ("villages/*/pieces/*/hpp > 1", "did you mean \"hp\""),
        ("lords/alise/gold > 1", "did you mean \"alice\""),
        ("lords/alice/gold > lords/bob/glod", "did you mean \"gold\""),
        ("lords/*/gold == plenty", "is no number"),
        ("lords/*/bot == yes", "true or false"),
        ("lords/*/villages == Ashford", "contains"),
        ("lords/alice/gold == villages/Ashford/lord", "never be the same"),
        ("lords/*/gold > 5 && lords/*/gold < 9", "lords"),
        ("lords/*/gold > 5 and", "a test on each side"),
        ("lords/*/rank == earl and lords/*/gold", "is no condition"),
        ("(lords/*/gold > 5", "brackets"),
        ("lords/*/gold > 5 and villages/*/size > 1", "one thing throughout"),
        (&deep, "deep"),
        ("lords/a/gold =< 3", "is no condition"),
        ("", "is no condition"),
    ] {
        sandbox.run(&["find", "w", condition]).fails(2, &[hint]);
    }
}

#[test]
fn a_third_partys_change_is_seen_though_it_is_undone() {
    // The house is in none of the grants, and alice is first again after the second.
    let sandbox = stated(
        r#"
        lords = { alice = { renown = 10 }, bob = {} }
        steps = [
          { send = { by = "alice", command = "found_house", house = "Oak" } },
          { send = { by = "alice", command = "invite", lord = "bob" } },
          { send = { by = "bob", command = "join_house", house = "Oak" }, wait = "10m" },
          { send = { command = "grant", lord = "bob", renown = 50 }, wait = "10m" },
          { send = { command = "grant", lord = "alice", renown = 70 }, wait = "10m" },
        ]"#,
    );
    for _ in 0..2 {
        let why = ask(&sandbox, &["why", "w", "houses/Oak/renown"]);
        assert_eq!([&why["time"], &why["before"], &why["after"]], [20 * MINUTE, 60, 130]);
        let why = ask(&sandbox, &["why", "w", "standings/0/name"]);
        assert_eq!([&why["time"], &why["before"]], [&json!(20 * MINUTE), &json!("bob")]);
        assert_eq!(ask(&sandbox, &["find", "w", "houses/*/renown == 60"])["time"], 10 * MINUTE);
        assert_eq!(ask(&sandbox, &["find", "w", "standings/0/name == bob"])["time"], 10 * MINUTE);
        sandbox.run(&["index", "w"]).ok();
    }
}

#[test]
fn every_battle_is_under_battles() {
    let raid = r#"{ send = { command = "grant", lord = "alice", troops = { knight = 3, captain = 1 } } },
        { send = { by = "alice", command = "raid", from = "Ashford", target = "Bobton", troops = { knight = 3, captain = 1 } }, wait = "1d" },"#;
    let sandbox = stated(&format!(
        r#"
        provinces = {{ Ash = {{ links = ["Birch"] }}, Birch = {{}} }}
        lords = {{ alice = {{}}, bob = {{}}, carol = {{}} }}
        steps = [{}]
        villages.Ashford = {{ lord = "alice", province = "Ash" }}
        villages.Bobton = {{ lord = "bob", province = "Birch", troops = {{ knight = 40 }} }}"#,
        raid.repeat(35)
    ));
    let count =
        |args: &[&str]| ask(&sandbox, &[&["state", "w"], args].concat()).as_object().unwrap().len();
    assert_eq!([count(&["battles/*/winner"]), count(&["battles", "--as", "bob"])], [35, 35]);
    assert_eq!([count(&["battles", "--at", "71h"]), count(&["battles", "--as", "carol"])], [3, 0]);
    let changes = ask(&sandbox, &["diff", "w", "23h", "--path", "battles"])["changes"].take();
    assert!(changes.as_array().unwrap().iter().all(|change| change["before"].is_null()));
    assert_eq!(changes.as_array().unwrap().len(), 34);
    let won = ask(&sandbox, &["find", "w", "battles/*/attacker/lord == alice", "--all"]);
    assert_eq!(won.as_array().unwrap().len(), 35);
}

#[test]
fn the_log_is_picked_by_value_by_kind_and_by_order() {
    let sandbox = tuesday();
    let log = |args: &[&str]| -> Vec<Value> {
        let records = lines(sandbox.run(&[&["log", "w", "--json"], args].concat()));
        records.iter().map(|record| record["time"].clone()).collect()
    };
    let battle = DAY + 80 * MINUTE;
    assert_eq!(log(&["--about", "lords/alice/gold"]), [0]);
    assert_eq!(log(&["--about", "villages/Bobton/troops/knight"]), [0, battle]);
    assert_eq!(log(&["--about", "villages/Bobton/troops/knight", "--from", "1h"]), [battle]);
    assert_eq!(
        [log(&["--kind", "battles"]), log(&["--kind", "TROOPS.died"])],
        [[battle], [battle]]
    );
    assert_eq!(log(&["--order", "raid,recall"]), [DAY, 2 * DAY]);
    assert_eq!(log(&["--order", "raid,recall", "--kind", "march"]), [DAY]);
    assert!(log(&["--order", "raid", "--as", "bob"]).is_empty());
    for (args, hint) in [
        (["--about", "lords/alice/glod"], "\"gold\""),
        (["--about", "battles/1/winer"], "\"winner\""),
        (["--about", "lords/*/gold"], "a name for each"),
        (["--kind", "moved"], "\"goods.moved\""),
        (["--order", "riad"], "\"raid\""),
    ] {
        sandbox.run(&[&["log", "w"], &args[..]].concat()).fails(2, &[hint]);
    }
}

#[test]
fn rebalance_names_the_changes_that_reach_no_battle() {
    let sandbox = tuesday();
    sandbox.write("price.toml", "units.knight.recruit.cost.gold = 777");
    let said = sandbox.run(&["rebalance", "w", "--rules", "price.toml"]).ok();
    assert!(
        said.contains("reach no battle") && said.contains("units/knight/recruit/cost/gold"),
        "{said}"
    );
    sandbox.write("both.toml", "[units.knight]\ncarry = 77\ncastle.hp = 77");
    let report = ask(&sandbox, &["rebalance", "w", "--rules", "both.toml"]);
    assert_eq!(report["keys_tried"], json!(["units/knight/castle/hp"]));
    assert_eq!(report["keys_not_tried"], json!(["units/knight/carry"]));
}

#[test]
fn a_time_that_the_clocks_show_twice_or_never_is_not_guessed_at() {
    let sandbox = tuesday();
    let said = |at: &str| {
        let mut status = sandbox.command(&["status", "w", "--at", at]);
        let output = status.env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3").output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    // Each is before the world was founded, so one that is understood is given back as out of range.
    for (at, phrase) in [
        ("2020-10-25 02:30", "\"2020-10-25 02:30:00+02:00\" or \"2020-10-25 02:30:00+01:00\""),
        ("2020-10-25 02:30+02:00", "2020-10-25 02:30:00+02:00 is out of range"),
        ("2020-10-25 02:30:00+01:00", "2020-10-25 02:30:00+01:00 is out of range"),
        ("2020-10-25 03:00", "2020-10-25 03:00:00+01:00 is out of range"),
        ("2020-03-29 02:00", "never comes"),
        ("2020-03-29 02:30", "never comes"),
        ("2020-03-29 03:00", "2020-03-29 03:00:00+02:00 is out of range"),
        ("2020-03-29", "2020-03-29 00:00:00+01:00 is out of range"),
    ] {
        assert!(said(at).contains(phrase), "{at}: {}", said(at));
    }
}

#[test]
fn a_series_is_a_list_a_table_and_a_picture() {
    let sandbox = stated(RIVALS);
    let run = |args: &[&str]| sandbox.run(&[&["series", "w"], args].concat());
    // 100 + 240 + 200, and then 240 more; with bob's 480 a day.
    let sample = |days, value| json!({ "time": days * DAY, "value": value });
    assert_eq!(
        run(&["lords/alice/gold", "--json"]).json(),
        json!([sample(0, 100), sample(1, 540), sample(2, 780)])
    );
    assert_eq!(
        run(&["lords/*/gold", "--sum", "--from", "1d", "--json"]).json(),
        json!([sample(1, 1020), sample(2, 1740)])
    );
    assert_eq!(run(&["lords/*/gold", "--sum", "--as", "bob", "--json"]).json()[2], sample(2, 960));
    assert_eq!(
        run(&["lords/bob/gold", "--every", "2d", "--csv"]).ok(),
        "time,value\n0,0\n172800000,960\n"
    );
    let shown = run(&["villages/*/size", "--svg", "size.svg"]).ok();
    assert!(shown.contains("villages/Ashford/size") && shown.contains('█'), "{shown}");
    let svg = std::fs::read_to_string(sandbox.path("size.svg")).unwrap();
    assert!(svg.contains("=1+1 &lt;b&gt;&amp;") && !svg.contains("<b>"), "{svg}");
    for (args, hint) in [
        (&["lords/alice/glod"][..], "\"gold\""),
        (&["lords/alise/gold"], "\"alice\""),
        (&["lords/alice/gold", "--as", "bob"], "gold"),
        (&["lords/*/rank", "--sum"], "only numbers add up"),
        (&["lords/alice/rank", "--svg", "rank.svg"], "no numbers"),
        (&["lords/alice/gold", "--every", "0s"], "more than 0"),
        (&["lords/alice/gold", "--every", "1s"], "less often"),
    ] {
        run(args).fails(2, &[hint]);
    }
}

#[test]
fn why_explains_a_store_that_is_full_and_a_building_that_is_damaged() {
    let sandbox = played("docs/examples/wood.toml");
    let why = |args: &[&str]| {
        ask(&sandbox, &[&["why", "w", "villages/Bobton/stores/wood"], args].concat())
    };
    // 900, and 120 + 2 x 240 a day: 25 an hour, and the room of 1000 is reached in 4h.
    let flow = why(&["--at", "1h"])["flow"].take();
    assert_eq!(
        [&flow["trend"], &flow["until"], &flow["per_day"]],
        [&json!("rising"), &json!(4 * HOUR), &json!(600)]
    );
    assert_eq!(
        flow["terms"][1],
        json!({ "source": "building", "name": "woodcutter", "count": 2, "per_day": 480 })
    );
    let flow = why(&["--at", "20h"])["flow"].take();
    assert_eq!(
        [&flow["trend"], &flow["since"], &flow["room"]],
        [&json!("full"), &json!(4 * HOUR), &json!(1000)]
    );
    let rate = ask(&sandbox, &["why", "w", "villages/Bobton/rates/wood", "--at", "20h"]);
    assert_eq!(rate["flow"], flow);

    let (flow, to_bob) = (why(&[])["flow"].take(), why(&["--as", "bob"])["flow"].take());
    assert_eq!([&flow["per_day"], &to_bob["per_day"]], [120, 120]);
    let chain = |flow: &Value| flow["losses"][0]["chain"].as_array().unwrap().clone();
    assert_eq!(chain(&flow).last().unwrap()["order"]["by"], "alice");
    assert_eq!(chain(&to_bob)[0]["battles"], json!([1]));
    assert!(chain(&to_bob).iter().all(|link| link["order"].is_null()), "{to_bob}");
}

#[test]
fn a_lords_answers_stop_where_their_knowledge_did() {
    let sandbox = tuesday();
    let why = |path, lord| ask(&sandbox, &["why", "w", path, "--as", lord]);
    let chain = why("armies/first", "alice")["chain"].take();
    assert_eq!(chain.as_array().unwrap().last().unwrap()["order"]["command"], "raid");
    let chain = why("villages/Bobton/troops/knight", "bob")["chain"].take();
    assert_eq!(chain[0]["battles"], json!([1]));
    assert!(
        !chain.to_string().contains("orders") && !chain.to_string().contains("swordsman 20"),
        "{chain}"
    );
    sandbox
        .run(&["why", "w", "villages/Ashford/troops", "--as", "bob"])
        .fails(2, &["never in sight"]);
    sandbox.run(&["why", "w", "lords/alice/gold", "--as", "bob"]).fails(2, &["has no"]);
    // He sees the raid coming, but never its men by kind, nor her treasury.
    for (condition, code) in
        [("armies/* exists", 0), ("armies/*/troops/swordsman > 0", 1), ("lords/*/gold == 100", 1)]
    {
        sandbox.run(&["find", "w", condition]).ok();
        assert_eq!(
            sandbox.run(&["find", "w", condition, "--as", "bob"]).code,
            Some(code),
            "{condition}"
        );
    }
    let session =
        sandbox.feed(&["debug", "w"], "as bob\nwhy villages/Bobton/troops/knight\nlog\nstatus 3");
    assert!(!session.stdout.contains("alice orders"), "{session:?}");
    session.fails(2, &["Battle 1", "takes nothing"]);
}

#[test]
fn why_explains_a_value_that_time_alone_brought_into_being() {
    let sandbox = stated(
        r#"
        provinces = { Ash = {} }
        lords = { alice = { gold = 1000 } }
        rules.units.peasant.recruit.time = "10m"
        villages.Ashford = { lord = "alice", province = "Ash" }
        steps = [
          { wait = "1h" },
          { send = { by = "alice", command = "recruit", village = "Ashford", troops = { peasant = 3 } }, wait = "1h" },
        ]
        "#,
    );
    // The first man is trained ten minutes after the order, and no record is due until the third.
    let path = "villages/Ashford/companies/0/unit";
    for at in ["1h15m", "2h"] {
        let why = ask(&sandbox, &["why", "w", path, "--at", at]);
        assert_eq!([&why["value"], &why["time"]], [&json!("peasant"), &json!(HOUR)], "{why}");
        assert_eq!(why["reached"], HOUR + 10 * MINUTE, "{why}");
    }
    let said = sandbox.run(&["why", "w", path]).ok();
    assert!(said.contains("set it going") && said.contains("alice orders recruit"), "{said}");
    sandbox.run(&["why", "w", path, "--at", "1h5m"]).fails(2, &["companies"]);
}
