//! Reading the map, what stands and moves on it, and the standings.

use std::sync::Arc;

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use holdfast_world::text::quoted;
use holdfast_world::{Area, Atlas, Realm, RealmIndex, RealmPart, Standing, WorldTime};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::Api;
use super::caller::Caller;
use super::encoding::{MAY_BE_KEPT, Piece};
use super::fault::{Fault, Result};
use super::input::{HowMany, Params};
use super::past::Vantage;
use super::reading::Lane;
use super::reads::Clock;

/// A part with more provinces than this, or a page with more lords, is a long read.
const QUICK_ENTRIES: usize = 2000;

type LordCount = HowMany<100, 10_000>;

/// Read the map
#[utoipa::path(get, path = "/v1/map", responses((status = 200, description = "The map", body = Atlas)))]
pub(super) async fn map(State(api): State<Arc<Api>>, caller: Caller) -> Result<Response> {
    let map = api.read_pieces(&caller, Lane::Shared, |api, _| Ok(vec![api.shared.map(&api.shard)]));
    Ok((MAY_BE_KEPT, map.await?).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Scope {
    /// Only the provinces that have changed since an answer with this `seq`.
    since: Option<u64>,
    /// Only the provinces whose middles are in this box: `west,north,east,south`.
    within: Option<String>,
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// The whole realm or, if `since` or `within` was given, a part of it.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum RealmOrPart {
    Whole(Realm),
    Part(PartAndClock),
}

/// Part of the realm, with the clock, so that one request keeps a map up to date.
#[derive(Serialize, ToSchema)]
pub(super) struct PartAndClock {
    #[serde(flatten)]
    part: RealmPart,
    clock: Clock,
}

/// Read what stands and moves on the map
#[utoipa::path(get, path = "/v1/realm", params(Scope), responses(
    (status = 200, description = "What the caller sees of it", body = RealmOrPart),
))]
pub(super) async fn realm(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(Scope { since, within, at, lord }): Params<Scope>,
) -> Result<Response> {
    let area = within.as_deref().map(area).transpose()?;
    if at.is_some() {
        if since.is_some() {
            return Err(Fault::invalid("since: only the present has changes; leave out `at`"));
        }
        return past(&api, &caller, Vantage { at, lord }, area).await;
    }
    if since.is_none() && area.is_none() {
        return whole(&api, &caller, lord).await;
    }
    let part = |most: usize| {
        let lord = lord.clone();
        move |api: &Api, caller: &Caller| {
            let (live, index) = api.shared.index(&api.shard);
            let (viewer, last) = (caller.viewer(&live.world, lord.as_deref())?, live.world.seq());
            if let Some(since) = since.filter(|since| *since > last) {
                let message = format!("since: there is no record {since}; the last is {last}");
                return Err(Fault::invalid(message));
            }
            let provinces = index.provinces(viewer, since, area);
            if provinces.len() > most {
                return Ok(None);
            }
            caller.account.check_unread()?;
            let part = index.part(live.now, viewer, since, area, &provinces);
            let part = Piece::json(&PartAndClock { part, clock: live.into() })?;
            Ok(Some(caller.wishes.json(&[part], Some(&caller.account))))
        }
    };
    if let Some(response) = api.aside(&caller, Lane::Quick, part(QUICK_ENTRIES)).await? {
        return Ok(response);
    }
    let response = api.aside(&caller, Lane::Long, part(usize::MAX)).await?;
    Ok(response.expect("no part has more provinces than that"))
}

async fn whole(api: &Arc<Api>, caller: &Caller, lord: Option<String>) -> Result<Response> {
    api.read_pieces(caller, Lane::Shared, move |api, caller| {
        let (live, index) = api.shared.index(&api.shard);
        let own = index.own_json(live.now, caller.viewer(&live.world, lord.as_deref())?);
        Ok(api.shared.lists(&index).into_iter().chain([Piece::new(own)]).collect())
    })
    .await
}

async fn past(
    api: &Arc<Api>,
    caller: &Caller,
    vantage: Vantage,
    area: Option<Area>,
) -> Result<Response> {
    api.read_long(caller, move |api, caller| {
        let scene = vantage.open(api, caller)?;
        if area.is_none() {
            return Ok(RealmOrPart::Whole(scene.view().realm()));
        }
        let (time, viewer) = (scene.point().time, scene.viewer());
        let index = RealmIndex::new(scene.world(), time);
        let part = index.part(time, viewer, None, area, &index.provinces(viewer, None, area));
        Ok(RealmOrPart::Part(PartAndClock { part, clock: api.shard.live().into() }))
    })
    .await
}

fn area(text: &str) -> Result<Area> {
    let sides: Option<Vec<i32>> = text.split(',').map(|side| side.trim().parse().ok()).collect();
    match sides.as_deref() {
        Some(&[west, north, east, south]) if west <= east && north <= south => {
            Ok(Area { west, north, east, south })
        }
        _ => Err(Fault::invalid(format!(
            "within: {} is no box; give west,north,east,south in whole numbers, as in 0,0,900,600",
            quoted(text)
        ))),
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Places {
    /// How many lords.
    #[serde(default)]
    #[param(inline)]
    limit: LordCount,
    /// How many to pass over.
    offset: Option<usize>,
    /// A past moment (operator).
    at: Option<String>,
    /// The lord whose view the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

/// Part of the standings.
#[derive(Serialize, ToSchema)]
pub(super) struct Standings {
    time: WorldTime,
    /// How many lords there are in all.
    total: usize,
    lords: Vec<Standing>,
}

/// Read the standings
#[utoipa::path(get, path = "/v1/standings", params(Places), responses(
    (status = 200, description = "Lords by Renown", body = Standings),
))]
pub(super) async fn standings(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(query): Params<Places>,
) -> Result<Response> {
    let Places { limit, offset, at, lord } = query;
    let (limit, offset) = (limit.check("limit")?, offset.unwrap_or(0));
    let lane = if limit > QUICK_ENTRIES { Lane::Long } else { Lane::Quick };
    api.read_pieces(&caller, lane, move |api, caller| {
        let standings = if at.is_some() {
            let scene = Vantage { at, lord }.open(api, caller)?;
            let all = scene.view().standings();
            let total = all.len();
            let lords = all.into_iter().skip(offset).take(limit).collect();
            Standings { time: scene.point().time, total, lords }
        } else {
            let (live, index) = api.shared.index(&api.shard);
            caller.viewer(&live.world, lord.as_deref())?;
            let lords = index.standings(offset, limit);
            Standings { time: live.now, total: index.lord_count(), lords }
        };
        Ok(vec![Piece::json(&standings)?])
    })
    .await
}
