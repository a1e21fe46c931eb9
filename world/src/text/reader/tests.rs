use std::collections::BTreeMap;

use holdfast_battle::{Key, Side};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{read, read_tagged};

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Band {
    men: u16,
    side: Option<Side>,
    at: Vec<[u8; 2]>,
    troops: BTreeMap<Key, u64>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    Muster(Band),
    SetSpeed { speed: u32 },
    Pause,
}

#[test]
fn case_whole_doubles_and_nulls_are_forgiven() {
    let band = read(&json!({"MEN": 5.0, "Side": "Defender", "at": null, "troops": {"Ox": 1e3}}));
    let troops = BTreeMap::from([(Key::new("ox"), 1000)]);
    assert_eq!(band, Ok(Band { men: 5, side: Some(Side::Defender), at: vec![], troops }));
}

#[test]
fn faults_are_placed_and_explained() {
    for (value, message) in [
        (json!({"men": -1}), "men: -1 is negative; give 0 or more"),
        (json!({"men": 1.5}), "men: 1.5 has a fraction; give a whole number"),
        (json!({"men": 65536}), "men: 65536 is too large; the most is 65535"),
        (json!({"men": "5"}), r#"men: expected a whole number, but found the text "5""#),
        (json!({"man": 5}), r#"man: there is no key "man"; did you mean "men"?"#),
        (
            json!({"side": "atacker"}),
            r#"side: there is no choice "atacker"; did you mean "attacker"?"#,
        ),
        (json!({"at": [[1, 2], [1, 2, 3]]}), "at.1: expected a list of 2, but this one has 3"),
        (json!({"troops": {"ox": 1, "Ox": 2}}), "troops.Ox: this key is given twice"),
        (json!([]), "expected a table, but found a list"),
    ] {
        let error = read::<Band>(&value).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn a_tag_names_the_variant_beside_its_keys() {
    let order = |value: Value| read_tagged::<Order>(&value, &["command", "by"]);
    let band = Band { men: 3, ..Band::default() };
    assert_eq!(order(json!({"by": "a", "Command": "MUSTER", "men": 3})), Ok(Order::Muster(band)));
    assert_eq!(
        order(json!({"command": "set-speed", "speed": 2})),
        Ok(Order::SetSpeed { speed: 2 })
    );
    assert_eq!(order(json!({"command": "pause"})), Ok(Order::Pause));
    assert_eq!(order(json!({"command": "pause", "speed": 2})).unwrap_err().key, "speed");
    assert_eq!(order(json!({"command": "set_speed"})).unwrap_err().key, "speed");
    assert_eq!(order(json!({"command": "dance"})).unwrap_err().key, "command");
}
