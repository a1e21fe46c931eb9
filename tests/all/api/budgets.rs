//! A lord who overdraws a budget is told so, leaves nothing in the log, and costs nobody else.

use std::io::Read;

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Client, Heard, Served, eventually, found, grant, with};

/// It is refused for its length, and a refusal is logged with all of its order.
fn long_march() -> Value {
    json!({ "command": "march", "from": "Ashford", "to": "Birch", "troops": { "scout": 1 },
            "route": vec!["Birch"; 10_000] })
}

fn recruit(village: &str) -> Value {
    json!({ "command": "recruit", "village": village, "troops": { "peasant": 1 } })
}

#[track_caller]
fn is_decided(client: &Client, order: Value) {
    assert!(client.post("/v1/commands", order).json()["seq"].is_u64());
}

/// Asks until the answer is 429, and returns its message.
fn until_limited(mut ask: impl FnMut() -> Heard) -> String {
    let mut message = None;
    eventually(|| {
        let heard = Some(ask()).filter(|heard| heard.status == 429);
        assert!(heard.iter().all(|heard| heard.headers.contains_key("retry-after")));
        message = heard.map(|heard| heard.fails(429, "rate_limited"));
        message.is_some()
    });
    message.unwrap()
}

#[test]
fn a_long_text_and_a_banned_lords_order_get_a_short_answer_and_no_record() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    let before_the_ban = with(recruit("Ashford"), "id", 1);
    let first = alice.post("/v1/commands", &before_the_ban).json();
    let card = |length| json!({ "command": "play_card", "card": "x".repeat(length), "id": length });
    let refused = alice.post("/v1/commands", card(512)).json();
    assert!(refused["seq"].is_u64() && refused["message"].as_str().unwrap().len() < 1000);
    shard.operator.order(json!({ "command": "ban", "lord": "alice" }));

    let records = shard.metric("records_total");
    let long_key = with(recruit("Ashford"), "troops", json!({ "y".repeat(513): 1 }));
    for (order, key) in [(card(513), "card"), (card(260_000), "card"), (long_key, "troops")] {
        let message = alice.post("/v1/commands", order).fails(400, "invalid");
        assert!(message.starts_with(key) && message.len() < 200, "{message}");
    }
    assert!(
        alice.get(&format!("/v1/realm?{}=1", "z".repeat(9000))).fails(400, "invalid").len() <= 1000
    );
    alice.post("/v1/commands", recruit("Ashford")).fails(422, "banned");
    assert_eq!(alice.post("/v1/commands", &before_the_ban).json(), first);
    assert_eq!(shard.metric("records_total"), records);
}

#[test]
fn a_lord_logs_no_more_than_their_budget_whatever_tokens_they_use() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--logging-limit", "1", "--deciding-limit", "0"]);
    let [alice, again, bob] = ["alice", "alice", "bob"].map(|lord| shard.lord(lord));
    let records = shard.metric("records_total");
    assert!(until_limited(|| alice.post("/v1/commands", long_march())).contains("1 MB a day"));
    again.post("/v1/commands", recruit("Ashford")).fails(429, "rate_limited");
    // A quarter of a day's budget is 250,000 bytes, which the fourth order of 80,000 overdraws.
    assert_eq!(shard.metric("records_total"), records + 4.0);
    assert_eq!(shard.metric(r#"limited_total{budget="logging"}"#), 2.0);
    alice.state("lords/alice/gold");
    is_decided(&bob, recruit("Bobton"));
    is_decided(&shard.operator, with(long_march(), "by", "alice"));
}

#[test]
fn time_spent_deciding_and_reading_is_charged_to_whoever_asked() {
    let sandbox = found(BORDERLANDS);
    let lifted = ["--rate-limit=0", "--logging-limit=0"];
    let shard = Served::start(&sandbox, &[&lifted[..], &["--deciding-limit=1"]].concat());
    let [alice, bob] = ["alice", "bob"].map(|lord| shard.lord(lord));
    assert!(until_limited(|| alice.post("/v1/commands", long_march())).contains("to decide"));
    is_decided(&bob, recruit("Bobton"));
    drop(shard);

    let shard = Served::start(&sandbox, &[&lifted[..], &["--reading-limit=1"]].concat());
    let [alice, bob] = [alice, bob].map(|lord| shard.client(&lord.token));
    assert!(until_limited(|| alice.post("/v1/preview", long_march())).contains("reads may take"));
    bob.state("lords/bob/gold");
    is_decided(&alice, recruit("Ashford"));
}

#[test]
fn a_lord_who_keeps_telling_the_realm_loses_only_the_orders_that_do() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--announcement-limit", "4"]);
    shard.operator.order(grant("alice", 100_000));
    let (alice, found) = (shard.lord("alice"), json!({ "command": "found_house", "house": "Din" }));
    // Half a day's budget is two.
    alice.order(found.clone());
    alice.order(json!({ "command": "leave_house" }));
    assert!(
        alice.post("/v1/commands", found).fails(429, "rate_limited").contains("4 orders a day")
    );
    is_decided(&alice, recruit("Ashford"));
}

#[test]
fn neither_a_lord_nor_strangers_can_take_every_connection() {
    let sandbox = found(BORDERLANDS);
    let tokens = ["alice", "bob", "carol"].map(|lord| {
        let order = json!({ "command": "new_token", "lord": lord }).to_string();
        sandbox.feed(&["send", "world"], order).json()["token"].as_str().unwrap().to_owned()
    });
    let limits = ["--max-connections=3", "--connection-limit=2", "--client-timeout=1h"];
    let shard = Served::start(&sandbox, &limits);
    let ask = |token: &str| {
        let request = format!("GET /v1/me HTTP/1.1\r\nauthorization: Bearer {token}\r\n\r\n");
        let (mut socket, mut status) = (shard.connect(request), [0; 12]);
        socket.read_exact(&mut status).unwrap();
        (String::from_utf8_lossy(&status[9..]).into_owned(), socket)
    };
    let mut strangers = [(); 3].map(|()| shard.connect(""));
    let [alice, bob, carol] = tokens.each_ref().map(String::as_str);
    let asked = [alice, alice, alice, bob, carol, &shard.operator.token].map(ask);
    assert_eq!(asked.each_ref().map(|it| &*it.0), ["200", "200", "429", "200", "429", "200"]);
    strangers.iter_mut().for_each(|socket| assert_eq!(socket.read(&mut [0]).unwrap(), 0));
}

#[test]
fn on_a_nearly_full_disk_only_lords_orders_stop() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--disk-reserve", "4000000000"]);
    let alice = shard.lord("alice");
    let refused = alice.post("/v1/commands", recruit("Ashford"));
    assert_eq!(refused.headers["retry-after"], "30");
    refused.fails(503, "disk_low");
    shard.operator.order(grant("alice", 1));
    shard.step("1h");
    assert_eq!(alice.state("lords/alice/gold"), 301);
    assert_eq!(["disk_low", "disk_refusing"].map(|name| shard.metric(name)), [1.0, 1.0]);
    assert!(shard.metric("disk_free_bytes") > 0.0);
}
