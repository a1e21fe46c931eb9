//! The process among terminals, variables and users.

use std::fs;
use std::process::{Command, Stdio};

use super::damage::files;
use super::process::{Process, valley};
use crate::binary::{PROGRAM, Ran, Sandbox};

/// `run`, by way of `env` with this option, once it serves.
fn run_with(sandbox: &Sandbox, option: &str) -> Process {
    let mut run = Command::new("env");
    run.args([option, PROGRAM, "run", "w", "--listen=0", "--quiet"]).current_dir(sandbox.path(""));
    let mut shard = Process(run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    shard.lines().next().unwrap();
    shard
}

fn run(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Ran {
    sandbox.command(args).envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_terminal_stops_a_shard_cleanly_unless_it_was_told_to_ignore_that() {
    let sandbox = valley();
    let shard = run_with(&sandbox, "--default-signal=HUP");
    shard.send("HUP");
    let (code, said) = shard.signal("HUP");
    assert!(code == Some(0) && said.contains("Stopped at"), "{code:?}: {said}");

    let shard = run_with(&sandbox, "--ignore-signal=HUP");
    shard.send("HUP");
    sandbox.feed(&["send", "w"], r#"{"command":"pause"}"#).ok();
    assert!(sandbox.path("w/address").exists());
    assert_eq!(shard.signal("TERM").0, Some(0));
}

#[test]
fn a_mended_file_is_told_of_whatever_else_rust_log_asks_for() {
    let sandbox = valley();
    for (asked, is_told) in [("", true), ("other=debug,", true), ("a=b=c", true), ("error", false)]
    {
        fs::remove_file(sandbox.path("w/log/mirror/000001.seg")).unwrap();
        let ran = run(&sandbox, &["status", "w"], &[("RUST_LOG", asked)]);
        assert_eq!(ran.stderr.contains("mirror"), is_told, "RUST_LOG={asked}: {}", ran.stderr);
        assert_eq!(ran.stderr.contains("RUST_LOG is ignored"), asked == "a=b=c");
        ran.ok();
    }
}

#[test]
fn a_shards_options_come_from_variables_and_a_flag_takes_the_place_of_one() {
    let sandbox = valley();
    let mut command = sandbox.command(&["run", "--speed", "7"]);
    command.envs([
        ("HOLDFAST_DIR", "w"),
        ("HOLDFAST_LISTEN", "127.0.0.1:0"),
        ("HOLDFAST_SPEED", "3"),
        ("HOLDFAST_QUIET", "Yes"),
        ("HOLDFAST_VERBOSE", "0"),
        ("HOLDFAST_JSON", "1"),
        ("HOLDFAST_WEBHOOK", ""),
        ("HOLDFAST_SPEDE", "5"),
    ]);
    let mut shard = Process(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    assert!(shard.lines().next().unwrap().ends_with(r#""console":null}"#));
    let (_, said) = shard.signal("TERM");
    assert!(
        said.contains("Running w from 0s at speed 7") && said.contains("HOLDFAST_SPEDE"),
        "{said}"
    );

    run(&sandbox, &["run", "w"], &[("HOLDFAST_RATE_LIMIT", "many")])
        .fails(2, &["'many'", "HOLDFAST_RATE_LIMIT"]);
    let help =
        run(&sandbox, &["follow", "--help"], &[("HOLDFAST_WEBHOOK", "http://127.0.0.1/hush")]).ok();
    assert!(help.contains("HOLDFAST_REPLICATE") && !help.contains("hush"), "{help}");
    assert!(!run(&sandbox, &["status", "w"], &[("HOLDFAST_JSON", "1")]).ok().starts_with('{'));
}

#[test]
#[cfg(target_os = "linux")]
fn what_root_writes_in_a_services_world_is_the_services() {
    use std::os::unix::fs::MetadataExt;
    const SERVICE: u32 = 54_321;

    let sandbox = valley();
    let mut chown = Command::new("chown");
    chown.args(["-R", &format!("{SERVICE}:{SERVICE}")]).arg(sandbox.path("w"));
    if !chown.output().unwrap().status.success() {
        return eprintln!("skipped: only root can give files away");
    }
    fs::remove_dir_all(sandbox.path("w/log/sled")).unwrap();
    fs::remove_file(sandbox.path("w/writer.lock")).ok();
    sandbox.run(&["status", "w"]).ok();
    // The sandbox is root's, and the service may not write in it.
    sandbox.write("orders", r#"{"command":"new_token","lord":"alice"}"#);
    for args in [&["send", "w", "orders"][..], &["index", "w"], &["backup", "w", "copy"]] {
        sandbox.run(args).ok();
    }
    let all = [files(&sandbox.path("w")), files(&sandbox.path("copy"))].concat();
    assert!(all.contains(&sandbox.path("w/tokens")));
    for path in all.iter().flat_map(|file| file.ancestors().take(2)) {
        let about = path.metadata().unwrap();
        assert_eq!((about.uid(), about.gid()), (SERVICE, SERVICE), "{}", path.display());
    }
}

#[test]
fn either_file_of_tokens_makes_up_for_the_other_and_a_loss_is_told_of() {
    let sandbox = valley();
    let shard = run_with(&sandbox, "--");
    sandbox.feed(&["send", "w"], r#"{"command":"new_token","lord":"alice"}"#).ok();
    shard.signal("TERM");
    let [tokens, twin] = ["w/tokens", "w/tokens.twin"].map(|name| sandbox.path(name));
    let whole = fs::read_to_string(&tokens).unwrap();
    let alices = whole.lines().last().unwrap();
    let told = |args: &[&str]| sandbox.run(args).stderr;

    sandbox.write("w/tokens", whole.replace("alice", "alicf"));
    assert!(told(&["backup", "w", "copy"]).contains("w/tokens.twin makes up for it"));
    assert_eq!(fs::read_to_string(sandbox.path("copy/tokens")).unwrap().trim(), alices);
    for lost in [&tokens, &twin] {
        fs::remove_file(lost).unwrap();
        sandbox.run(&["send", "w"]).ok();
        assert!(fs::read_to_string(lost).unwrap().contains(alices));
    }
    assert_eq!(told(&["verify", "w"]), "");

    [tokens, twin].iter().for_each(|lost| fs::remove_file(lost).unwrap());
    let (verify, backup) = (told(&["verify", "w"]), told(&["backup", "w", "second"]));
    for said in [verify, backup, run_with(&sandbox, "--").signal("TERM").1] {
        assert!(said.contains("w/tokens is missing"), "{said}");
    }
}
