//! Orders over HTTP, and through `send` to a running shard.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Served, found, grant, raid, with};
use crate::binary::Sandbox;

#[test]
fn run_prints_its_address_and_a_link_that_signs_the_operator_in() {
    let sandbox = found(BORDERLANDS);
    let mut run = sandbox.command(&["run", "world", "--listen", "0"]);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let lines: Vec<_> = lines.take(2).map(Result::unwrap).collect();
    let again = sandbox.run(&["run", "world"]);
    let same_port = sandbox.run(&["run", "other", "--listen", &lines[0]]);
    child.kill().and_then(|()| child.wait()).unwrap();

    let token = std::fs::read_to_string(sandbox.path("world/operator.token")).unwrap();
    assert!(lines[0].starts_with("http://127.0.0.1:"), "{lines:?}");
    assert!(lines[1].ends_with(&format!("{}/#token={}", lines[0], token.trim())), "{lines:?}");
    again.fails(2, &["already running", &lines[0]]);
    same_port.fails(2, &["cannot listen", "--listen"]);
    assert!(!sandbox.path("other").exists());
}

#[test]
fn a_lords_token_gives_their_orders_and_nobody_elses() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (alice, bob) = (shard.lord("alice"), shard.lord("bob"));
    bob.post("/v1/commands", raid()).fails(403, "not_yours");
    bob.post("/v1/commands", with(raid(), "by", "alice")).fails(403, "not_yours");
    bob.post("/v1/preview", with(raid(), "by", "alice")).fails(403, "not_yours");
    bob.post("/v1/commands", grant("bob", 1)).fails(403, "not_yours");
    bob.post("/v1/commands", with(grant("bob", 1), "by", Value::Null)).fails(403, "not_yours");
    bob.post("/v1/batch", grant("bob", 1)).fails(403, "not_yours");
    bob.post("/v1/step", "").fails(403, "not_yours");
    assert_eq!(bob.state("lords/bob/gold"), 500);
    alice.post("/v1/commands", with(raid(), "target", "Nowhere")).fails(422, "unknown_name");

    let before = alice.get("/v1/time").ok()["seq"].as_u64().unwrap();
    let preview = alice.post("/v1/preview", raid()).ok();
    let refused =
        alice.post("/v1/preview", with(raid(), "troops", json!({ "knight": 1, "captain": 1 })));
    assert_eq!(refused.ok()["code"], "not_enough_troops");
    let reply = alice.order(with(raid(), "by", "ALICE"));
    assert_eq!(reply["seq"], before + 1);
    assert!(preview["arrives"].is_u64() && preview["arrives"] == reply["arrives"], "{preview}");
    assert_eq!(alice.state("villages/Ashford/troops/swordsman"), 60 - 40);
}

#[test]
fn every_order_that_was_answered_survives_a_kill_and_none_is_done_twice() {
    let sandbox = found(BORDERLANDS);
    let give_all = |shard: &Served| -> Vec<Value> {
        let give = |client: u64| {
            let each =
                |n| shard.operator.order(with(grant("carol", 1), "id", format!("{client}-{n}")));
            (0..10).map(each).collect()
        };
        std::thread::scope(|scope| {
            let clients: Vec<_> = (0..8).map(|client| scope.spawn(move || give(client))).collect();
            clients.into_iter().map(|client| client.join().unwrap()).collect()
        })
    };
    let first = give_all(&Served::start(&sandbox, &[]));
    let shard = Served::start(&sandbox, &[]);
    assert_eq!(shard.operator.state("lords/carol/gold"), 8 * 10);
    assert_eq!(give_all(&shard), first);
    assert_eq!(shard.operator.state("lords/carol/gold"), 8 * 10);
    shard.stop();
}

#[test]
fn a_malformed_order_is_told_why_and_is_not_logged() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let before = shard.metric("records_total");
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for (body, cause) in [
        ("", "needs a \"command\""),
        ("{\"command\":", "not valid JSON"),
        ("[]", "a JSON object"),
        (r#"{"command":"grnt"}"#, "did you mean \"grant\""),
        (r#"{"command":"grant","lord":"bob","gold":-1}"#, "gold"),
        (&deep, "nested more than 32 deep"),
    ] {
        let message = shard.operator.post("/v1/commands", body).fails(400, "invalid");
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(shard.metric("records_total"), before);
    shard.operator.post("/v1/commands", format!("\u{feff}{}\r\n", grant("bob", 1))).ok();
}

#[test]
fn send_gets_the_same_replies_from_a_running_shard_as_from_a_stopped_one() {
    let mut input =
        format!("{}\r\n\n\nnot json\n{}\n", with(raid(), "by", "alice"), grant("nobody", 1))
            .into_bytes();
    input.extend(b"\xff\n{\0}\n");
    (0..5000).for_each(|n| writeln!(input, "{}", with(grant("bob", 1), "id", n % 4999)).unwrap());
    input.extend(b"{}");
    let send = |sandbox: &Sandbox| sandbox.feed(&["send", "world"], &input).ok();

    let (stopped, running) = (found(BORDERLANDS), found(BORDERLANDS));
    let shard = Served::start(&running, &[]);
    let replies = send(&running);
    assert!(replies == send(&stopped), "{replies}");
    // Seven lines, two of them blank, come before the grants, and one after.
    assert_eq!(replies.lines().count(), 5 + 5000 + 1);
    assert!(replies.lines().last().unwrap().contains("line 5008:"));
    assert!(shard.metric("commit_seconds_count") < 100.0);
}

#[test]
fn send_answers_each_line_as_it_comes_and_says_so_when_the_shard_dies() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let mut send = sandbox.command(&["send", "world"]);
    let send = send.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut send = send.spawn().unwrap();
    let mut orders = send.stdin.take().unwrap();
    let mut replies = BufReader::new(send.stdout.take().unwrap()).lines();
    for order in [json!({ "command": "new_operator_token" }), grant("bob", 1)] {
        writeln!(orders, "{order}").unwrap();
        assert!(replies.next().unwrap().unwrap().starts_with(r#"{"ok":true"#));
    }
    drop(shard);
    writeln!(orders, "{}", grant("bob", 1)).unwrap();
    let ended = send.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8(ended.stderr).unwrap().contains("from line 3 on"));

    // The address that the killed shard left behind is not believed.
    assert!(sandbox.path("world/address").exists());
    assert_eq!(sandbox.feed(&["send", "world"], grant("bob", 1).to_string()).json()["ok"], true);
}
