//! A world test, as it would stand in a `#[test]` of your own crate.
//!
//! `cargo run --example world_test`

use holdfast::{Harness, json};

fn main() {
    let mut world = Harness::new(
        r#"
        provinces = { Ash = { links = ["Birch"] }, Birch = { terrain = "forest" } }
        lords = { alice = {} }
        villages.Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 40, captain = 1 } }
        sites.Den = { kind = "wolf_den", province = "Birch" }
        "#,
    );
    world.send(json!({
        "by": "alice", "command": "raid", "from": "Ashford", "target": "Den",
        "troops": { "swordsman": 40, "captain": 1 },
    }));
    world.wait("1d").expect("battles/1/winner", "attacker");
    world.expect("villages/Ashford/troops/swordsman", json!({ "min": 35 }));

    world.records().iter().flat_map(|record| record.news()).for_each(|news| println!("{news}"));
}
