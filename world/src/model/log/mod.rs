//! What the log holds: records, the events in them, and their bytes.

pub(crate) mod cast;
pub(crate) mod codec;
pub(crate) mod dispatch;
pub(crate) mod mentions;
pub(crate) mod order;
pub(crate) mod record;
pub(crate) mod refusal;
pub(crate) mod reply;
pub(crate) mod trail;
