//! Handing each order and timer to its rule, and playing them in turn.

mod commands;
mod decide;
mod game;
mod order;
mod schedule;
mod timers;
mod warnings;

pub use self::commands::Command;
pub use self::game::Game;
pub use self::order::Order;
pub use self::schedule::Steering;
