//! The shard loop, history tools, scenarios and servers. It holds no game rule.

pub mod cli;
