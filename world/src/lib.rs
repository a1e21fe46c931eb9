//! The state and rules of a Holdfast world.
//!
//! An order or a due timer is decided against the [`World`] into a [`Record`] of events, and the
//! record is folded in with [`World::apply`]. A [`Game`] does both in the right order, and a
//! [`View`] reads the result by path. Nothing here knows of clocks, disks, threads or sockets.
//!
//! Items hidden from this documentation are public only so that Holdfast's own crates and tests can
//! reach them. They are not part of the promise of compatibility, and may change in any release.

// The layers. Each imports only those listed before it.
mod base;

mod prelude;

#[doc(hidden)]
pub mod text;

mod map;

mod ruleset;

mod model;

mod view;

mod rules;

mod founding;

mod bots;

mod play;

/// Battles of any engine: how they are set up, fought, logged and reported.
pub mod battles {
    pub use holdfast_battle::Side;

    pub use crate::model::battles::{Battle, Engine, Outcome, Replay, Setup};
}

pub use holdfast_battle::Invalid;

pub use self::base::{
    ArmyId, FortId, HouseId, LordId, MatchId, Name, ProvinceId, SiteId, Span, Subject, VillageId,
    WorldTime,
};
pub use self::model::founding::Founding;
pub use self::model::log::{codec::Unreadable, record::Record, refusal::Refusal, reply::Reply};
pub use self::model::world::World;
pub use self::play::{Command, Game, Order};
pub use self::ruleset::Ruleset;
#[doc(inline)]
pub use self::text::FileError;
pub use self::view::{Path, PathError, View};

#[doc(hidden)]
pub use self::view::{Positions, Reported};
#[doc(hidden)]
pub use self::{
    base::trace::{Mixer, Row, Trace},
    map::MAX_LORDS,
    model::operator::ShardEffect,
    model::receipts::ID_WINDOW,
    model::renaming::Renamings,
    model::world::{STATE_LAYOUT, Snapshot},
    play::Steering,
    rules::RULES_REVISION,
    rules::castles::Parade,
    ruleset::{Misfit, Overlay},
    view::{
        Area, Atlas, Hearers, Makeup, Realm, RealmIndex, RealmList, RealmPart, Standing, Term,
        Tidings, Vocabulary,
    },
    view::{BattleReport, Bulletin, News, ToldRecord},
    view::{Bout, Contender},
    view::{Counsel, Rulebook},
    view::{Muster, OCCASIONS, Summary, WhatIf, books},
};
