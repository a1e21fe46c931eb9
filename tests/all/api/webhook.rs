//! `run --webhook`, against a server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Served, eventually, found, grant, raid};

struct Receiver(TcpListener);

/// A request that has not been answered yet.
struct Posted {
    body: Value,
    socket: TcpStream,
}

impl Receiver {
    fn new() -> Receiver {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Receiver(listener)
    }

    fn url(&self) -> String {
        format!("http://{}/hooks/hush", self.0.local_addr().unwrap())
    }

    fn next(&self) -> Posted {
        let mut accepted = None;
        eventually(|| {
            accepted = self.0.accept().ok();
            accepted.is_some()
        });
        let socket = accepted.unwrap().0;
        socket.set_nonblocking(false).unwrap();
        let mut reader = BufReader::new(&socket);
        let lines = reader.by_ref().lines().map(Result::unwrap);
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        assert_eq!(head[0], "POST /hooks/hush HTTP/1.1");
        assert!(head.contains(&"content-type: application/json".into()), "{head:?}");
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let body = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
        Posted { body, socket }
    }
}

impl Posted {
    fn answer(mut self, status: u16) -> Value {
        let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: 0\r\n\r\n");
        self.socket.write_all(head.as_bytes()).unwrap();
        self.body
    }
}

/// Orders of Alice's that the whole realm is told of: each founds or ends a house.
fn announcements(houses: std::ops::Range<u32>) -> String {
    let found = |it| json!({ "by": "alice", "command": "found_house", "house": format!("H{it}") });
    let leave = json!({ "by": "alice", "command": "leave_house" });
    houses.map(|it| format!("{}\n{leave}\n", found(it))).collect()
}

#[test]
fn public_headlines_are_posted_and_tried_again_unless_they_are_refused() {
    let (sandbox, receiver) = (found(BORDERLANDS), Receiver::new());
    let shard = Served::start(&sandbox, &["--webhook", &receiver.url()]);
    let (alice, carol) = (shard.lord("alice"), shard.lord("carol"));
    shard.operator.order(grant("alice", 1));
    alice.order(raid());
    let founded = alice.order(json!({ "command": "found_house", "house": "Oak" }));

    let first = receiver.next().body;
    assert_eq!(first["records"][0]["seq"], founded["seq"]);
    let headlines = carol.get("/v1/headlines?limit=1").ok();
    assert_eq!(first, json!({ "records": headlines["records"], "skipped": false }));
    for status in [503, 429, 400] {
        assert_eq!(receiver.next().answer(status), first);
    }

    // The battle is between Alice and Bob, and the hook hears no more of it than Carol does.
    shard.step("1d");
    assert_eq!(alice.get("/v1/reports").ok()["reports"].as_array().unwrap().len(), 1);
    let last = alice.order(json!({ "command": "leave_house" }))["seq"].take();
    let mut posted = Vec::<Value>::new();
    while posted.last().is_none_or(|record| record["seq"] != last) {
        let body = receiver.next().answer(204);
        assert_eq!(body["skipped"], posted.is_empty());
        posted.extend(body["records"].as_array().unwrap().clone());
    }
    let heard = carol.get(&format!("/v1/feed?after={}", founded["seq"])).ok()["records"].take();
    assert!(posted.iter().all(|record| heard.as_array().unwrap().contains(record)), "{posted:?}");
    shard.stop();
}

#[test]
fn a_server_that_hangs_holds_up_no_order_and_then_gets_the_latest_thousand() {
    let (sandbox, receiver) = (found(BORDERLANDS), Receiver::new());
    let shard = Served::start(&sandbox, &["--webhook", &receiver.url()]);
    shard.operator.order(json!({ "by": "bob", "command": "found_house", "house": "Oak" }));
    let hanging = receiver.next();
    let replies = shard.operator.post("/v1/batch", announcements(0..700)).text;
    assert_eq!(replies.matches(r#""ok":true"#).count(), 1400);
    let last = shard.operator.get("/v1/time").ok()["seq"].take();
    drop(hanging);

    let (mut seqs, mut has_skipped) = (Vec::new(), false);
    while seqs.last() != last.as_u64().as_ref() {
        let body = receiver.next().answer(200);
        has_skipped |= body["skipped"] == true;
        seqs.extend(
            body["records"].as_array().unwrap().iter().map(|it| it["seq"].as_u64().unwrap()),
        );
    }
    assert!(
        has_skipped && seqs.is_sorted() && (1001..1401).contains(&seqs.len()),
        "{}",
        seqs.len()
    );
}

#[test]
fn a_url_that_will_not_do_is_refused_and_not_repeated() {
    let sandbox = crate::binary::Sandbox::new();
    let ran = sandbox.run(&["run", "world", "--listen=0", "--webhook", "ftp://127.0.0.1/hush"]);
    assert!(!ran.stderr.contains("hush") && !sandbox.path("world").exists());
    ran.fails(2, &["--webhook"]);
}
