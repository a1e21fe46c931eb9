//! Damaged files, as the operator meets them.

use std::fs;
use std::path::{Path, PathBuf};

use super::process::valley;
use super::rig::*;
use crate::binary::Sandbox;

const SEGMENT: &str = "w/log/mirror/000001.seg";
const SLED: &str = "w/log/sled/000001/db";

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|e| e.unwrap().path()).collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] })
        .collect()
}

/// Changes a file near the end of what is written in it.
fn hurt(path: &Path, how: &str) {
    let mut bytes = fs::read(path).unwrap();
    let at = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0) * 9 / 10;
    match how {
        "delete" => return fs::remove_file(path).unwrap(),
        "cut" => bytes.truncate(at),
        _ => bytes.get_mut(at).into_iter().for_each(|byte| *byte ^= 0x10),
    }
    fs::write(path, bytes).unwrap();
}

/// The valley after a raid, with a snapshot and a sealed volume.
fn lived_in() -> Sandbox {
    let sandbox = valley();
    let raid = r#"{"by":"alice","command":"raid","from":"Ashford","target":"Den","troops":{"swordsman":20,"captain":1}}"#;
    sandbox.feed(&["send", "w"], raid).ok();
    sandbox.run(&["simulate", "w", "--for", "2d"]).ok();
    let mut options = holdfast::shard::Options::default();
    (options.snapshot_spacing, options.log.volume_bytes) = (1, 1);
    let mut shard = holdfast::shard::Shard::open(sandbox.path("w"), options).unwrap();
    shard.turn([&order(grant(1))]).unwrap();
    shard.close().unwrap();
    sandbox
}

#[test]
fn any_one_file_may_be_flipped_cut_or_deleted() {
    for how in ["flip", "cut", "delete"] {
        let sandbox = lived_in();
        let look = || sandbox.run(&["simulate", "w", "--for", "0s", "--json"]);
        let (whole, all) = (look().json(), files(&sandbox.path("w")));
        assert!(all.iter().any(|path| path.ends_with("sealed/000001.vol")));
        // sled renames some of its files each time it opens.
        for path in all.iter().filter(|path| path.exists()) {
            hurt(path, how);
            let ran = look();
            let is_copy = path.extension().is_some_and(|it| it == "seg" || it == "vol");
            if is_copy || path.ends_with("db") && how != "flip" {
                assert!(ran.stderr.contains("mended"), "{how} {}", path.display());
            }
            assert!(!ran.stderr.contains("panicked"), "{}", ran.stderr);
            assert_eq!(ran.json(), whole, "{how} {}", path.display());
        }
    }
}

#[test]
fn with_both_copies_hurt_it_refuses_and_recover_salvages() {
    let sandbox = valley();
    let last_good = sandbox.feed(&["send", "w"], grant(1).to_string()).json()["seq"].clone();
    let whole = fs::metadata(sandbox.path(SEGMENT)).unwrap().len();
    sandbox.feed(&["send", "w"], format!("{}\n{}\n", grant(2), grant(3))).ok();
    fs::File::options()
        .write(true)
        .open(sandbox.path(SEGMENT))
        .unwrap()
        .set_len(whole + 9)
        .unwrap();
    sandbox.write(SLED, "rubbish");

    let refusal = format!("the last good record is {last_good};");
    for command in
        [&["run", "w", "--listen=0"][..], &["send", "w"], &["export", "w"], &["backup", "w", "b"]]
    {
        sandbox.run(command).fails(2, &[&refusal, "holdfast recover w NEW"]);
    }
    sandbox.run(&["init", "w"]).fails(2, &["never overwritten"]);
    let recovered = sandbox.run(&["recover", "w", "new", "--json"]).json();
    assert_eq!((&recovered["seq"], &recovered["lost"]), (&last_good, &2.into()));
    sandbox.feed(&["send", "new"], grant(2).to_string()).ok();
    assert_eq!(value(&sandbox.path("new"), "lords/alice/gold"), 2);
}
