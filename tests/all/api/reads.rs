//! Reading the world, its past and its battles.

use serde_json::json;

use super::served::{BORDERLANDS, Served, eventually, found, grant, raid, with};

const DAY: u64 = 24 * 3600 * 1000;

#[test]
fn state_is_the_bare_value_and_what_is_hidden_is_not_found() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (operator, alice) = (&shard.operator, shard.lord("alice"));
    assert_eq!(alice.state("lords/alice/gold"), 300);
    assert_eq!(alice.state("villages/Ashford/troops/knight"), 0);
    assert_eq!(alice.state("")["lords"]["bob"]["renown"], 30);
    for hidden in ["lords/bob/gold", "villages/Bobton/troops/knight", "villages/Bobton/stores/wood"]
    {
        operator.state(hidden);
        alice.get(&format!("/v1/state/{hidden}")).fails(404, "not_found");
        operator.get(&format!("/v1/state/{hidden}?as=alice")).fails(404, "not_found");
    }
    assert_eq!(alice.state("lords/*/gold"), json!({ "lords/alice/gold": 300 }));
    assert_eq!(operator.get("/v1/state?as=alice").ok(), alice.state(""));
    alice.get("/v1/state/lords/bob/gold?as=bob").fails(403, "not_yours");
    assert!(alice.get("/v1/state/?att=1").fails(400, "invalid").contains("att"));
    alice.get("/v1/state/%ff").fails(400, "invalid");
    assert_eq!(alice.get("/v1/rules").ok(), alice.state("rules"));

    operator.order(json!({ "command": "join", "lord": "<b> é?%" }));
    assert_eq!(alice.state("lords/%3Cb%3E%20%C3%A9%3F%25/renown"), 0);
}

#[test]
fn the_past_is_the_operators_alone() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (operator, alice) = (&shard.operator, shard.lord("alice"));
    shard.step("1d");
    let seq = operator.order(with(grant("alice", 5), "renown", 90))["seq"].as_u64().unwrap();
    shard.step("1d");
    let gold = |at: &str| operator.get(&format!("/v1/state/lords/alice/gold?at={at}"));
    for (at, held) in
        [(&*(seq - 1).to_string(), 300), (&seq.to_string(), 305), ("23h", 300), ("1d1h", 305)]
    {
        assert_eq!(gold(at).ok(), held, "{at}");
    }
    for nonsense in ["soon", "99999", "3d", "1999-01-01T00:00:00Z"] {
        gold(nonsense).fails(400, "invalid");
    }
    for route in
        ["state/time", "realm", "standings", "feed", "reports", "rules", "why/lords/alice/gold"]
    {
        operator.get(&format!("/v1/{route}?at={seq}")).ok();
        alice.get(&format!("/v1/{route}?at={seq}")).fails(403, "not_yours");
    }
    let why = operator.get("/v1/why/lords/alice/gold?at=1d1h").ok();
    assert_eq!(
        why,
        sandbox.run(&["why", "world", "lords/alice/gold", "--at", "1d1h", "--json"]).json()
    );
    operator.get("/v1/why/lords/alice/glod").fails(404, "not_found");

    let first = |query: &str| {
        operator.get(&format!("/v1/standings?limit=1&{query}")).ok()["lords"][0]["name"].clone()
    };
    assert_eq!(operator.get("/v1/standings").ok()["lords"], operator.state("standings"));
    assert_eq!([first("at=1h"), first(""), first("offset=2")], ["bob", "alice", "carol"]);
    eventually(|| alice.get("/v1/renown").ok()["complete"] == true);
    let chart = alice.get("/v1/renown?lords=alice/carol").ok();
    let times = chart["times"].as_array().unwrap();
    assert_eq!((&times[0], times.last().unwrap()), (&json!(0), &json!(2 * DAY)));
    let expected = times.iter().map(|time| if time.as_u64().unwrap() < DAY { 10 } else { 10 + 90 });
    assert_eq!(chart["lords"][0], json!({ "name": "alice", "renown": Vec::from_iter(expected) }));
}

#[test]
fn the_map_and_the_realm_are_enough_to_draw_from() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|lord| shard.lord(lord));
    let heard = alice.get("/v1/map");
    let tag = heard.headers["etag"].to_str().unwrap();
    assert_eq!(bob.request("GET", "/v1/map", &[("if-none-match", tag)], "").status, 304);
    let map = heard.ok();
    assert_eq!(map["names"], json!(["Ash", "Birch", "Cedar", "Dale"]));
    assert_eq!(map["links"], json!([[0, 1], [1, 2], [1, 3]]));
    assert_eq!([&map["roads"], &map["rivers"]], [&json!([[0, 1]]), &json!([[1, 3]])]);

    let arrives = alice.order(raid())["arrives"].clone();
    let [own, threat, unseen] = [alice, bob, carol].map(|lord| lord.get("/v1/realm").ok());
    assert_eq!(own["owners"], json!([0, 1, 2, null]));
    let (own, threat) = (&own["armies"][0], &threat["armies"][0]);
    assert_eq!(
        [&own["men"], &own["leg"]["towards"], &own["arrives"]],
        [&json!(41), &json!(1), &arrives]
    );
    assert_eq!([&threat["lord"], &threat["target"]], [&json!(0), &json!("Bobton")]);
    assert_eq!(unseen["armies"], json!([]));
    assert_eq!(shard.operator.post("/v1/step", "").ok()["time"], arrives);
}

