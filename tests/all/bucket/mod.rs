//! Shards that keep their log in a bucket, through the binary.

mod following;
mod mock;
mod refusals;
mod restoring;
mod rig;
mod soak;
mod take_overs;
