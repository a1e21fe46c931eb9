//! Serves the console. Its files hold nothing of the world, so they need no token.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Path;
use axum::http::header::{self, HeaderMap};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::encoding::{Piece, Wishes};
use super::fault::Fault;
use crate::console::FILES;

/// The page may load and call nothing but the shard, run no inline script and sit in no frame.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

/// One tag for every file, so that a browser never mixes the modules of two releases.
static TAG: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = blake3::Hasher::new();
    for (name, text) in FILES {
        hasher.update(name.as_bytes()).update(text.as_bytes());
    }
    hasher.finalize().to_hex()[..16].to_owned()
});

static PIECES: LazyLock<HashMap<&str, [Arc<Piece>; 1]>> =
    LazyLock::new(|| FILES.iter().map(|(name, text)| (*name, [Piece::new(*text)])).collect());

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    Router::new().route("/", get(async |asked: HeaderMap| serve("index.html", &asked))).route(
        "/console/{*path}",
        get(async |Path(path): Path<String>, asked: HeaderMap| serve(&path, &asked)),
    )
}

fn serve(path: &str, asked: &HeaderMap) -> Response {
    let Some(pieces) = PIECES.get(path) else {
        return Fault::not_found("the console has no such file").into_response();
    };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [(header::CONTENT_SECURITY_POLICY, POLICY), (header::CACHE_CONTROL, "no-cache")];
    (headers, Wishes::of(asked).respond(kind, &TAG, pieces, None)).into_response()
}
