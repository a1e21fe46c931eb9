//! Orders over HTTP, from many clients at once, while bots fight.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;

use crate::{found, holdfast, row};

const CLIENTS: usize = 256;
const LORDS: u32 = 50;
/// The two loads take turns, so that a machine whose speed drifts favours neither.
const ROUNDS: u32 = 8;
pub const LASTS: Duration = Duration::from_secs(1);

pub fn measure(folder: &Path) {
    let mut shard = found(&folder.join("w"), LORDS);
    let join = holdfast_world::Order::from_json(json!({ "command": "join", "lord": "alice" }));
    shard.turn([&join.unwrap()]).and_then(|_| shard.close()).unwrap();
    let mut run = holdfast(folder, &["run", "w", "--listen=0", "--speed=1800", "--quiet"]);
    let mut shard = run.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let url = BufReader::new(shard.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = url.trim_start_matches("http://");
    let token = std::fs::read_to_string(folder.join("w/operator.token")).unwrap();

    let order = order_request(address, token.trim());
    let health = format!("GET /healthz HTTP/1.1\r\nHost: {address}\r\n\r\n");
    let (mut checks, mut orders) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        checks.extend(load(address, &health, CLIENTS));
        orders.extend(load(address, &order, CLIENTS));
    }
    [&mut checks, &mut orders].into_iter().for_each(|waits| waits.sort());
    shard.kill().and_then(|()| shard.wait()).unwrap();

    let tell = |waits: &[Duration]| {
        let rate = waits.len() as f64 / (LASTS * ROUNDS).as_secs_f64();
        let [p50, p99] = [50, 99].map(|percent| waits[waits.len() * percent / 100]);
        format!("{rate:.0}/s, p50 {p50:.1?}, p99 {p99:.1?}")
    };
    let work = format!("HTTP orders from {CLIENTS} clients, {LORDS} bots fighting");
    let ratio = orders.len() as f64 / checks.len() as f64;
    row(&work, tell(&orders), format!("`/healthz`: {}", tell(&checks)), ratio, "0.5x");
}

/// A grant, as a whole request.
pub fn order_request(address: &str, token: &str) -> String {
    let body = r#"{"command":"grant","lord":"alice","gold":1}"#;
    format!(
        "POST /v1/commands HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {token}\r\n\
         Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// How long each request waited.
#[tokio::main(flavor = "current_thread")]
pub async fn load(address: &str, request: &str, clients: usize) -> Vec<Duration> {
    let mut streams = Vec::new();
    for _ in 0..clients {
        streams.push(TcpStream::connect(address).await.unwrap());
    }
    let until = Instant::now() + LASTS;
    let clients = streams.into_iter().map(|stream| client(stream, request.to_owned(), until));
    clients.collect::<JoinSet<_>>().join_all().await.concat()
}

/// Sends each request as soon as the last is answered.
async fn client(mut stream: TcpStream, request: String, until: Instant) -> Vec<Duration> {
    let (mut waits, mut response) = (Vec::new(), Vec::with_capacity(1024));
    while Instant::now() < until {
        let began = Instant::now();
        stream.write_all(request.as_bytes()).await.unwrap();
        response.clear();
        while !is_whole(&response) {
            assert!(stream.read_buf(&mut response).await.unwrap() > 0, "the shard hung up");
        }
        assert!(response.starts_with(b"HTTP/1.1 200"), "{}", String::from_utf8_lossy(&response));
        waits.push(began.elapsed());
    }
    waits
}

fn is_whole(response: &[u8]) -> bool {
    let parts = str::from_utf8(response).ok().and_then(|text| text.split_once("\r\n\r\n"));
    parts.is_some_and(|(head, body)| {
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        length.and_then(|length| length.parse().ok()) == Some(body.len())
    })
}
