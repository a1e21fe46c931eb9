//! What is indexed, shared or foreseen for the server's sake, held to the plain way of finding it.

use std::collections::BTreeMap;

use holdfast::battle::Dice;
use holdfast_world::{
    Area, Founding, Game, LordId, Order, Path, RealmIndex, RealmList, Ruleset, Span, View,
    WorldTime,
};
use serde_json::{Value, json};

/// What the whole realm says of each province, in the form of a part.
fn by_province(realm: &Value) -> Vec<Value> {
    let list = |key: &str| realm[key].as_array().unwrap().iter();
    let entry = |(n, owner)| {
        let snow = list("snow").any(|it| *it == n);
        json!({ "province": n, "owner": owner, "weather": realm["weather"][n], "snow": snow,
                "villages": [], "forts": [], "sites": [] })
    };
    let mut provinces: Vec<Value> = list("owners").enumerate().map(entry).collect();
    for kind in ["villages", "forts", "sites"] {
        for place in list(kind) {
            let here = &mut provinces[place["province"].as_u64().unwrap() as usize];
            here[kind].as_array_mut().unwrap().push(place.clone());
        }
    }
    provinces
}

fn check_whole(
    index: &RealmIndex,
    view: View,
    now: WorldTime,
    viewer: Option<LordId>,
    kept: &mut [(u64, Vec<u8>)],
) -> Value {
    for (list, (version, json)) in RealmList::ALL.into_iter().zip(&mut *kept) {
        if json.is_empty() || *version != index.version(list) {
            (*version, *json) = (index.version(list), index.list_json(list));
        }
    }
    let whole = kept.iter().flat_map(|(_, json)| json.clone()).chain(index.own_json(now, viewer));
    let realm = json!(view.realm());
    assert_eq!(serde_json::from_slice::<Value>(&Vec::from_iter(whole)).unwrap(), realm, "{now}");
    assert_eq!(json!(index.standings(0, 99)), json!(view.standings()));
    realm
}

#[test]
fn a_reader_of_changes_always_has_what_a_reader_of_the_whole_realm_has() {
    let rules = json!({ "generator": { "least_spare_seats": 2 }, "lords": { "protection": "1d" } });
    let (rules, mut records) = (Ruleset::default().merged(&rules).unwrap(), Vec::new());
    let mut game = Game::found(&Founding::generated(3, rules, 8), &mut records).unwrap();
    let (mut index, mut dice) = (RealmIndex::new(game.world(), game.now()), Dice::new(1));
    let (mut kept, mut picture, mut since) = (vec![(0, Vec::new()); 6], BTreeMap::new(), None);
    let area = Area { west: -10_000, north: -10_000, east: 10_000, south: 10_000 };
    for round in 0..300 {
        let until = game.now() + Span::MINUTE.times(dice.between(1, 240));
        game.advance(until, &mut records);
        if round == 100 {
            let join = Order::from_json(json!({ "command": "join", "lord": "late" })).unwrap();
            assert!(game.send(&join, &mut records).is_ok());
        }
        if round == 150 {
            let capital = game.world().view(until).get(&"lords/late/villages/0".parse().unwrap());
            for renaming in [
                json!({ "command": "rename", "lord": "late", "name": "later" }),
                json!({ "command": "rename", "village": capital.unwrap(), "name": "Newton" }),
            ] {
                assert!(game.send(&Order::from_json(renaming).unwrap(), &mut records).is_ok());
            }
        }
        records.clear();
        let (world, now) = (game.world(), game.now());
        if index.is_behind(world, now) {
            index.update(world, now);
        }
        let viewer = world.renown().nth(round % 9).map(|(lord, _)| lord);
        let view = world.view(now).seen_by(viewer);
        let realm = check_whole(&index, view, now, viewer, &mut kept);

        let area = (round % 2 == 0).then_some(area);
        let part =
            json!(index.part(now, viewer, since, area, &index.provinces(viewer, since, area)));
        let provinces = part["provinces"].as_array().unwrap();
        picture.extend(provinces.iter().map(|it| (it["province"].as_u64(), it.clone())));
        assert_eq!(Vec::from_iter(picture.values().cloned()), by_province(&realm), "{now}");
        since = part["seq"].as_u64();
        if round % 100 == 0 {
            let everything = Path::default();
            let listed = serde_json::to_string(&view.listing(&everything)).unwrap();
            assert_eq!(listed, view.get(&everything).unwrap().to_string());
        }
    }
    assert!(RealmList::ALL.iter().all(|list| index.version(*list) > 0));
}

/// Sixty provinces in a row, and the order that sends one of a unit from the first to the last.
fn far_march() -> (Game, impl Fn(&str) -> Order) {
    let province = |n: u32| {
        (format!("Province {n}"), json!({ "links": [format!("Province {}", n.abs_diff(1))] }))
    };
    let stated = json!({
        "forces": ["supply"],
        "provinces": Value::from_iter((0..60).map(province)),
        "lords": { "alice": {} },
        "villages": { "Ashford": { "lord": "alice", "province": "Province 0", "troops": { "scout": 40, "captain": 40 } } },
    });
    let game = Game::found(&Founding::stated(1, Ruleset::default(), &stated), &mut Vec::new());
    let march = |unit: &str| {
        let order = json!({ "by": "alice", "command": "march", "from": "Ashford", "to": "Province 59", "troops": { unit: 1 } });
        Order::from_json(order).unwrap()
    };
    (game.unwrap(), march)
}

#[test]
fn a_march_is_charged_for_no_less_than_it_logs_and_not_for_twice_that() {
    let ((mut game, march), mut ordered, mut followed) = (far_march(), Vec::new(), Vec::new());
    assert!(game.send(&march("scout"), &mut ordered).is_ok());
    game.advance(WorldTime::ZERO + Span::DAY.times(3), &mut followed);
    let foreseen: u64 = ordered.iter().map(|record| record.bytes_foreseen()).sum();
    // At worst each instant is a commit, which has a block's header of 73 bytes.
    let commits = followed.chunk_by(|a, b| a.time() == b.time()).count();
    let logged = followed.iter().map(|record| record.encode().len()).sum::<usize>() + 73 * commits;
    let logged = logged as u64;
    assert_eq!(commits, 59);
    assert!((logged..2 * logged).contains(&foreseen), "{foreseen} for {logged}");
}

#[test]
fn a_crowd_is_counted_rightly_as_it_gathers_and_moves_on() {
    let ((mut game, march), mut records) = (far_march(), Vec::new());
    for unit in ["scout", "captain"].repeat(20) {
        assert!(game.send(&march(unit), &mut records).is_ok());
    }
    while game.step(WorldTime::ZERO + Span::HOUR.times(3), &mut records) {
        game.world().check_invariants().unwrap();
    }
}
