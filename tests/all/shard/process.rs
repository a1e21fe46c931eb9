//! The binary as a process that is watched, signalled and killed.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use super::rig::*;
use crate::binary::Sandbox;

/// A sandbox whose world `w` is that of [`VALLEY`].
pub fn valley() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("valley.toml", VALLEY);
    sandbox.run(&["init", "w", "--from", "valley.toml"]).ok();
    sandbox
}

/// A child with all three streams piped, which is killed if the test ends first.
pub struct Process(pub Child);

impl Process {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Process {
        let mut command = sandbox.command(args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Process(command.spawn().unwrap())
    }

    pub fn lines(&mut self) -> impl Iterator<Item = String> + use<> {
        BufReader::new(self.0.stdout.take().unwrap()).lines().map(Result::unwrap)
    }

    pub fn send(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Sends a signal, waits for the end, and returns the exit code and stderr.
    pub fn signal(mut self, name: &str) -> (Option<i32>, String) {
        self.send(name);
        let mut stderr = String::new();
        self.0.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (self.0.wait().unwrap().code(), stderr)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn run_founds_a_world_tells_its_war_stops_cleanly_and_carries_on() {
    let sandbox = Sandbox::new();
    let mut last = time("3h");
    for (signal, opening) in [("INT", "Founded a world"), ("TERM", "Running w from")] {
        let mut shard = Process::start(&sandbox, &["run", "w", "--listen=0", "--speed=50000"]);
        let mut lines = shard.lines();
        assert!(lines.any(|line| line.contains("attle")));
        sandbox.run(&["simulate", "w", "--for", "1s"]).fails(2, &["in use by another holdfast"]);
        // Nobody reads the news any more, which must not keep it from stopping.
        let (code, said) = shard.signal(signal);
        assert_eq!(code, Some(0), "{said}");
        assert!(said.starts_with(opening) && said.contains(&format!("from {last} at")), "{said}");
        let now = fingerprint(&sandbox.path("w")).0;
        assert!(now > last && said.contains(&format!("Stopped at {now},")), "{said}");
        last = now;
    }
}

#[test]
fn an_interrupted_simulation_keeps_what_it_played_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run(&["init", "w", "--lords", "2"]).ok();
    let simulation = Process::start(&sandbox, &["simulate", "w", "--for", "900y"]);
    let mut archive = holdfast::folder::Archive::open(sandbox.path("w")).unwrap();
    while archive.now().unwrap() == time("0s") {
        std::thread::sleep(std::time::Duration::from_millis(10));
        archive.refresh().unwrap();
    }
    let (code, said) = simulation.signal("INT");
    assert!(code == Some(1) && said.contains("interrupted"), "{said}");
    assert!(fingerprint(&sandbox.path("w")).0 >= archive.now().unwrap());
}

#[test]
fn bad_arguments_are_refused_before_anything_is_made() {
    let sandbox = valley();
    sandbox.write("letters/one.txt", "mine");
    sandbox.write("bad.toml", "no_such_rule = 1");
    let before = fingerprint(&sandbox.path("w"));
    for (args, phrase) in [
        (&["init", "w"][..], "never overwritten"),
        (&["run", "letters", "--listen=0"], "not empty"),
        (&["init", "new", "--lords", "50001"], "50000"),
        (&["init", "new", "--rules", "bad.toml"], "no_such_rule"),
        (&["run", "new", "--speed", "0"], "pause order"),
        (&["run", "new", "--speed", "NaN"], "give a number"),
        (&["simulate", "w", "--for", "-1d"], "--for"),
        (&["simulate", "new", "--for", "1d"], "holds no world"),
        (&["send", "letters"], "holds no world"),
        (&["send", "w", "missing.jsonl"], "cannot read missing.jsonl"),
        (&["backup", "w", "w"], "never overwritten"),
    ] {
        sandbox.run(args).fails(2, &[phrase]);
    }
    assert!(!sandbox.path("new").exists());
    assert_eq!(fingerprint(&sandbox.path("w")), before);
}
