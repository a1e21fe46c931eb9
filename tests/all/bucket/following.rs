//! A writer and its followers, over a bucket that is a folder.

use std::fs;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::json;

use super::rig::*;

#[test]
fn a_follower_serves_the_writers_world_to_the_writers_tokens_and_takes_no_order() {
    let rig = Rig::on_disk();
    let early = rig.sandbox.feed(&["send", "a"], new_token().to_string()).json();
    let writer = rig.writer("a", &[]);
    let (operator, follower) = (rig.operator("a"), rig.start(&["follow", "URL", "b"]));
    let events = format!("{}/v1/events?token={operator}", follower.url);
    let stream = agent(Duration::from_secs(60)).get(events).call().unwrap();

    let seq = writer.order(&operator, grant(7))["seq"].clone();
    let mut lines = BufReader::new(stream.into_body().into_reader()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == format!("id: {seq}")));
    drop(lines);
    let late = token_in(&writer.order(&operator, new_token()));
    eventually(|| follower.gold(&late) == 7);
    for token in [token_in(&early), operator.clone(), rig.operator("b")] {
        assert_eq!(follower.gold(&token), 7);
    }
    assert_eq!(rig.gold_in("b"), 7);

    for (path, body) in
        [("/v1/commands", grant(1)), ("/v1/batch", grant(1)), ("/v1/step", json!({}))]
    {
        let (status, fault) = follower.ask(&operator, path, Some(&body));
        assert_eq!((status, &fault["code"]), (503, &json!("follower")), "{fault}");
    }
    rig.sandbox.feed(&["send", "b"], grant(1).to_string()).fails(2, &["only follows"]);
    assert!(writer.is_writer() && !follower.is_writer());
    assert_eq!((writer.role(), follower.role()), (json!("writer"), json!("follower")));
    assert_eq!(follower.get("", "/healthz?for=reads").0, 200);
    assert_eq!(follower.metric(&operator, "bucket_epoch"), 1.0);
    assert_eq!(follower.metric(&operator, r#"role{role="follower"}"#), 1.0);
    assert_eq!(writer.metric(&operator, "bucket_lag_seconds"), 0.0);

    writer.order(&operator, json!({ "command": "revoke_tokens", "lord": "alice" }));
    let replaced = token_in(&writer.order(&operator, json!({ "command": "new_operator_token" })));
    eventually(|| follower.gold(&replaced) == 7);
    for token in [late, operator, rig.operator("b")] {
        assert_eq!(follower.get(&token, "/v1/me").0, 401);
    }
    writer.stop();
    follower.stop();
    assert_eq!(rig.chain("a"), rig.chain("b"));
}

#[test]
fn a_clean_stop_hands_over_at_once_with_ids_and_tokens() {
    let rig = Rig::on_disk();
    let writer = rig.writer("a", &[]);
    let operator = rig.operator("a");
    let alice = token_in(&writer.order(&operator, new_token()));
    let first = writer.order(&operator, grant(5));
    let standby = rig.start(&["follow", "URL", "b", "--take-over-after", "1h"]);
    writer.stop();
    eventually(|| standby.is_writer());
    assert_eq!(standby.order(&operator, grant(5)), first);
    rig.sandbox.feed(&["send", "b"], grant(2).to_string()).ok();
    assert_eq!(standby.gold(&alice), 7);

    // The old writer is started as before, and finds its place taken.
    let old = rig.writer("a", &[]);
    assert_eq!((old.role(), old.gold(&alice)), (json!("standby"), json!(7)));
    assert_eq!(standby.metric(&operator, "bucket_epoch"), 2.0);
}

#[test]
fn invitations_their_uses_and_revocations_outlive_the_writers_machine() {
    let rig = Rig::on_disk();
    let early = rig.sandbox.run(&["invite", "a", "--json"]).json();
    let writer = rig.writer("a", &[]);
    let (operator, standby) = (rig.operator("a"), rig.standby("b"));
    let post = |to: &Node, token: &str, path: &str, body| to.ask(token, path, Some(&body));
    let join = |to: &Node, by: &serde_json::Value, lord: &str| {
        post(to, "", "/v1/join", json!({ "invitation": by["invitation"], "lord": lord }))
    };
    let two = post(&writer, &operator, "/v1/invitations", json!({ "uses": 2 })).1;
    let ann = token_in(&join(&writer, &two, "ann").1);
    let id = writer.get(&ann, "/v1/tokens").1["tokens"][0]["id"].take();
    for (path, id) in [("tokens", &id), ("invitations", &early["id"])] {
        let token = if path == "tokens" { &ann } else { &operator };
        let route = format!("/v1/{path}/{}/revoke", id.as_str().unwrap());
        assert_eq!(post(&writer, token, &route, json!({})).0, 200);
    }
    let follower = rig.start(&["follow", "URL", "c"]);
    assert_eq!(join(&follower, &two, "ben").1["code"], "follower");
    assert_eq!(post(&follower, &operator, "/v1/invitations", json!({})).1["code"], "follower");
    drop(writer);

    eventually(|| standby.is_writer());
    assert_eq!(standby.get(&ann, "/v1/me").1["reason"], "revoked");
    assert_eq!(join(&standby, &early, "ben").1["code"], "invitation_revoked");
    assert_eq!(join(&standby, &two, "ben").0, 200);
    assert_eq!(join(&standby, &two, "cat").1["code"], "invitation_used_up");
    rig.run(&["restore", "URL", "d"]).ok();
    let restored = rig.sandbox.run(&["invite", "d", "--list", "--json"]).json();
    assert_eq!(restored, standby.get(&operator, "/v1/invitations").1);
}

#[test]
fn while_the_bucket_is_away_orders_get_503_and_nothing_new_is_shown() {
    let rig = Rig::on_disk();
    let writer = rig.writer("a", &[]);
    let (operator, here, away) =
        (rig.operator("a"), rig.sandbox.path("bucket"), rig.sandbox.path("away"));
    writer.order(&operator, grant(1));
    fs::rename(&here, &away).unwrap();
    for gold in [10, 100] {
        let (status, fault) = writer.ask(&operator, "/v1/commands", Some(&grant(gold)));
        assert_eq!((status, &fault["code"]), (503, &json!("bucket_away")), "{fault}");
    }
    assert!(!writer.is_writer() && !here.exists());
    assert_eq!((writer.gold(&operator), rig.gold_in("a")), (json!(1), json!(1)));
    assert_eq!(writer.metric(&operator, "bucket_away"), 1.0);

    fs::rename(&away, &here).unwrap();
    eventually(|| writer.is_writer());
    writer.order(&operator, grant(10));
    assert_eq!(writer.gold(&operator), 11);

    fs::rename(&here, &away).unwrap();
    let mut writer = writer;
    writer.signal("TERM");
    assert_eq!(writer.wait(), Some(2));
    assert!(writer.said().contains("did not hand over"), "{}", writer.said());
    rig.run(&["run", "a", "--replicate", "URL", "--listen=0"])
        .fails(2, &["is now empty", "mounted"]);
}

#[test]
fn what_was_played_without_the_bucket_is_uploaded_or_else_set_aside() {
    let rig = Rig::on_disk();
    rig.writer("a", &[]).stop();
    let sent = rig.sandbox.feed(&["send", "a"], grant(1).to_string());
    assert!(sent.stderr.contains("run --replicate"), "{sent:?}");
    let (writer, operator) = (rig.writer("a", &["--ack", "local"]), rig.operator("a"));
    let standby = rig.standby("b");
    assert_eq!(standby.gold(&operator), 1);
    assert!(writer.said().contains("up to 2s of answered orders"), "{}", writer.said());

    writer.stop();
    eventually(|| standby.is_writer());
    standby.order(&operator, grant(10));
    let orders = format!("{}\n{}", grant(100), new_token());
    let replies = rig.sandbox.feed(&["send", "a"], orders).ok();
    let void = token_in(&replies.lines().last().unwrap().parse().unwrap());
    let old = rig.writer("a", &[]);
    assert!(old.said().contains("set aside"), "{}", old.said());
    assert_eq!((old.gold(&operator), old.get(&void, "/v1/me").0), (json!(11), 401));
    assert_eq!(rig.gold_in("a/set-aside/1"), 101);
}

#[test]
fn an_operators_token_that_has_left_its_file_is_void_on_followers_too() {
    let rig = Rig::on_disk();
    rig.writer("a", &[]).stop();
    let (old, follower) = (rig.operator("a"), rig.start(&["follow", "URL", "b"]));
    assert_eq!(follower.gold(&old), 0);
    fs::remove_file(rig.sandbox.path("a/operator.token")).unwrap();
    let writer = rig.writer("a", &[]);
    eventually(|| follower.gold(&rig.operator("a")) == 0);
    assert_eq!([&writer, &follower].map(|node| node.get(&old, "/v1/me").0), [401, 401]);
}
