//! Accepting connections, serving each, and ending them.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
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
use super::stall::Impatient;
use super::{events, routes};

/// How long a connection that is ending is given to hear its last reply.
const FAREWELL: Duration = Duration::from_secs(2);
/// How long to wait when the system has no room for another connection.
const BACK_OFF: Duration = Duration::from_millis(50);
/// A 429 is held back this long, so that a client who will not wait costs little all the same.
const HELD_BACK: Duration = Duration::from_millis(250);
const CLOSE: (HeaderName, HeaderValue) = (header::CONNECTION, HeaderValue::from_static("close"));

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
    let patience = api.limits.patience;
    let mut socket = Impatient::new(socket, patience);
    let (router, is_streaming) = (&router, &socket.is_streaming.clone());
    let service = service_fn(|mut request: Request<Incoming>| async move {
        request.extensions_mut().insert(place.clone());
        let mut response = if head_length(&request) > HEAD {
            (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, [CLOSE]).into_response()
        } else if request.method() == Method::OPTIONS {
            // Even on the doorstep: a page can read no 429 unless its preflight has passed.
            routes::preflight()
        } else {
            hold_to_limits(router.call(request).await?, place, api).await
        };
        let headers = response.headers_mut();
        headers.extend(place.is_on_doorstep().then_some(CLOSE));
        routes::add_common_headers(headers);
        let is_stream = headers.get(header::CONTENT_TYPE).is_some_and(|it| it == events::KIND);
        is_streaming.store(is_stream, Relaxed);
        api.traffic.count(response.status());
        Ok::<_, Infallible>(response)
    });
    let mut settings = http1::Builder::new();
    settings.half_close(true);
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
async fn hold_to_limits(response: Response, place: &Place, api: &Api) -> Response {
    if place.is_on_doorstep() {
        return if place.is_operators() { response } else { api.places.full().into_response() };
    }
    if response.status() == StatusCode::TOO_MANY_REQUESTS {
        sleep(HELD_BACK).await;
    }
    response
}

/// The bytes of a request's line and headers. The server's own limit holds only for a head that is
/// still unfinished, so one that arrives in few reads gets past it.
fn head_length(request: &Request<Incoming>) -> usize {
    let target = request.uri().path_and_query().map_or(0, |it| it.as_str().len());
    let line = |(name, value): (&HeaderName, &HeaderValue)| name.as_str().len() + value.len() + 4;
    target + request.headers().iter().map(line).sum::<usize>()
}

/// Closing a socket with input unread resets it, and a client that is still sending an oversized
/// request would never see why it was refused.
async fn linger(mut socket: Impatient) {
    let _ = socket.shutdown().await;
    let mut unread = vec![0; 16 << 10];
    while socket.read(&mut unread).await.is_ok_and(|count| count > 0) {}
}
