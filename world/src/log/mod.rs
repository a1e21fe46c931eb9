//! What the log holds: records, the events in them, and their bytes.

pub(crate) mod aspects;
pub(crate) mod cast;
pub(crate) mod codec;
pub(crate) mod dispatch;
pub(crate) mod mentions;
pub(crate) mod record;

mod telling;
mod trail;
