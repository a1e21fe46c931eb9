//! A running shard, and clients of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};
use ureq::{Agent, BodyReader};

use crate::binary::Sandbox;

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Alice borders Bob, who borders Carol and a den. Bob's trap is far from any attacker's way.
pub const BORDERLANDS: &str = r#"
seed = 7
[provinces]
Ash = { owner = "alice", roads = ["Birch"] }
Birch = { owner = "bob", links = ["Cedar"], rivers = ["Dale"] }
Cedar = { owner = "carol" }
Dale = { terrain = "forest" }
[lords]
alice = { gold = 300, renown = 10 }
bob = { gold = 500, renown = 30 }
carol = { renown = 20 }
[sites]
Den = { kind = "wolf_den", province = "Dale" }
[villages]
Ashford = { lord = "alice", province = "Ash", troops = { swordsman = 60, captain = 3, scout = 5 } }
Carlton = { lord = "carol", province = "Cedar" }
[villages.Bobton]
lord = "bob"
province = "Birch"
stores = { wood = 1000 }
troops = { archer = 4, captain = 1 }
pieces = [{ kind = "killing_pit", at = [21, 21] }, { kind = "keep", at = [14, 14] }]
"#;

/// `holdfast run` on the folder `world`. It is killed when dropped.
pub struct Served {
    pub url: String,
    pub operator: Client,
    child: Child,
}

/// Founds `world` from a scenario, and pauses it.
pub fn found(scenario: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("start.toml", scenario);
    sandbox.run(&["init", "world", "--from", "start.toml"]).ok();
    sandbox.feed(&["send", "world"], r#"{"command":"pause"}"#).ok();
    sandbox
}

/// Waits until `is_so`.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Served {
    pub fn start(sandbox: &Sandbox, options: &[&str]) -> Served {
        Served::start_on(sandbox, "world", options)
    }

    pub fn start_on(sandbox: &Sandbox, dir: &str, options: &[&str]) -> Served {
        let mut run = sandbox.command(&["run", dir, "--listen", "127.0.0.1:0", "--quiet"]);
        // How long a read takes depends on the machine. A test of that limit gives it as an option.
        run.env("HOLDFAST_READING_LIMIT", "0");
        let mut child =
            run.args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let url = url.trim().to_owned();
        let token = std::fs::read_to_string(sandbox.path(dir).join("operator.token")).unwrap();
        Served { operator: Client::new(&url, token.trim()), url, child }
    }

    pub fn client(&self, token: &str) -> Client {
        Client::new(&self.url, token)
    }

    /// A client with a new token for `lord`.
    pub fn lord(&self, lord: &str) -> Client {
        let reply = self.operator.order(json!({ "command": "new_token", "lord": lord }));
        self.client(reply["token"].as_str().unwrap())
    }

    pub fn step(&self, span: &str) {
        self.operator.post("/v1/step", json!({ "for": span })).ok();
    }

    /// A connection that has been sent `bytes`.
    pub fn connect(&self, bytes: impl AsRef<[u8]>) -> TcpStream {
        let mut socket = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.write_all(bytes.as_ref()).unwrap();
        socket
    }

    /// All that the server says to `bytes` before it hangs up.
    pub fn exchange(&self, bytes: impl AsRef<[u8]>) -> String {
        let mut said = String::new();
        self.connect(bytes).read_to_string(&mut said).unwrap();
        said
    }

    /// The value of one line of `/metrics`.
    pub fn metric(&self, name: &str) -> f64 {
        let page = self.operator.get("/metrics").text;
        let value = page.lines().find_map(|line| line.strip_prefix(&format!("holdfast_{name} ")));
        value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
    }

    /// Stops it as a service manager would, and checks that it exits cleanly.
    pub fn stop(mut self) {
        Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(0));
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Clone)]
pub struct Client {
    pub token: String,
    url: String,
    agent: Agent,
}

#[derive(Debug)]
pub struct Heard {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Client {
    /// With an empty token, it sends none.
    pub fn new(url: &str, token: &str) -> Client {
        let settings = Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = settings.timeout_global(Some(PATIENCE)).build().into();
        Client { token: token.into(), url: url.into(), agent }
    }

    fn begin(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> ureq::http::Response<ureq::Body> {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        let bearer = format!("Bearer {}", self.token);
        let own = (!self.token.is_empty()).then_some(("authorization", bearer.as_str()));
        for (name, value) in headers.iter().copied().chain(own) {
            request = request.header(name, value);
        }
        match method {
            "POST" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        }
        .unwrap()
    }

    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Heard {
        let (head, mut body) = self.begin(method, path, headers, body).into_parts();
        Heard {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.read_to_string().unwrap(),
        }
    }

    pub fn get(&self, path: &str) -> Heard {
        self.request("GET", path, &[], "")
    }

    pub fn post(&self, path: &str, body: impl ToString) -> Heard {
        self.request("POST", path, &[], &body.to_string())
    }

    /// The reply to an order that must be accepted.
    #[track_caller]
    pub fn order(&self, order: Value) -> Value {
        self.post("/v1/commands", order).ok()
    }

    #[track_caller]
    pub fn state(&self, path: &str) -> Value {
        self.get(&format!("/v1/state/{path}")).ok()
    }

    #[track_caller]
    pub fn follow(&self, query: &str, headers: &[(&str, &str)]) -> Events {
        let response = self.begin("GET", &format!("/v1/events?{query}"), headers, "");
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events(BufReader::new(response.into_body().into_reader()))
    }
}

impl Heard {
    pub fn json(&self) -> Value {
        assert_eq!(self.headers["content-type"], "application/json", "{self:?}");
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json()
    }

    /// Checks that it is a failure in JSON, and returns its message.
    #[track_caller]
    pub fn fails(self, status: u16, code: &str) -> String {
        let fault = self.json();
        assert_eq!(
            (self.status, &fault["ok"], &fault["code"]),
            (status, &json!(false), &json!(code)),
            "{fault}"
        );
        fault["message"].as_str().unwrap().into()
    }
}

/// The records of an event stream.
pub struct Events(BufReader<BodyReader<'static>>);

impl Events {
    /// The records up to and including `seq`, which must be one that the stream shows.
    pub fn through(&mut self, seq: &Value) -> Vec<Value> {
        let mut records = vec![self.next().unwrap()];
        while records.last().unwrap()["seq"] != *seq {
            records.push(self.next().unwrap());
        }
        records
    }
}

impl Iterator for Events {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut lines = self.0.by_ref().lines().map(Result::unwrap);
        let mut id = String::new();
        let data = lines.find(|line| {
            if line.starts_with("id: ") {
                id.clone_from(line);
            }
            line.starts_with("data: ")
        })?;
        let record: Value = serde_json::from_str(data.strip_prefix("data: ").unwrap()).unwrap();
        assert_eq!(id, format!("id: {}", record["seq"]));
        Some(record)
    }
}

/// Alice's raid on Bobton.
pub fn raid() -> Value {
    let troops = json!({ "swordsman": 40, "captain": 1 });
    json!({ "command": "raid", "from": "Ashford", "target": "Bobton", "name": "first", "troops": troops })
}

pub fn grant(lord: &str, gold: u64) -> Value {
    json!({ "command": "grant", "lord": lord, "gold": gold })
}

/// `order` with one more field.
pub fn with(mut order: Value, key: &str, value: impl Into<Value>) -> Value {
    order[key] = value.into();
    order
}
