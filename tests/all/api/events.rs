//! The event stream and the feed.

use std::io::Read;

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Served, eventually, found, grant, raid, with};

fn numbers(records: &[Value]) -> Vec<u64> {
    records.iter().map(|record| record["seq"].as_u64().unwrap()).collect()
}

fn grants(count: usize) -> String {
    format!("{}\n", with(grant("bob", 1), "reason", "x".repeat(500))).repeat(count)
}

#[test]
fn a_stream_that_keeps_reconnecting_while_orders_pour_in_has_no_gap_and_no_repeat() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (operator, founded) = (&shard.operator, shard.metric("records_total") as u64);
    let (last, mut unbroken) = (founded + 3 * (40 + 300), operator.follow("after=0", &[]));
    let mut seen = Vec::new();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..3 {
                (0..40).for_each(|_| _ = operator.order(grant("bob", 1)));
                assert_eq!(operator.post("/v1/batch", grants(300)).status, 200);
            }
        });
        while seen.last() != Some(&last) {
            let have = seen.last().copied().unwrap_or(0);
            // A browser that reconnects keeps its first query, and adds the header.
            let stream = operator.follow("after=0", &[("last-event-id", &have.to_string())]);
            seen.extend(numbers(&Vec::from_iter(stream.take(97.min(last - have) as usize))));
        }
    });
    assert_eq!(seen, Vec::from_iter(1..=last));
    assert_eq!(numbers(&unbroken.through(&json!(last))), seen);
    operator.get(&format!("/v1/events?after={}", last + 1)).fails(400, "invalid");
    shard.stop();
    assert_eq!(unbroken.next(), None);
}

#[test]
fn a_lord_hears_what_is_theirs_whether_live_resumed_or_in_the_feed() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (alice, carol) = (shard.lord("alice"), shard.lord("carol"));
    let after = format!("after={}", shard.metric("records_total"));
    let mut live = shard.client("").follow(&format!("token={}", alice.token), &[]);
    let own = alice.order(raid())["seq"].clone();
    let hidden = shard.operator.order(grant("bob", 1))["seq"].clone();
    shard.step("1d");
    let last = shard.operator.order(json!({ "command": "set_speed", "speed": 2 }))["seq"].clone();

    let heard = live.through(&last);
    assert_eq!((&heard[0]["seq"], &heard[0]["order"]["command"]), (&own, &json!("raid")));
    assert!(heard.iter().all(|record| record["seq"] != hidden));
    assert!(heard.iter().flat_map(|r| r["events"].as_array().unwrap()).any(|e| e["battle"] == 1));
    assert_eq!(alice.follow(&after, &[]).through(&last), heard);
    assert_eq!(shard.operator.follow(&format!("{after}&as=alice"), &[]).through(&last), heard);
    assert_eq!(carol.follow(&after, &[]).through(&last).len(), 1);
    alice.get("/v1/events?as=bob").fails(403, "not_yours");

    let (mut paged, mut before) = (Vec::new(), json!(u64::MAX));
    while !before.is_null() {
        let mut page = alice.get(&format!("/v1/feed?limit=2&before={before}")).ok();
        paged.append(page["records"].as_array_mut().unwrap());
        before = page["before"].take();
    }
    paged.reverse();
    assert_eq!(paged, alice.follow("after=0&brief=true", &[]).through(&last));
}

#[test]
fn a_reader_who_stops_reading_is_dropped_while_orders_go_on() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--client-timeout", "2s"]);
    let token = &shard.operator.token;
    let mut idle = shard.connect(format!("GET /v1/events?token={token} HTTP/1.1\r\n\r\n"));
    idle.read_exact(&mut [0; 12]).unwrap();
    assert_eq!(shard.metric("http_streams"), 1.0);
    let mut batches = 0;
    eventually(|| {
        // 5,000 records of over 2 KB fill any socket's buffers.
        if batches < 10 {
            assert_eq!(shard.operator.post("/v1/batch", grants(500)).status, 200);
            batches += 1;
        }
        shard.metric("http_streams") == 0.0
    });
    assert_eq!(shard.operator.state("lords/bob/gold"), 500 + batches * 500);
}
