//! Shards that have a bucket, as processes on loopback.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use holdfast::folder::Archive;
use serde_json::Value;
use ureq::Agent;

use crate::holdfast;

pub const GRANT: &str = r#"{"command":"grant","lord":"alice","gold":1}"#;

/// Where buckets are made.
#[derive(Clone)]
pub struct Store {
    pub name: &'static str,
    folder: PathBuf,
    /// With none, they are folders.
    endpoint: Option<String>,
}

impl Store {
    /// A disk, and the server of `.ci/with-seaweedfs` if there is one.
    pub fn all(folder: &Path) -> Vec<Store> {
        let disk = Store { name: "`file://`", folder: folder.into(), endpoint: None };
        let endpoint = std::env::var("HOLDFAST_TEST_S3").ok();
        assert!(endpoint.iter().all(|it| it.starts_with("http://127.0.0.1:")), "not on loopback");
        let server =
            endpoint.is_some().then(|| Store { name: "SeaweedFS", endpoint, ..disk.clone() });
        [disk].into_iter().chain(server).collect()
    }

    /// A copy of the world `w` in a new folder, and the URL of a new bucket.
    pub fn copy(&self) -> (String, String) {
        let dir = tempfile::Builder::new().prefix("copy").tempdir_in(&self.folder).unwrap().keep();
        Archive::open(self.folder.join("w")).unwrap().back_up(&dir).unwrap();
        let name = dir.file_name().unwrap().to_string_lossy().into_owned();
        let url = match self.endpoint {
            Some(_) => format!("s3://holdfast/{name}"),
            None => format!("file://{}-bucket", dir.display()),
        };
        (name, url)
    }

    /// A new copy of the world with a new bucket, and that bucket's URL.
    pub fn writer(&self, options: &[&str]) -> (Shard, String) {
        let (dir, url) = self.copy();
        (self.start(&dir, &[&["run", &dir, "--replicate", &url], options].concat()), url)
    }

    pub fn follower(&self, url: &str, options: &[&str]) -> Shard {
        let dir =
            tempfile::Builder::new().prefix("follower").tempdir_in(&self.folder).unwrap().keep();
        let dir = dir.to_str().unwrap();
        self.start(dir, &[&["follow", url, dir], options].concat())
    }

    pub fn start(&self, dir: &str, args: &[&str]) -> Shard {
        let mut command = holdfast(&self.folder, args);
        command.args(["--listen=127.0.0.1:0", "--quiet"]).env_clear();
        if let Some(endpoint) = &self.endpoint {
            command.env("AWS_ENDPOINT_URL", endpoint).env("AWS_ACCESS_KEY_ID", "holdfast-test");
            command.env("AWS_SECRET_ACCESS_KEY", "holdfast-test-secret");
        }
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let token = std::fs::read_to_string(self.folder.join(dir).join("operator.token")).unwrap();
        let settings = Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = settings.max_idle_connections_per_host(10).build().into();
        Shard { url, operator: token.trim().into(), agent, child }
    }
}

/// It is killed when dropped.
pub struct Shard {
    pub url: String,
    pub operator: String,
    agent: Agent,
    child: Child,
}

impl Shard {
    /// The response, if it is 200. A request with a body is a POST.
    pub fn ask(&self, token: &str, path: &str, body: &str) -> Option<String> {
        let (url, bearer) = (format!("{}{path}", self.url), format!("Bearer {token}"));
        let response = match body {
            "" => self.agent.get(url).header("authorization", bearer).call(),
            body => self.agent.post(url).header("authorization", bearer).send(body),
        };
        let mut response = response.ok()?;
        response.body_mut().read_to_string().ok().filter(|_| response.status() == 200)
    }

    pub fn json(&self, path: &str, body: &str) -> Value {
        self.ask(&self.operator, path, body).unwrap().parse().unwrap()
    }

    /// Waits until it has answered an order.
    pub fn await_answer(&self) {
        while self.ask(&self.operator, "/v1/commands", GRANT).is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// How many requests it has made of its bucket: those that are billed as writes, and reads.
    pub fn requests(&self) -> [f64; 2] {
        let page = self.ask(&self.operator, "/metrics", "").unwrap();
        let count = |kind: &str| {
            let name = format!("holdfast_bucket_requests_total{{kind=\"{kind}\"}} ");
            page.lines().find_map(|line| line.strip_prefix(&name)?.parse().ok()).unwrap_or(0.0)
        };
        [count("put") + count("list") + count("delete"), count("get")]
    }

    /// The processor's time that it has used, in seconds. Only Linux gives it.
    pub fn cpu_seconds(&self) -> f64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let hundredths = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        hundredths.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Shard {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
