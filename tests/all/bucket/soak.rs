//! A few seconds of two shards over a simulated store.

use crate::binary::Sandbox;

#[test]
fn a_writer_and_a_standby_lose_no_order_whatever_befalls_them() {
    let soaked =
        Sandbox::new().run(&["soak", "--only=standby", "--seeds", "1..8", "--json"]).json();
    for doing in [
        "orders_answered",
        "shards_frozen",
        "shards_killed",
        "shards_wiped",
        "deposed_writers",
        "lost_replies",
        "late_requests",
        "objects_removed",
    ] {
        assert!(soaked["done"][doing].as_u64() > Some(0), "{doing} is not in {soaked}");
    }
}

#[test]
fn each_bug_planted_in_the_fencing_is_caught() {
    for flaw in ["ignores-rivals", "trusts-silence", "removes-claims", "trusts-claims"] {
        let soak = ["soak", "--only=standby", "--plant", flaw, "--seeds", "1..200"];
        Sandbox::new().run(&soak).fails(1, &[&format!("--only standby --plant {flaw}")]);
    }
}
