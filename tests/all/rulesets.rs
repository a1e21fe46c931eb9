//! Rules in files: merging, extending and checking.

use serde_json::json;

use crate::binary::Sandbox;

#[test]
fn a_file_is_merged_over_those_that_it_extends_from_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("base/units.toml", "[units.knight]\ncarry = 71\nrenown = 72");
    sandbox.write("base/all.json", r#"{"extends": "units.toml", "time": {"turn": "73m"}}"#);
    sandbox.write("mine/rules.toml", "Extends = '..\\base\\all.json'\nUNITS.Knight.carry = 74");
    assert_eq!(
        sandbox.run(&["rules", "mine/rules.toml", "--changed", "--json"]).json(),
        json!({"edition": 1, "time": {"turn": "73m"}, "units": {"knight": {"carry": 74, "renown": 72}}})
    );
}

#[test]
fn the_printed_rules_read_back_as_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("commented.toml", sandbox.run(&["rules"]).ok());
    sandbox.write("plain.toml", sandbox.run(&["rules", "commented.toml"]).ok());
    assert_eq!(
        sandbox.run(&["rules", "plain.toml", "--changed", "--json"]).json(),
        json!({"edition": 2})
    );
}

#[test]
fn a_fault_is_placed_in_the_file_that_wrote_it() {
    let sandbox = Sandbox::new();
    sandbox.write("base.toml", "[units.knight]\ncarry = 1\ncary = 2");
    sandbox.write("top.toml", "extends = 'base.toml'\n[units.knight]\ncarry = 3");
    sandbox.write("duel.toml", "engine = 'field'\n[rules]\nextends = 'top.toml'");
    for args in [["rules", "top.toml"], ["fight", "duel.toml"]] {
        sandbox.run(&args).fails(2, &["base.toml:3: units.knight.cary", "\"carry\""]);
    }
    sandbox.write("base.toml", "");
    sandbox.write("duel.toml", "engine = 'field'\n[rules]\nextends = 'top.toml'\ntime.turn = 0");
    sandbox.run(&["fight", "duel.toml"]).fails(2, &["duel.toml:4: rules.time.turn"]);
}

#[test]
fn files_that_extend_one_another_or_nothing_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "extends = 'sub/b.toml'");
    sandbox.write("sub/b.toml", "\nextends = '../a.toml'");
    sandbox.run(&["rules", "a.toml"]).fails(2, &["b.toml:2", "a.toml -> b.toml -> a.toml"]);
    sandbox.write("sub/b.toml", "extends = 'gone.toml'");
    sandbox.run(&["rules", "a.toml"]).fails(2, &["b.toml:1: extends", "gone.toml", "no such file"]);
}

#[test]
fn files_that_fan_out_are_refused_before_they_multiply() {
    let sandbox = Sandbox::new();
    for level in 0..40 {
        sandbox.write(
            &format!("{level}.toml"),
            format!("extends = ['{0}.toml', '{0}.toml']", level + 1),
        );
    }
    sandbox.write("40.toml", "");
    sandbox.run(&["rules", "0.toml"]).fails(2, &["at most 64 files"]);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.toml")).unwrap().set_len(1 << 36).unwrap();
    sandbox.run(&["rules", "huge.toml"]).fails(2, &["16 MiB"]);
}

#[test]
fn what_is_often_left_in_json_is_named() {
    let sandbox = Sandbox::new();
    for (text, fault) in [
        ("```json\n{}\n```", ":1: not valid JSON at column 1: a Markdown fence is left over"),
        ("{\n  // lighter\n}", ":2: not valid JSON at column 3: JSON has no comments"),
        ("{“edition”: 2}", "curly quotes stand for straight ones"),
        ("{\"edition\":\u{a0}2}", "a no-break space stands for a plain one"),
        ("{\"extends\": \"Zoë’s\",}", "trailing comma"),
    ] {
        sandbox.write("rules.json", text);
        sandbox.run(&["rules", "rules.json"]).fails(2, &[fault]);
    }
}
