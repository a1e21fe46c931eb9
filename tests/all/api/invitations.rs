//! Getting in by an invitation.

use std::fs;

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Heard, Served, eventually, found, with};
use crate::binary::Sandbox;

/// Alice, and land for eight more lords.
const FRONTIER: &str = r#"
[provinces]
Ash = { owner = "alice", links = ["A", "B", "C", "D", "E", "F", "G", "H"] }
A = {}
B = {}
C = {}
D = {}
E = {}
F = {}
G = {}
H = {}
[lords]
alice = {}
[villages]
Ashford = { lord = "alice", province = "Ash" }
"#;

fn invite(shard: &Served, terms: Value) -> Value {
    shard.operator.post("/v1/invitations", terms).ok()
}

fn newcomer(invitation: &Value, lord: &str) -> Value {
    json!({ "invitation": invitation["invitation"], "lord": lord })
}

fn join(shard: &Served, invitation: &Value, lord: &str) -> Heard {
    shard.client("").post("/v1/join", newcomer(invitation, lord))
}

fn check(shard: &Served, invitation: &Value) -> Heard {
    shard.client("").post("/v1/join/check", json!({ "invitation": invitation["invitation"] }))
}

fn first_listed(shard: &Served) -> Value {
    shard.operator.get("/v1/invitations").ok()["invitations"][0].take()
}

/// Leaves out of the stored facts those of these kinds.
fn forget(sandbox: &Sandbox, dir: &str, kinds: &[&str]) {
    for file in ["tokens", "tokens.twin"].map(|name| format!("{dir}/{name}")) {
        let text = fs::read_to_string(sandbox.path(&file)).unwrap();
        let is_kept =
            |line: &&str| !kinds.iter().any(|it| line.starts_with(&format!("{{\"{it}\"")));
        let kept = Vec::from_iter(text.lines().filter(is_kept));
        assert!(kept.len() < text.lines().count());
        sandbox.write(&file, kept.join("\n"));
    }
}

#[test]
fn an_invitation_lets_in_as_many_as_it_has_uses_until_it_expires_or_is_revoked() {
    let sandbox = found(FRONTIER);
    let shard = Served::start(&sandbox, &[]);
    let (two, brief) =
        (invite(&shard, json!({ "uses": 2 })), invite(&shard, json!({ "expires_in": "1s" })));
    assert_eq!(two["link"], format!("/#invitation={}", two["invitation"].as_str().unwrap()));
    let seq = shard.operator.get("/v1/time").ok()["seq"].take();
    join(&shard, &two, "ALICE").fails(422, "name_taken");
    join(&shard, &two, " padded").fails(422, "invalid");
    join(&shard, &two, "a/b").fails(400, "invalid");
    let stranger = shard.client("");
    stranger.post("/v1/join", with(newcomer(&two, "zed"), "bot", true)).fails(400, "invalid");
    stranger.post("/v1/join", with(newcomer(&two, "zed"), "id", "1")).fails(400, "invalid");
    stranger.post("/v1/join", " ".repeat(5000)).fails(413, "too_large");
    join(&shard, &json!({ "invitation": two["id"] }), "zed").fails(404, "unknown_invitation");
    assert_eq!(shard.operator.get("/v1/time").ok()["seq"], seq);
    assert_eq!(check(&shard, &two).ok(), json!({ "uses_left": 2, "expires": two["expires"] }));

    let zoe = shard.client(join(&shard, &two, "Zoë").ok()["token"].as_str().unwrap());
    assert_eq!(zoe.get("/v1/me").ok()["lord"], "Zoë");
    zoe.post("/v1/invitations", "{}").fails(403, "not_yours");
    zoe.get("/v1/invitations").fails(403, "not_yours");
    join(&shard, &two, "yan").ok();
    join(&shard, &two, "xia").fails(410, "invitation_used_up");
    let listed = first_listed(&shard);
    assert_eq!((&listed["lords"], &listed["state"]), (&json!(["Zoë", "yan"]), &json!("used_up")));

    let withdrawn = invite(&shard, json!({}));
    let route = format!("/v1/invitations/{}/revoke", withdrawn["id"].as_str().unwrap());
    zoe.post(&route, "").fails(403, "not_yours");
    assert_eq!(shard.operator.post(&route, "").ok()["state"], "revoked");
    for terms in [json!({ "uses": 0 }), json!({ "expires_in": "2y" }), json!({ "note": "a\nb" })] {
        shard.operator.post("/v1/invitations", terms).fails(400, "invalid");
    }
    drop(shard);

    let shard = Served::start(&sandbox, &["--join-limit", "0"]);
    join(&shard, &two, "xia").fails(410, "invitation_used_up");
    join(&shard, &withdrawn, "xia").fails(410, "invitation_revoked");
    eventually(|| check(&shard, &brief).status != 200);
    join(&shard, &brief, "xia").fails(410, "invitation_expired");
    let stored = fs::read_to_string(sandbox.path("world/tokens")).unwrap()
        + &sandbox.run(&["export", "world"]).ok();
    assert!(!stored.contains(two["invitation"].as_str().unwrap()) && !stored.contains(&zoe.token));
}

#[test]
fn a_crowd_gets_no_more_lords_than_there_are_uses() {
    let sandbox = found(FRONTIER);
    let shard = Served::start(&sandbox, &[]);
    let three = invite(&shard, json!({ "uses": 3 }));
    let names = ["ann", "ann", "ann", "ben", "ben", "cat", "dan", "eve", "fay", "gus"];
    let statuses = std::thread::scope(|scope| {
        names
            .map(|name| scope.spawn(|| join(&shard, &three, name).status))
            .map(|it| it.join().unwrap())
    });
    assert_eq!(statuses.iter().filter(|status| **status == 200).count(), 3, "{statuses:?}");
    assert_eq!(shard.operator.state("lords").as_object().unwrap().len(), 1 + 3);
    assert_eq!(first_listed(&shard)["uses_left"], 0);
}

