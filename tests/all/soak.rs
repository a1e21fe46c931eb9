//! A few seconds of whole-shard simulation.

use crate::binary::Sandbox;

#[test]
fn shards_come_through_orders_faults_and_restarts() {
    let soaked =
        Sandbox::new().run(&["soak", "--seeds", "1..5", "--only", "shard", "--json"]).json();
    assert_eq!(soaked["done"]["seeds"], 5);
    assert!(soaked["orders"]["recruit"]["accepted"].as_u64() > Some(0), "{soaked}");
    for doing in ["battles", "power_cuts", "kills", "failed_commits", "clock_jumps"]
        .into_iter()
        .chain(["conversions", "faults_in_sealing"])
    {
        assert!(soaked["done"][doing].as_u64() > Some(0), "{doing} is not in {soaked}");
    }
}

#[test]
fn seeds_are_a_range_that_runs_forwards() {
    Sandbox::new().run(&["soak", "--seeds", "9..1"]).fails(2, &["1..100"]);
}

#[test]
fn the_rules_hold_against_colluding_lords() {
    let only = "instant,regrouping,secrecy,restating,absence";
    let soak = ["soak", "--seeds", "1..4", "--rounds", "20", "--only", only, "--json"];
    let soaked = Sandbox::new().run(&soak).json();
    for check in ["instants", "regroupings", "secrets", "restatings", "absences"] {
        let check = &format!("{check}_checked");
        assert!(soaked["done"][check].as_u64() > Some(3), "{check} is too low in {soaked}");
    }
}
