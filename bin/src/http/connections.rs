//! Accepting connections, serving each, and ending them.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::api::Api;
use super::limits::HEAD;
use super::places::Place;
use super::routes;
use super::stall::Impatient;

/// How long a connection that is ending is given to hear its last reply.
const FAREWELL: Duration = Duration::from_secs(2);
/// How long to wait when the system has no room for another connection.
const BACK_OFF: Duration = Duration::from_millis(50);
/// A 429 is held back this long, so that a client who will not wait costs little all the same.
const HELD_BACK: Duration = Duration::from_millis(250);

/// Serves until the shard has stopped and its last replies have gone out.
pub(super) async fn serve(listener: TcpListener, api: Arc<Api>) {
    let (router, (all_open, open)) = (routes::router(api.clone()), watch::channel(()));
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
        let (place, router, api) = (Arc::new(api.places.enter()), router.clone(), api.clone());
        let open = open.clone();
        tokio::spawn(async move {
            let _open = (open, api.traffic.connections.enter());
            tokio::select! {
                biased;
                () = place.ousted() => {}
                () = converse(socket, &place, router, &api) => {}
            }
        });
    }
    drop((listener, open));
    let _ = timeout(FAREWELL, all_open.closed()).await;
}

async fn converse(socket: TcpStream, place: &Arc<Place>, router: Router, api: &Api) {
    let _ = socket.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        request.extensions_mut().insert(place.clone());
        let routed = (request.method() != Method::OPTIONS).then(|| router.call(request));
        async move {
            let response = match routed {
                Some(routed) => routed.await?,
                None => routes::preflight(),
            };
            Ok::<_, Infallible>(finish(response, place, api).await)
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

/// Whatever is asked on the doorstep without a token is turned away. Such a request costs nothing
/// and changes nothing, so it has been routed like any other, to find out whether it had one.
async fn finish(mut response: Response, place: &Place, api: &Api) -> Response {
    if place.is_on_doorstep() {
        if !place.is_operators() {
            response = api.places.full().into_response();
        }
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    } else if response.status() == StatusCode::TOO_MANY_REQUESTS {
        sleep(HELD_BACK).await;
    }
    routes::add_common_headers(response.headers_mut());
    api.traffic.count(response.status());
    response
}

/// Closing a socket with input unread resets it, and a client that is still sending an oversized
/// request would never see why it was refused.
async fn linger(mut socket: Impatient) {
    let _ = socket.shutdown().await;
    let mut unread = vec![0; 16 << 10];
    while socket.read(&mut unread).await.is_ok_and(|count| count > 0) {}
}
