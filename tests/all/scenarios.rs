//! `holdfast test` on scenarios, and the harness.

use holdfast::{Harness, json};

use crate::binary::{Ran, Sandbox, in_repository};

/// Four lines. Plains cost 3 to leave and 3 to enter, so at map move 12 a leg takes half an hour.
const WORLD: &str = r#"provinces = { Ash = { links = ["Birch"] }, Birch = {} }
lords = { alice = { gold = 5 }, bob = { gold = 7 } }
villages.Ashford = { lord = "alice", province = "Ash", troops = { militia = 9, captain = 1 } }
[[steps]]
"#;

const MARCH: &str = r#"send = { by = "alice", command = "march", from = "Ashford", to = "Birch", name = "first", troops = { militia = 4, captain = 1 } }"#;

fn test(steps: &str, options: &[&str]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("{WORLD}{steps}"));
    sandbox.run(&[&["test", "s.toml"], options].concat())
}

#[test]
fn a_failure_shows_expected_actual_and_why() {
    let steps = format!("{MARCH}\nexpect = {{ \"villages/Ashford/troops/militia\" = 9 }}");
    test(&steps, &[])
        .fails(1, &["s.toml:6", "expected: 9", "actual:   5", "from 9 to 5", "alice orders march"]);
}

#[test]
fn a_refusal_must_be_expected_and_by_its_code() {
    let recall = r#"send = { by = "alice", command = "recall", army = "first" }"#;
    test(&format!("{recall}\nrefused = \"Unknown_Name\""), &[]).ok();
    test(recall, &[]).fails(1, &["s.toml:5", "unknown_name"]);
    test(&format!("{recall}\nrefused = \"no_route\""), &[]).fails(1, &["no_route", "unknown_name"]);
    test(&format!("{MARCH}\nrefused = true"), &[]).fails(1, &["it is refused"]);
}

#[test]
fn an_order_that_may_be_refused_is_judged_by_its_outcome() {
    let recall = r#"send = { by = "alice", command = "recall", army = "first" }"#;
    let either = |send: &str, more: &str| test(&format!("{send}\nmay_refuse = true\n{more}"), &[]);
    either(recall, "reply = { arrives = 0 }").ok();
    either(MARCH, "reply = { arrives = \"30m\" }").ok();
    either(MARCH, "reply = { arrives = 0 }").fails(1, &["arrives"]);
    either(recall, "expect = { \"lords/alice/gold\" = 6 }").fails(1, &["expected: 6"]);
    either(&MARCH.replace("troops", "trops"), "").fails(2, &["\"troops\""]);
    either(recall, "refused = true").fails(2, &["s.toml:6", "not both"]);
    either("", "").fails(2, &["sends no order"]);
}

#[test]
fn slips_are_errors_on_their_lines() {
    for (steps, hint) in [
        ("expect = { \"villages/Ashford/troops/milita\" = 0 }", "\"militia\""),
        ("expect = { \"villages/Ashfrod/troops/knight\" = 0 }", "\"Ashford\""),
        ("expect = { \"lords/alice/glod\" = { exists = false } }", "\"gold\""),
        ("expect = { \"lord/alice\" = { exists = false } }", "\"lords\""),
        ("expect = { \"lords/alice/gold\" = { mx = 5 } }", "\"max\""),
        ("expects = {}", "\"expect\""),
        ("wait = \"5 parsecs\"", "not a duration"),
        (&MARCH.replace("troops", "trops"), "\"troops\""),
    ] {
        test(steps, &[]).fails(2, &["s.toml:5", hint]);
    }
}

#[test]
fn an_amount_that_is_null_is_refused_and_not_left_out() {
    let troops = json!({"militia": null, "captain": 1});
    let march = json!({"by": "alice", "command": "MARCH", "from": "Ashford", "to": "Birch", "troops": troops});
    let reply = Harness::new(WORLD).try_send(march);
    assert!(reply.refusal().unwrap().message().starts_with("troops.militia"), "{reply:?}");
}

