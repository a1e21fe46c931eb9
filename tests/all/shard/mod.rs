//! Running a world: pace, restarts, faults, and moving it between folders.

mod clocks;
mod crashes;
mod damage;
mod demo;
mod determinism;
mod handle;
mod operating;
pub mod process;
mod rig;
mod sealing;
mod seasons;
mod sending;
mod transfer;
mod wedging;
