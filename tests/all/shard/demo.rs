//! The world that `run` founds when it is given none.

use std::fs;

use serde_json::{Value, json};

use super::process::{Process, valley};
use crate::api::served::Client;
use crate::binary::Sandbox;

/// All that `run` prints on stdout and on stderr, if it is stopped as soon as it serves.
fn start_and_stop(sandbox: &Sandbox, options: &[&str]) -> (Vec<String>, String) {
    let mut shard = Process::start(sandbox, &[&["run", "w", "--listen=0"], options].concat());
    let mut lines = shard.lines();
    let address = lines.next().unwrap();
    let (code, said) = shard.signal("TERM");
    assert_eq!(code, Some(0), "{said}");
    ([address].into_iter().chain(lines).collect(), said)
}

fn secret_in(lines: &[String]) -> Option<&str> {
    lines.iter().find_map(|line| Some(line.split_once("/#invitation=")?.1))
}

fn invitations(sandbox: &Sandbox) -> Vec<Value> {
    let list = sandbox.run(&["invite", "w", "--list", "--json"]).json();
    list["invitations"].as_array().unwrap().clone()
}

#[test]
fn the_demo_opens_on_a_logged_war_and_keeps_one_link_to_join_it() {
    let sandbox = Sandbox::new();
    // The clock all but stands still, so this news needs no waiting.
    let (first, _) = start_and_stop(&sandbox, &["--speed=0.001"]);
    let log = sandbox.run(&["log", "w"]).ok();
    let battles = first.iter().filter_map(|line| Some(&line[line.find("Battle ")?..]));
    assert!(battles.inspect(|battle| assert!(log.contains(battle), "{battle}")).count() >= 4);

    let mut shard = Process::start(&sandbox, &["run", "w", "--listen=0"]);
    let second = Vec::from_iter(shard.lines().take(3));
    let secret = secret_in(&second).unwrap();
    assert_eq!(secret_in(&first), Some(secret));
    let newcomer = json!({ "invitation": secret, "lord": "carol" });
    Client::new(&second[0], "").post("/v1/join", newcomer).ok();
    assert_eq!(shard.signal("TERM").0, Some(0));
    // The founding bots had no protection, but a newcomer has the usual two days.
    let carol = sandbox.run(&["state", "w", "lords/carol", "--json"]).json();
    assert_eq!(
        carol["protected_until"],
        carol["joined"].as_u64().unwrap() + 2 * 24 * 60 * 60 * 1000
    );

    let [invitation] = &invitations(&sandbox)[..] else { panic!("there should be one") };
    sandbox.run(&["invite", "w", "--revoke", invitation["id"].as_str().unwrap()]).ok();
    let mut shard = Process::start(&sandbox, &["run", "w", "--listen=0", "--speed=7200"]);
    let mut lines = shard.lines().inspect(|line| assert!(!line.contains("#invitation"), "{line}"));
    assert!(lines.any(|line| line.contains(" sets out to ")));
}

#[test]
fn a_quiet_demo_makes_no_link_and_one_without_bots_has_no_head_start() {
    let sandbox = Sandbox::new();
    let (lines, said) = start_and_stop(&sandbox, &["--quiet", "--no-bots"]);
    assert!(lines.len() == 1 && said.contains("from 0s at speed 120"), "{lines:?} {said}");
    assert!(invitations(&sandbox).is_empty());

    let (lines, _) = start_and_stop(&sandbox, &["--json", "--no-bots"]);
    let announced: Value = serde_json::from_str(&lines[0]).unwrap();
    let secret = fs::read_to_string(sandbox.path("w/demo")).unwrap();
    let address = announced["address"].as_str().unwrap();
    assert_eq!(announced["play"], format!("{address}/#invitation={secret}"));
}

#[test]
fn a_world_from_init_offers_no_link() {
    let sandbox = valley();
    assert_eq!(secret_in(&start_and_stop(&sandbox, &[]).0), None);
    assert!(invitations(&sandbox).is_empty());
}
