//! The framing that every object shares.
//!
//! ```text
//! object = "HFO" format(1) blake3(32) header "\n" body
//! ```
//!
//! The hash covers all that follows it. The header is a line of JSON, and the body is empty or one
//! frame of Zstandard.
//!
//! | Name | Header | Body |
//! |---|---|---|
//! | `log/N` | `head::Header` | `Entries` |
//! | `checkpoints/N` | `Checkpoint` | None |
//! | `history/N-HASH.segment` | The `Place` where it ends | `Entries` |
//! | `history/N-HASH.snapshot` | `Snapshot` | The state |
//! | `standby` | `Ask` | None |
//!
//! `N` has twenty digits. In `history/` it is that of the first checkpoint to need the object, and
//! `HASH` is the first half of the whole object's BLAKE3, in hexadecimal.
//!
//! Those types' fields, and those of `tokens::Fact`, are the format. A key that is not known is
//! passed over and left out of the next checkpoint, so a new key that matters needs a new format,
//! as does a new variant.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Digest;
use crate::bucket::{Error, Result};

const MAGIC: &[u8; 3] = b"HFO";
const FORMAT: u8 = 1;
const LEVEL: i32 = 3;

pub(super) fn encode(header: &impl Serialize, body: &[u8]) -> Vec<u8> {
    let mut content = serde_json::to_vec(header).expect("a header is plain data");
    content.push(b'\n');
    if !body.is_empty() {
        content.extend(zstd::bulk::compress(body, LEVEL).expect("any bytes can be compressed"));
    }
    [&MAGIC[..], &[FORMAT], &Digest::of(&content).0, &content].concat()
}

/// The header and the body of the object called `name`.
pub(super) fn decode<H: DeserializeOwned>(name: &str, object: &[u8]) -> Result<(H, Vec<u8>)> {
    let foreign = || Error::damaged(name, "it does not begin as holdfast's objects do");
    let (&format, rest) =
        object.strip_prefix(MAGIC).and_then(<[u8]>::split_first).ok_or_else(foreign)?;
    if format > FORMAT {
        return Err(Error::Newer { name: name.into() });
    }
    let (hash, content) = rest.split_first_chunk::<32>().ok_or_else(foreign)?;
    if format != FORMAT || Digest::of(content).0 != *hash {
        return Err(Error::damaged(name, "it does not match its checksum"));
    }
    let (header, body) = content.split_at(memchr::memchr(b'\n', content).ok_or_else(foreign)?);
    let header = serde_json::from_slice(header).map_err(|cause| Error::damaged(name, cause))?;
    let body = match &body[1..] {
        [] => Vec::new(),
        packed => zstd::decode_all(packed).map_err(|cause| Error::damaged(name, cause))?,
    };
    Ok((header, body))
}
