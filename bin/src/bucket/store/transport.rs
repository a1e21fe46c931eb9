//! HTTP for `object_store`, through the client that is already in the binary. It blocks.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::BodyExt;
use md5::{Digest, Md5};
use object_store::ClientOptions;
use object_store::client::{
    HttpClient, HttpConnector, HttpError, HttpErrorKind, HttpRequest, HttpResponse, HttpService,
};
use ureq::Agent;
use ureq::http::{HeaderValue, Method, Request};
use ureq::tls::{PemItem, RootCerts, parse_pem};

use crate::outbound;

/// A request fails once it has made no progress for this long.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(5));
/// Enough for a follower that reads ahead.
const CONNECTIONS: usize = 20;

#[derive(Clone, Debug)]
pub(super) struct Transport(Agent);

impl Transport {
    /// Trusts the authorities in the PEM file `bundle`, or else Mozilla's.
    pub fn new(bundle: Option<&str>) -> Result<Transport, String> {
        let settings = outbound::settings(bundle.map_or(Ok(RootCerts::WebPki), authorities)?)
            .max_idle_connections(CONNECTIONS)
            .max_idle_connections_per_host(CONNECTIONS)
            .timeout_connect(PATIENCE)
            .timeout_per_read(PATIENCE)
            .timeout_per_write(PATIENCE);
        Ok(Transport(settings.build().into()))
    }
}

fn authorities(path: &str) -> Result<RootCerts, String> {
    let pem = std::fs::read(path).map_err(|error| format!("AWS_CA_BUNDLE, {path}: {error}"))?;
    let found =
        Vec::from_iter(parse_pem(&pem).map_while(Result::ok).filter_map(|item| match item {
            PemItem::Certificate(certificate) => Some(certificate),
            _ => None,
        }));
    match found.is_empty() {
        true => Err(format!("AWS_CA_BUNDLE, {path}: it holds no certificate in PEM")),
        false => Ok(RootCerts::new_with_certs(&found)),
    }
}

impl HttpConnector for Transport {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.clone()))
    }
}

#[async_trait::async_trait]
impl HttpService for Transport {
    async fn call(&self, request: HttpRequest) -> Result<HttpResponse, HttpError> {
        let (mut head, body) = request.into_parts();
        let body = body.collect().await?.to_bytes();
        if head.method == Method::PUT {
            // Without this, SeaweedFS stores an empty object if its client dies after the headers.
            let digest = HeaderValue::try_from(BASE64_STANDARD.encode(Md5::digest(&body)));
            head.headers.insert("content-md5", digest.expect("Base64 is ASCII"));
        }
        let failed = |error: ureq::Error| HttpError::new(HttpErrorKind::Unknown, error);
        let response = match head.method {
            Method::PUT | Method::POST => self.0.run(Request::from_parts(head, &body[..])),
            _ => self.0.run(Request::from_parts(head, ())),
        };
        let (head, mut body) = response.map_err(failed)?.into_parts();
        let body = body.with_config().read_to_vec().map_err(failed)?;
        Ok(HttpResponse::from_parts(head, body.into()))
    }
}
