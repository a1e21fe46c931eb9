//! Tokens and invitations are stored beside the log, and outlast an upgrade as it does.

use std::fs;

use serde_json::{Value, json};

use super::worlds::sandbox_with;
use crate::api::served::Served;
use crate::binary::in_repository;

/// Release 1 gave osric his token. Release 2 gave wynn hers, revoked another, let hild in by an
/// invitation of three uses, and revoked a second invitation.
#[test]
fn tokens_and_invitations_still_count_in_a_folder_and_from_a_bucket() {
    let sandbox = sandbox_with(in_repository("tests/golden/upgraded").as_ref());
    let secrets: Value = fs::read_to_string(sandbox.path("secrets.json")).unwrap().parse().unwrap();
    let bucket = format!("file://{}", sandbox.path("bucket").display());
    sandbox.run(&["restore", &bucket, "restored"]).ok();
    let digest = |world| sandbox.run(&["status", world, "--json"]).json()["digest"].clone();
    assert_eq!(digest("restored"), digest("world"));

    for world in ["world", "restored"] {
        let served = Served::start_on(&sandbox, world, &[]);
        let me = |whose: &str| served.client(secrets[whose].as_str().unwrap()).get("/v1/me");
        for lord in ["osric", "wynn", "hild"] {
            assert_eq!(me(lord).ok()["lord"], lord, "{world}");
        }
        assert_eq!(me("revoked").json()["reason"], "revoked", "{world}");

        let listed = served.operator.get("/v1/invitations").ok();
        let (used, revoked) = (&listed["invitations"][0], &listed["invitations"][1]);
        assert_eq!((&used["lords"], &used["uses_left"]), (&json!(["hild"]), &json!(2)), "{world}");
        assert_eq!(revoked["state"], "revoked", "{world}");
        // It runs out in real time, but is never unknown.
        let asked = json!({ "invitation": secrets["invitation"] });
        let answer = served.client("").post("/v1/join/check", asked).json();
        assert!(answer["uses_left"] == 2 || answer["code"] == "invitation_expired", "{answer}");
    }
}
