//! Where men are said to stand, held to where a battle then starts them.

use serde_json::{Value, json};

use super::served::{Served, found};

const WALLED: &str = r#"
rules.edition = 2
[provinces]
Ash = { owner = "alice", roads = ["Birch"] }
Birch = { owner = "bob" }
[lords]
alice = {}
bob = {}
[villages]
Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 30, captain = 1, ram = 2, scout = 5 } }
[villages.Bobton]
lord = "bob"
province = "Birch"
troops = { archer = 12, knight = 2 }
pieces = [
    { kind = "wooden_tower", at = [9, 9] },
    { kind = "palisade", at = [11, 9] },
    { kind = "stone_wall", at = [12, 9] },
    { kind = "pitfall", at = [20, 20] },
]
"#;

/// A line for each man, in order.
fn roll(men: impl Iterator<Item = (Value, bool, u64)>) -> Vec<String> {
    let lines = men.flat_map(|(man, aloft, count)| {
        (0..count).map(move |_| format!("{} {} {aloft}", man["unit"], man["at"]))
    });
    let mut lines: Vec<String> = lines.collect();
    lines.sort();
    lines
}

fn foretold(positions: &Value) -> Vec<String> {
    let men = positions["men"].as_array().unwrap().iter();
    roll(men.map(|it| (it.clone(), it["aloft"] == true, it["count"].as_u64().unwrap())))
}

#[test]
fn a_battle_starts_both_sides_where_they_were_shown() {
    let sandbox = found(WALLED);
    let shard = Served::start(&sandbox, &[]);
    let (alice, bob) = (shard.lord("alice"), shard.lord("bob"));
    let posts = json!([
        { "unit": "archer", "count": 6, "at": [9, 9] },
        { "unit": "archer", "count": 2, "at": [11, 9] },
        { "unit": "knight", "count": 1, "at": [12, 9] },
    ]);
    let tried = json!({ "place": "Bobton", "troops": posts });
    let garrison = bob.post("/v1/positions", &tried).ok();
    assert_eq!(
        garrison["notes"],
        json!([
            "The wooden tower has places for 4, so 2 archer will stand on the ground round it.",
            "The palisade has no place for a man, so 2 archer will stand on the ground round it.",
            "No knight can man the stone wall, so 1 knight will stand on the ground round it.",
        ])
    );
    assert_eq!(garrison["perches"][0], json!({ "at": [9, 9], "places": 4, "taken": 4 }));
    assert_eq!(bob.state("villages/Bobton/stations"), json!([]), "asking changes nothing");
    bob.order(json!({ "command": "station", "village": "Bobton", "troops": posts }));

    let bobton = json!({ "place": "Bobton" });
    alice.post("/v1/positions", &bobton).fails(422, "not_scouted");
    alice.post("/v1/positions", &tried).fails(403, "not_yours");
    alice.order(json!({ "command": "scout", "from": "Ashford", "target": "Bobton" }));
    alice.order(json!({
        "command": "siege", "from": "Ashford", "target": "Bobton", "name": "host", "hold": true,
        "troops": { "swordsman": 30, "captain": 1, "ram": 2 },
    }));
    shard.step("12h");
    assert_eq!(foretold(&alice.post("/v1/positions", &bobton).ok()), foretold(&garrison));

    let rams = json!([{ "unit": "ram", "count": 2, "at": [1, 9] }]);
    alice.order(json!({ "command": "deploy", "army": "host", "troops": rams }));
    let host = alice.post("/v1/positions", json!({ "army": "host" })).ok();
    bob.post("/v1/positions", json!({ "army": "host" })).fails(403, "not_yours");
    alice.order(json!({ "command": "assault", "army": "host" }));
    shard.step("12h");
    let replay = shard.operator.get("/v1/battles/1/replay").ok();
    for (side, positions, men) in [("defender", garrison, 14), ("attacker", host, 33)] {
        let soldiers = replay["soldiers"].as_array().unwrap().iter();
        let own = soldiers.filter(|soldier| soldier["side"] == side);
        let started = roll(own.map(|it| (it.clone(), !it["on"].is_null(), 1)));
        assert_eq!((started.len(), started), (men, foretold(&positions)), "{side}");
    }
}
