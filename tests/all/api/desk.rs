//! What the operator looks up to answer a player, and the filters of the feed and the reports.

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Client, Served, found, grant, raid, with};

/// The `key` of every entry of a list, read one entry to a page.
fn paged(client: &Client, route: &str, list: &str, key: &str) -> Vec<Value> {
    let (mut all, mut before) = (Vec::new(), json!(u64::MAX));
    while !before.is_null() {
        let page = client.get(&format!("/v1/{route}&limit=1&before={before}")).ok();
        let entries = page[list].as_array().unwrap();
        assert!(entries.len() == 1 || all.is_empty(), "{route} ends in an empty page");
        all.extend(entries.iter().map(|entry| entry[key].clone()));
        before = page["before"].clone();
    }
    all
}

/// Alice's army `first` raids Bobton, and a second of that name the den. Both are gone by day 4.
fn two_raids(shard: &Served, alice: &Client) -> [Value; 2] {
    ["Bobton", "Den"].map(|target| {
        let troops = json!({ "swordsman": 25, "captain": 1 });
        let seq =
            alice.order(with(with(raid(), "target", target), "troops", troops))["seq"].clone();
        shard.step("2d");
        seq
    })
}

#[test]
fn the_feed_and_the_reports_are_narrowed_by_lord_army_kind_and_words() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--rate-limit", "0", "--reading-limit", "0"]);
    let (operator, alice, bob) = (&shard.operator, shard.lord("alice"), shard.lord("bob"));
    let [earlier, later] = two_raids(&shard, &alice);
    let gift = operator.order(with(grant("carol", 7), "reason", "Lost Harvest"))["seq"].clone();
    let battles = |client: &Client, query: &str| {
        json!(paged(client, &format!("reports?{query}"), "reports", "number"))
    };
    let news = |client: &Client, query: &str| {
        json!(paged(client, &format!("feed?{query}"), "records", "seq"))
    };

    for (query, numbers) in [
        ("lord=alice", json!([2, 1])),
        ("lord=BOB", json!([1])),
        ("lord=carol", json!([])),
        ("army=first", json!([2, 1])),
        ("army=first&lord=bob", json!([1])),
        ("army=first&at=1d", json!([1])),
        ("army=first&after=1", json!([2])),
        ("kind=siege,castle", json!([2, 1])),
        ("kind=field", json!([])),
        ("text=bobT", json!([1])),
        ("lord=alice&as=bob", json!([1])),
    ] {
        assert_eq!(battles(operator, query), numbers, "{query}");
    }
    assert_eq!(news(operator, "text=harvest+lost"), json!([gift]));
    assert_eq!(news(operator, "text=harvest&lord=carol"), json!([gift]));
    assert_eq!(news(operator, "text=harvest&lord=alice"), json!([]));
    let of_army = news(operator, "army=first");
    assert!([earlier, later].iter().all(|seq| of_army.as_array().unwrap().contains(seq)));
    assert!(!of_army.as_array().unwrap().contains(&gift));
    let fought = news(operator, "kind=battles");
    assert_eq!(fought.as_array().unwrap().len(), 2);
    assert_eq!(json!(paged(operator, "headlines?army=first", "records", "seq")), fought);

    // A lord's search finds only what they were told.
    assert_eq!(news(&bob, "text=harvest"), json!([]));
    assert_eq!(news(&bob, "kind=battles.fought"), json!([fought[1]]));
    assert_eq!([battles(&bob, "kind=raid"), battles(&bob, "text=Den")], [json!([1]), json!([])]);
    for route in ["feed?army=first", "reports?lord=alice", "headlines?army=never"] {
        bob.get(&format!("/v1/{route}")).fails(403, "not_yours");
    }

    assert!(operator.get("/v1/feed?army=frist").fails(404, "not_found").contains("\"first\""));
    assert!(operator.get("/v1/reports?kind=riad").fails(400, "invalid").contains("\"raid\""));
    assert!(operator.get("/v1/feed?lord=alicia").json()["message"].to_string().contains("alicia"));
    let kinds = bob.get("/v1/kinds").ok();
    assert!(kinds["news"].as_array().unwrap().contains(&json!("battles.fought")));
}

