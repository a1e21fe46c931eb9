//! The log's promises, each against a plain list of what was committed.

mod crashes;
mod damage;
mod model;
mod reading;
mod sealing;
mod writing;
