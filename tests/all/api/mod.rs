//! The HTTP API, through the binary on loopback.

mod books;
mod budgets;
mod codes;
mod connections;
mod desk;
mod devices;
mod document;
mod events;
mod invitations;
mod limits;
mod orders;
mod parts;
mod positions;
mod proxy;
mod questions;
mod reads;
mod secrets;
pub mod served;
mod tokens;
mod webhook;
