//! Metrics in Prometheus's text format.

use std::fmt::{Display, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use holdfast_world::battles::Engine;

use super::account::Limited;
use super::api::Api;
use super::budget::Budget;
use super::caller::Operator;
use super::disk::{Disk, Room};
use crate::shard::{Counters, Live, Role, Standing};

/// What the server has done since it started.
#[derive(Default)]
pub(super) struct Traffic {
    pub connections: Gauge,
    pub streams: Gauge,
    pub limited: Arc<Limited>,
    /// Responses, by the first digit of their status, from 2.
    responses: [AtomicU64; 4],
}

/// How many of something are open.
#[derive(Default)]
pub(super) struct Gauge(Arc<AtomicU64>);

/// Counts in a [`Gauge`] until it is dropped.
pub(super) struct Entered(Arc<AtomicU64>);

impl Traffic {
    pub fn count(&self, status: StatusCode) {
        self.responses[usize::from(status.as_u16() / 100).clamp(2, 5) - 2].fetch_add(1, Relaxed);
    }
}

impl Gauge {
    pub fn enter(&self) -> Entered {
        self.0.fetch_add(1, Relaxed);
        Entered(self.0.clone())
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

/// Read metrics (operator)
#[utoipa::path(get, path = "/metrics", responses(
    (status = 200, description = "Prometheus's text format", body = String, content_type = "text/plain"),
))]
pub(super) async fn metrics(State(api): State<Arc<Api>>, _: Operator) -> impl IntoResponse {
    let (mut page, live) = (Page::default(), api.shard.live());
    page.add_loop(&live.counters, api.shard.queued());
    page.add_world(&live);
    page.add_traffic(&api.traffic);
    api.shard.standing().iter().for_each(|standing| page.add_bucket(standing));
    page.add_disk(&api.disk);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], page.text)
}

#[derive(Default)]
struct Page {
    text: String,
    /// The metric that samples are being added to.
    name: &'static str,
}

impl Page {
    fn add_loop(&mut self, counters: &Counters, queued: usize) {
        self.begin("orders_total", "counter", "Orders answered, other than bots'.");
        self.sample(r#"{result="accepted"}"#, counters.accepted);
        self.sample(r#"{result="refused"}"#, counters.refused);
        self.gauge("queued_requests", "Requests waiting for the loop.", queued);
        self.begin("commit_seconds", "histogram", "How long a commit takes to become durable.");
        for (bound, count) in Counters::COMMIT_BOUNDS.iter().zip(counters.commits_within) {
            self.sample(format_args!(r#"_bucket{{le="{bound}"}}"#), count);
        }
        self.sample(r#"_bucket{le="+Inf"}"#, counters.commits);
        self.sample("_sum", counters.commit_time.as_secs_f64());
        self.sample("_count", counters.commits);
        let lag = counters.timer_lag.as_secs_f64();
        self.gauge("timer_lag_seconds", "How late the last timer fired, in real time.", lag);
        self.gauge("log_bytes", "The size of one copy of the log.", counters.log_bytes);
    }

    fn add_world(&mut self, live: &Live) {
        self.begin("records_total", "counter", "Records in the log.");
        self.sample("", live.world.seq());
        self.begin("events_total", "counter", "Events in the log.");
        self.sample("", live.world.event_count());
        self.begin("battles_total", "counter", "Battles since the founding.");
        for engine in Engine::ALL {
            self.sample(format_args!(r#"{{engine="{engine}"}}"#), live.world.battles_by(*engine));
        }
        self.gauge("world_time_seconds", "World time.", live.now.millis() as f64 / 1000.0);
        self.gauge("speed", "World seconds to a real one.", live.speed);
        self.gauge("paused", "1 while the world is paused.", u8::from(live.paused));
        self.gauge("season_over", "1 once the season has ended.", u8::from(live.world.is_over()));
        self.gauge("catching_up", "1 while it plays missed time.", u8::from(live.catching_up));
    }

    fn add_traffic(&mut self, traffic: &Traffic) {
        self.gauge("http_connections", "Open connections.", traffic.connections.0.load(Relaxed));
        self.gauge("http_streams", "Open event streams.", traffic.streams.0.load(Relaxed));
        self.begin("http_responses_total", "counter", "Responses, by class of status.");
        for (count, class) in traffic.responses.iter().zip(2..) {
            self.sample(format_args!(r#"{{status="{class}xx"}}"#), count.load(Relaxed));
        }
        self.begin("limited_total", "counter", "Lords' requests turned away, by budget.");
        for (count, budget) in traffic.limited.iter().zip(Budget::ALL.map(Budget::name)) {
            self.sample(format_args!(r#"{{budget="{budget}"}}"#), count.load(Relaxed));
        }
    }

    fn add_disk(&mut self, disk: &Disk) {
        let (room, free) = disk.state();
        if let Some(free) = free {
            self.gauge("disk_free_bytes", "The room on the world's disk.", free);
        }
        self.gauge("disk_low", "1 while the disk is running low.", u8::from(room >= Room::Low));
        let refuses = u8::from(room == Room::Reserved);
        self.gauge("disk_refusing", "1 while lords' orders are turned away for it.", refuses);
    }

    fn add_bucket(&mut self, standing: &Standing) {
        self.begin("role", "gauge", "1 for what this shard is to its bucket.");
        for role in Role::ALL {
            self.sample(
                format_args!(r#"{{role="{}"}}"#, role.name()),
                u8::from(role == standing.role),
            );
        }
        self.gauge("bucket_epoch", "How many writers the bucket has had.", standing.epoch);
        let help = "How far the bucket is behind the writer, or a follower behind the bucket.";
        self.gauge("bucket_lag_seconds", help, standing.lag.as_secs_f64());
        self.gauge(
            "bucket_away",
            "1 while the bucket cannot be reached.",
            u8::from(standing.is_away),
        );
        self.begin("bucket_requests_total", "counter", "Requests made of the bucket.");
        for (kind, count) in standing.requests {
            self.sample(format_args!(r#"{{kind="{kind}"}}"#), count);
        }
    }

    fn gauge(&mut self, name: &'static str, help: &str, value: impl Display) {
        self.begin(name, "gauge", help);
        self.sample("", value);
    }

    fn begin(&mut self, name: &'static str, kind: &str, help: &str) {
        self.name = name;
        let _ = writeln!(self.text, "# HELP holdfast_{name} {help}\n# TYPE holdfast_{name} {kind}");
    }

    fn sample(&mut self, suffix: impl Display, value: impl Display) {
        let _ = writeln!(self.text, "holdfast_{}{suffix} {value}", self.name);
    }
}
