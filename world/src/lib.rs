//! The state and rules of a Holdfast world.
//!
//! An order or a due timer is decided against the [`World`] into a [`Record`] of events, and the
//! record is folded in with [`World::apply`]. A [`Game`] does both in the right order, and a
//! [`View`] reads the result by path. Nothing here knows of clocks, disks, threads or sockets.
//!
//! Items hidden from this documentation are public only so that Holdfast's own crates and tests can
//! reach them. They are not part of the promise of compatibility, and may change in any release.

pub mod battles;
#[doc(hidden)]
pub mod text;

// The machinery.
mod counts;
mod decide;
mod decision;
mod game;
mod ids;
mod invariants;
mod log;
mod names;
mod order;
mod prelude;
mod ruleset;
mod state;
mod table;
mod time;
mod timers;
mod view;

// The subjects, each with its orders, events, timers, rules and view.
mod bots;
mod castles;
mod economy;
mod forts;
mod founding;
mod goods;
mod houses;
mod lords;
mod map;
mod march;
mod matches;
mod operator;
mod provinces;
mod raid;
mod realm;
mod revocation;
mod scouting;
mod short_map;
mod siege;
mod sites;
mod supply;
mod troops;
mod villages;
mod war;
mod weather;

pub use founding::Founding;
pub use game::Game;
pub use holdfast_battle::Invalid;
pub use ids::{ArmyId, FortId, HouseId, LordId, MatchId, ProvinceId, SiteId, Subject, VillageId};
pub use log::codec::Unreadable;
pub use log::record::Record;
pub use order::Order;
pub use order::commands::Command;
pub use order::refusal::Refusal;
pub use order::reply::Reply;
pub use ruleset::Ruleset;
pub use state::World;
#[doc(inline)]
pub use text::{FileError, Name};
pub use time::{Span, WorldTime};
pub use view::{Path, PathError, View};

#[doc(hidden)]
pub use self::{
    decide::RULES_REVISION,
    log::aspects::Aspects,
    map::MAX_LORDS,
    operator::ShardEffect,
    order::receipts::ID_WINDOW,
    state::STATE_LAYOUT,
    view::{Atlas, Realm, Standing},
};
