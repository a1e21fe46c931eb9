//! Keys, amounts and shares as a player reads them.

use crate::prelude::*;

/// `stone_wall` is "stone wall".
pub(crate) fn words(key: &str) -> String {
    key.replace('_', " ")
}

/// Such as "20 swordsman and 1 pack leader".
pub(crate) fn listed(counts: &Counts) -> String {
    series(counts.iter().map(|(key, count)| format!("{count} {}", words(key))))
}

/// Such as "wood, stone and iron".
pub(crate) fn series(items: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(items).split_last() {
        None => "nothing".into(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// 0.15 is "15%".
pub(crate) fn percent(share: Fixed) -> String {
    format!("{}%", Fixed::from_millionths(share.millionths().saturating_mul(100)))
}

/// A wait, rounded up to the minute.
pub(crate) fn roughly(span: Span) -> Span {
    Span::MINUTE.times(span.millis().div_ceil(Span::MINUTE.millis()))
}
