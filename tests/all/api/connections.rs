//! What proxies, browsers and plain sockets do.

use std::io::{BufRead, BufReader, Read};
use std::net::Shutdown;

use super::served::{BORDERLANDS, Served, found, grant};

#[test]
fn a_client_who_closes_their_side_gets_the_reply() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (order, token) = (r#"{"command":"new_token","lord":"bob"}"#, &shard.operator.token);
    let head = format!("authorization: Bearer {token}\r\ncontent-length: {}", order.len());
    for _ in 0..20 {
        let mut socket =
            shard.connect(format!("POST /v1/commands HTTP/1.1\r\n{head}\r\n\r\n{order}"));
        socket.shutdown(Shutdown::Write).unwrap();
        let mut said = String::new();
        socket.read_to_string(&mut said).unwrap();
        assert!(said.starts_with("HTTP/1.1 200") && said.contains(r#""token":"#), "{said}");
    }
}

#[test]
fn a_stream_opens_with_the_id_to_resume_from() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let alice = shard.lord("alice");
    let seq = alice.get("/v1/time").ok()["seq"].take();
    let opening = |token: &str, query: &str| {
        let socket = shard.connect(format!("GET /v1/events?token={token}{query} HTTP/1.0\r\n\r\n"));
        let mut lines = BufReader::new(socket).lines().map(Result::unwrap);
        lines.find(String::is_empty);
        Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n")
    };
    for token in [&alice.token, &shard.operator.token] {
        assert_eq!(opening(token, ""), format!("id: {seq}"));
        assert_eq!(opening(token, "&after=1"), "id: 1");
        let heartbeat = format!("event: heartbeat\nid: {seq}\ndata: {{\"seq\":{seq}}}");
        assert_eq!(opening(token, "&heartbeat=true"), heartbeat);
    }
    let missed = shard.operator.order(grant("alice", 1));
    let resumed = alice.follow("", &[("last-event-id", &seq.to_string())]).next().unwrap();
    assert_eq!(resumed["seq"], missed["seq"]);
}

#[test]
fn a_tag_is_matched_however_a_proxy_writes_it_and_a_head_has_its_stated_limit() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    for path in ["/v1/map", "/", "/v1/openapi.json"] {
        let weak = shard.operator.get(path).headers["etag"].to_str().unwrap().to_owned();
        let listed = format!("\"other\", {weak}");
        for (tag, status) in
            [(&*weak, 304), (&weak[2..], 304), (&listed, 304), ("W/\"other\"", 200)]
        {
            let heard = shard.operator.request("GET", path, &[("if-none-match", tag)], "");
            assert_eq!(heard.status, status, "{path} with {tag}");
        }
    }
    for (kib, status) in [(31, 200), (33, 431), (40, 431)] {
        let padding = "y".repeat(kib << 10);
        for head in [format!(" HTTP/1.0\r\nx: {padding}"), format!("?{padding} HTTP/1.0")] {
            let said = shard.exchange(format!("GET /healthz{head}\r\n\r\n"));
            assert_eq!(said[9..12], status.to_string(), "{kib} KiB");
        }
    }
}

#[test]
fn a_page_can_read_when_to_retry_at_the_limit_of_connections() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &["--max-connections", "1", "--client-timeout", "1h"]);
    let (_held, page) = (shard.connect(""), shard.client(""));
    let origin = [("origin", "https://game.example")];
    let preflight = page.request("OPTIONS", "/v1/me", &origin, "");
    let refused = page.request("GET", "/v1/me", &origin, "");
    assert_eq!((preflight.status, refused.status), (204, 429));
    assert_eq!(preflight.headers["access-control-allow-origin"], "*");
    assert_eq!(refused.headers["access-control-expose-headers"], "*");
    assert_eq!(refused.headers["retry-after"], "3");
}