#[test]
fn reports_come_a_page_at_a_time() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    for target in ["Den", "Bobton"] {
        let mut raid = raid();
        raid["target"] = target.into();
        raid["troops"]["swordsman"] = 20.into();
        alice.order(raid);
        shard.step("1d");
    }
    for client in [&alice, &shard.operator] {
        let page = |query: &str| {
            let page = client.get(&format!("/v1/reports?limit=1{query}")).ok();
            json!([page["reports"][0]["number"], page["before"]])
        };
        assert_eq!([page(""), page("&before=2")], [json!([2, 2]), json!([1, null])]);
    }
}

#[test]
fn a_battle_is_for_those_who_fought_it_and_a_trap_for_whoever_dug_it() {
    let stations = r#"stations = [{ unit = "archer", count = 4, at = [14, 14] }]"#;
    let sandbox = found(&format!("{BORDERLANDS}{stations}"));
    let shard = Served::start(&sandbox, &[]);
    let [alice, bob, carol] = ["alice", "bob", "carol"].map(|lord| shard.lord(lord));
    alice.order(raid());
    shard.step("1d");
    let report = shard.operator.state("battles/1");
    let homeward = json!(["first turns for home (the raid is done)"]);
    for (client, heard) in [(&alice, &homeward), (&bob, &json!([])), (&shard.operator, &homeward)] {
        let report = with(report.clone(), "aftermath", heard.clone());
        assert_eq!(client.get("/v1/reports").ok(), json!({ "reports": [report], "before": null }));
    }
    assert_eq!(carol.get("/v1/reports").ok()["reports"], json!([]));
    carol.get("/v1/state/battles/1").fails(404, "not_found");
    for number in ["1", "0", "2", "x"] {
        carol.get(&format!("/v1/battles/{number}/replay")).fails(404, "not_found");
    }

    let [seen, whole] = [alice, bob].map(|lord| lord.get("/v1/battles/1/replay").ok());
    assert_eq!(whole, shard.operator.get("/v1/battles/1/replay").ok());
    assert_eq!([&whole["pieces"][0]["name"], &whole["pieces"][1]["name"]], ["killing_pit", "keep"]);
    assert_eq!(seen["pieces"], json!([whole["pieces"][1]]));
    // The archers stand on the keep, which without the trap is the first piece.
    assert_eq!([&whole["soldiers"][0]["on"], &seen["soldiers"][0]["on"]], [1, 0]);
    assert_eq!(seen["outcome"]["winner"], report["winner"]);
    assert_eq!(shard.metric(r#"battles_total{engine="castle"}"#), 1.0);
}

#[test]
fn odds_come_from_the_scout_report_and_owe_nothing_to_the_seed() {
    let question =
        json!({ "target": "Bobton", "troops": { "swordsman": 6, "captain": 1 }, "runs": 3 });
    let odds = [7, 8].map(|seed| {
        let sandbox = found(&BORDERLANDS.replace("seed = 7", &format!("seed = {seed}")));
        let shard = Served::start(&sandbox, &[]);
        let alice = shard.lord("alice");
        alice.post("/v1/odds", &question).fails(422, "not_scouted");
        alice.order(json!({ "command": "scout", "from": "Ashford", "target": "Bobton" }));
        shard.step("1d");
        let garrison =
            json!({ "command": "grant", "lord": "bob", "troops": { "knight": seed * 100 - 699 } });
        shard.operator.order(garrison);
        alice.post("/v1/odds", with(question.clone(), "runs", 1001)).fails(400, "invalid");
        alice.post("/v1/odds", with(question.clone(), "by", "bob")).fails(403, "not_yours");
        let host = json!({ "swordsman": 60, "captain": 3 });
        assert_eq!(
            alice.post("/v1/odds", with(question.clone(), "troops", host)).ok()["win_rate"],
            1.0
        );
        alice.post("/v1/odds", with(question.clone(), "runs", 1)).ok()
    });
    assert_eq!(odds[0], odds[1]);
}

#[test]
fn metrics_count_what_the_shard_has_done() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (size, alice) = (shard.metric("log_bytes"), shard.lord("alice"));
    alice.post("/v1/commands", grant("alice", 1)).fails(403, "not_yours");
    alice.get("/metrics").fails(403, "not_yours");
    assert_eq!(shard.metric(r#"orders_total{result="accepted"}"#), 1.0);
    assert_eq!(shard.metric(r#"orders_total{result="refused"}"#), 1.0);
    assert_eq!(shard.metric(r#"http_responses_total{status="4xx"}"#), 2.0);
    assert!(shard.metric(r#"commit_seconds_bucket{le="+Inf"}"#) >= 2.0);
    assert!(shard.metric("log_bytes") > size);
    assert_eq!(shard.metric("timer_lag_seconds"), 0.0);
}
