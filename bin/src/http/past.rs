//! The moment and the eyes that a read is answered from.

use std::cell::RefCell;
use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use holdfast_world::battles::Battle;
use holdfast_world::{LordId, Path, View, World, WorldTime};
use serde::Deserialize;
use serde_json::Value;
use utoipa::IntoParams;

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result};
use super::input::{Params, Tail};

/// When, and as whom, the operator wants to see the world.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Vantage {
    /// A past moment: a record number, a world time such as `3d4h`, or a date and time (operator).
    pub at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    pub lord: Option<String>,
}

/// The world at one moment, and whose view of it is to be given.
pub(super) struct Scene {
    pub world: World,
    pub now: WorldTime,
    pub viewer: Option<LordId>,
}

impl Scene {
    pub fn open(api: &Api, caller: &Caller, vantage: &Vantage) -> Result<Scene> {
        let (world, now) = match (&vantage.at, api.shard.live()) {
            (None, live) => (live.world, live.now),
            (Some(_), _) if caller.lord.is_some() => {
                return Err(Fault::not_yours("only the operator can see the past"));
            }
            (Some(moment), _) => {
                let archive = api.archive()?;
                let (seq, now) = match moment.parse::<u64>() {
                    Ok(seq) => (seq, WorldTime::ZERO),
                    Err(_) => {
                        let time = moment.parse().map_err(Fault::invalid)?;
                        (archive.seq_at(time)?, time)
                    }
                };
                let world = archive.world_at(seq)?;
                let now = now.max(world.time());
                (world, now)
            }
        };
        let viewer = caller.viewer(&world, vantage.lord.as_deref())?;
        Ok(Scene { world, now, viewer })
    }

    pub fn view(&self) -> View<'_> {
        self.world.view(self.now).seen_by(self.viewer)
    }

    /// The value at `path`, which may be in a battle's report.
    pub fn get(&self, api: &Api, path: &Path) -> Result<Value> {
        let failure = RefCell::new(None);
        let fetch = |number| battle(api, number).map_err(|fault| failure.replace(Some(fault))).ok();
        let value = self.view().with_battles(&fetch).get(path);
        failure.into_inner().map_or(Ok(value?), Err)
    }
}

/// A battle that has been fought.
pub(super) fn battle(api: &Api, number: u64) -> Result<Battle> {
    for record in api.archive()?.records(..)? {
        if let Some(battle) = record?.battles().find(|battle| battle.number() == number) {
            return Ok(battle.clone());
        }
    }
    Err(Fault::not_found(format!("there is no battle {number}")))
}

pub(super) fn replay(api: &Api, battle: &Battle) -> Result<Value> {
    let archive = api.archive()?;
    if let Some(stored) = archive.stored_replay(battle) {
        return Ok(serde_json::from_str(&stored)?);
    }
    let world = archive.world_at(archive.seq_at(battle.time())?)?;
    let replay = battle.setup().replay(world.rules(), battle.seed()).map_err(Fault::internal)?;
    Ok(serde_json::to_value(replay)?)
}
