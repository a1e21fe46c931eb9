//! Where a world stands.

use std::collections::BTreeMap;
use std::fmt;
use std::time::SystemTime;

use holdfast_world::WorldTime;
use holdfast_world::battles::Engine;
use serde::Serialize;

use super::calendar::local;
use super::{History, Point, Result};

/// A world's counts and digest at one point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The last record.
    pub seq: u64,
    /// The world time.
    pub time: WorldTime,
    /// The real time at which the world got there.
    #[serde(serialize_with = "super::calendar::rfc3339")]
    pub real: Option<SystemTime>,
    /// A hash of the state.
    pub digest: String,
    /// How many events there have been.
    pub events: u64,
    /// How many battles there have been.
    pub battles: u64,
    /// How many each engine has fought.
    pub battles_by_engine: BTreeMap<Engine, u64>,
    /// How many lords there are.
    pub lords: usize,
    /// How many armies are out.
    pub armies: usize,
    /// The rules revision that the world runs under.
    pub revision: u32,
    /// World seconds to a real one.
    pub speed: f64,
    /// Whether the clock is paused.
    pub paused: bool,
    /// When the season ended or, at the latest, will.
    pub season_ends: Option<WorldTime>,
    /// Whether it has.
    pub season_over: bool,
    /// Where it stands, in words, unless the world has no end.
    pub season: Option<String>,
}

impl History {
    /// Where the world stood at `point`.
    pub fn status(&self, point: Point) -> Result<Status> {
        let (scene, calendar) = (self.seek(point)?, self.calendar()?);
        let world = scene.world();
        let count = |collection| scene.keys(&[collection].into_iter().collect()).map(|k| k.len());
        let mut marks = calendar.placed.iter().rev();
        let mark = marks.find(|(after, mark)| *after <= point.seq && mark.time <= point.time);
        Ok(Status {
            seq: point.seq,
            time: point.time,
            real: calendar.real_at(point),
            digest: world.digest(),
            events: world.event_count(),
            battles: world.battle_count(),
            battles_by_engine: Engine::ALL.iter().map(|e| (*e, world.battles_by(*e))).collect(),
            lords: count("lords")?,
            armies: count("armies")?,
            revision: world.revision(),
            speed: mark.map_or(1.0, |(_, mark)| mark.speed),
            paused: mark.is_some_and(|(_, mark)| mark.paused),
            season_ends: world.season_end(),
            season_over: world.is_over(),
            season: world.season_text(),
        })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let engines = self.battles_by_engine.iter().map(|(engine, n)| format!("{n} {engine}"));
        writeln!(f, "Record    {}", self.seq)?;
        write!(f, "Time      {}", self.time)?;
        if let Some(real) = self.real {
            write!(f, ", reached {}", local(real))?;
        }
        writeln!(f, "\nSpeed     {}{}", self.speed, if self.paused { ", paused" } else { "" })?;
        self.season.iter().try_for_each(|season| writeln!(f, "Season    {season}"))?;
        writeln!(f, "Lords     {}\nArmies    {}", self.lords, self.armies)?;
        writeln!(f, "Events    {}", self.events)?;
        writeln!(f, "Battles   {} ({})", self.battles, engines.collect::<Vec<_>>().join(", "))?;
        write!(f, "Revision  {}\nDigest    {}", self.revision, self.digest)
    }
}
