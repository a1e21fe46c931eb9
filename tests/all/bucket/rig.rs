//! A bucket, and shards that use it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use ureq::Agent;

use crate::api::served::PATIENCE;
pub use crate::api::served::eventually;
use crate::binary::{Ran, Sandbox, in_repository};

pub const SECRET: &str = "holdfast-test-secret";

const VALLEY: &str = r#"
[provinces]
Ash = { owner = "alice", links = ["Birch", "Cedar"] }
Birch = {}
Cedar = {}
[lords]
alice = { gold = 0 }
[villages]
Ashford = { lord = "alice", province = "Ash" }
"#;

/// A sandbox with the paused world `a`, and a bucket that is still empty.
pub struct Rig {
    pub sandbox: Sandbox,
    pub url: String,
    /// All that the commands have in their environment.
    pub variables: Vec<(&'static str, String)>,
}

impl Rig {
    /// The bucket is the folder `bucket`.
    pub fn on_disk() -> Rig {
        let sandbox = Sandbox::new();
        sandbox.write("valley.toml", VALLEY);
        sandbox.run(&["init", "a", "--from", "valley.toml"]).ok();
        sandbox.feed(&["send", "a"], r#"{"command":"pause"}"#).ok();
        let url = format!("file://{}", sandbox.path("bucket").display());
        Rig { sandbox, url, variables: Vec::new() }
    }

    /// The bucket is a new path at an S3 server on loopback.
    pub fn on_s3(endpoint: &str) -> Rig {
        let port = endpoint.strip_prefix("http://127.0.0.1:");
        assert!(port.is_some_and(|port| port.parse::<u16>().is_ok()), "{endpoint} is not loopback");
        let rig = Rig::on_disk();
        let own = rig.sandbox.path("").file_name().unwrap().to_string_lossy().replace('.', "");
        let variables = vec![
            ("AWS_ENDPOINT_URL", endpoint.into()),
            ("AWS_METADATA_ENDPOINT", endpoint.into()),
            ("AWS_ACCESS_KEY_ID", "holdfast-test".into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
        ];
        Rig { url: format!("s3://holdfast/{own}"), variables, ..rig }
    }

    /// `URL` among the arguments stands for the bucket's.
    fn command(&self, args: &[&str]) -> Command {
        let args = args.iter().map(|arg| if *arg == "URL" { self.url.as_str() } else { *arg });
        let mut command = self.sandbox.command(&Vec::from_iter(args));
        command.env_clear().envs(self.variables.iter().cloned());
        command
    }

    /// Runs a command that ends by itself.
    pub fn run(&self, args: &[&str]) -> Ran {
        let mut command = self.command(args);
        command.stdout(File::create(self.sandbox.path("stdout")).unwrap());
        command.stderr(File::create(self.sandbox.path("stderr")).unwrap());
        let child = command.spawn().unwrap();
        let code = Node { child, url: String::new(), said: self.sandbox.path("stderr") }.wait();
        let read = |name: &str| fs::read_to_string(self.sandbox.path(name)).unwrap();
        Ran { code, stdout: read("stdout"), stderr: read("stderr") }
    }

    /// Starts a shard, and waits until it serves.
    pub fn start(&self, args: &[&str]) -> Node {
        let (output, said) =
            tempfile::NamedTempFile::new_in(self.sandbox.path("")).unwrap().keep().unwrap();
        let mut command = self.command(args);
        command.args(["--listen", "127.0.0.1:0", "--quiet"]).stdout(Stdio::piped()).stderr(output);
        let (mut child, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let node = Node { child, url: url.trim().into(), said };
        assert!(!node.url.is_empty(), "{}", node.said());
        node
    }

    pub fn writer(&self, dir: &str, options: &[&str]) -> Node {
        self.start(&[&["run", dir, "--replicate", "URL"], options].concat())
    }

    pub fn standby(&self, dir: &str) -> Node {
        self.start(&["follow", "URL", dir, "--take-over-after", "1s", "--poll-every", "50ms"])
    }

    /// Copies a folder of `tests/golden` into the sandbox.
    pub fn copy_golden(&self, from: &str, to: &str) {
        let mut copy = Command::new("cp");
        copy.arg("-r").arg(in_repository(&format!("tests/golden/{from}")));
        assert!(copy.arg(self.sandbox.path(to)).status().unwrap().success());
    }

    pub fn operator(&self, dir: &str) -> String {
        fs::read_to_string(self.sandbox.path(dir).join("operator.token")).unwrap().trim().into()
    }

    /// The files in a folder of the bucket, in order.
    pub fn objects(&self, folder: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.sandbox.path("bucket").join(folder)).unwrap();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
        // An object that is still being written has a # in its name.
        paths.retain(|path| !path.file_name().unwrap().to_string_lossy().contains('#'));
        paths.sort();
        paths
    }

    pub fn gold_in(&self, dir: &str) -> Value {
        self.sandbox.run(&["state", dir, "lords/alice/gold", "--json"]).json()
    }

    /// The chain hash of a world.
    pub fn chain(&self, dir: &str) -> String {
        let archive = holdfast::folder::Archive::open(self.sandbox.path(dir)).unwrap();
        archive.log().check_chain().unwrap().to_string()
    }
}

/// A shard's process, which is killed when dropped.
pub struct Node {
    child: Child,
    pub url: String,
    said: PathBuf,
}

impl Node {
    /// Its stderr so far.
    pub fn said(&self) -> String {
        fs::read_to_string(&self.said).unwrap()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Stops it as a service manager would, and checks that it exits cleanly.
    #[track_caller]
    pub fn stop(mut self) {
        self.signal("TERM");
        assert_eq!(self.wait(), Some(0), "{}", self.said());
    }

    #[track_caller]
    pub fn wait(&mut self) -> Option<i32> {
        eventually(|| self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }

    /// The status and the JSON, or 0 if there is no response.
    pub fn ask(&self, token: &str, path: &str, body: Option<&Value>) -> (u16, Value) {
        ask(&agent(PATIENCE), &self.url, token, path, body)
    }

    pub fn get(&self, token: &str, path: &str) -> (u16, Value) {
        self.ask(token, path, None)
    }

    /// The reply to an order that must be accepted.
    #[track_caller]
    pub fn order(&self, token: &str, order: Value) -> Value {
        let (status, reply) = self.ask(token, "/v1/commands", Some(&order));
        assert_eq!(status, 200, "{reply}\n{}", self.said());
        reply
    }

    pub fn gold(&self, token: &str) -> Value {
        self.get(token, "/v1/state/lords/alice/gold").1
    }

    pub fn is_writer(&self) -> bool {
        self.get("", "/healthz").0 == 200
    }

    pub fn role(&self) -> Value {
        self.get("", "/healthz").1["role"].clone()
    }

    pub fn metric(&self, token: &str, name: &str) -> f64 {
        let page = self.get(token, "/metrics").1;
        let mut lines = page.as_str().unwrap().lines();
        let value = lines.find_map(|line| line.strip_prefix(&format!("holdfast_{name} ")));
        value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{} said:\n{}", self.url, fs::read_to_string(&self.said).unwrap_or_default());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn agent(patience: Duration) -> Agent {
    let settings = Agent::config_builder().proxy(None).http_status_as_error(false);
    settings.timeout_global(Some(patience)).build().into()
}

/// What is not JSON comes as a string.
pub fn ask(
    agent: &Agent,
    url: &str,
    token: &str,
    path: &str,
    body: Option<&Value>,
) -> (u16, Value) {
    let (url, bearer) = (format!("{url}{path}"), format!("Bearer {token}"));
    let response = match body {
        Some(body) => agent.post(url).header("authorization", bearer).send(body.to_string()),
        None => agent.get(url).header("authorization", bearer).call(),
    };
    let read =
        response.and_then(|mut it| Ok((it.status().as_u16(), it.body_mut().read_to_string()?)));
    let (status, text) = read.unwrap_or_else(|error| (0, error.to_string()));
    (status, serde_json::from_str(&text).unwrap_or(text.into()))
}

pub fn grant(gold: u64) -> Value {
    json!({ "command": "grant", "lord": "alice", "gold": gold, "id": gold.to_string() })
}

pub fn new_token() -> Value {
    json!({ "command": "new_token", "lord": "alice" })
}

pub fn token_in(reply: &Value) -> String {
    reply["token"].as_str().unwrap().into()
}
