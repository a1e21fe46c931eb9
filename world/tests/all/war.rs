//! War in the open: what takes many seeds, or many days, to show.

use holdfast_battle::Dice;
use holdfast_world::{Founding, Game, Order, Record, Ruleset, Span, World, WorldTime};
use serde_json::{Value, json};

fn found(seed: u64, world: &Value) -> (Game, Vec<Record>) {
    let mut log = Vec::new();
    let game = Game::found(&Founding::stated(seed, Ruleset::default(), world), &mut log);
    (game.unwrap(), log)
}

fn order(json: Value) -> Order {
    Order::from_json(json).unwrap()
}

fn get(game: &Game, path: &str) -> Value {
    game.world().view(game.now()).get(&path.parse().unwrap()).unwrap_or_default()
}

/// Two provinces, and an army in each: alice's `first` in Ash and bob's `second` in Birch.
fn neighbours(first: Value, second: Value) -> Value {
    let mut world = json!({
        "forces": ["leaders"],
        "provinces": { "Ash": { "links": ["Birch"] }, "Birch": {} },
        "lords": { "alice": {}, "bob": {} },
        "armies": { "first": first, "second": second },
    });
    for (army, lord, province) in [("first", "alice", "Ash"), ("second", "bob", "Birch")] {
        world["armies"][army]["lord"] = lord.into();
        world["armies"][army]["province"] = province.into();
    }
    world
}

/// Allows four standard deviations.
#[track_caller]
fn assert_odds(seen: usize, runs: u64, chance: f64) {
    let expected = runs as f64 * chance;
    let spread = 4.0 * (expected * (1.0 - chance)).sqrt();
    assert!((seen as f64 - expected).abs() < spread, "{seen} of {runs}, not about {expected:.0}");
}

/// Each total of chassis / 10 + an open-ended roll of it, with its chance. After `again` top faces,
/// each of the other faces comes with chance `faces ^ -(again + 1)`.
fn pushes(faces: u64) -> Vec<(u64, f64)> {
    let after = |again: u32| {
        let chance = 1.0 / faces.pow(again + 1) as f64;
        (1..faces).map(move |face| (faces / 10 + u64::from(again) * (faces - 1) + face, chance))
    };
    (0..3).flat_map(after).collect()
}

#[test]
fn armies_slip_and_push_as_often_as_the_formula_says() {
    const RUNS: u64 = 1200;
    // Chassis 10 x 8 + 20 = 100 and 20 x 8 + 20 = 180.
    let army = |men, to| json!({ "troops": { "militia": men, "captain": 1 }, "to": to });
    let world = neighbours(army(10, "Birch"), army(20, "Ash"));
    let meeting = |seed| {
        let (mut game, mut log) = found(seed, &world);
        game.advance(WorldTime::ZERO + Span::MINUTE.times(30), &mut log);
        let mut news = log.iter().flat_map(Record::news);
        news.find(|told| told.contains("slip past") || told.contains("runs into")).unwrap()
    };
    let meetings: Vec<String> = (0..RUNS).map(meeting).collect();
    let count = |words| meetings.iter().filter(|told| told.contains(words)).count();

    // Of the 350 rolls from 0 to 349, 249 are over 100 and 169 over 180.
    let slip = 249.0 / 350.0 * 169.0 / 350.0;
    // The lighter is from the lower id, so it must push strictly harder.
    let heavier = pushes(180);
    let beats = |(push, chance): (u64, f64)| {
        chance * heavier.iter().filter(|(other, _)| *other < push).map(|(_, p)| p).sum::<f64>()
    };
    let lighter_wins: f64 = pushes(100).into_iter().map(beats).sum();
    assert_odds(count("slip past"), RUNS, slip);
    assert_odds(count("back into Birch"), RUNS, (1.0 - slip) * lighter_wins);
    assert_odds(count("back into Ash"), RUNS, (1.0 - slip) * (1.0 - lighter_wins));
}

#[test]
fn a_proud_leader_disobeys_a_quarter_of_orders_and_no_preview_foretells_it() {
    const RUNS: u64 = 600;
    let hugh =
        json!({ "leaders": [{ "name": "Hugh", "unit": "captain", "attributes": ["proud"] }] });
    let world = neighbours(hugh, json!({ "troops": { "scout": 1 } }));
    let march = order(json!({ "by": "alice", "command": "march", "army": "first", "to": "Birch" }));
    let disobeys = |seed: &u64| {
        let (mut game, mut log) = found(*seed, &world);
        let preview = json!(game.world().preview(game.now(), &march));
        assert_eq!((&preview["route"], &preview["disobeyed"]), (&json!(["Birch"]), &Value::Null));
        let disobeyed = json!(game.send(&march, &mut log))["disobeyed"] == "Hugh";
        game.advance(WorldTime::ZERO + Span::SECOND, &mut log);
        assert!(!disobeyed || json!(game.send(&march, &mut log))["disobeyed"] == "Hugh");
        disobeyed
    };
    // His loyalty is 80 - 5.
    assert_odds((0..RUNS).filter(disobeys).count(), RUNS, 0.25);
}

