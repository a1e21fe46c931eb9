//! Sealed volumes and the conversion to them, as the operator meets them.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use holdfast::folder::Archive;
use serde_json::Value;

use super::damage::files;
use crate::binary::{Sandbox, in_repository};

/// Of the golden world's 342 records, as release 1 exported them.
const CHAIN: &str = "e68af31b6ed082e1f3f6d9c394e0fbef750290fbf93bef60119447a201b1c9dc";
const RECORDS: u64 = 342;
const WRITE: [&str; 4] = ["simulate", "w", "--for", "0s"];

/// A golden folder as `w`: `world` has three volumes of format 1, and `sealed` is that converted.
fn golden(name: &str) -> Sandbox {
    let (sandbox, from) = (Sandbox::new(), in_repository(&format!("tests/golden/volumes/{name}")));
    for file in files(Path::new(&from)) {
        let name = Path::new("w").join(file.strip_prefix(&from).unwrap());
        sandbox.write(name.to_str().unwrap(), fs::read(&file).unwrap());
    }
    sandbox
}

fn assert_converted(sandbox: &Sandbox) {
    let archive = Archive::open(sandbox.path("w")).unwrap();
    archive.log().check_chain().unwrap();
    assert_eq!(archive.log().position(RECORDS).unwrap().hash.to_string(), CHAIN);
    for (name, is_there) in [
        ("log/sealed/000002.vol", true),
        ("log/mirror/000002.vol", true),
        ("log/sled/000002", false),
        ("log/mirror/000001.seg", false),
        ("replays", false),
        ("damaged", false),
    ] {
        assert_eq!(sandbox.path("w").join(name).exists(), is_there, "{name}");
    }
}

#[test]
fn reading_leaves_a_world_in_format_1_and_the_first_writer_converts_it() {
    let sandbox = golden("world");
    let lasting = |path: &&std::path::PathBuf| !path.to_string_lossy().ends_with(".stamp");
    let stored = || {
        let all = [files(&sandbox.path("w/log")), files(&sandbox.path("w/snapshots"))].concat();
        all.iter().filter(lasting).map(|path| fs::read(path).unwrap()).collect::<Vec<_>>()
    };
    let before = stored();
    for command in [&["status", "w"][..], &["verify", "w"], &["backup", "w", "copy"]] {
        sandbox.run(command).ok();
    }
    assert!(stored() == before, "a reader changed the world");

    assert!(sandbox.run(&WRITE).stderr.contains("converting w to format 2"));
    assert_converted(&sandbox);
    assert_eq!(sandbox.run(&WRITE).stderr, "");
}

#[test]
fn a_world_that_was_sealed_by_an_earlier_build_still_reads_as_its_export() {
    let sandbox = golden("sealed");
    let records = |export: &str| {
        let lines = export.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.filter(|line| line.get("seq").is_some()).take(RECORDS as usize).collect::<Vec<_>>()
    };
    let frozen = fs::read_to_string(in_repository("tests/golden/volumes/export.jsonl")).unwrap();
    assert!(records(&sandbox.run(&["export", "w"]).ok()) == records(&frozen));
    sandbox.run(&WRITE).ok();
    assert_converted(&sandbox);
}

#[test]
fn a_conversion_that_is_killed_again_and_again_gets_there() {
    let sandbox = golden("world");
    for millis in (10..400).step_by(40) {
        let mut child =
            sandbox.command(&WRITE).stderr(Stdio::null()).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(millis));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    sandbox.run(&WRITE).ok();
    // Killed in the middle of a commit, the newest volume may have had to be mended.
    let _ = fs::remove_dir_all(sandbox.path("w/damaged"));
    assert_converted(&sandbox);
}

#[cfg(unix)]
#[test]
fn a_conversion_that_finds_no_room_says_so_and_carries_on_later() {
    let sandbox = golden("world");
    // The copied files have new dates, so this checks them, which takes room too.
    sandbox.run(&["status", "w"]).ok();
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" \"$@\"";
    let mut command = Command::new("sh");
    command.args(["-c", limited, env!("CARGO_BIN_EXE_holdfast")]).args(WRITE);
    let ran = command.current_dir(sandbox.path("")).output().unwrap();
    let said = String::from_utf8(ran.stderr).unwrap();
    assert!(!ran.status.success() && said.contains("cannot write w/log/sealed/000001"), "{said}");

    assert_eq!(sandbox.run(&["status", "w", "--json"]).json()["seq"], RECORDS);
    sandbox.run(&WRITE).ok();
    assert_converted(&sandbox);
}

#[test]
fn either_copy_of_a_sealed_volume_may_be_lost_and_with_both_gone_recover_keeps_those_before() {
    let sandbox = golden("sealed");
    let copies = ["w/log/sealed/000002.vol", "w/log/mirror/000002.vol"];
    let whole = sandbox.run(&["state", "w", "lords", "--at", "2d"]).ok();
    for copy in copies {
        sandbox.write(copy, "rubbish");
        let ran = sandbox.run(&["state", "w", "lords", "--at", "2d"]);
        assert!(ran.stderr.contains(&format!("mended the sealed volume {copy}")), "{}", ran.stderr);
        assert_eq!(ran.ok(), whole);
    }

    // The second volume opens by stating the last record of the first.
    let opening = fs::read(in_repository("tests/golden/volumes/world/log/mirror/000002.seg"));
    let last_good = u64::from_le_bytes(opening.unwrap()[17..25].try_into().unwrap());
    copies.iter().for_each(|copy| sandbox.write(copy, "rubbish"));
    sandbox.run(&WRITE).fails(2, &[&format!("the last good record is {last_good};")]);
    assert_eq!(sandbox.run(&["recover", "w", "new", "--json"]).json()["seq"], last_good);
}

#[test]
fn recover_loses_nothing_when_the_mirror_is_hurt_and_sled_lacks_its_conf() {
    let sandbox = golden("world");
    sandbox.write("w/log/mirror/000002.seg", "rubbish");
    fs::remove_file(sandbox.path("w/log/sled/000002/conf")).unwrap();
    let recovered = sandbox.run(&["recover", "w", "new", "--json"]).json();
    assert_eq!((&recovered["lost"], &recovered["chain"]), (&0.into(), &CHAIN.into()));
}
