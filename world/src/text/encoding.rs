//! Text as editors save it.

use std::borrow::Cow;

use holdfast_battle::Invalid;

/// The text in `bytes`, which may be UTF-8 or UTF-16, with or without a byte-order mark. Lines end
/// in `\n`, however they ended before.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Invalid> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, ..] => return Err(unreadable("the file")),
        [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(utf8(rest)?),
        [0xFF, 0xFE, rest @ ..] => Cow::Owned(utf16(rest, u16::from_le_bytes)?),
        [0xFE, 0xFF, rest @ ..] => Cow::Owned(utf16(rest, u16::from_be_bytes)?),
        // TOML and JSON begin with an ASCII character, which gives unmarked UTF-16 away.
        [_, 0, ..] => Cow::Owned(utf16(bytes, u16::from_le_bytes)?),
        [0, _, ..] => Cow::Owned(utf16(bytes, u16::from_be_bytes)?),
        _ => Cow::Borrowed(utf8(bytes)?),
    };
    if text.contains('\r') {
        return Ok(Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")));
    }
    Ok(text)
}

fn utf8(bytes: &[u8]) -> Result<&str, Invalid> {
    str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        unreadable(&format!("line {line}"))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Invalid> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd_byte.is_empty()).ok_or_else(|| unreadable("the file"))
}

fn unreadable(place: &str) -> Invalid {
    Invalid::new("", format!("{place} is neither UTF-8 nor UTF-16 text; save it as UTF-8"))
}
