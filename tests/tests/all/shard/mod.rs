//! Running a world: pace, restarts, faults, and moving it between folders.

mod clocks;
mod crashes;
mod damage;
mod determinism;
mod handle;
mod process;
mod rig;
mod sending;
mod transfer;
mod wedging;
