//! How lords come into the world, and back into it.

mod joining;
mod resettling;

pub(crate) use self::joining::{Join, create, welcome};
pub(crate) use self::resettling::Resettle;
