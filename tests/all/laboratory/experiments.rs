//! `holdfast experiment`

use serde_json::{Value, json};

use super::{IDLE, ask, run};
use crate::binary::Sandbox;

/// `rich.toml` is edition 1 with 500 more gold at the start, and 100 more a day from a village.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plain.toml", "edition = 1");
    sandbox.write("rich.toml", "edition = 1\nstart.gold = 1500\nvillage.produces.gold = 250");
    sandbox
}

fn figures(report: &Value, measure: &str) -> Value {
    let found = &report["measures"][measure];
    json!([found["a"], found["b"], found["difference"], found["interval_95"], found["verdict"]])
}

#[test]
fn a_change_moves_a_measure_by_what_the_rules_say() {
    let sandbox = sandbox();
    let words = "experiment --rules rich.toml --seeds 1..2 --lords 0 --for 1d --json --measure \
                 lords/*/gold lords/ann/villages villages/*/troops leader/rank=squire";
    let bots = [format!("--bot=ann={IDLE}"), format!("--bot=bob={IDLE}")];
    let ran = run(&sandbox, words, &[&bots[0], &bots[1]]);
    assert!(ran.stderr.contains("100% played"), "{}", ran.stderr);
    let report = ran.json();
    // Each has 1,000, earns 150 + 450, and pays 30 + 15 x 2 + 16 x 2 + 2 + 2 x 10 for 65 men.
    let gold = json!([2972.0, 4172.0, 1200.0, [1200.0, 1200.0], "higher"]);
    assert_eq!(figures(&report, "lords/*/gold"), gold);
    for (measure, value) in
        [("lords/ann/villages", 1.0), ("villages/*/troops", 130.0), ("leader/rank=squire", 1.0)]
    {
        assert_eq!(figures(&report, measure), json!([value, value, 0.0, [0.0, 0.0], "same"]));
    }
}

