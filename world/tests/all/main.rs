//! Whole worlds, played through the public interface.

mod bots;
mod conqueror;
mod economy;
mod guide;
mod layers;
mod orders;
mod season;
mod war;
