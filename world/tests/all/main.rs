//! Whole worlds, played through the public interface.

mod bots;
mod economy;
mod season;
mod war;
