//! Where `run` listens, and the limits that it serves under.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::Path;
use std::time::Duration;

use holdfast_world::Span;
use serde_json::json;

use super::{Failure, Output, Result};
use crate::http::{Limits, Listener, Remote, Server};

const USUAL_PORT: u16 = 7878;

#[derive(clap::Args)]
#[command(next_help_heading = "Serving")]
pub(super) struct Serving {
    /// HOST:PORT, or a port on loopback; port 0 picks one [default: 127.0.0.1:7878, or any port if
    /// that is taken]
    #[arg(long, value_name = "ADDR", value_parser = address)]
    listen: Option<SocketAddr>,
    /// A lord's requests a second; 0 lifts this or any other limit on a lord
    #[arg(long, value_name = "N", default_value_t = Limits::default().rate)]
    rate_limit: u32,
    /// Milliseconds a second that a lord's orders may take to decide
    #[arg(long, value_name = "MS", default_value_t = Limits::default().deciding)]
    deciding_limit: u32,
    /// Milliseconds a second that a lord's reads may take
    #[arg(long, value_name = "MS", default_value_t = Limits::default().reading)]
    reading_limit: u32,
    /// Megabytes a day that a lord's orders and marches may add to the log
    #[arg(long, value_name = "MB", default_value_t = Limits::default().logging)]
    logging_limit: u32,
    /// A lord's orders a day that the whole realm is told of
    #[arg(long, value_name = "N", default_value_t = Limits::default().announcements)]
    announcement_limit: u32,
    /// Megabytes of responses that a lord may leave unread
    #[arg(long, value_name = "MB", default_value_t = Limits::default().unread)]
    unread_limit: u32,
    /// A lord's connections open at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().lords_connections)]
    connection_limit: u32,
    /// Lords a minute who may join by one invitation
    #[arg(long, value_name = "N", default_value_t = Limits::default().joins)]
    join_limit: u32,
    /// Megabytes of free disk under which lords' orders are turned away; a warning comes at four
    /// times this
    #[arg(long, value_name = "MB", default_value_t = Limits::default().disk_reserve)]
    disk_reserve: u32,
    /// All connections open at once
    #[arg(long, value_name = "N", default_value_t = Limits::default().connections)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_connections: u32,
    /// How long a client may stay idle, take over a request, or leave a response unread
    /// [default: 30s]
    #[arg(long, value_name = "DURATION", value_parser = patience)]
    client_timeout: Option<Duration>,
}

impl Serving {
    /// Takes the address, before anything is done to the world in `dir`.
    pub fn bind(&self, dir: &Path) -> Result<Listener> {
        if let Some(running) = Remote::find(dir) {
            let (dir, url) = (dir.display(), running.url());
            return Err(Failure::unusable(format!(
                "{dir} is in use: a shard is already running it at {url}"
            )));
        }
        let wanted = self.listen.unwrap_or(loopback(USUAL_PORT));
        let bound = match Listener::bind(wanted) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && self.listen.is_none() => {
                Listener::bind(loopback(0))
            }
            bound => bound,
        };
        bound.map_err(|error| {
            Failure::unusable(format!(
                "cannot listen on {wanted}: {error}; give --listen another address"
            ))
        })
    }

    pub fn limits(&self) -> Limits {
        Limits {
            rate: self.rate_limit,
            deciding: self.deciding_limit,
            reading: self.reading_limit,
            logging: self.logging_limit,
            announcements: self.announcement_limit,
            unread: self.unread_limit,
            lords_connections: self.connection_limit,
            joins: self.join_limit,
            connections: self.max_connections,
            disk_reserve: self.disk_reserve,
            patience: self.client_timeout.unwrap_or(Limits::default().patience),
        }
    }
}

/// Prints the address on a line of its own, then the link that signs the operator in, and then that
/// of any `invitation`. A browser never sends what follows the `#`.
pub(super) fn announce(
    server: &Server,
    is_quiet: bool,
    invitation: Option<&str>,
    out: &mut Output,
) -> Result {
    let url = server.url();
    let link = (!is_quiet).then(|| format!("{url}/#token={}", server.operator_token()));
    let (mut json, mut text) = (json!({ "address": url, "console": link }), url.to_owned());
    if let Some(link) = link {
        text += &format!("\nThe console, signed in as the operator: {link}");
    }
    if let Some(secret) = invitation {
        let link = format!("{url}/#invitation={secret}");
        text += &format!("\nTo play as a lord: {link}");
        json["play"] = link.into();
    }
    out.result(&json, || text)?;
    out.flush()
}

fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

fn address(text: &str) -> std::result::Result<SocketAddr, String> {
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    if let Ok(port) = text.trim_start_matches(':').parse() {
        return Ok(loopback(port));
    }
    let found = text
        .to_socket_addrs()
        .map_err(|error| format!("{error}; give one such as 127.0.0.1:8080"))?;
    found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| "that host has no address".into())
}

pub(super) fn patience(text: &str) -> std::result::Result<Duration, String> {
    let millis = text.parse::<Span>().map_err(|error| error.to_string())?.millis();
    let is_sensible = (100..=86_400_000).contains(&millis);
    is_sensible.then(|| Duration::from_millis(millis)).ok_or_else(|| "give 100ms to 1d".into())
}
