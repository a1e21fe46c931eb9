//! The rule book, counsel, and the warnings of a preview.

use std::collections::BTreeSet;

use holdfast_world::{Founding, Game, Order, Record, Ruleset, Span};
use serde_json::{Value, json};

struct Realm {
    game: Game,
    log: Vec<Record>,
}

impl Realm {
    /// Alice is a newcomer, with what a newcomer has. Bob's protection is over.
    fn new() -> Realm {
        let start = &Ruleset::default().to_json()["start"];
        let world = json!({
            "forces": ["protection", "leaders"],
            "provinces": { "Ash": { "owner": "alice", "links": ["Birch"] }, "Birch": { "links": ["Cedar"] }, "Cedar": {} },
            "lords": { "alice": { "gold": 1000 }, "bob": { "gold": 1000, "protected": "0" } },
            "villages": {
                "Ashford": {
                    "lord": "alice", "province": "Ash", "stores": start["stores"],
                    "buildings": start["buildings"], "troops": { "militia": 30, "swordsman": 31, "scout": 2 },
                    "leaders": [{ "name": "Odo", "unit": "captain" }],
                    "pieces": [{ "kind": "palisade", "at": [5, 5], "to": [24, 6] }, { "kind": "wooden_tower", "at": [5, 7] }],
                },
                "Cedarby": {
                    "lord": "bob", "province": "Cedar", "troops": { "ranger": 20, "warden": 1 },
                    "leaders": [{ "name": "Hugh", "unit": "captain", "attributes": ["proud"] }],
                },
            },
            "sites": {
                "Camp": { "kind": "bandit_camp", "province": "Ash" },
                "Den": { "kind": "wolf_den", "province": "Birch" },
            },
        });
        let mut log = Vec::new();
        let game = Game::found(&Founding::stated(1, Ruleset::default(), &world), &mut log).unwrap();
        Realm { game, log }
    }

    fn order(by: &str, mut order: Value) -> Order {
        order["by"] = by.into();
        Order::from_json(order).unwrap()
    }

    fn send(&mut self, by: &str, order: Value) -> Value {
        let reply = json!(self.game.send(&Realm::order(by, order), &mut self.log));
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    }

    fn wait(&mut self, span: Span) {
        self.game.advance(self.game.now() + span, &mut self.log);
    }

    fn warnings(&self, by: &str, order: Value) -> String {
        let (reply, warnings) =
            self.game.world().preview_with_warnings(self.game.now(), &Realm::order(by, order));
        assert!(reply.is_ok(), "{reply:?}");
        warnings.join(" ")
    }

    fn counsel(&self, lord: &str, battles_after: u64) -> Value {
        let battle = |number| self.log.iter().find_map(|record| record.reported(number));
        let world = self.game.world();
        let view = world.view(self.game.now()).with_battles(&battle);
        json!(view.counsel(world.lord_named(lord).unwrap(), battles_after))
    }

    fn next_step(&self) -> Value {
        let steps = self.counsel("alice", 0)["steps"].take();
        steps.as_array().unwrap().iter().find(|step| step["done"] == false).cloned().into()
    }

    /// Gives the order of the next step, with `choice` filled in.
    fn follow(&mut self, command: &str, choice: Value) -> Value {
        let mut order = self.next_step()["order"].take();
        assert_eq!(order["command"], command);
        holdfast_world::text::merge(&mut order, choice);
        self.send("alice", order)
    }
}

fn book_of(rules: Ruleset) -> Value {
    let founding = Founding::stated(1, rules, &json!({ "provinces": { "Ash": {} } }));
    json!(Game::found(&founding, &mut Vec::new()).unwrap().world().rulebook())
}

fn entry(book: &Value, list: &str, key: &str) -> Value {
    let lists =
        book["chapters"].as_array().unwrap().iter().flat_map(|it| it["lists"].as_array().unwrap());
    let mut entries =
        lists.filter(|it| it["key"] == list).flat_map(|it| it["entries"].as_array().unwrap());
    entries.find(|it| it["key"] == key).unwrap_or_else(|| panic!("{list} lacks {key}")).clone()
}