#[test]
fn a_run_is_the_season_that_simulate_plays_on_any_number_of_cores() {
    let sandbox = sandbox();
    let words = "experiment --rules rich.toml --seeds 4..5 --lords 4 --for 30h --json";
    let on = |cores: &str, more: &[&str]| {
        let mut command = sandbox.command(&Vec::from_iter(words.split(' ')));
        let output = command.args(more).env("RAYON_NUM_THREADS", cores).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let report = on("1", &[]);
    assert_eq!(report, on("3", &["--keep", "5", "--html", "curves.html"]));

    ask(&sandbox, "init w --rules rich.toml --seed 5 --lords 4");
    let simulated = ask(&sandbox, "simulate w --for 30h");
    assert_eq!(ask(&sandbox, "status seed-5")["digest"], simulated["digest"]);
    ask(&sandbox, "verify seed-5");
    let sum = |path: &str| {
        let table = ask(&sandbox, &format!("state w {path}"));
        table.as_object().unwrap().values().map(|it| it.as_f64().unwrap()).sum::<f64>()
    };
    let measured = |path: &str| report["measures"][path]["b_by_seed"][1].as_f64().unwrap();
    assert_eq!(measured("lords/*/gold"), sum("lords/*/gold"));
    let battles = ["castle", "field", "fort", "skirmish"].map(|it| format!("totals/battles/{it}"));
    assert_eq!(simulated["battles"], battles.iter().map(|it| measured(it)).sum::<f64>());

    let words = "experiment --rules rich.toml --against rich.toml --seeds 5 --lords 4 --for 30h \
                 --measure battles/*/attacker/lost battles";
    let of_battles = &ask(&sandbox, words)["measures"];
    assert!(sum("battles/*/attacker/lost") > 0.0);
    assert_eq!(of_battles["battles/*/attacker/lost"]["b"], sum("battles/*/attacker/lost"));
    assert_eq!(of_battles["battles"]["b"].as_f64(), simulated["battles"].as_f64());
    assert_eq!(of_battles["battles"]["interval_95"], Value::Null);
}

#[test]
fn a_real_world_is_only_read_and_each_seed_takes_it_another_way() {
    let sandbox = sandbox();
    ask(&sandbox, "init w --rules plain.toml --seed 2 --lords 3");
    let after = ask(&sandbox, "simulate w --for 16h");
    let words = "experiment --from w --at 4h --for 12h --rules rich.toml --seeds 0..1";
    let report = ask(&sandbox, &format!("{words} --keep 0 --side a --into as-it-was"));
    assert_eq!((&report["from"], &report["to"]), (&json!(4 * 3_600_000), &after["time"]));
    assert_eq!(ask(&sandbox, "status as-it-was")["digest"], after["digest"]);
    let gold = &report["measures"]["lords/*/gold"];
    assert_ne!(gold["a_by_seed"][0], gold["a_by_seed"][1]);
    assert_eq!(report["measures"]["totals/raised/captain"]["missing"], 0);

    assert_eq!(ask(&sandbox, &format!("{words} --keep 1")), report);
    ask(&sandbox, "verify seed-1");
    assert_eq!(ask(&sandbox, "state seed-1 rules/village/produces/gold"), 250);
    assert_eq!(ask(&sandbox, "status w")["digest"], after["digest"]);
}

#[test]
fn bots_take_the_places_of_a_real_worlds_players_unless_they_are_to_be_idle() {
    let sandbox = sandbox();
    ask(&sandbox, "init w --rules plain.toml --seed 2 --lords 0");
    sandbox.feed(&["send", "w"], r#"{"command":"join","lord":"ann"}"#).ok();
    let words = "experiment --from w --seeds 1 --for 12h --measure villages/*/buildings";
    let built =
        |words: &str| ask(&sandbox, words)["measures"]["villages/*/buildings"]["b"].as_f64();
    assert_eq!(built(&format!("{words} --idle-players")), Some(5.0));
    assert!(built(words) > Some(5.0));
}

#[test]
fn a_run_stops_at_the_end_of_its_season_and_the_report_says_so() {
    let sandbox = sandbox();
    sandbox.write("short.toml", "edition = 1\nseason.length = \"5h\"");
    let words = "experiment --rules short.toml --seeds 1 --lords 0 --for 8h --measure time";
    let (bot, end) = (format!("--bot=ann={IDLE}"), 5 * 3_600_000);
    let report = run(&sandbox, words, &[&bot, "--json"]).json();
    assert_eq!(report["ended"], json!({ "a": [null], "b": [end] }));
    assert_eq!(report["measures"]["time"]["difference"], -3.0 * 3_600_000.0);
    let text = run(&sandbox, words, &[]).ok();
    assert!(text.contains("The season ended in 1 run, at 5h"), "{text}");

    ask(&sandbox, "init w --rules short.toml --lords 0");
    sandbox.feed(&["send", "w"], r#"{"command":"join","lord":"ann"}"#).ok();
    assert_eq!(run(&sandbox, "simulate w --for 8h --json", &[&bot]).json()["time"], end);
}

#[test]
fn a_price_on_gold_itself_changes_nothing_that_bots_build() {
    let sandbox = Sandbox::new();
    sandbox.write("free.toml", "edition = 2\nmarket.prices.gold = 0");
    let words = "experiment --rules free.toml --seeds 1 --lords 2 --for 12h \
                 --measure lords/*/gold villages/*/buildings";
    let measures = &ask(&sandbox, words)["measures"];
    assert!(measures["villages/*/buildings"]["b"].as_f64() > Some(10.0), "each starts with five");
    assert_eq!(measures["lords/*/gold"]["verdict"], "same");
}

#[test]
fn the_page_has_each_measures_curves_and_needs_no_other_file() {
    let sandbox = sandbox();
    let words = "experiment --rules rich.toml --seeds 1..2 --lords 1 --for 2h --html page.html \
                 --measure lords/*/gold lords/*/rank=<b>";
    let text = run(&sandbox, words, &[]).ok();
    assert!(text.contains("95% interval") && text.contains("noise"), "{text}");
    let page = std::fs::read_to_string(sandbox.path("page.html")).unwrap();
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(page.contains("rank=&lt;b&gt;"));
    for foreign in ["<b>", "<script", "<link", "src=", "href=\"http"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

#[test]
fn a_slip_is_named_before_anything_is_played() {
    let sandbox = sandbox();
    sandbox.write("taken/file", "");
    for (slip, said) in [
        ("--measure lords/*/gld", "did you mean \"gold\""),
        ("--measure villages/*/troops/knigt", "did you mean \"knight\""),
        ("--measure totals/battles/casle", "did you mean \"castle\""),
        ("--measure lords/nobody/gold", "lords has no \"nobody\""),
        ("--measure lords/*/rank", "lords/*/rank=squire"),
        ("--measure battles/3/loot", "battles/*"),
        ("--keep 21", "not in --seeds 1..20"),
        ("--keep 1 --into taken", "taken"),
        ("--html nowhere/page.html", "cannot write nowhere/page.html"),
        ("--seeds 1..20000", "at most 10000"),
        ("--at 1d", "--at"),
        ("--bot ann", "LORD=COMMAND"),
    ] {
        let ran = run(&sandbox, &format!("experiment --lords 1 --for 1m {slip}"), &[]);
        assert!(!ran.stderr.contains("% played"), "{slip}");
        ran.fails(2, &[said]);
    }
    let never = "experiment --lords 1 --seeds 1 --for 1m --measure armies/Nobody/men";
    run(&sandbox, never, &[]).fails(2, &["no run ended with a value"]);
}
