//! Whole worlds, played through the public interface.

mod bots;
mod economy;
mod guide;
mod layers;
mod season;
mod war;