#[test]
fn an_army_that_is_gone_is_found_by_part_of_its_name_and_its_story_is_told() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--rate-limit", "0"]);
    let (operator, alice) = (&shard.operator, shard.lord("alice"));
    let [earlier, later] = two_raids(&shard, &alice);
    let refused =
        alice.post("/v1/commands", json!({ "command": "recall", "army": "first" })).json();
    let end = operator.get("/v1/why/armies/first").ok();
    let gone = json!({ "seq": end["seq"], "time": end["time"] });
    let army = json!({ "collection": "armies", "name": "first", "formerly": null, "gone": gone });
    let check_names = |operator: &Client| {
        assert_eq!(operator.get("/v1/names?text=IRS").ok()["names"], json!([army]));
        assert_eq!(operator.get("/v1/names?text=first&limit=1").ok()["names"], json!([army]));
        let found = operator.get("/v1/names?text=bob").ok();
        let found = [0, 1].map(|n| json!([found["names"][n]["name"], found["names"][n]["gone"]]));
        assert_eq!(found, [json!(["bob", null]), json!(["Bobton", null])]);
    };
    check_names(operator);

    let story = paged(operator, "story/armies/first?at=now", "records", "seq");
    assert_eq!([story.first(), story.last()], [Some(&refused["seq"]), Some(&later)]);
    let namesake = operator.get("/v1/story/armies/first").ok()["earlier_holder"].clone();
    let story = paged(operator, &format!("story/armies/first?at={namesake}"), "records", "seq");
    assert_eq!(story.last(), Some(&earlier));
    let as_bob = paged(operator, "story/armies/first?as=bob", "records", "seq");
    assert!(!as_bob.contains(&later) && !as_bob.contains(&refused["seq"]));

    operator.get("/v1/names?text=+").fails(400, "invalid");
    for route in ["names?text=first", "story/lords/alice", "moment", "renown?at=1"] {
        alice.get(&format!("/v1/{route}")).fails(403, "not_yours");
    }
    shard.stop();
    sandbox.run(&["index", "world"]).ok();
    check_names(&Served::start(&sandbox, &[]).operator);
}

#[test]
fn a_past_moment_is_named_and_nothing_after_it_is_shown() {
    const HOUR: u64 = 3_600_000;
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let operator = &shard.operator;
    let start = operator.get("/v1/time").ok()["time"].as_u64().unwrap();
    shard.step("2d");
    let joined = operator.order(json!({ "command": "join", "lord": "dora" }))["seq"].clone();
    operator.order(json!({ "command": "grant", "lord": "alice", "renown": 90 }));
    shard.step("1d");

    let between = operator.get("/v1/moment?at=1d+01:20").ok();
    let time = 25 * HOUR + HOUR / 3;
    assert_eq!([&between["time"], &between["at"]], [&json!(time), &json!(format!("{time}ms"))]);
    let record = operator.get(&format!("/v1/moment?at=record+{joined}")).ok();
    assert_eq!(record["time"], start + 48 * HOUR);
    assert_eq!(record["at"], joined.to_string());
    operator.get("/v1/moment?at=9d").fails(400, "invalid");

    let chart = operator.get("/v1/renown?lords=alice&at=1d+01:20").ok();
    assert_eq!(chart["times"].as_array().unwrap().last(), Some(&json!(time)));
    assert!(chart["lords"][0]["renown"].as_array().unwrap().iter().all(|renown| renown == 10));
    let too_early = operator.get("/v1/realm?as=dora&at=1d").fails(404, "not_found");
    assert!(too_early.starts_with("dora had not joined yet at 1d"), "{too_early}");
}
