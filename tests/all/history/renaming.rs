//! History follows a lord, a village or a house through its names.

use serde_json::{Value, json};

use super::{HOUR, ask, lines, stated};
use crate::binary::Sandbox;

/// Bob is granted 10 gold at 1h, 3h and 5h, and is Robert from 2h and Robin from 4h. His village,
/// which makes 5 wood an hour, beats off alice at the start. It is Newton from 2h, and his house Elm.
const STORY: &str = r#"
forces = ["production"]
rules.village.produces = { gold = 0 }
provinces = { Ash = {} }
lords = { alice = {}, bob = { house = "Oak" } }
villages.Ashford = { lord = "alice", province = "Ash", troops = { captain = 1 } }
villages.Bobton = { lord = "bob", province = "Ash", troops = { knight = 20 } }
steps = [
  { send = { by = "alice", command = "raid", from = "Ashford", target = "Bobton", troops = { captain = 1 } }, wait = "1h" },
  { send = { command = "grant", lord = "bob", gold = 10 }, wait = "1h" },
  { send = { command = "rename", lord = "bob", name = "Robert" } },
  { send = { command = "rename", village = "Bobton", name = "Newton" } },
  { send = { command = "rename", house = "Oak", name = "Elm" }, wait = "1h" },
  { send = { command = "grant", lord = "Robert", gold = 10 }, wait = "1h" },
  { send = { command = "rename", lord = "Robert", name = "Robin" }, wait = "1h" },
  { send = { command = "grant", lord = "Robin", gold = 10 }, wait = "1h" },
]
"#;

fn check_by(w: &Sandbox, lord: &str, village: &str, house: &str) {
    let (gold, wood) = (format!("lords/{lord}/gold"), format!("villages/{village}/stores/wood"));
    let holder = format!("villages/{village}/lord");
    assert_eq!(ask(w, &["state", "w", &gold, "--at", "90m", "--as", lord]), 10);
    assert_eq!(ask(w, &["state", "w", &holder, "--at", "90m"]), "bob");
    assert_eq!(ask(w, &["why", "w", &gold, "--at", "150m"])["time"], HOUR);
    assert_eq!(ask(w, &["why", "w", &holder])["seq"], 1);

    let found = |condition: &str| ask(w, &["find", "w", condition])["time"].clone();
    assert_eq!(found(&format!("{gold} >= 10")), HOUR);
    assert_eq!(found(&format!("{holder} == {lord}")), 0);
    assert_eq!(found(&format!("houses/{house}/head == {lord}")), 0);
    let values = |path: &str| {
        let samples = ask(w, &["series", "w", path, "--every", "1h"]);
        Value::from_iter(samples.as_array().unwrap().iter().map(|it| it["value"].clone()))
    };
    assert_eq!(values(&gold), json!([0, 10, 10, 20, 20, 30, 30]));
    assert_eq!(values(&wood), json!([0, 5, 10, 15, 20, 25, 30]));

    let ledger = |path: &str| ask(w, &["ledger", "w", path, "--as", lord])["by_reason"].clone();
    assert_eq!(ledger(&gold), json!({ "grant": 30 }));
    assert_eq!(ledger(&wood), json!({ "production": 30 }));
    let told = |about: &str| {
        lines(w.run(&["log", "w", "--about", about, "--order", "grant", "--json"])).len()
    };
    assert_eq!([told(&format!("lords/{lord}")), told(&gold)], [3, 3]);
    let totals = ask(w, &["battles", "w", "--lord", lord, "--by", "lord"]);
    assert!(totals["totals"].as_array().unwrap().iter().any(|it| it["key"] == "Robin"), "{totals}");
}

#[test]
fn any_name_gives_the_whole_history_with_the_index_or_without() {
    let w = stated(STORY);
    check_by(&w, "Robin", "Newton", "Elm");
    w.run(&["index", "w"]).ok();
    check_by(&w, "Robin", "Newton", "Elm");
    check_by(&w, "bob", "Bobton", "Oak");

    let periods = ask(&w, &["find", "w", "lords/*/gold >= 10", "--all"]);
    assert_eq!(periods.as_array().unwrap().len(), 1, "{periods}");
    assert_eq!(periods[0]["path"], "lords/Robin/gold");
    let samples = ask(&w, &["series", "w", "lords/*/gold", "--every", "1h"]);
    assert_eq!(samples[1]["value"]["lords/Robin/gold"], 10);
    assert_eq!(ask(&w, &["why", "w", "lords/bob/formerly"])["time"], 4 * HOUR);
    let scenario = w.run(&["extract", "w", "--about", "lords/Robin/gold"]).ok();
    assert_eq!(scenario.matches(r#"command = "grant""#).count(), 3, "{scenario}");
}
