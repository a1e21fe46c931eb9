//! What the village scenarios cannot say: how much is logged, and what holds for any orders.

use holdfast_battle::Dice;
use holdfast_battle::castle::Bonus;
use holdfast_world::{Founding, Game, Order, Record, Ruleset, Span};
use serde_json::{Value, json};

struct Village {
    game: Game,
    log: Vec<Record>,
}

impl Village {
    fn new(forces: &[&str]) -> Village {
        let world = json!({
            "forces": forces,
            "provinces": { "Ash": { "terrain": "plains" } },
            "lords": { "alice": { "gold": 100_000 } },
            "villages": { "Ashford": {
                "lord": "alice", "province": "Ash", "stores": { "wood": 9000, "bread": 9000 },
            } },
        });
        let mut log = Vec::new();
        let game = Game::found(&Founding::stated(1, Ruleset::default(), &world), &mut log).unwrap();
        Village { game, log: Vec::new() }
    }

    fn send(&mut self, mut order: Value) -> Value {
        (order["by"], order["village"]) = ("alice".into(), "Ashford".into());
        json!(self.game.send(&Order::from_json(order).unwrap(), &mut self.log))
    }

    fn wait(&mut self, span: Span) {
        self.game.advance(self.game.now() + span, &mut self.log);
        self.game.world().check_invariants().unwrap();
    }

    fn get(&self, path: &str) -> Value {
        self.game.world().view(self.game.now()).get(&path.parse().unwrap()).unwrap()
    }
}

#[test]
fn hundreds_of_soldiers_and_pieces_take_a_record_to_order_and_one_to_finish() {
    let mut village = Village::new(&[]);
    village.send(json!({ "command": "recruit", "troops": { "militia": 300, "archer": 200 } }));
    let wall = json!({ "kind": "palisade", "at": [5, 5], "to": [24, 9] });
    village.send(json!({ "command": "place", "pieces": [wall] }));
    village.wait(Span::DAY.times(30));
    assert_eq!(village.get("villages/Ashford/troops"), json!({ "archer": 200, "militia": 300 }));
    assert_eq!(village.get("villages/Ashford/pieces/100/status"), "built");
    assert_eq!(village.log.len(), 4);
}

#[test]
fn a_village_that_is_left_alone_logs_nothing() {
    let mut village = Village::new(&["production", "upkeep"]);
    village.wait(Span::DAY.times(365));
    assert_eq!(
        (village.get("villages/Ashford/stores/wood"), village.log.len()),
        (10_000.into(), 0)
    );
}

#[test]
fn no_order_of_recruiting_and_cancelling_gets_a_soldier_for_less_than_his_price() {
    let price = Ruleset::default().to_json()["units"]["militia"]["recruit"]["cost"]["gold"].clone();
    for seed in 0..20 {
        let (mut village, mut dice, mut cancelled) = (Village::new(&[]), Dice::new(seed), 0);
        for _ in 0..40 {
            let men = dice.between(1, 30);
            let job = village.send(json!({ "command": "recruit", "troops": { "militia": men } }));
            village.wait(Span::from_millis(dice.below(1_000_000)));
            let job = dice.between(1, job["job"].as_u64().unwrap());
            let reply = village.send(json!({ "command": "cancel", "job": job }));
            cancelled += u64::from(reply["ok"] == true);
        }
        village.wait(Span::DAY.times(2));
        let spent = 100_000 - village.get("lords/alice/gold").as_u64().unwrap();
        let (men, price) =
            (village.get("villages/Ashford/troops/militia"), price.as_u64().unwrap());
        // Each cancelled job wastes, at the most, the soldier who was in training.
        let fair = men.as_u64().unwrap() * price;
        assert!(cancelled > 0 && (fair..=fair + cancelled * price).contains(&spent), "seed {seed}");
    }
}

#[test]
fn research_or_a_card_feeds_every_bonus() {
    let rules = Ruleset::default().to_json();
    let sources = ["research", "cards"].map(|table| rules[table].as_object().unwrap());
    for bonus in Bonus::all().map(Bonus::name) {
        let mut all = sources.iter().flat_map(|table| table.values());
        assert!(all.any(|source| source["bonuses"][bonus].as_f64() > Some(0.0)), "{bonus}");
    }
}

#[test]
fn a_fault_in_a_price_is_found_by_its_key() {
    let faults = [
        (
            json!({ "units": { "militia": { "recruit": { "time": "0s" } } } }),
            "units.militia.recruit.time",
        ),
        (json!({ "units": { "militia": { "upkeep": { "ale": 1 } } } }), "units.militia.upkeep.ale"),
        (
            json!({ "buildings": { "farm": { "build": { "needs": ["mill"] } } } }),
            "buildings.farm.build.needs",
        ),
        (
            json!({ "buildings": { "barn": { "stores": { "hay": 5 } } } }),
            "buildings.barn.stores.hay",
        ),
        (json!({ "masonry": { "pieces": { "hedge": { "time": "1m" } } } }), "masonry.pieces.hedge"),
        (json!({ "market": { "sells_for": 1.5 } }), "market.sells_for"),
        (
            json!({ "cards": { "war_drums": { "bonuses": { "all_attack": 101 } } } }),
            "cards.war_drums.bonuses.all_attack",
        ),
    ];
    for (overlay, key) in faults {
        assert_eq!(Ruleset::default().merged(&overlay).unwrap_err().key, key);
    }
}
