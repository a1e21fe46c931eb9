//! `backup`, `export` and `import`.

use holdfast::folder::Archive;

use super::process::{Process, valley};
use super::rig::*;
use crate::binary::Sandbox;

#[test]
fn an_export_comes_back_with_the_same_chain_and_marks() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "w", "--seed", "3", "--lords", "4"]).ok();
    let orders =
        "{\"command\":\"set_speed\",\"speed\":0.3}\n{\"command\":\"join\",\"lord\":\"Zoë\"}";
    sandbox.feed(&["send", "w"], orders).ok();
    sandbox.run(&["simulate", "w", "--for", "2d"]).ok();
    let export = sandbox.run(&["export", "w"]).ok();
    sandbox.feed(&["import", "copy"], format!("\u{feff}{}", export.replace('\n', "\r\n"))).ok();
    assert_eq!(fingerprint(&sandbox.path("copy")), fingerprint(&sandbox.path("w")));
    assert!(sandbox.run(&["export", "copy"]).ok() == export);
}

#[test]
fn an_export_that_is_cut_or_changed_is_refused_unless_that_was_meant() {
    let sandbox = valley();
    sandbox.feed(&["send", "w"], format!("{}\n{}", grant(1), grant(2))).ok();
    let export = sandbox.run(&["export", "w"]).ok();
    let lines: Vec<_> = export.lines().collect();
    let without = |gone: usize| [&lines[..gone], &lines[gone + 1..]].concat().join("\n");
    let changed = export.replace(r#""reason":"""#, r#""reason":"bribe""#);
    let last = lines.len() - 1;
    for (input, phrase) in [
        (String::new(), "there is no record"),
        (without(last), "cut short"),
        (without(last - 2), "should be here"),
        (export[..export.len() - 200].to_owned(), "not a line that"),
        (changed.clone(), "--edited"),
        (export.repeat(2), "more after"),
        (export.replace(r#"{"format":1}"#, r#"{"format":2}"#), "newer"),
    ] {
        sandbox.feed(&["import", "copy"], input).fails(2, &[phrase]);
        assert!(Archive::open(sandbox.path("copy")).is_err());
    }
    sandbox.feed(&["import", "copy", "--edited"], changed).ok();
    assert_eq!(value(&sandbox.path("copy"), "lords/alice/gold"), 2);
}

#[test]
fn a_backup_of_a_busy_world_is_a_prefix_of_it_and_runs() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "w", "--seed", "3", "--lords", "4"]).ok();
    let mut shard = Process::start(&sandbox, &["run", "w", "--listen=0", "--speed=50000"]);
    let mut news = shard.lines();
    assert!(news.any(|line| line.contains("attle")));
    let backup = sandbox.run(&["backup", "w", "backups/monday", "--json"]).json();
    assert_eq!(shard.signal("TERM").0, Some(0));

    let (original, seq) =
        (Archive::open(sandbox.path("w")).unwrap(), backup["seq"].as_u64().unwrap());
    assert_eq!(backup["chain"], original.log().position(seq).unwrap().hash.to_string());
    assert_eq!(backup["digest"], original.world_at(seq).unwrap().digest());

    let behind = original.now().unwrap().millis() - backup["time"].as_u64().unwrap();
    sandbox.run(&["simulate", "backups/monday", "--for", &format!("{behind}ms")]).ok();
    assert_eq!(fingerprint(&sandbox.path("backups/monday")), fingerprint(&sandbox.path("w")));
}
