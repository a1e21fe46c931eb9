//! `fork` and `rebalance`.

use serde_json::json;

use super::*;

#[test]
fn a_fork_is_a_runnable_world_and_the_original_is_untouched() {
    let sandbox = tuesday();
    let before = sandbox.run(&["export", "w"]).ok();
    sandbox.run(&["fork", "w", "f", "--at", "1d10m"]).ok();
    let status = |args: &[&str]| ask(&sandbox, &[&["status"], args].concat());
    let (forked, then) = (status(&["f"]), status(&["w", "--at", "1d10m"]));
    assert!(["seq", "time", "digest"].iter().all(|key| forked[key] == then[key]), "{forked}");
    sandbox.run(&["simulate", "f", "--for", "1d"]).ok();
    assert_eq!(ask(&sandbox, &["diff", "w", "f", "2d10m"])["changes"], json!([]));
    sandbox.run(&["fork", "w", "f"]).fails(2, &["never overwritten"]);
    assert_eq!(sandbox.run(&["export", "w"]).ok(), before);
}

#[test]
fn a_replay_without_an_order_reports_what_followed_from_it() {
    let sandbox = stated(
        r#"
        provinces = { Ash = { links = ["Birch"] }, Birch = {} }
        lords = { alice = {} }
        villages = { Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 60, captain = 1 } } }
        sites = { Den = { kind = "wolf_den", province = "Birch" } }
        steps = [
          { send = { by = "alice", command = "raid", from = "Ashford", target = "Den", name = "hunt", troops = { swordsman = 60, captain = 1 } }, wait = "1m" },
          { send = { by = "alice", command = "march", from = "Ashford", to = "Birch", troops = { captain = 1 } }, refused = "not_enough_troops", wait = "40m" },
          { send = { by = "alice", command = "recall", army = "hunt" }, wait = "1d" },
        ]"#,
    );
    let raid = order_seq(&sandbox, "raid");
    let report = ask(&sandbox, &["fork", "w", "f", "--drop", &raid, "--replay"]);
    assert_eq!(report["first_divergence"]["source"]["seq"].to_string(), raid);
    assert_eq!(report["changed_battles"][0]["fork"], Value::Null);
    assert_eq!(report["now_accepted"][0]["seq"].to_string(), order_seq(&sandbox, "march"));
    assert_eq!(report["now_refused"][0]["code"], "unknown_name");
    assert_eq!(report["time"], DAY + 41 * MINUTE);
    sandbox.run(&["verify", "f"]).ok();

    let timer = (raid.parse::<u64>().unwrap() + 1).to_string();
    sandbox.run(&["fork", "w", "g", "--drop", &timer]).fails(2, &["is no order", "came of"]);
    sandbox.run(&["fork", "w", "g", "--at", "1h", "--drop", &raid]).fails(2, &["or earlier"]);
    assert!(!sandbox.path("g").exists());
}

#[test]
fn other_rules_flip_the_same_battle_in_a_rebalance_and_in_a_fork() {
    let (sandbox, rules) = (tuesday(), in_repository("docs/examples/knight.toml"));
    let rebalance = ask(&sandbox, &["rebalance", "w", "--rules", &rules]);
    assert_eq!(rebalance["flipped"][0]["number"], 1);
    let fork = ask(&sandbox, &["fork", "w", "f", "--at", "1d", "--rules", &rules, "--replay"]);
    assert_eq!(fork["first_divergence"]["source"]["battles"], json!([1]));
    assert_eq!(fork["changed_battles"][0]["flipped"], true);
    for (world, when) in [("w", "before"), ("f", "after")] {
        let lost = ask(&sandbox, &["state", world, "battles/1/defender/lost_by_unit/knight"]);
        assert_eq!(rebalance["losses"]["knight"][when], lost);
    }
    // The fork's battle was fought under these rules, and is shown under them.
    assert_eq!(ask(&sandbox, &["rebalance", "f", "--rules", &rules])["changed"], 0);
    assert_eq!(ask(&sandbox, &["battle", "f", "1"])["refought"]["alike"], true);
    assert_eq!(ask(&sandbox, &["rebalance", "w", "--rules", &rules, "--to", "1d"])["battles"], 0);

    sandbox.write("slip.toml", "[units.knight]\ncary = 1");
    sandbox.run(&["rebalance", "w", "--rules", "slip.toml"]).fails(2, &["slip.toml", "carry"]);
    sandbox.run(&["fork", "w", "g", "--rules", "slip.toml"]).fails(2, &["slip.toml", "carry"]);
}
