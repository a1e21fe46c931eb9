//! The HTTP API, through the binary on loopback.

mod books;
mod budgets;
mod codes;
mod desk;
mod document;
mod events;
mod limits;
mod orders;
mod parts;
mod positions;
mod questions;
mod reads;
mod secrets;
mod served;
mod tokens;
