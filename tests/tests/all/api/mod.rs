//! The HTTP API, through the binary on loopback.

mod codes;
mod document;
mod events;
mod limits;
mod orders;
mod reads;
mod secrets;
mod served;
mod tokens;
