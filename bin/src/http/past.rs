//! The moment and the eyes that a read is answered from.

use holdfast_world::World;
use serde::Deserialize;
use utoipa::IntoParams;

use super::api::Api;
use super::caller::Caller;
use super::fault::{Fault, Result};
use crate::history::{History, Moment, Point, Scene};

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

impl Vantage {
    /// What is asked for, if `caller` may see it. Every read of the world starts here.
    pub fn open(&self, api: &Api, caller: &Caller) -> Result<Scene> {
        if self.at.is_some() && caller.lord.is_some() {
            return Err(Fault::not_yours("only the operator can see the past"));
        }
        let scene = scene(api, self.at.as_deref())?;
        let viewer = caller.viewer(&api.shard.live().world, self.lord.as_deref())?;
        if viewer.is_some_and(|lord| scene.world().name_of(lord).is_none()) {
            let (lord, point) = (self.lord.as_deref().unwrap_or_default(), scene.point());
            return Err(Fault::not_found(format!("{lord} had not joined yet at {point}")));
        }
        Ok(scene.through_eyes_of(viewer))
    }
}

/// The world at the moment `at`, as the operator sees it.
pub(super) fn scene(api: &Api, at: Option<&str>) -> Result<Scene> {
    Ok(match locate(api, at)? {
        (history, point, Some(world)) => history.scene(world, point.time),
        (history, point, None) => history.seek(point)?,
    })
}

/// The point that `at` means, with its world if that is the shard's own. The shard's clock runs
/// ahead of what the log shows, so the time since the last record is not the log's to judge.
pub(super) fn locate(api: &Api, at: Option<&str>) -> Result<(History, Point, Option<World>)> {
    let (moment, live) = (at.map_or(Ok(Moment::Now), str::parse)?, api.shard.live());
    // Clock marks come without records, and a past moment may need the latest.
    let history = api.history(if at.is_some() { u64::MAX } else { live.world.seq() })?;
    let time = match moment {
        Moment::Now => live.now,
        Moment::Time(time) if (live.world.time()..=live.now).contains(&time) => time,
        _ => {
            let point = history.locate(&moment)?;
            return Ok((history, point, None));
        }
    };
    Ok((history, Point { seq: live.world.seq(), time }, Some(live.world)))
}
