//! The field engine.