#[test]
fn what_is_gone_is_not_nought() {
    let steps = "expect = { \"armies/first/troops/knight\" = 0 }";
    test(steps, &[]).fails(1, &["actual:   nothing"]);
}

#[test]
fn a_step_can_look_through_a_lords_eyes() {
    let hidden = "expect = { \"lords/alice/gold\" = { exists = false }, \"lords/bob/gold\" = 7 }";
    test(&format!("as = \"bob\"\n{hidden}"), &[]).ok();
    test(hidden, &[]).fails(1, &["actual:   5"]);
}

#[test]
fn a_failure_in_a_lords_view_says_what_is_hidden_from_them() {
    let as_bob = |expect: &str| test(&format!("as = \"bob\"\nexpect = {{ {expect} }}"), &[]);
    let hidden = as_bob("'lords/alice/gold' = 5");
    assert!(!hidden.stdout.contains("Record 1"), "{hidden:?}");
    hidden.fails(1, &["actual:   nothing", "it is hidden from bob; the operator sees 5"]);
    as_bob("'lords/alice' = { contains = 'gold' }").fails(1, &["part of it is hidden from bob"]);
    as_bob("'lords/bob/gold' = 8").fails(1, &["lords/bob/gold is 7", "Record 1"]);
}

#[test]
fn many_seeds_say_how_many_failed_and_the_first() {
    let steps = "expect = { \"lords/bob/gold\" = 8 }";
    test(steps, &["--seed", "4", "--seeds", "3"]).fails(1, &["3 of 3 seeds, first seed 4"]);
}

#[test]
fn only_tests_are_counted_and_finding_none_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.toml", "sites.wolf_den.regrows = '2d'");
    sandbox.write("world.toml", WORLD.replace("[[steps]]", ""));
    sandbox.write("notes.txt", "=");
    sandbox.run(&["test", "."]).fails(1, &["no test was found"]);
    sandbox.write("deep/er/s.toml", WORLD);
    assert_eq!(sandbox.run(&["test", ".", "deep", "--json"]).json()["passed"], 1);
    sandbox.write("slip.toml", WORLD.replace("[[steps]]", "[[stpes]]"));
    sandbox.run(&["test", "."]).fails(2, &["slip.toml:4", "\"steps\""]);
}

#[test]
fn unsound_state_is_refused_by_its_key() {
    for (state, phrase) in [
        ("lords.alice.renwon = 5", "state.lords.alice.renwon"),
        ("villages.Ashford.lord = 'carol'", "state.villages.Ashford.lord"),
        ("timers.'march/leg_ends/nobody' = '1h'", "state.timers"),
        ("armies.ghost = { name = 'ghost', province = 'Ash' }", "state"),
        ("villages.Ashford = '*'", "state"),
        ("seed = 3", "state.seed"),
    ] {
        test(&format!("[state]\n{state}"), &[]).fails(2, &["s.toml", phrase]);
    }
}

#[test]
#[should_panic(expected = "expected: 6")]
fn the_harness_panics_at_an_unmet_expectation() {
    Harness::new(WORLD).expect("lords/alice/gold", 6);
}

#[test]
fn the_harness_keeps_a_virtual_clock() {
    let mut world = Harness::new(&format!("{WORLD}{MARCH}"));
    world.wait("29m 59s").expect("armies/first/province", "Ash");
    world.wait("1s").expect("armies/first/province", "Birch");
    let refused = world.try_send(json!({"by": "bob", "command": "recall", "army": "first"}));
    assert_eq!(refused.refusal().unwrap().code(), "unknown_name");
    assert_eq!(world.get("armies/second"), json!(null));
}

#[test]
fn the_files_shown_in_the_manual_pass() {
    let (sandbox, manual) = (Sandbox::new(), in_repository("docs/testing.md"));
    let manual = std::fs::read_to_string(manual).unwrap();
    for (number, block) in manual.split("```toml").skip(1).enumerate() {
        sandbox.write(&format!("{number}.toml"), block.split("```").next().unwrap());
    }
    assert_eq!(sandbox.run(&["test", ".", "--json"]).json()["passed"], 2);
}