#[test]
fn new_leaders_have_attributes_only_under_that_force() {
    let mut world =
        neighbours(json!({ "troops": { "captain": 20 } }), json!({ "troops": { "scout": 1 } }));
    let gifted = |world: &Value| {
        let leaders = get(&found(1, world).0, "armies/first/leaders");
        leaders
            .as_array()
            .unwrap()
            .iter()
            .filter(|leader| leader["attributes"] != json!([]))
            .count()
    };
    // One in nine has neither a virtue nor a flaw.
    assert!(gifted(&world) > 12);
    world["forces"] = json!([]);
    assert_eq!(gifted(&world), 0);
}

const PROVINCES: [&str; 4] = ["Ash", "Birch", "Cedar", "Dell"];
const LORDS: [(&str, &str); 3] = [("alice", "Ashford"), ("bob", "Bobton"), ("carol", "Cove")];

/// Any order of war, sensible or not.
fn any_order(game: &Game, dice: &mut Dice) -> Value {
    let ((by, village), (other, theirs)) =
        (*dice.pick(&LORDS).unwrap(), *dice.pick(&LORDS).unwrap());
    let armies = get(game, &format!("lords/{by}/armies")).as_array().unwrap().clone();
    let [army, into] = [(); 2].map(|()| dice.pick(&armies).cloned().unwrap_or("none".into()));
    let (to, men) = (*dice.pick(&PROVINCES).unwrap(), dice.below(150));
    let unit = *dice.pick(&["militia", "archer", "knight", "ram"]).unwrap();
    let troops = json!({ unit: men, "captain": dice.between(1, 2) });
    let mut order = match dice.below(17) {
        0..=3 => json!({ "command": "march", "from": village, "to": to, "troops": troops }),
        4..=6 => json!({ "command": "march", "army": army, "to": to }),
        7 => json!({ "command": "siege", "army": army, "target": theirs, "hold": true }),
        8 => json!({ "command": "recall", "army": army }),
        9 => json!({ "command": "forced_march", "army": army }),
        10 => json!({ "command": "dig_in", "army": army, "hasty": dice.below(3) }),
        11 => {
            json!({ "command": "split", "army": army, "companies": [0], "troops": { "captain": 1 } })
        }
        12 => json!({ "command": "merge", "army": army, "into": into, "fill": men % 2 == 0 }),
        13 => {
            json!({ "command": "promote", "village": village, "company": men % 4, "promotion": "drilled" })
        }
        14 => json!({ "command": "offer_ransom", "to": other, "pay": men }),
        15 => json!({ "command": "accept_ransom", "from": other }),
        _ => {
            let field = json!({ "levels": { "green": { "xp": 1 + men % 9 } }, "hierarchy": { "company": 50 + men } });
            return json!({ "command": "set_rules", "rules": { "field": field } });
        }
    };
    order["by"] = by.into();
    order
}

#[test]
fn a_crowded_war_of_random_orders_stays_sound() {
    let troops = json!({ "militia": 900, "archer": 900, "knight": 900, "ram": 300, "captain": 20 });
    let villages = LORDS.iter().zip(PROVINCES).map(|((lord, village), province)| {
        (*village, json!({ "lord": lord, "province": province, "troops": troops }))
    });
    let world = json!({
        "forces": ["leaders"],
        "provinces": {
            "Ash": { "owner": "alice", "links": ["Birch"], "rivers": ["Dell"] },
            "Birch": { "owner": "bob", "roads": ["Dell"] },
            "Cedar": { "owner": "carol", "links": ["Dell"] },
            "Dell": { "terrain": "forest" },
        },
        "lords": { "alice": { "gold": 900 }, "bob": { "gold": 900 }, "carol": {} },
        "villages": villages.collect::<Value>(),
    });
    for seed in 0..4 {
        let ((mut game, mut log), mut dice) = (found(seed, &world), Dice::new(seed));
        for _ in 0..400 {
            game.send(&order(any_order(&game, &mut dice)), &mut log);
            game.advance(game.now() + Span::MINUTE.times(5 * dice.below(3)), &mut log);
        }
        let mut again = World::default();
        for record in &log {
            assert_eq!(&again.decide_again(record).unwrap(), record);
            again.apply(record);
            assert_eq!(again.check_invariants(), Ok(()), "seed {seed}, record {}", record.seq());
        }
        assert!(again.battle_count() > 10, "{} battles", again.battle_count());
    }
}

#[test]
fn within_a_month_bots_have_made_every_kind_of_war_in_the_open() {
    let mut log = Vec::new();
    let mut game = Game::found(&Founding::generated(1, Ruleset::default(), 20), &mut log).unwrap();
    let mut unseen = vec![
        "(field)",
        "runs into",
        "retreats from",
        "digs in",
        "forced march",
        "splits off",
        "disobeys",
        "prisoner",
        "sets free",
        "is accepted",
        " is made ",
        "re-forms",
    ];
    while !unseen.is_empty() && game.now() < WorldTime::ZERO + Span::DAY.times(30) {
        game.advance(game.now() + Span::DAY, &mut log);
        for record in log.drain(..) {
            let news = record.news().join("\n");
            unseen.retain(|sign| !news.contains(sign));
        }
        assert_eq!(game.world().check_invariants(), Ok(()));
    }
    assert_eq!(unseen, [""; 0]);
    // Each lord began with one province for one village.
    let provinces = get(&game, "provinces");
    let held = provinces.as_object().unwrap().values().filter(|land| !land["owner"].is_null());
    assert!(held.count() > get(&game, "villages").as_object().unwrap().len());
}
