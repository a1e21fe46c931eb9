//! Accepting connections, keeping them within the limits, and ending them.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::api::Api;
use super::fault::Fault;
use super::limits::HEAD;
use super::routes;
use super::stall::Impatient;

/// How many connections past the limit are told so at once. Any more are just closed.
const TURNED_AWAY: usize = 64;
/// How long a connection that is ending is given to hear its last reply.
const FAREWELL: Duration = Duration::from_secs(2);
/// How long to wait when the system has no room for another connection.
const BACK_OFF: Duration = Duration::from_millis(50);

/// Serves until the shard has stopped and its last replies have gone out.
pub(super) async fn serve(listener: TcpListener, api: Arc<Api>) {
    let (router, limit) = (routes::router(api.clone()), api.limits.connections);
    let places = Arc::new(Semaphore::new(limit as usize));
    let doorstep = Arc::new(Semaphore::new(TURNED_AWAY));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = api.shard.stopped() => break,
        };
        let Ok((socket, _)) =
            accepted.inspect_err(|error| tracing::warn!("cannot accept: {error}"))
        else {
            sleep(BACK_OFF).await;
            continue;
        };
        if let Ok(place) = places.clone().try_acquire_owned() {
            let talk = converse(socket, router.clone(), api.clone());
            tokio::spawn(async move { (talk.await, drop(place)) });
        } else if let Ok(place) = doorstep.clone().try_acquire_owned() {
            api.traffic.count(StatusCode::TOO_MANY_REQUESTS);
            tokio::spawn(async move { (turn_away(socket, limit).await, drop(place)) });
        }
    }
    drop(listener);
    let _ = timeout(FAREWELL, places.acquire_many(limit)).await;
}

async fn converse(socket: TcpStream, router: Router, api: Arc<Api>) {
    let _open = api.traffic.connections.enter();
    let _ = socket.set_nodelay(true);
    let (router, traffic) = (TowerToHyperService::new(router), &api.traffic);
    let service = service_fn(|request: hyper::Request<_>| {
        let routed = (request.method() != Method::OPTIONS).then(|| router.call(request));
        async move {
            let mut response = match routed {
                Some(routed) => routed.await?,
                None => routes::preflight(),
            };
            routes::add_common_headers(response.headers_mut());
            traffic.count(response.status());
            Ok::<_, Infallible>(response)
        }
    });
    let patience = api.limits.patience;
    let mut socket = Impatient::new(socket, patience);
    let mut settings = http1::Builder::new();
    settings.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(HEAD);
    let ended = {
        let mut connection = pin!(settings.serve_connection(TokioIo::new(&mut socket), service));
        tokio::select! {
            biased;
            ended = &mut connection => ended,
            () = api.shard.stopped() => {
                connection.as_mut().graceful_shutdown();
                _ = connection.await;
                return;
            }
        }
    };
    match ended {
        Err(error) if !error.is_parse() => tracing::debug!("a connection ended: {error}"),
        _ => _ = timeout(FAREWELL, linger(socket)).await,
    }
}

/// Closing a socket with input unread resets it, and a client that is still sending an oversized
/// request would never see why it was refused.
async fn linger(mut socket: Impatient) {
    let _ = socket.shutdown().await;
    let mut unread = vec![0; 16 << 10];
    while socket.read(&mut unread).await.is_ok_and(|count| count > 0) {}
}

async fn turn_away(socket: TcpStream, limit: u32) {
    let service = service_fn(async |_| {
        let message =
            format!("the shard has its limit of {limit} connections open; try again soon");
        let mut response =
            Fault::too_many("too_many_connections", message, FAREWELL).into_response();
        routes::add_common_headers(response.headers_mut());
        Ok::<_, Infallible>(response)
    });
    let mut settings = http1::Builder::new();
    let connection = settings
        .keep_alive(false)
        .max_buf_size(HEAD)
        .serve_connection(TokioIo::new(socket), service);
    let _ = timeout(FAREWELL, connection).await;
}
