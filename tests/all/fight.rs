//! `holdfast fight`, and set-up files as tests.

use serde_json::json;

use crate::binary::{Sandbox, in_repository};

const DUEL: &str = "engine = \"field\"
attacker.companies = [{ unit = \"militia\", count = 2 }]
defender.companies = [{ unit = \"archer\" }, { unit = \"knight\", men = 40 }]
";

const WALK_IN: &str = "engine = \"castle\"
size = 32
pieces = [{ kind = \"keep\", at = [14, 14] }]
attacker.troops = [{ unit = \"captain\", count = 1 }]
";

fn with(file: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", file);
    sandbox
}

#[test]
fn every_engine_gives_a_result_a_report_and_odds() {
    let sandbox = with("engine = \"skirmish\"\nrules.skirmish.turn_limit = 3");
    let cases = ["castle/ditch", "field/initiative", "fort/surrender"];
    let files = cases.map(|case| in_repository(&format!("tests/cases/{case}.toml")));
    for file in files.iter().map(String::as_str).chain(["a.toml"]) {
        let mut result = sandbox.run(&["fight", file, "--json"]).json();
        let units = result.as_object_mut().unwrap().remove("units");
        assert_eq!(units.is_some(), file == "a.toml", "only a skirmish lists its units");
        let winner = result["winner"].as_str().unwrap();
        assert!(sandbox.run(&["fight", file]).ok().contains(winner), "{file}");
        assert_eq!(sandbox.run(&["fight", file, "--report", "--json"]).json()["outcome"], result);
        let odds = sandbox.run(&["fight", file, "--runs", "1", "--json"]).json();
        assert_eq!(odds["win_rate"], f64::from(winner == "attacker"), "{file}");
    }
}

#[test]
fn odds_are_the_mean_over_seeds_from_the_first() {
    let sandbox = with(DUEL);
    let lost = |seed| {
        sandbox.run(&["fight", "a.toml", "--json", "--seed", seed]).json()["defender"]["lost"]
            .as_f64()
            .unwrap()
    };
    let odds = sandbox.run(&["fight", "a.toml", "--json", "--seed", "7", "--runs", "4"]).json();
    assert_eq!(odds["runs"], 4);
    assert_eq!(
        odds["mean"]["defender"]["lost"],
        ["7", "8", "9", "10"].map(lost).iter().sum::<f64>() / 4.0
    );
}

#[test]
fn odds_are_the_same_on_any_number_of_threads() {
    let sandbox = with(DUEL);
    let on = |threads| {
        let mut command = sandbox.command(&["fight", "a.toml", "--json", "--runs", "300"]);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap().stdout
    };
    assert!(on("1").starts_with(b"{\"runs\":300,"));
    assert_eq!(on("1"), on("5"));
}

#[test]
fn a_known_unit_that_lost_nobody_reads_nought() {
    with(&format!("{WALK_IN}expect = {{ \"attacker/lost_by_unit/Knight\" = 0 }}"))
        .run(&["test", "a.toml"])
        .ok();
    let odds = "runs = 2\nexpect = { \"mean/attacker/lost_by_unit/knight\" = 0 }";
    with(&format!("{WALK_IN}{odds}")).run(&["test", "a.toml"]).ok();
}

#[test]
fn a_mistyped_path_is_an_error_and_never_nought() {
    for (path, hint) in
        [("attacker/lots", "\"lost\""), ("attacker/lost_by_unit/knigt", "\"knight\"")]
    {
        let sandbox = with(&format!("{WALK_IN}[expect]\n\"{path}\" = 0"));
        sandbox.run(&["test", "a.toml"]).fails(2, &["a.toml:6", hint]);
    }
}

#[test]
fn an_unmet_expectation_gives_its_line_and_both_values() {
    let ran =
        with(&format!("{WALK_IN}[expect]\nwinner = \"defender\"")).run(&["test", ".", "--json"]);
    let problem =
        &serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["tests"][0]["problems"][0];
    assert_eq!(
        (ran.code, &problem["line"], &problem["actual"]),
        (Some(1), &json!(6), &json!("attacker"))
    );
}

#[test]
fn a_fault_names_the_file_the_line_and_the_nearest_name() {
    for (file, phrases) in [
        (DUEL.replace("knight", "knigth"), ["a.toml:3", "defender.companies.1.unit", "\"knight\""]),
        (format!("{DUEL}run = 5"), ["a.toml:4", "run", "did you mean \"runs\""]),
        (format!("{DUEL}runs = 0"), ["a.toml:4", "runs", "from 1 to"]),
        (DUEL.replace("field", "feild"), ["a.toml:1", "engine", "\"field\""]),
    ] {
        with(&file).run(&["fight", "a.toml"]).fails(2, &phrases);
    }
    with(DUEL).run(&["fight", "a.tml"]).fails(2, &["no such file", "\"a.toml\""]);
}
