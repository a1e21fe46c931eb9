//! The engines, through their public interfaces.

mod castle;
mod field;
mod fort;
mod skirmish;
