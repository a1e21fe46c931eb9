//! Running a world: pace, restarts, faults, and moving it between folders.

mod bench;
mod clocks;
mod crashes;
mod damage;
mod determinism;
mod handle;
mod process;
mod sending;
mod transfer;
mod wedging;
