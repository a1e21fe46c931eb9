//! What happens past each stated limit.

use std::io::Read;

use super::served::{BORDERLANDS, Served, eventually, found, grant};

#[test]
fn a_request_that_is_too_large_is_refused_without_waiting_for_it() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    let padded = |length: usize| format!("{{}}{}", " ".repeat(length - 2));
    alice.post("/v1/commands", padded(256 << 10)).fails(400, "invalid");
    alice.post("/v1/commands", padded((256 << 10) + 1)).fails(413, "too_large");
    shard.operator.post("/v1/commands", padded(10 << 20)).fails(413, "too_large");
    let orders = format!("{}\n", grant("bob", 1)).repeat(4097);
    shard.operator.post("/v1/batch", orders).fails(413, "too_large");
    assert_eq!(shard.operator.state("lords/bob/gold"), 500);

    let head = format!("POST /v1/commands HTTP/1.1\r\nauthorization: bearer {}\r\n", alice.token);
    let promised = shard.exchange(format!("{head}content-length: 9999999999\r\n\r\n"));
    let chunks = format!("8000\r\n{}\r\n", padded(0x8000)).repeat(10);
    let chunked = shard.exchange(format!("{head}transfer-encoding: chunked\r\n\r\n{chunks}"));
    assert!(promised.starts_with("HTTP/1.1 413") && chunked.starts_with("HTTP/1.1 413"));
    let long_head = shard.exchange(format!("{head}x: {}\r\n\r\n", "y".repeat(100 << 10)));
    assert!(long_head.starts_with("HTTP/1.1 431"), "{long_head}");
}

#[test]
fn one_token_past_its_limits_costs_the_others_nothing() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--rate-limit", "1"]);
    let (alice, bob) = (shard.lord("alice"), shard.lord("bob"));
    // At 1 a second, a body of 200 KB spends the next 200 seconds.
    alice.post("/v1/commands", " ".repeat(200 << 10)).fails(400, "invalid");
    let refused = alice.get("/v1/me");
    assert!(refused.headers["retry-after"].to_str().unwrap().parse::<u32>().unwrap() > 100);
    refused.fails(429, "rate_limited");
    bob.get("/v1/me").ok();
    (0..10).for_each(|_| _ = shard.operator.get("/v1/me").ok());
    drop(shard);

    let shard = Served::start(&sandbox, &[]);
    let alice = shard.client(&alice.token);
    let streams: Vec<_> = (0..16).map(|_| alice.follow("", &[])).collect();
    alice.get("/v1/events").fails(429, "too_many_streams");
    shard.client(&bob.token).follow("", &[]);
    drop(streams);
    eventually(|| shard.metric("http_streams") == 0.0);
    alice.follow("", &[]);
}

#[test]
fn a_connection_past_the_limit_is_told_so() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--max-connections", "2", "--client-timeout", "1h"]);
    let held = [shard.connect(""), shard.connect("")];
    shard.client("").get("/healthz").fails(429, "too_many_connections");
    drop(held);
    eventually(|| shard.client("").get("/healthz").status == 200);
}

#[test]
fn a_client_that_is_idle_or_slow_is_hung_up_on() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--client-timeout", "2s"]);
    let head =
        format!("POST /v1/commands HTTP/1.1\r\nauthorization: Bearer {}\r\n", shard.operator.token);
    let clients = [
        (shard.connect(""), ""),
        (shard.connect(&head), ""),
        (
            shard.connect(format!("{head}content-length: 9\r\n\r\n{{")),
            "HTTP/1.1 408 Request Timeout",
        ),
        (shard.connect("GET /healthz HTTP/1.1\r\n\r\n"), "HTTP/1.1 200 OK"),
    ];
    for (mut socket, status) in clients {
        let mut said = String::new();
        socket.read_to_string(&mut said).unwrap();
        assert_eq!(said.lines().next().unwrap_or_default(), status);
    }
}
