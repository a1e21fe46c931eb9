//! `--bot LORD=COMMAND`

use std::process::Command;

use serde_json::{Value, json};

use super::{IDLE, ask, run};
use crate::binary::{Sandbox, in_repository};

const HOUR: u64 = 3_600_000;
/// `say` writes a line, and copies its answer to the file `heard`.
const PRELUDE: &str = r#"hear() { read -r line || exit 0; printf '%s\n' "$line" >> heard; }; say() { echo "$1"; hear; }"#;

/// A world `w` in which the computer plays ann, and bob is a player.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plain.toml", "edition = 1");
    ask(&sandbox, "init w --rules plain.toml --seed 3 --lords 0");
    let joins = [
        json!({ "command": "join", "lord": "ann", "bot": true }),
        json!({ "command": "join", "lord": "bob" }),
    ];
    sandbox.feed(&["send", "w"], format!("{}\n{}", joins[0], joins[1])).ok();
    sandbox
}

/// The option for a bot of ann's that says `lines` and is then idle.
fn saying(sandbox: &Sandbox, lines: &[Value]) -> &'static str {
    let said = String::from_iter(lines.iter().map(|line| format!("say '{line}'\n")));
    sandbox.write(
        "bot.sh",
        format!("{PRELUDE}\nhear\n{said}while :; do say '{{\"done\":true}}'; done"),
    );
    "--bot=ann=sh bot.sh"
}

