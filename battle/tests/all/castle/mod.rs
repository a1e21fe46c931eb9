//! Castle battles: what the set-up files in `tests/cases/castle` cannot show.

mod cases;
mod equivalence;
mod reference;
