//! What is wrong with a set-up or with rule data.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// A value that an engine cannot use, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{key}{}{message}", if key.is_empty() { "" } else { ": " })]
#[non_exhaustive]
pub struct Invalid {
    /// The value's place in its file, with dots between the parts: `attacker.troops.2.unit`.
    pub key: String,
    /// What is wrong with it, and what would do instead.
    pub message: String,
}

impl Invalid {
    /// The value at `key` is wrong for the reason given.
    #[doc(hidden)]
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Invalid {
        Invalid { key: key.into(), message: message.into() }
    }

    /// The value at `key` names a `what` that is not among `known`.
    #[doc(hidden)]
    pub fn unknown<N: AsRef<str>>(
        key: impl Into<String>,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = N>,
    ) -> Invalid {
        let hint = nearest(name, known).map(|near| format!("; did you mean {:?}?", near.as_ref()));
        Invalid::new(key, format!("there is no {what} {name:?}{}", hint.unwrap_or_default()))
    }

    /// The same fault, as seen from the table `parent` that holds it.
    #[must_use]
    #[doc(hidden)]
    pub fn under(self, parent: impl Display) -> Invalid {
        let dot = if self.key.is_empty() { "" } else { "." };
        Invalid { key: format!("{parent}{dot}{}", self.key), ..self }
    }
}

/// Refuses the `value` at `key` unless it is in `range`.
pub fn within<T: PartialOrd + Display>(
    key: impl Display,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Invalid> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(Invalid::new(key.to_string(), format!("{value} is out of range: give {low} to {high}")))
}

/// The known name that `typed` is most likely a slip for, if any is close.
pub fn nearest<N: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = N>) -> Option<N> {
    const LONGEST_COMPARED: usize = 64;
    let typed = typed.chars().take(LONGEST_COMPARED).collect::<String>().to_lowercase();
    let tolerance = typed.chars().count() / 3 + 1;
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&typed, &name.as_ref().to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_only_close_names() {
        assert_eq!(nearest("Swordsmen", ["archer", "swordsman"]), Some("swordsman"));
        assert_eq!(nearest("dragon", ["archer", "swordsman"]), None);
    }
}
