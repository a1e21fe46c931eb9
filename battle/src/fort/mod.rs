//! The fort engine.
