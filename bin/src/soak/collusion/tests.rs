//! Each property can fail. The rules keep them all, so here the operator does what a faulty rule
//! would, or a check is handed what it should never be.

use holdfast_world::{Founding, Game, Ruleset, Span};
use serde_json::{Value, json};

use super::{Result, Table, absence, instant, regrouping, restating, secrecy};

fn realm() -> Table {
    let leave = json!({ "leave": { "notice": "40m", "least": "2h", "most": "4h" } });
    let troops = json!({ "swordsman": 20, "captain": 2 });
    let world = json!({
        "provinces": { "P0": { "owner": "ann", "links": ["P1"] }, "P1": { "owner": "cat" } },
        "lords": { "ann": {}, "ben": {}, "cat": {}, "dan": {} },
        "villages": {
            "V0": { "lord": "ann", "province": "P0", "troops": troops },
            "V1": { "lord": "cat", "province": "P1", "troops": troops },
        },
    });
    let founding = Founding::stated(1, Ruleset::default().merged(&leave).unwrap(), &world);
    Table { game: Game::found(&founding, &mut Vec::new()).unwrap(), records: Vec::new() }
}

/// The realm, with cat's army `band` on its way to raid ann.
fn at_war() -> Table {
    let mut table = realm();
    let reply = table.send(&json!({
        "by": "cat", "command": "raid", "from": "V1", "target": "V0", "name": "band",
        "troops": { "swordsman": 10, "captain": 1 },
    }));
    assert_eq!(reply["ok"], true, "{reply}");
    table
}

fn grant(lord: &str, key: &str, gift: impl Into<Value>) -> Value {
    json!({ "command": "grant", "lord": lord, key: gift.into() })
}

#[track_caller]
fn assert_finds<T>(checked: Result<T>, phrase: &str) {
    let fault = checked.err().expect("nothing was found").0;
    assert!(fault.contains(phrase), "{fault}");
}

#[test]
fn absence_finds_a_gain_an_early_return_and_a_short_notice() {
    let table = realm();
    let check = |tries: &[Value]| absence::check(&table, "ann", tries, Span::from_millis(600_000));
    assert!(matches!(check(&[grant("cat", "gold", 1)]), Ok(true)));
    for (key, gift, place) in [
        ("gold", json!(1), "leave, /gold"),
        ("renown", json!(1), "leave, /renown"),
        ("goods", json!({ "iron": 1 }), "leave, /V0/stores"),
        ("troops", json!({ "swordsman": 1 }), "leave, /V0/troops"),
    ] {
        assert_finds(check(&[grant("ann", key, gift)]), place);
    }
    let shorten =
        |key: &str| json!({ "command": "set_rules", "rules": { "leave": { key: "1m" } } });
    assert_finds(check(&[shorten("least")]), "an order of ann's is accepted");
    let withdraw = json!({ "by": "ann", "command": "end_leave" });
    let again = json!({ "by": "ann", "command": "take_leave", "for": "2h" });
    assert_finds(check(&[withdraw, shorten("notice"), again]), "with notice until 40m");
}

#[test]
fn absence_finds_no_peace_for_either_side_of_a_raid() {
    let table = at_war();
    for lord in ["ann", "cat"] {
        assert_finds(absence::check_peace(table.view(), lord), "the army band is out");
    }
    assert!(absence::check_peace(table.view(), "ben").is_ok());
}

#[test]
fn instant_finds_goods_or_renown_from_nowhere() {
    let table = realm();
    let check = |lord, key| instant::check(&table, &[grant(lord, key, 5)]);
    assert_finds(check("ann", "gold"), "gain goods worth 5");
    assert_finds(check("ann", "renown"), "gain 5 Renown");
    assert!(matches!(check("cat", "gold"), Ok(true)));
}

#[test]
fn secrecy_finds_what_a_lord_can_see() {
    let table = realm();
    let check = |key| secrecy::check(&table, "ann", &[grant("cat", key, 5)], &[]);
    assert_finds(check("renown"), "ann can tell two worlds apart");
    assert!(matches!(check("gold"), Ok(true)));
}

#[test]
fn regrouping_finds_an_order_that_hurries_an_army() {
    let mut table = at_war();
    let mut dig_in = json!({ "by": "cat", "command": "dig_in", "army": "band" });
    assert_eq!(table.send(&dig_in)["ok"], true);
    dig_in["hasty"] = 1.into();
    assert_finds(regrouping::check(&table, &dig_in), "band digs in sooner");
}

#[test]
fn restating_finds_a_timer_that_does_not_follow_from_the_state() {
    let mut table = realm();
    let challenge = json!({ "by": "ann", "command": "challenge", "lord": "cat", "stake": 1 });
    table.send(&grant("ann", "gold", 1));
    assert_eq!(table.send(&challenge)["ok"], true);
    let check = |dropped: &[&str]| restating::check(&table, dropped, Span::DAY.times(7));
    assert!(matches!(check(&[]), Ok(true)));
    assert_finds(check(&["matches/"]), "without");
}
