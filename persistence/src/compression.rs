//! Zstandard, as sealed volumes and snapshots use it.

use std::cell::RefCell;

use zstd::zstd_safe::{DCtx, get_frame_content_size};

thread_local! {
    static CONTEXT: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// What one zstd frame holds, which may refer back to `dictionary`.
pub(crate) fn decompress(frame: &[u8], dictionary: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(get_frame_content_size(frame).ok()??.try_into().ok()?).ok()?;
    let done =
        CONTEXT.with_borrow_mut(|it| it.decompress_using_dict(&mut bytes, frame, dictionary));
    done.ok().map(|_| bytes)
}

/// An empty dictionary. zstd takes one that starts with its magic number for more than plain
/// bytes, so each starts with a zero.
pub(crate) fn new_dictionary() -> Vec<u8> {
    vec![0]
}
