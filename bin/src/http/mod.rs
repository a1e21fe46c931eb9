//! The HTTP API and the console, in front of a running shard.
//!
//! Orders go to the shard's [`Handle`]. Reads work on a copy of the last committed world, or on
//! the mirror, and whatever may take long is done off the runtime's threads, so no client can hold
//! up the world or another client's orders. Each lord has an [`account`], which is charged for
//! the time, bytes, memory and connections that their requests take.

mod account;
mod address;
mod api;
mod battles;
mod books;
mod budget;
mod caller;
mod chores;
mod client;
mod connections;
mod console;
mod devices;
mod disk;
mod encoding;
mod events;
mod fault;
mod feed;
mod guide;
mod health;
mod hub;
mod input;
mod invitations;
mod joining;
mod limits;
mod listening;
mod lookup;
mod metrics;
mod news;
mod odds;
mod openapi;
mod orders;
mod overseeing;
mod past;
mod places;
mod positions;
mod questions;
mod reading;
mod reads;
mod realm;
mod renown;
mod routes;
mod samples;
mod shared;
mod stall;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use tokio::net::TcpSocket;
use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;

use self::address::Notice;
use self::api::Api;
pub(crate) use self::client::Remote;
pub use self::limits::Limits;
use crate::folder::Archive;
use crate::shard::Handle;
use crate::tokens::Tokens;

/// How many connections may wait to be accepted.
const BACKLOG: u32 = 4096;

/// An address that has been taken, and is not yet served.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    runtime: Runtime,
}

/// The API of a running shard. It serves until the shard stops, or until it is dropped.
#[derive(Debug)]
pub struct Server {
    url: String,
    operator_token: String,
    notice: Notice,
    serving: JoinHandle<()>,
    runtime: Runtime,
}

impl Listener {
    /// Takes `address`. With port 0, the system picks one.
    pub fn bind(address: SocketAddr) -> io::Result<Listener> {
        let runtime = runtime()?;
        let socket = runtime.block_on(async {
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            socket.listen(BACKLOG)?.into_std()
        })?;
        Ok(Listener { socket, runtime })
    }

    /// Serves the shard that runs in `folder`.
    pub fn serve(self, folder: &Path, shard: Handle, limits: Limits) -> io::Result<Server> {
        self.serve_with(folder, shard, Arc::new(Tokens::open(folder)?), limits)
    }

    /// Another on the same socket, which stays open when that one has been served.
    pub(crate) fn share(&self) -> io::Result<Listener> {
        Ok(Listener { socket: self.socket.try_clone()?, runtime: runtime()? })
    }

    /// Serves it with tokens that are already open.
    pub(crate) fn serve_with(
        self,
        folder: &Path,
        shard: Handle,
        tokens: Arc<Tokens>,
        limits: Limits,
    ) -> io::Result<Server> {
        let Listener { socket, runtime } = self;
        let operator_token = tokens.admit_operator(&shard.live().world)?;
        let archive = Archive::open(folder).map_err(io::Error::other)?;
        let api = Arc::new(Api::new(shard, tokens, archive, limits.within_open_files()));
        chores::start(&api, folder, &runtime)?;
        let url = format!("http://{}", reachable(socket.local_addr()?));
        let notice = Notice::post(folder, &url)?;
        let socket = runtime.block_on(async { tokio::net::TcpListener::from_std(socket) })?;
        let serving = runtime.spawn(connections::serve(socket, api));
        Ok(Server { url, operator_token, notice, serving, runtime })
    }
}

impl Server {
    /// Where it is reached from this machine, such as `http://127.0.0.1:7878`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The operator's token, as it was when the server started.
    pub fn operator_token(&self) -> &str {
        &self.operator_token
    }

    /// Waits for the shard to stop, and for its last replies to be sent.
    pub fn join(self) {
        let _ = self.runtime.block_on(self.serving);
        drop(self.notice);
        self.runtime.shutdown_background();
    }
}

fn runtime() -> io::Result<Runtime> {
    Builder::new_multi_thread().thread_name("http").enable_all().build()
}

/// Listening on every interface includes loopback, which unlike `0.0.0.0` can be connected to.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        let is_v4 = address.is_ipv4();
        address.set_ip(if is_v4 { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    address
}
