//! The engines, through their public interfaces.

mod field;
mod fort;
mod skirmish;