/// Every text under `value` that a player reads.
fn prose(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(prose).collect(),
        Value::Object(table) => {
            let told = table.iter().filter(|(key, _)| !["key", "needs"].contains(&key.as_str()));
            told.flat_map(|(_, value)| prose(value)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_rule_book_says_what_everything_does_in_words() {
    for edition in [1, 2] {
        let rules = Ruleset::of_edition(edition).unwrap();
        let (book, written) = (book_of(rules.clone()), rules.to_json());
        for (list, table) in [
            ("buildings", "/buildings"),
            ("research", "/research"),
            ("cards", "/cards"),
            ("pieces", "/masonry/pieces"),
            ("forts", "/forts/kinds"),
            ("titles", "/field/titles"),
            ("promotions", "/field/promotions"),
            ("abilities", "/skirmish/abilities"),
        ] {
            for key in written.pointer(table).unwrap().as_object().unwrap().keys() {
                let text = entry(&book, list, key)["text"].take();
                assert!(
                    text.as_str().is_some_and(|it| it.len() > 9 && !it.contains("nothing.")),
                    "{key}: {text}"
                );
            }
        }
        for (key, unit) in written["units"].as_object().unwrap() {
            let list = if unit["recruit"].is_null() { "foes" } else { "units" };
            assert_eq!(
                entry(&book, list, key)["cost"],
                unit["recruit"].get("cost").cloned().unwrap_or(json!({}))
            );
        }
        let raw = BTreeSet::from_iter(
            prose(&book).into_iter().filter(|it| it.contains('_') || it.contains("000000")),
        );
        assert!(raw.is_empty(), "{raw:?}");
    }
}

#[test]
fn the_rule_book_follows_the_ruleset() {
    let rules = Ruleset::default().merged(&json!({
        "skirmish": { "turn_limit": 17 },
        "season": { "length": "60d", "victory": "villages" },
        "buildings": { "mill": { "produces": { "bread": 33 }, "build": { "cost": { "wood": 1 }, "time": "1h" } } },
        "units": { "knight": { "recruit": { "needs": ["mill"] } } },
    }));
    let book = book_of(rules.unwrap());
    let mill = entry(&book, "buildings", "mill");
    assert_eq!(mill["text"], "Makes 33 bread a day. Needed for knight.");
    assert_eq!((&mill["cost"], &mill["time"]), (&json!({ "wood": 1 }), &json!(3_600_000)));
    for rule in ["After 17 turns each", "The lord with the most villages at the end wins"] {
        assert!(prose(&book).iter().any(|text| text.contains(rule)), "{rule}");
    }
}

#[test]
fn a_newcomer_who_follows_the_steps_wins_a_first_raid() {
    let mut realm = Realm::new();
    // The camp is nearer, but wolves are weaker than bandits.
    assert_eq!(realm.next_step()["title"], "Scout Den");
    let scouts = realm.follow("scout", json!({}));
    realm.follow("build", json!({ "building": "farm" }));
    realm.follow("recruit", json!({ "troops": { "militia": 5 } }));
    assert_eq!(realm.next_step()["ready"], scouts["arrives"]);
    realm.wait(Span::DAY);
    assert!(realm.next_step()["text"].as_str().unwrap().contains("1 pack leader"));
    let raid = realm.follow("raid", json!({ "troops": { "swordsman": 30, "captain": 1 } }));
    assert_eq!(realm.next_step()["ready"], raid["arrives"]);
    realm.wait(Span::HOUR.times(3));
    assert_eq!(realm.next_step()["battle"], 1);
    assert_eq!(realm.counsel("alice", 0)["alerts"][0]["title"], "Victory at Den");
    assert_eq!(realm.counsel("alice", 1)["alerts"], json!([]));

    let troops = json!({ "swordsman": 20, "captain": 1 });
    realm.send(
        "alice",
        json!({ "command": "raid", "from": "Ashford", "target": "Camp", "troops": troops }),
    );
    realm.wait(Span::HOUR);
    assert_eq!(realm.counsel("alice", 0)["steps"], json!([]));
}

#[test]
fn a_lord_is_alerted_only_to_what_they_can_see() {
    let mut realm = Realm::new();
    realm.wait(Span::DAY.times(2));
    let troops = json!({ "ranger": 20, "warden": 1 });
    let mut siege = json!({ "command": "siege", "from": "Cedarby", "target": "Ashford", "name": "host", "troops": troops, "hold": true });
    let mut sneaking = Realm { game: realm.game.clone(), log: Vec::new() };
    let arrives = realm.send("bob", siege.clone())["arrives"].as_u64().unwrap();
    siege["sneak"] = true.into();
    sneaking.send("bob", siege);
    assert_eq!(sneaking.counsel("alice", 0)["alerts"], json!([]));

    let alert = &realm.counsel("alice", 0)["alerts"][0];
    assert_eq!(alert["text"], "bob's army host is coming to besiege Ashford.");
    assert_eq!((&alert["about"]["name"], &alert["time"]), (&json!("Ashford"), &json!(arrives)));
    assert_eq!(realm.counsel("bob", 0)["alerts"], json!([]));

    realm.wait(Span::HOUR.times(2));
    realm.send("bob", json!({ "command": "challenge", "lord": "alice", "stake": 50 }));
    let alerts = &realm.counsel("alice", 0)["alerts"];
    assert_eq!(alerts[0]["text"], "bob's army host, 21 strong, is besieging Ashford.");
    // Four hours after making camp, although bob means to hold.
    assert_eq!(alerts[0]["time"], arrives + 4 * 3_600_000);
    assert_eq!(alerts[1]["text"], "bob challenges you to a skirmish for 50 gold each.");
}

#[test]
fn an_evicted_lord_is_told_what_fell_and_how_to_go_on() {
    let mut realm = Realm::new();
    let troops = json!({ "ranger": 20, "warden": 1, "captain": 1 });
    realm.send("bob", json!({ "command": "dismiss", "village": "Cedarby", "troops": troops }));
    let troops = json!({ "swordsman": 31, "captain": 1 });
    let siege = json!({ "command": "siege", "from": "Ashford", "target": "Cedarby", "goal": "capture", "troops": troops });
    realm.send("alice", siege);
    realm.wait(Span::DAY);
    let counsel = realm.counsel("bob", 0);
    let told = counsel["alerts"][0]["text"].as_str().unwrap();
    assert!(told.starts_with("You lost") && told.contains("alice takes Cedarby"), "{told}");
    assert_eq!(counsel["steps"][0]["order"], json!({ "command": "resettle" }));
    assert_eq!(counsel["steps"][0]["vital"], true);
}

#[test]
fn a_preview_warns_of_what_cannot_be_undone() {
    let mut realm = Realm::new();
    realm.wait(Span::HOUR);
    let raid = |target| json!({ "command": "raid", "from": "Ashford", "target": target, "troops": { "captain": 1 } });
    assert_eq!(realm.warnings("alice", raid("Den")), "");
    let challenge = json!({ "command": "challenge", "lord": "bob", "stake": 70, "name": "duel" });
    let everyone = json!({ "militia": 30, "swordsman": 31, "scout": 2, "captain": 1 });
    for (order, warning) in [
        (raid("Cedarby"), "ends your protection, which has 1d 23h to run"),
        (challenge.clone(), "You stake 70 gold, which goes to bob"),
        (
            json!({ "command": "demolish", "village": "Ashford", "at": [0, 0], "to": [31, 31] }),
            "41 pieces: 40 palisade and 1 wooden tower",
        ),
        // 40 x 10 + 120
        (
            json!({ "command": "demolish", "village": "Ashford", "at": [0, 0], "to": [31, 31] }),
            "520 wood",
        ),
        (
            json!({ "command": "demolish", "village": "Ashford", "building": "farm" }),
            "80 gold and 120 wood",
        ),
        (
            json!({ "command": "dismiss", "village": "Ashford", "troops": { "militia": 3 } }),
            "3 militia for good",
        ),
        (
            json!({ "command": "march", "from": "Ashford", "to": "Birch", "troops": everyone }),
            "Nobody will be left to defend Ashford",
        ),
    ] {
        let warnings = realm.warnings("alice", order);
        assert!(warnings.contains(warning), "{warnings}");
    }
    // 80, less 5 for pride.
    let march =
        json!({ "command": "march", "from": "Cedarby", "to": "Birch", "troops": { "captain": 1 } });
    assert!(
        realm.warnings("bob", march).contains("Hugh is proud, and obeys such an order 75 times")
    );

    realm.send("alice", challenge);
    let answer = |command| json!({ "command": command, "match": "duel" });
    assert!(
        realm.warnings("bob", answer("accept_challenge")).contains("70 gold, which goes to alice")
    );
    realm.send("bob", answer("accept_challenge"));
    assert!(realm.warnings("bob", answer("resign")).contains("alice takes your stake of 70 gold"));
}
