//! Players who each do what the console does, and give an order a minute.

use std::sync::Arc;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::client::{Client, Heard, connect, request};
use crate::served::{Lord, Served};

/// The console's look at the map. It reads a lord's holdings at every fifth, a player gives an
/// order at every tenth, and the whole realm is read at every hundredth.
const BEAT: Duration = Duration::from_secs(6);
/// Half the width and the height of what the console keeps up to date, at its first zoom.
const VIEW: [i64; 2] = [600, 400];
/// File descriptors that the shard keeps back, with some to spare.
const SPARE_FILES: u64 = 600;

#[derive(Default)]
pub struct Played {
    pub orders: Vec<Duration>,
    pub reads: Vec<Duration>,
    pub accepted: usize,
    /// Requests that got no answer, 429 or 5xx.
    pub failures: usize,
    pub streams: usize,
    /// What the shard used.
    pub cores: f64,
    pub megabytes: f64,
}

/// Each player has a stream and a connection for requests, as far as the limit on open files
/// allows. Past that they first share the connections, as behind a proxy, and then go without streams.
pub async fn play(shard: &Served, players: usize, lasts: Duration) -> Played {
    let files = (rlimit::increase_nofile_limit(u64::MAX).unwrap() - SPARE_FILES) as usize;
    let streams = players.min(files * 9 / 10);
    let lord = |number: usize| shard.lords[number * shard.lords.len() / players].clone();
    let mut listeners = JoinSet::new();
    for number in 0..streams {
        let ask =
            request(&lord(number * players / streams).token, "events?brief=true&own=true", "");
        let mut socket = connect(shard.address, &ask).await.unwrap();
        let mut status = [0; 12];
        socket.read_exact(&mut status).await.unwrap();
        assert_eq!(&status, b"HTTP/1.1 200");
        listeners.spawn(listen(socket));
    }
    let clients = (0..players.min(files - streams)).map(|_| Mutex::new(Client::new(shard.address)));
    let clients: Vec<_> = clients.map(Arc::new).collect();
    let seq = shard.read("time").await["seq"].as_u64().unwrap();
    // The first beat opens the connections, and is not counted.
    let began = Instant::now();
    let (from, until) = (began + BEAT, began + BEAT + lasts);
    let player = |number: usize| {
        let client = clients[number % clients.len()].clone();
        let player =
            Player { lord: lord(number), client, seq, news: seq, from, played: Played::default() };
        player.play(number, began + BEAT.mul_f64(number as f64 / players as f64), until)
    };
    let playing: JoinSet<_> = (0..players).map(player).collect();
    sleep_until(from).await;
    let before = shard.cpu_seconds();
    sleep_until(until).await;
    let cores = (shard.cpu_seconds() - before) / lasts.as_secs_f64();
    let mut all = Played { streams, cores, megabytes: shard.megabytes(), ..Played::default() };
    for one in playing.join_all().await {
        all.orders.extend(one.orders);
        all.reads.extend(one.reads);
        (all.accepted, all.failures) = (all.accepted + one.accepted, all.failures + one.failures);
    }
    assert!(listeners.try_join_next().is_none(), "a stream ended");
    listeners.shutdown().await;
    all
}

async fn listen(mut socket: TcpStream) {
    let mut bytes = [0; 512];
    while socket.read(&mut bytes).await.is_ok_and(|count| count > 0) {}
}

struct Player {
    lord: Arc<Lord>,
    client: Arc<Mutex<Client>>,
    /// The record as of which they know the map, and the latest in their feed.
    seq: u64,
    news: u64,
    /// When counting begins.
    from: Instant,
    played: Played,
}

impl Player {
    /// Of ten players, seven have their holdings open, two the feed and one the standings.
    async fn play(mut self, number: usize, mut due: Instant, until: Instant) -> Played {
        let (lord, tab) = (self.lord.clone(), number % 10);
        let ([x, y], [wide, high]) = (lord.home, VIEW);
        let within = format!("{},{},{},{}", x - wide, y - high, x + wide, y + high);
        let mut beat = number / 10 + number % 10 * 37;
        while due < until {
            sleep_until(due).await;
            let order = lord.orders.get(beat / 10 % lord.orders.len().max(1));
            let order = order.filter(|_| beat.is_multiple_of(10));
            if let Some(order) = order {
                self.ask("commands", order, due).await;
            }
            // Whoever is late for a beat has waited since it was due.
            let since = if order.is_some() { Instant::now() } else { due };
            if beat % 100 == 1 {
                self.ask("realm", "", since).await;
            } else {
                let part = format!("realm?since={}&within={within}", self.seq);
                self.seq = self.ask(&part, "", since).await.seq().unwrap_or(self.seq);
            }
            match tab {
                0 => {
                    self.read("standings?limit=50&offset=0").await;
                    self.read("renown").await;
                }
                1 | 2 => {
                    let page = self.read(&format!("feed?limit=40&after={}", self.news)).await;
                    self.news = page.seq().unwrap_or(self.news);
                }
                _ if beat.is_multiple_of(5) => {
                    for path in &lord.holdings {
                        self.read(path).await;
                    }
                }
                _ => {}
            }
            (beat, due) = (beat + 1, due + BEAT);
        }
        self.played
    }

    async fn read(&mut self, path: &str) -> Heard {
        self.ask(path, "", Instant::now()).await
    }

    async fn ask(&mut self, path: &str, body: &str, since: Instant) -> Heard {
        let heard = self.client.lock().await.ask(&request(&self.lord.token, path, body)).await;
        if since >= self.from {
            let Played { orders, reads, accepted, failures, .. } = &mut self.played;
            (if body.is_empty() { reads } else { orders }).push(since.elapsed());
            *accepted += usize::from(!body.is_empty() && heard.status == 200);
            *failures += usize::from(matches!(heard.status, 0 | 429 | 500..));
        }
        heard
    }
}
