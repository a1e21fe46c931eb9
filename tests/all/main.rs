//! Tests of the whole product, through its binary and its public library.

mod api;
mod binary;
mod books;
mod browser;
mod bucket;
mod cases;
mod conventions;
mod duel;
mod extract;
mod extremes;
mod fight;
mod format;
mod fuzz;
mod history;
mod laboratory;
mod manual;
mod matchups;
mod mutation;
mod news;
mod own_game;
mod realm_index;
mod rulesets;
mod scenarios;
mod shard;
mod soak;
mod suite;
