//! Issuing, keeping and revoking tokens.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::served::{BORDERLANDS, Served, found, grant};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn a_token_is_shown_once_outlives_a_kill_and_is_stored_only_as_a_hash() {
    let sandbox = found(BORDERLANDS);
    let offline =
        sandbox.feed(&["send", "world"], r#"{"command":"new_token","lord":"bob"}"#).json();
    let shard = Served::start(&sandbox, &[]);
    let join = json!({ "command": "join", "lord": "Zoë", "id": "j" });
    let (mut joined, again) = (shard.operator.order(join.clone()), shard.operator.order(join));
    let token = joined.as_object_mut().unwrap().remove("token").unwrap();
    assert_eq!(joined, again);
    let operator = shard.operator.token.clone();
    drop(shard);

    let shard = Served::start(&sandbox, &[]);
    assert_eq!(shard.operator.token, operator);
    let tokens = [token.as_str().unwrap(), offline["token"].as_str().unwrap(), &operator];
    for (token, lord) in tokens.into_iter().zip([Some("Zoë"), Some("bob"), None]) {
        let me = shard.client(token).get("/v1/me").ok();
        assert_eq!(me, json!({ "lord": lord, "operator": lord.is_none() }));
        let holds_it =
            |file: &PathBuf| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(token);
        let holders: Vec<_> =
            files_under(&sandbox.path("world")).into_iter().filter(holds_it).collect();
        assert_eq!(
            holders,
            Vec::from_iter(lord.is_none().then(|| sandbox.path("world/operator.token")))
        );
    }
    #[cfg(unix)]
    for file in ["world/operator.token", "world/tokens"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(sandbox.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_revoked_token_is_void_at_once_and_for_ever() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (old, bob) = (shard.lord("alice"), shard.lord("bob"));
    let mut stream = old.follow("", &[]);
    shard.operator.order(json!({ "command": "revoke_tokens", "lord": "alice" }));
    shard.operator.order(grant("alice", 1));
    assert_eq!(stream.next(), None);
    let new = shard.lord("alice");
    let replaced = shard.operator.order(json!({ "command": "new_operator_token" }));
    let void = [old.token, shard.operator.token.clone()];
    let good = [new.token, bob.token, replaced["token"].as_str().unwrap().into()];
    let check = |shard: &Served| {
        void.iter()
            .for_each(|token| _ = shard.client(token).get("/v1/me").fails(401, "unauthorized"));
        good.iter().for_each(|token| _ = shard.client(token).get("/v1/me").ok());
    };
    check(&shard);
    drop(shard);
    check(&Served::start(&sandbox, &[]));

    // As after a crash between the order's commit and the file's replacement.
    sandbox.write("world/operator.token", &void[1]);
    let shard = Served::start(&sandbox, &[]);
    shard.client(&void[1]).get("/v1/me").fails(401, "unauthorized");
    shard.operator.get("/v1/me").ok();
}

#[test]
fn the_operator_may_choose_their_token_but_not_a_weak_one() {
    let sandbox = found(BORDERLANDS);
    let first = Served::start(&sandbox, &[]).operator.token.clone();
    sandbox.write("world/operator.token", "secret\n");
    sandbox.run(&["run", "world", "--listen", "0"]).fails(2, &["operator.token", "32 or more"]);
    let chosen = "a-token-from-the-operators-own-vault";
    sandbox.write("world/operator.token", format!("{chosen}\r\n"));
    let shard = Served::start(&sandbox, &[]);
    assert_eq!(shard.client(chosen).get("/v1/me").ok()["operator"], true);
    shard.client(&first).get("/v1/me").fails(401, "unauthorized");
}

#[test]
fn a_torn_line_of_hashes_costs_no_other_token() {
    let sandbox = found(BORDERLANDS);
    let alice = Served::start(&sandbox, &[]).lord("alice");
    let hashes = fs::read_to_string(sandbox.path("world/tokens")).unwrap();
    sandbox.write("world/tokens", hashes + "\n{\"hash\":\"12");
    let bob = Served::start(&sandbox, &[]).lord("bob");
    let shard = Served::start(&sandbox, &[]);
    assert_eq!(shard.client(&alice.token).get("/v1/me").ok()["lord"], "alice");
    assert_eq!(shard.client(&bob.token).get("/v1/me").ok()["lord"], "bob");
}

#[test]
fn a_backup_or_a_salvage_keeps_the_lords_signed_in_and_an_import_does_not() {
    let sandbox = found(BORDERLANDS);
    let shard = Served::start(&sandbox, &[]);
    let (alice, operator) = (shard.lord("alice"), shard.operator.clone());
    sandbox.run(&["backup", "world", "backup"]).ok();
    shard.stop();
    sandbox.run(&["recover", "world", "salvage"]).ok();
    sandbox.feed(&["import", "import"], sandbox.run(&["export", "world"]).ok()).ok();
    for (copy, status) in [("backup", 200), ("salvage", 200), ("import", 401)] {
        let shard = Served::start_on(&sandbox, copy, &[]);
        assert_eq!(shard.client(&alice.token).get("/v1/me").status, status, "{copy}");
        shard.client(&operator.token).get("/v1/me").fails(401, "unauthorized");
    }
}