fn heard(sandbox: &Sandbox) -> Vec<Value> {
    let text = std::fs::read_to_string(sandbox.path("heard")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_bot_sees_and_orders_as_its_lord_alone_while_time_stands_still() {
    let sandbox = sandbox();
    let village = ask(&sandbox, "state w lords/ann/villages/0");
    let me = ask(&sandbox, "state w lords/ann --as ann");
    let recruit = json!({ "command": "recruit", "village": village, "troops": { "militia": 3 } });
    let bot = saying(
        &sandbox,
        &[
            json!({ "done": true }),
            json!({ "preview": recruit }),
            recruit.clone(),
            json!({ "get": "lords/*/gold" }),
            json!({ "get": "lords/bob/gold" }),
            json!({ "command": "grant", "lord": "ann", "gold": 5 }),
            json!({ "command": "leave_house", "by": "bob" }),
            json!({ "command": "recruit" }),
            json!({ "done": true, "wake_in": "30m" }),
        ],
    );
    let played = run(&sandbox, "simulate w --for 5h --json", &[bot]).json();
    assert_eq!(played["time"], 5 * HOUR);
    assert_eq!(
        played["bots"]["ann"],
        json!({ "orders": 4, "refused": { "invalid": 1, "not_yours": 2 } })
    );

    let heard = heard(&sandbox);
    assert_eq!(heard[0], json!({ "type": "start", "protocol": 1, "lord": "ann" }));
    assert_eq!(heard[1]["me"], me);
    assert_eq!(
        Vec::from_iter(heard[1]["villages"].as_object().unwrap().keys()),
        [village.as_str().unwrap()]
    );
    assert_eq!([&heard[2]["cost"], &heard[3]["cost"]], [&json!({ "gold": 30 }); 2]);
    assert_eq!(
        (&heard[3]["time"], &heard[4]["value"]),
        (&json!(0), &json!({ "lords/ann/gold": 970 }))
    );
    let codes = Value::from_iter(heard[5..9].iter().map(|reply| reply["code"].clone()));
    assert_eq!(codes, json!(["not_found", "not_yours", "not_yours", "invalid"]));
    let turns = Value::from_iter(heard[9..].iter().map(|turn| turn["time"].clone()));
    assert_eq!(turns, json!([HOUR / 2, 5 * HOUR / 2, 9 * HOUR / 2]));

    // The computer, which would have built something by now, has kept out of it.
    let village = ask(&sandbox, "state w villages")[village.as_str().unwrap()].take();
    assert_eq!((&village["troops"]["militia"], &village["jobs"]), (&json!(33), &json!([])));
    assert_eq!(
        village["buildings"].as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>(),
        5
    );
    ask(&sandbox, "verify w");
}

#[test]
fn a_bot_that_fails_at_its_start_changes_nothing() {
    let sandbox = sandbox();
    let before = ask(&sandbox, "simulate w --for 0s");
    let twice = format!("ann={IDLE}");
    for (options, said) in [
        (vec!["--bot", "ann=exit 3"], "died before it was done (exit status: 3)"),
        (vec!["--bot", "ann=./no-such-bot"], "exit status: 127"),
        (vec!["--bot", "ann=sleep 600; :", "--bot-timeout", "100ms"], "timed out"),
        (vec!["--bot", "ann=echo hello"], "nonsense on line 1 of its output: \"hello\""),
        (vec!["--bot", "ann=cat"], "type"),
        (vec!["--bot", r#"ann=echo '{"get":"time"}'"#], "the answer to \"start\""),
        (vec!["--bot", "anne=cat"], "did you mean \"ann\""),
        (vec!["--bot", twice.as_str(), "--bot", "ANN=cat"], "another --bot"),
    ] {
        run(&sandbox, "simulate w --for 1d", &options).fails(2, &[said, "Nothing was played"]);
    }
    assert_eq!(ask(&sandbox, "simulate w --for 0s"), before);
}

#[test]
fn a_bot_that_fails_later_leaves_a_sound_world_at_that_instant() {
    let sandbox = sandbox();
    let two_turns = r#"for n in 1 2; do read -r line; echo '{"done":true}'; done; read -r line"#;
    let endless = r#"yes '{"get":"time"}' & cat > /dev/null"#;
    for ((failure, said), stop) in [
        ("exit 0", "died"),
        ("echo '[1]'; cat", "nonsense on line 3"),
        (r#"echo '{"done":true,"wake_in":0}'; cat"#, "at least 1m"),
        (endless, "not done after 10000 lines"),
    ]
    .into_iter()
    .zip([2, 4, 6, 8])
    {
        let (bot, at) = (format!("--bot=ann={two_turns}; {failure}"), format!("turn at {stop}h"));
        run(&sandbox, "simulate w --for 1d --bot-timeout 1m", &[&bot]).fails(2, &[said, &at]);
        assert_eq!(ask(&sandbox, "state w time"), stop * HOUR);
    }
    ask(&sandbox, "verify w");

    let bot = format!("--bot=cy={two_turns}; exit 1");
    run(&sandbox, "experiment --lords 1 --seeds 7 --keep 7", &[&bot])
        .fails(2, &["seed 7", "died", "kept"]);
    ask(&sandbox, "verify seed-7");
}

#[test]
fn the_example_raises_its_unit_and_takes_a_village_from_an_idle_lord() {
    if Command::new("python3").arg("--version").output().is_err() {
        return eprintln!("SKIPPED: the example bot needs python3");
    }
    let sandbox = Sandbox::new();
    sandbox.write("open.toml", "edition = 1\nlords.protection = \"1h\"");
    let example =
        format!("--bot=ann=python3 '{}' pikeman", in_repository("docs/examples/conqueror.py"));
    let words = "experiment --rules open.toml --against open.toml --lords 0 --seeds 1 --for 6d --json --bot-timeout 1m";
    let report = run(&sandbox, words, &[&example, &format!("--bot=bob={IDLE}")]).json();
    let measured = |path: &str| report["measures"][path]["b"].as_f64().unwrap();
    assert_eq!((measured("lords/ann/villages"), measured("totals/evictions")), (2.0, 1.0));
    assert!(measured("totals/raised/pikeman") > 50.0);
    assert_eq!(report["bots"]["ann"]["refused"]["invalid"], Value::Null);
}
