//! Castle battles: what the set-up files in `tests/cases/castle` cannot show.
//!
//! Every battle here is fought by both engines, so the reference is tested with the shipped one.

mod cases;
mod damage;
mod defences;
mod deployment;
mod equivalence;
mod layouts;
mod limits;
mod movement;
mod reference;
mod scene;
mod targeting;
