//! `holdfast send` on a stopped world.

use std::io::Write;

use serde_json::{Value, json};

use super::process::{Process, valley};
use super::rig::*;

pub fn replies(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_line_gets_its_own_reply_in_any_encoding() {
    let gift = r#"{"command":"GRANT","lord":"Alice","gold":5.0}"#;
    let text = format!("\u{feff}{gift}\r\n\r\n{{oops\r\n[]\r\n{{\"command\":\"grnt\"}}\r\n{gift}");
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = valley();
    for bytes in [text.into_bytes(), utf16] {
        let replies = replies(&sandbox.feed(&["send", "w"], bytes).ok());
        let codes: Vec<_> = replies.iter().map(|reply| reply["code"].as_str()).collect();
        assert_eq!(codes, [None, Some("invalid"), Some("invalid"), Some("invalid"), None]);
        let message = replies[3]["message"].as_str().unwrap();
        assert!(message.starts_with("line 5: ") && message.contains("grant"), "{message}");
    }
    assert_eq!(value(&sandbox.path("w"), "lords/alice/gold"), 4 * 5);
}

#[test]
fn a_reply_comes_without_waiting_for_more_input_and_is_readable_by_then() {
    let sandbox = valley();
    let mut send = Process::start(&sandbox, &["send", "w"]);
    let mut lines = send.lines();
    for id in 1..=3 {
        writeln!(send.0.stdin.as_ref().unwrap(), "{}", grant(id)).unwrap();
        assert!(lines.next().unwrap().starts_with(r#"{"ok":true"#));
        assert_eq!(value(&sandbox.path("w"), "lords/alice/gold"), id);
    }
    assert_eq!(send.signal("INT").0, Some(1));
}

#[test]
fn an_id_gets_its_first_reply_again_after_a_restart() {
    let sandbox = valley();
    let refused = json!({ "by": "alice", "command": "recall", "army": "first", "id": "r" });
    let orders = format!("{}\n{refused}\n", grant(1));
    let first = sandbox.feed(&["send", "w"], &orders).ok();
    // The recall would now be accepted, if it were decided again.
    sandbox.feed(&["send", "w"], march().to_string()).ok();
    let before = fingerprint(&sandbox.path("w"));
    assert_eq!(sandbox.feed(&["send", "w"], &orders).ok(), first);
    assert_eq!(sandbox.feed(&["send", "w", "--no-snapshots"], &orders).ok(), first);

    let mut other = grant(1);
    other["gold"] = 2.into();
    assert_eq!(sandbox.feed(&["send", "w"], other.to_string()).json()["code"], "id_reused");
    assert_eq!(fingerprint(&sandbox.path("w")), before);
}

#[test]
fn orders_are_all_sent_even_if_nobody_reads_the_replies() {
    let sandbox = valley();
    sandbox.write("orders", (0..3000).map(|id| format!("{}\n", grant(id))).collect::<String>());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(sandbox.command(&["send", "w", "orders"]).stdout(writer).status().unwrap().success());
    assert_eq!(value(&sandbox.path("w"), "lords/alice/gold"), 3000);
}