#[test]
fn a_use_is_spent_exactly_if_its_lord_was_made_wherever_a_crash_falls() {
    let sandbox = found(FRONTIER);
    let one = sandbox.run(&["invite", "world", "--json"]).json();
    sandbox.run(&["backup", "world", "before"]).ok();
    let request = with(newcomer(&one, "zed"), "id", "known-only-to-this-page");
    Served::start(&sandbox, &[]).client("").post("/v1/join", &request).ok();

    // The claim was recorded, and the order was never committed.
    fs::copy(sandbox.path("world/tokens"), sandbox.path("before/tokens")).unwrap();
    fs::copy(sandbox.path("world/tokens"), sandbox.path("before/tokens.twin")).unwrap();
    forget(&sandbox, "before", &["use", "hash"]);
    let shard = Served::start_on(&sandbox, "before", &[]);
    shard.operator.order(json!({ "command": "join", "lord": "zed" }));
    assert_eq!(check(&shard, &one).ok()["uses_left"], 1);
    shard.client("").post("/v1/join", &request).fails(422, "name_taken");
    join(&shard, &one, "yan").ok();

    // The order was committed, and nothing after it.
    forget(&sandbox, "world", &["use", "hash"]);
    let shard = Served::start(&sandbox, &[]);
    join(&shard, &one, "yan").fails(410, "invitation_used_up");
    let (stranger, guess) =
        (shard.client(""), with(request.clone(), "id", "a-guess-at-what-it-was"));
    stranger.post("/v1/join", guess).fails(410, "invitation_used_up");
    let again = stranger.post("/v1/join", &request).ok();
    assert_eq!(shard.client(again["token"].as_str().unwrap()).get("/v1/me").ok()["lord"], "zed");
    assert_eq!(first_listed(&shard)["lords"], json!(["zed"]));
    shard.operator.order(json!({ "command": "revoke_tokens", "lord": "zed" }));
    stranger.post("/v1/join", &request).fails(401, "unauthorized");
}

#[test]
fn joining_is_limited_in_rate_and_wrong_guesses_keep_nobody_out() {
    let sandbox = found(FRONTIER);
    let shard = Served::start(&sandbox, &["--join-limit", "1"]);
    let [busy, other] = [(); 2].map(|()| invite(&shard, json!({ "uses": 5 })));
    let guess = json!({ "invitation": "guess" });
    join(&shard, &guess, "ann").fails(404, "unknown_invitation");
    join(&shard, &guess, "ann").fails(429, "rate_limited");
    join(&shard, &busy, "alice").fails(422, "name_taken");
    join(&shard, &busy, "alice").fails(429, "rate_limited");
    join(&shard, &busy, "ann").ok();
    join(&shard, &busy, "ben").fails(429, "rate_limited");
    join(&shard, &other, "ben").ok();
    assert_eq!(check(&shard, &busy).ok()["uses_left"], 4);
}

#[test]
fn a_full_world_or_a_full_server_spends_no_use() {
    let sandbox = found(BORDERLANDS);
    let one = sandbox.run(&["invite", "world", "--uses", "9", "--json"]).json();
    let shard = Served::start(&sandbox, &["--max-connections", "2", "--client-timeout", "1h"]);
    let held = [shard.connect(""), shard.connect("")];
    join(&shard, &one, "ann").fails(429, "too_many_connections");
    drop(held);
    eventually(|| check(&shard, &one).status == 200);
    let stranger = shard.client("");
    let mut heard = (0..9).map(|it| stranger.post("/v1/join", newcomer(&one, &"x".repeat(it + 1))));
    heard.find(|heard| heard.status != 200).unwrap().fails(422, "world_full");
    let joined = shard.operator.state("lords").as_object().unwrap().len() - 3;
    assert_eq!(first_listed(&shard)["uses_left"], 9 - joined);
    assert!(!first_listed(&shard)["lords"].to_string().contains("ann"));
}

#[test]
fn the_command_line_invites_to_a_running_or_stopped_world_and_a_backup_keeps_the_count() {
    let sandbox = found(FRONTIER);
    let link = sandbox.run(&["invite", "world", "--uses=2", "--url=https://play.example/"]).ok();
    let secret = link.trim().strip_prefix("https://play.example/#invitation=").unwrap();
    let (two, shard) = (json!({ "invitation": secret }), Served::start(&sandbox, &[]));
    join(&shard, &two, "ann").ok();
    let other = sandbox.run(&["invite", "world", "--note", "the forum", "--json"]).json();
    assert!(other["link"].as_str().unwrap().starts_with(&format!("{}/#invitation=", shard.url)));
    sandbox.run(&["invite", "world", "--revoke", other["id"].as_str().unwrap()]).ok();
    sandbox.run(&["invite", "world", "--revoke", "abc"]).fails(2, &["no invitation \"abc\""]);
    let list = sandbox.run(&["invite", "world", "--list"]).ok();
    assert!(["1 of 2", "ann", "revoked", "the forum"].iter().all(|it| list.contains(it)), "{list}");
    sandbox.run(&["backup", "world", "backup"]).ok();
    join(&shard, &two, "ben").ok();

    assert_eq!(sandbox.run(&["invite", "backup", "--list"]).ok(), list);
    let copy = Served::start_on(&sandbox, "backup", &[]);
    join(&copy, &other, "cat").fails(410, "invitation_revoked");
    join(&copy, &two, "cat").ok();
    join(&copy, &two, "dan").fails(410, "invitation_used_up");
}
