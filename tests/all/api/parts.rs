//! Reading only what has changed, or only what is near.

use serde_json::{Value, json};

use super::served::{Served, eventually, found, grant, with};

/// Twelve provinces in a row, 100 apart. Alice is at the west end, and Bob at the east.
fn long_road() -> String {
    let province = |n| {
        let links = if n < 11 { format!(r#"["P{}"]"#, n + 1) } else { "[]".into() };
        format!("P{n} = {{ x = {}, y = 0, links = {links} }}\n", n * 100)
    };
    let provinces: String = (0..12).map(province).collect();
    format!(
        r#"seed = 7
[lords]
alice = {{}}
bob = {{}}
[villages]
Ashford = {{ lord = "alice", province = "P0", troops = {{ scout = 5, swordsman = 9, captain = 1 }} }}
Bobton = {{ lord = "bob", province = "P11" }}
[provinces]
{provinces}"#
    )
}

fn march(to: &str, troops: Value) -> Value {
    json!({ "command": "march", "from": "Ashford", "to": to, "troops": troops })
}

fn provinces(part: &Value) -> Vec<u64> {
    let provinces = part["provinces"].as_array().unwrap();
    provinces.iter().map(|it| it["province"].as_u64().unwrap()).collect()
}

#[test]
fn a_part_has_what_is_in_the_box_and_has_changed() {
    let sandbox = found(&long_road());
    let shard = Served::start(&sandbox, &[]);
    // Until the first record after a start, everything counts as changed.
    shard.operator.get("/v1/realm").ok();
    let [alice, bob] = ["alice", "bob"].map(|lord| shard.lord(lord));
    let near = bob.get("/v1/realm?within=100,0,300,0").ok();
    assert_eq!((provinces(&near), &near["lords"]), (vec![1, 2, 3, 11], &json!({ "1": "bob" })));
    assert_eq!(near["clock"]["paused"], true);
    let read = |query: &str| bob.get(&format!("/v1/realm?since={}{query}", near["seq"])).ok();
    assert!(provinces(&read("")).is_empty());

    alice.order(march("P2", json!({ "swordsman": 9, "captain": 1 })));
    shard.step("2d");
    let taken = read("");
    assert_eq!((provinces(&taken), &taken["provinces"][0]["owner"]), (vec![2], &json!(0)));
    assert_eq!((&taken["lords"], &taken["armies"]), (&json!({ "0": "alice" }), &json!([])));
    assert!(provinces(&read("&within=300,-50,900,50")).is_empty());
    let past = shard.operator.get("/v1/realm?at=1h&within=200,0,200,0").ok();
    assert_eq!(past["provinces"][0]["owner"], Value::Null);

    for query in ["since=999", "since=x", "within=1,2,3", "within=9,0,0,0"] {
        bob.get(&format!("/v1/realm?{query}")).fails(400, "invalid");
    }
    shard.operator.get("/v1/realm?at=1h&since=1").fails(400, "invalid");
}

#[test]
fn a_read_that_has_not_changed_is_304_and_a_long_one_is_compressed() {
    let sandbox = found(&long_road());
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    for path in ["/v1/realm", "/v1/state/lords/alice", "/v1/standings"] {
        let tag = alice.get(path).headers["etag"].to_str().unwrap().to_owned();
        let again = || alice.request("GET", path, &[("if-none-match", &tag)], "").status;
        assert_eq!(again(), 304, "{path}");
        shard.operator.order(with(grant("alice", 1), "renown", 1));
        assert_eq!(again(), 200, "{path}");
    }
    let coding = |accepted: &str| {
        let heard = alice.request("HEAD", "/v1/rules", &[("accept-encoding", accepted)], "");
        heard.headers.contains_key("content-encoding")
    };
    assert_eq!(["br, GZIP;q=0.5", "gzip;q=0", "identity"].map(coding), [true, false, false]);
    let renown = json!({ "standings/0/renown": 3, "standings/1/renown": 0 });
    assert_eq!(alice.state("standings/*/renown"), renown);
    assert_eq!(alice.state("standings/1"), alice.state("standings")[1]);
}

#[test]
fn a_long_reply_is_sent_again_whole_though_only_the_log_has_it() {
    let (sandbox, order) =
        (found(&long_road()), with(march("P10", json!({ "scout": 1 })), "id", "far"));
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    let first = alice.order(order.clone());
    assert_eq!(first["route"].as_array().unwrap().len(), 10);
    assert_eq!(alice.order(order.clone()), first);
    shard.stop();
    let again = with(order, "by", "alice").to_string();
    assert_eq!(sandbox.feed(&["send", "world"], again).json(), first);
}

#[test]
fn a_lords_news_is_found_behind_any_amount_of_others_and_a_stream_can_have_only_that() {
    let sandbox = found(&long_road());
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    let start = shard.metric("records_total");
    let mut live = alice.follow("own=true&brief=true", &[]);
    let own = alice.order(march("P1", json!({ "scout": 1 })))["seq"].clone();
    let public = shard.operator.order(json!({ "command": "set_speed", "speed": 2 }))["seq"].clone();
    let noise = format!("{}\n", json!({ "by": "bob", "command": "leave_house" })).repeat(4096);
    (0..2).for_each(|_| assert_eq!(shard.operator.post("/v1/batch", &noise).status, 200));

    let page = alice.get("/v1/feed?limit=1").ok();
    assert_eq!((&page["records"][0]["seq"], &page["before"]), (&public, &public));
    assert_eq!(alice.get("/v1/headlines?limit=1").ok()["records"], page["records"]);
    assert_eq!(
        alice.get(&format!("/v1/feed?after={public}")).ok(),
        json!({ "records": [], "before": null })
    );

    let last = alice.order(march("P1", json!({ "scout": 1 })))["seq"].clone();
    let heard = live.through(&last);
    assert!(heard[0]["seq"] == own && heard.iter().all(|record| record["seq"] != public));
    let mut resumed = alice.follow(&format!("own=true&brief=true&after={start}"), &[]);
    assert_eq!(resumed.through(&last), heard);
}

#[test]
fn renown_is_sampled_once_and_a_damaged_sample_is_taken_again() {
    let sandbox = found(&long_road());
    let chart = |shard: &Served| {
        eventually(|| shard.operator.get("/v1/renown").ok()["complete"] == true);
        shard.operator.get("/v1/renown?lords=bob").ok()
    };
    let shard = Served::start(&sandbox, &[]);
    shard.step("90s");
    shard.operator.order(with(grant("bob", 1), "renown", 7));
    shard.step("90s");
    let first = chart(&shard);
    assert_eq!(first["lords"][0]["renown"], json!([0, 0, 7, 7]));
    shard.stop();
    let [kept, damaged] =
        ["60000", "120000"].map(|at| sandbox.path(format!("world/index/{at}.renown")));
    let written = kept.metadata().unwrap().modified().unwrap();
    std::fs::copy(&kept, damaged).unwrap();
    assert_eq!(chart(&Served::start(&sandbox, &[])), first);
    assert_eq!(kept.metadata().unwrap().modified().unwrap(), written);
}
