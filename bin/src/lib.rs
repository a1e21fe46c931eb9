//! The shard loop, history tools, scenarios and servers. It holds no game rule.

pub mod cli;
pub mod folder;
pub mod shard;

mod lines;
mod panics;
mod signals;
