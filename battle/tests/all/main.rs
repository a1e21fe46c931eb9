//! The engines, through their public interfaces.

mod fort;
