//! A response's body: in pieces that readers can share, compressed, and tagged.

use std::convert::Infallible;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::Serialize;

use super::account::{Account, Unread};
use super::fault::Result;

/// For what holds no secret and seldom changes: a browser keeps it, and asks by its tag.
pub(super) const MAY_BE_KEPT: [(HeaderName, &str); 1] =
    [(header::CACHE_CONTROL, "private, no-cache")];
/// A shorter body takes longer to compress than to send.
const LEAST_COMPRESSED: usize = 4096;
/// RFC 1952: the header of a gzip member with no name or date, and an empty last block.
const GZIP_HEAD: &[u8] = &[0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];
const LAST_BLOCK: [u8; 2] = [3, 0];

/// Part of a body. However many responses it is in, it is held, hashed and compressed once.
pub(super) struct Piece {
    text: Bytes,
    hash: blake3::Hash,
    deflated: OnceLock<(Bytes, Crc)>,
}

impl Piece {
    pub fn new(text: impl Into<Bytes>) -> Arc<Piece> {
        let text = text.into();
        Arc::new(Piece { hash: blake3::hash(&text), text, deflated: OnceLock::new() })
    }

    pub fn json(value: &impl Serialize) -> Result<Arc<Piece>> {
        Ok(Piece::new(serde_json::to_vec(value)?))
    }

    /// Blocks that end on a whole byte and refer to nothing before them, so any may follow any.
    fn deflated(&self) -> &(Bytes, Crc) {
        self.deflated.get_or_init(|| {
            let (mut encoder, mut crc) =
                (DeflateEncoder::new(vec![], Compression::fast()), Crc::new());
            let written = encoder.write_all(&self.text).and_then(|()| encoder.flush());
            written.expect("a vector takes any bytes");
            crc.update(&self.text);
            (std::mem::take(encoder.get_mut()).into(), crc)
        })
    }
}

/// What a request's headers ask of its response.
#[derive(Clone)]
pub(super) struct Wishes {
    gzip: bool,
    known: Option<HeaderValue>,
}

impl Wishes {
    pub fn of(headers: &HeaderMap) -> Wishes {
        let lists = headers.get_all(header::ACCEPT_ENCODING).into_iter();
        let mut codings = lists.filter_map(|list| list.to_str().ok()).flat_map(|it| it.split(','));
        let gzip = codings.any(|coding| {
            let (name, weight) = coding.split_once(';').unwrap_or((coding, ""));
            let weight = weight.split_once('=').and_then(|(_, it)| it.trim().parse::<f32>().ok());
            name.trim().eq_ignore_ascii_case("gzip") && weight != Some(0.0)
        });
        Wishes { gzip, known: headers.get(header::IF_NONE_MATCH).cloned() }
    }

    /// The JSON that `pieces` make up, or 304 if the client has it. Until it has gone out, it counts
    /// against `account`.
    pub fn json(&self, pieces: &[Arc<Piece>], account: Option<&Arc<Account>>) -> Response {
        let mut hasher = blake3::Hasher::new();
        pieces.iter().for_each(|piece| _ = hasher.update(piece.hash.as_bytes()));
        self.respond("application/json", &hasher.finalize().to_hex()[..32], pieces, account)
    }

    /// The same for a body of any `kind`, with a `tag` that changes whenever it does.
    pub fn respond(
        &self,
        kind: &'static str,
        tag: &str,
        pieces: &[Arc<Piece>],
        account: Option<&Arc<Account>>,
    ) -> Response {
        // The tag is weak because it stands for the compressed body too.
        let tag = format!("W/\"{tag}\"");
        let known = self.known.as_ref().and_then(|known| known.to_str().ok());
        let is_known = known.is_some_and(|known| known == "*" || known.contains(&tag[2..]));
        let tagged = [(header::ETAG, tag.as_str()), (header::VARY, "accept-encoding")];
        if is_known {
            return (StatusCode::NOT_MODIFIED, tagged).into_response();
        }
        let plain: Vec<Bytes> = pieces.iter().map(|piece| piece.text.clone()).collect();
        let is_compressed = self.gzip && length(&plain) >= LEAST_COMPRESSED;
        let chunks = if is_compressed { gzip(pieces) } else { plain };
        let length = length(&chunks);
        let unread = account.map(|account| Arc::new(account.hold(length as u64)));
        let held = move |bytes| Bytes::from_owner(Held { bytes, _unread: unread.clone() });
        let chunks = chunks.into_iter().map(held).map(Ok::<_, Infallible>);
        let body = Body::from_stream(futures_util::stream::iter(chunks));
        let mut response = (tagged, [(header::CONTENT_TYPE, kind)], body).into_response();
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_LENGTH, length.into());
        if is_compressed {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        response
    }
}

fn length(chunks: &[Bytes]) -> usize {
    chunks.iter().map(Bytes::len).sum()
}

fn gzip(pieces: &[Arc<Piece>]) -> Vec<Bytes> {
    let (mut chunks, mut whole) = (vec![Bytes::from_static(GZIP_HEAD)], Crc::new());
    for (blocks, crc) in pieces.iter().map(|piece| piece.deflated()) {
        chunks.push(blocks.clone());
        whole.combine(crc);
    }
    let tail = [&LAST_BLOCK[..], &whole.sum().to_le_bytes(), &whole.amount().to_le_bytes()];
    chunks.push(tail.concat().into());
    chunks
}

/// Bytes that the connection drops once it has written them.
struct Held {
    bytes: Bytes,
    _unread: Option<Arc<Unread>>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::http::limits::Limits;

    #[tokio::test]
    async fn pieces_make_one_gzip_stream_and_count_as_unread_until_it_has_gone() {
        let limits = Limits { unread: 1, ..Limits::default() };
        let account = Arc::new(Account::new(true, limits, Arc::default()));
        let texts = ["[".to_owned(), "123456789,".repeat(100_000), String::new(), "0]".into()];
        let pieces = texts.clone().map(Piece::new);
        let respond = |gzip| Wishes { gzip, known: None }.json(&pieces, Some(&account));

        let body = axum::body::to_bytes(respond(true).into_body(), 100_000).await.unwrap();
        let mut text = String::new();
        flate2::read::GzDecoder::new(&body[..]).read_to_string(&mut text).unwrap();
        assert_eq!(text, texts.concat());

        assert!(account.check_unread().is_ok());
        let unsent = respond(false);
        assert!(account.check_unread().is_err());
        drop(unsent);
        assert!(account.check_unread().is_ok());
    }
}
