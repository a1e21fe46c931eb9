//! Units set against each other at equal cost, and the balance of edition 2.

use holdfast::world::Ruleset;
use holdfast::world::battles::{Setup, Side};
use serde_json::{Value, json};

use crate::binary::Sandbox;

const LINE: [&str; 7] =
    ["peasant", "militia", "swordsman", "pikeman", "archer", "crossbowman", "knight"];

#[test]
fn in_edition_2_no_soldier_is_the_best_buy_or_the_worst() {
    let found = Sandbox::new().run(&["matchups", "--units", &LINE.join(","), "--json"]).json();
    assert_eq!((&found["edition"], &found["days"]), (&json!(2), &json!(10)));
    for (reckoning, fair) in [("with_upkeep", 0.4..=0.6), ("price_alone", 0.3..=0.7)] {
        for unit in LINE {
            let share = found[reckoning]["overall"][unit].as_f64().unwrap();
            assert!(fair.contains(&share), "{reckoning}: {unit} wins {share}");
        }
    }
}

#[test]
fn a_designers_unit_is_judged_by_what_it_costs() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.toml",
        "goods.mithril.class = 'material'
        [units]
        twin = { like = 'swordsman' }
        glutton = { like = 'swordsman', upkeep.wine = 10, remove = ['field'] }
        elf = { like = 'archer', recruit.cost.mithril = 1 }",
    );
    let run = |more: &[&str]| {
        let args = ["matchups", "--rules", "mine.toml", "--json", "--budget", "1300", "--runs"];
        sandbox.run(&[&args, more].concat())
    };
    let found = run(&["4", "--units", "Twin,swordsman,glutton"]).json();
    // 12 gold and a sword at 12; 2 gold, a loaf at 1 and 10 wine at 6.
    assert_eq!(found["units"][2], json!({ "unit": "glutton", "price": 24.0, "upkeep": 63.0 }));
    for engine in ["castle", "field", "fort"] {
        let twin = &found["with_upkeep"]["engines"][engine]["twin"];
        assert_eq!(twin["against"]["swordsman"], 0.5, "{engine}");
    }
    assert_eq!(found["price_alone"]["overall"]["glutton"], 0.5);
    assert!(found["with_upkeep"]["overall"]["glutton"].as_f64().unwrap() < 0.15);
    assert!(found["price_alone"]["engines"]["field"]["glutton"].is_null());

    let unpriced = "elf costs mithril, which is not in market.prices";
    assert_eq!(run(&["1"]).json()["left_out"], json!([unpriced]));
    run(&["1", "--units", "elf,twin"]).fails(2, &[unpriced]);
    run(&["1", "--units", "twin,knigt"]).fails(2, &["\"knight\""]);
    run(&["1", "--units", "twin,captain"]).fails(2, &["captain is a commander"]);
    run(&["1", "--units", "twin,twin"]).fails(2, &["two units"]);
}

/// How many of four assaults on an old-realm castle succeed, one from each edge.
fn wins(rules: &Ruleset, manned: bool, army: &[(&str, u64)]) -> usize {
    let layout = &rules.to_json()["layouts"]["old_castle"];
    let post = |post: &Value| match post["roles"][0].as_str() {
        Some("ranged") => json!({ "unit": "archer", "count": 8, "at": post["at"] }),
        _ => json!({ "unit": "swordsman", "count": 20, "at": post["at"] }),
    };
    let posts = layout["posts"].as_array().unwrap().iter();
    let garrison = Value::from_iter(posts.filter(|_| manned).map(post));
    let troops = Value::from_iter(army.iter().map(|(unit, n)| json!({ "unit": unit, "count": n })));
    let is_won = |edge: &&str| {
        let setup = json!({
            "engine": "castle", "size": layout["size"], "pieces": layout["pieces"],
            "defender": { "troops": garrison }, "attacker": { "from": edge, "troops": troops },
        });
        Setup::read(&setup).unwrap().fight(rules, 1).unwrap().winner() == Side::Attacker
    };
    ["north", "east", "south", "west"].into_iter().filter(is_won).count()
}

#[test]
fn in_edition_2_an_old_realm_castle_needs_engines() {
    let (first, second) = (Ruleset::default(), Ruleset::of_edition(2).unwrap());
    let host = [("swordsman", 1000), ("marshal", 10)];
    assert_eq!(wins(&first, true, &host), 4);
    assert_eq!(wins(&second, true, &host), 0);
    let all_arms =
        [("peasant", 300), ("swordsman", 300), ("archer", 200), ("knight", 200), ("marshal", 10)];
    assert_eq!(wins(&second, false, &all_arms), 0);
    let train = [("swordsman", 150), ("archer", 30), ("ram", 4), ("trebuchet", 6), ("marshal", 2)];
    assert!(wins(&second, true, &train) >= 3);
}
