//! The skirmish engine.
