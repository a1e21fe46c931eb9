//! A lord's own tokens.

use serde_json::{Value, json};

use super::served::{BORDERLANDS, Client, Heard, Served, found};

fn link(lord: &Client) -> Value {
    lord.post("/v1/devices/link", "").ok()["device"].take()
}

fn sign_in(shard: &Served, device: &Value) -> Heard {
    shard.client("").post("/v1/devices/sign_in", json!({ "device": device, "label": " Phone " }))
}

fn revoking(token: &Value) -> String {
    format!("/v1/tokens/{}/revoke", token["id"].as_str().unwrap())
}

fn reason(client: &Client) -> Value {
    let heard = client.get("/v1/me");
    let reason = heard.json()["reason"].take();
    heard.fails(401, "unauthorized");
    reason
}

#[test]
fn a_link_signs_one_device_in_and_a_lord_revokes_only_their_own_tokens() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (desk, bob) = (shard.lord("alice"), shard.lord("bob"));
    let (replaced, device) = (link(&desk), link(&desk));
    assert_eq!(reason(&shard.client(device.as_str().unwrap())), "unknown");
    sign_in(&shard, &replaced).fails(404, "unknown_link");
    let phone = shard.client(sign_in(&shard, &device).ok()["token"].as_str().unwrap());
    sign_in(&shard, &device).fails(404, "unknown_link");
    assert_eq!(phone.get("/v1/me").ok()["lord"], "alice");

    let tokens = desk.get("/v1/tokens").ok()["tokens"].take();
    let shown = tokens.as_array().unwrap().iter().map(|it| json!([it["label"], it["current"]]));
    assert_eq!(Value::from_iter(shown), json!([[null, true], ["Phone", false]]));
    bob.get("/v1/tokens?as=alice").fails(403, "not_yours");
    bob.post(&revoking(&tokens[1]), "").fails(404, "not_found");
    assert_eq!(shard.operator.get("/v1/tokens?as=alice").ok()["tokens"][1], tokens[1]);

    let (mut stream, made_by_the_thief) = (phone.follow("", &[]), link(&phone));
    assert_eq!(desk.post(&revoking(&tokens[1]), "").ok()["tokens"], json!([tokens[0]]));
    assert_eq!(stream.next(), None);
    sign_in(&shard, &made_by_the_thief).fails(404, "unknown_link");
    drop(shard);

    let shard = Served::start(&sandbox, &[]);
    let (desk, phone) = (shard.client(&desk.token), shard.client(&phone.token));
    assert_eq!([reason(&phone), reason(&shard.client(""))], ["revoked", "missing"]);
    let tablet = shard.client(sign_in(&shard, &link(&desk)).ok()["token"].as_str().unwrap());
    let unused = link(&desk);
    shard.operator.order(json!({ "command": "revoke_tokens", "lord": "alice" }));
    assert_eq!([reason(&desk), reason(&tablet)], ["revoked"; 2]);
    sign_in(&shard, &unused).fails(404, "unknown_link");
}

#[test]
fn a_lord_cannot_make_tokens_without_end_and_is_told_of_a_ban() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (alice, bob) = (shard.lord("alice"), shard.lord("bob"));
    // Half of a day's 24 can be saved up.
    (0..12).for_each(|_| _ = link(&alice));
    alice.post("/v1/devices/link", "").fails(429, "rate_limited");
    let order = json!({ "command": "new_token", "lord": "bob" });
    assert_eq!(shard.operator.post("/v1/batch", format!("{order}\n").repeat(19)).status, 200);
    bob.post("/v1/devices/link", "").fails(422, "too_many_tokens");

    shard.operator.order(json!({ "command": "ban", "lord": "bob", "reason": "scripts" }));
    assert_eq!(bob.get("/v1/me").ok()["banned"], json!({ "message": "you are banned: scripts" }));
    assert_eq!(alice.get("/v1/me").ok().get("banned"), None);
}

#[test]
fn a_token_follows_its_lord_through_a_renaming() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let bob = shard.lord("bob");
    let device = link(&bob);
    shard.operator.order(json!({ "command": "rename", "lord": "bob", "name": "Robert" }));
    assert_eq!(bob.get("/v1/me").ok()["lord"], "Robert");
    assert_eq!(sign_in(&shard, &device).ok()["lord"], "Robert");
    assert_eq!(bob.get("/v1/tokens").ok()["tokens"].as_array().unwrap().len(), 2);
    bob.order(json!({ "by": "bob", "command": "found_house", "house": "Oak" }));
    let newcomer = json!({ "command": "join", "lord": "bob" });
    shard.operator.post("/v1/commands", newcomer).fails(422, "name_taken");
}
