//! `holdfast test` in a designer's CI: reports, updates, and what a failure tells.

use holdfast::json;

use crate::binary::Sandbox;

/// Plains cost 3 to leave and 3 to enter, so at map move 12 a leg takes half an hour.
const MARCH: &str = r#"# Four march, and five stay.
provinces = { Ash = { links = ["Birch"] }, Birch = {} }
lords = { alice = { gold = 5 }, bob = {} }
villages.Ashford = { lord = "alice", province = "Ash", troops = { militia = 9, captain = 1 } }

[[steps]]
send = { by = "alice", command = "march", from = "Ashford", to = "Birch", name = "first", troops = { militia = 4, captain = 1 } }
"#;

fn with(rest: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", format!("{MARCH}{rest}"));
    sandbox
}

fn text_of(sandbox: &Sandbox, name: &str) -> String {
    std::fs::read_to_string(sandbox.path(name)).unwrap()
}

const STALE: &str = r#"reply = { arrives = "45m" }  # one leg
wait = "30m"

[steps.expect]
# Those who stayed.
"villages/Ashford/troops/militia"  = 9  # by the keep
"armies/first/troops" = { militia = 4, knight = 2 }
"lords/alice/gold" = 5.0
"lords/alice/armies" = { count = 2 }
"armies/second/men" = { exists = true }
"#;

const FRESH: &str = r#"reply = { arrives = "30m" }  # one leg
wait = "30m"

[steps.expect]
# Those who stayed.
"villages/Ashford/troops/militia"  = 5  # by the keep
"armies/first/troops" = { militia = 4, knight = 0, captain = 1 }
"lords/alice/gold" = 5.0
"lords/alice/armies" = { count = 1 }
"armies/second/men" = { exists = false }
"#;

#[test]
fn an_update_rewrites_what_moved_and_nothing_else() {
    for ending in ["\n", "\r\n"] {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("{MARCH}{STALE}").replace('\n', ending));
        let said = sandbox.run(&["test", "s.toml", "--update"]).ok();
        assert!(said.contains("line 13: villages/Ashford/troops/militia\n  - 9\n  + 5"), "{said}");
        assert_eq!(text_of(&sandbox, "s.toml"), format!("{MARCH}{FRESH}").replace('\n', ending));
    }
}

#[test]
fn an_update_leaves_ranges_and_what_follows_a_changed_answer() {
    let rest = r#"expect = { "lords/alice/gold" = { min = 6 }, "armies/first/men" = 1 }
[[steps]]
send = { by = "alice", command = "recall", army = "second" }
[[steps]]
expect = { "lords/alice/gold" = 7 }
"#;
    let sandbox = with(rest);
    sandbox.run(&["test", "s.toml", "--update"]).fails(1, &["at least 6", "1 updated"]);
    let men = rest.replace("men\" = 1", "men\" = 5");
    assert_eq!(text_of(&sandbox, "s.toml"), format!("{MARCH}{men}"));
    sandbox.run(&["test", "s.toml", "--update", "--seeds", "2"]).fails(2, &["--seeds"]);
}

#[test]
fn a_json_file_is_updated_too() {
    let sandbox = Sandbox::new();
    let file = |gold| {
        let steps = json!([{ "expect": { "lords/St. Ann/gold": gold } }]);
        json!({ "lords": { "St. Ann": { "gold": 5 } }, "steps": steps })
    };
    sandbox.write("s.json", file(4).to_string());
    let summary = sandbox.run(&["test", ".", "--update", "--json"]).json();
    assert_eq!(summary["tests"][0]["updated"][0]["now"], 5);
    assert_eq!(text_of(&sandbox, "s.json"), format!("{:#}\n", file(5)));
}

#[test]
fn junit_has_a_case_for_each_test_with_its_text_escaped() {
    let sandbox = with(r#"expect = { "armies/first/lord" = "<bob> & \u0001" }"#);
    sandbox.write("good.toml", MARCH);
    sandbox.write("broken.toml", "steps = 3");
    sandbox.run(&["test", ".", "--junit", "out.xml"]).fails(2, &["broken.toml"]);
    let xml = text_of(&sandbox, "out.xml");
    for part in [r#"tests="3" failures="1" errors="1""#, "&lt;bob&gt; &amp;", "s.toml:8"] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    let counts = ["<testcase ", "<failure ", "<error "].map(|tag| xml.matches(tag).count());
    assert_eq!(counts, [3, 1, 1]);

    // The slip of leaving out the report's name must not overwrite a test.
    sandbox.run(&["test", "--junit", "good.toml", "s.toml"]).fails(2, &["end it in .xml"]);
    assert_eq!(text_of(&sandbox, "good.toml"), MARCH);
}

#[test]
fn a_value_that_never_changed_is_explained_by_what_did_happen() {
    let fails = |expect: &str, phrases: &[&str]| {
        with(&format!("expect = {{ {expect} }}")).run(&["test", "s.toml"]).fails(1, phrases);
    };
    let march = "alice orders march";
    fails(r#""villages/Ashford/lord" = "bob""#, &["did happen to villages/Ashford", march]);
    fails(r#""lords/bob/renown" = 1"#, &["Nothing has happened to lords/bob"]);
    fails(r#""battles/1/winner" = "attacker""#, &["never had a value", "in the world", march]);
}

/// On level grass a blow is the striker's attack less the target's defense: 5 - 1.
const DUEL: &str = r#"engine = "skirmish"
map = ["a g g g g g g g d"]
rules.skirmish.units.swordsman = { hp = 10, attack = 5, defense = 1, movement = 2, cost = 3 }
attacker.units = [{ unit = "swordsman", at = [2, 0] }]
defender.units = [{ unit = "swordsman", at = [5, 0], hp = 8 }, { unit = "cleric", at = [8, 0], mana = 2 }]
moves = [
  { attack = { unit = 1, at = [5, 0] }, refused = true },
  { walk = { unit = 1, to = [4, 0] } },
  { hold = { unit = 2 }, refused = "The other side's" },
  { attack = { unit = 1, at = [5, 0] } },
  { resign = { side = "defender" } },
  { move = "end_turn", refused = "the match is over" },
]
[expect]
"after_moves/units/1/at" = [4, 0]
"units/1/xp" = 0
"units/2/hp" = 4
"units/3/mana" = 2
"#;

#[test]
fn a_skirmish_shows_its_units_and_can_expect_a_refusal() {
    let run = |command, from: &str, to: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("duel.toml", DUEL.replace(from, to));
        sandbox.run(&[command, "duel.toml"])
    };
    run("test", "", "").ok();
    assert!(run("fight", "", "").ok().contains("units/3  defender  cleric"));
    run("test", "at = [2, 0]", "at = [4, 0]").fails(1, &["duel.toml:7", "allowed"]);
    run("test", "The other", "Our").fails(1, &["duel.toml:9", "that unit is the other side's"]);
    run("test", "{ attack = { unit = 1, at = [5, 0] } }", "{ hold = { unit = 9 } }")
        .fails(2, &["duel.toml:10", "moves.3"]);
    // A kill is worth 10 XP and the victim's cost.
    let killed = ["expected: 0\n    actual:   13", "expected: 4\n    actual:   0"];
    run("test", "hp = 8", "hp = 4").fails(1, &killed);
}
