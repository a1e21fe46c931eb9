//! The castle engine.
