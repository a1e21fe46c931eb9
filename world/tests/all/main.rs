//! Whole worlds, played through the public interface.

mod bots;
mod war;
mod season;
