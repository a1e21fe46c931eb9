//! The shard loop, history tools, scenarios and servers. It holds no game rule.

pub mod cli;
pub mod extract;
pub mod fight;
pub mod files;
pub mod folder;
pub mod history;
pub mod http;
pub mod scenario;
pub mod shard;
pub mod soak;
pub mod suite;

mod console;
mod duel;
mod expect;
mod harness;
mod lines;
mod panics;
mod signals;
mod tokens;

pub use harness::Harness;
pub use holdfast_battle as battle;
pub use holdfast_world as world;
pub use serde_json::{Value, json};
