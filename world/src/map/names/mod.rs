//! Names for places and people, put together from word lists.
//!
//! Place and lord names are unique by construction: each is a different choice from the lists, so
//! nothing has to be looked up or tried again.

mod people;
mod places;
mod words;

pub use people::{leader_name, lord_name};
pub(super) use places::PlaceNames;

use crate::base::Name;

/// The name that words from the lists spell.
fn spelled(text: &str) -> Name {
    Name::new(text).expect("the word lists make only short names of letters, digits and spaces")
}
