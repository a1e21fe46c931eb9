//! A lord's own tokens: a link that signs another device in, their list, and revoking one.
//!
//! A link is passed through mail and chat, so it holds no token, only a secret that is exchanged
//! for one, once and soon. It is kept in memory alone.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use chrono::{DateTime, TimeDelta, Utc};
use holdfast_world::LordId;
use holdfast_world::text::{Name, quoted};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::api::{Api, locked};
use super::budget::Budget;
use super::caller::{Caller, Stranger};
use super::fault::{Fault, Result};
use super::input::{self, Params, Tail};
use super::reading::Lane;
use crate::tokens::{self, Pass};

const LINK_LIFE: TimeDelta = TimeDelta::minutes(15);
/// A lord who has this many good tokens can make no link.
const MOST_TOKENS: usize = 20;

/// The links that have not been used, by hash. A lord has one at most.
pub(super) type Links = Mutex<HashMap<String, Link>>;

#[derive(Clone)]
pub(super) struct Link {
    lord: LordId,
    /// The link is only as good as the token that made it.
    made_with: Arc<Pass>,
    expires: DateTime<Utc>,
}

/// A link that signs one more device in.
#[derive(Serialize, ToSchema)]
pub(super) struct DeviceLink {
    /// Its secret.
    device: String,
    /// What follows the shard's address in it.
    link: String,
    #[schema(value_type = String, format = DateTime)]
    expires: DateTime<Utc>,
}

/// Make a link for another device
///
/// It works once, for 15 minutes. It ends sooner if the lord makes another, if this token is
/// revoked, or if the shard stops.
#[utoipa::path(post, path = "/v1/devices/link", responses(
    (status = 200, description = "The link", body = DeviceLink),
    (status = 422, description = "The lord has 20 tokens already", body = Fault),
))]
pub(super) async fn link(State(api): State<Arc<Api>>, caller: Caller) -> Result<Json<DeviceLink>> {
    let not_a_lord = || Fault::not_yours("this route is a lord's; send `new_token` for one");
    let lord = caller.lord.ok_or_else(not_a_lord)?;
    api.shard.check_takes_orders()?;
    api.aside(&caller, Lane::Quick, move |api, caller| {
        if api.tokens.held_by(lord, &api.shard.live().world).len() >= MOST_TOKENS {
            let message = format!("a lord may have {MOST_TOKENS} tokens; revoke one first");
            return Err(Fault::new(StatusCode::UNPROCESSABLE_ENTITY, "too_many_tokens", message));
        }
        caller.account.spend_one(Budget::Tokens)?;
        let (device, now) = (tokens::random().map_err(Fault::internal)?, tokens::now());
        let (mut links, expires) = (locked(&api.links), now + LINK_LIFE);
        links.retain(|_, link| link.lord != lord && link.expires > now);
        links.insert(tokens::hash(&device), Link { lord, made_with: caller.pass.clone(), expires });
        Ok(Json(DeviceLink { link: format!("/#device={device}"), device, expires }))
    })
    .await
}

/// A device that would sign in.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct NewDevice {
    /// The secret in its link.
    device: String,
    /// What its token is called in the lord's list, in 60 characters at most.
    label: Option<String>,
}

/// A lord, and a new token of theirs that is not shown again.
#[derive(Serialize, ToSchema)]
pub(super) struct SignedIn {
    pub lord: Name,
    pub token: String,
}

/// Sign in by a device's link
#[utoipa::path(post, path = "/v1/devices/sign_in", security(()), request_body = NewDevice, responses(
    (status = 200, description = "The link is spent", body = SignedIn),
))]
pub(super) async fn sign_in(
    State(api): State<Arc<Api>>,
    _: Stranger,
    body: Body,
) -> Result<Json<SignedIn>> {
    let NewDevice { device, label } = input::from_stranger(&api, body).await?;
    let label = tokens::label("label", label)?;
    api.shard.check_takes_orders()?;
    api.disk.check()?;
    let (link, world) =
        (locked(&api.links).remove(&tokens::hash(device.trim())), api.shard.live().world);
    let is_good = |link: &Link| {
        link.expires > tokens::now() && api.tokens.holder(&link.made_with, &world).is_some()
    };
    let Some(lord) = link.filter(is_good).and_then(|link| world.name_of(link.lord).cloned()) else {
        let message = "this link has been used or has expired; make another on a device that is \
                       signed in";
        return Err(api.wrong_guess(Fault::new(StatusCode::NOT_FOUND, "unknown_link", message)));
    };
    // Dated by the world in which the link was good, the token escapes no revocation since.
    let (name, seq) = (lord.clone(), world.seq());
    let token = api.write_tokens(move |tokens, _| tokens.issue(name, seq, label)).await?;
    Ok(Json(SignedIn { lord, token }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Whose {
    /// The lord whose tokens the operator wants.
    #[serde(rename = "as")]
    lord: Option<String>,
}

impl Whose {
    fn lord(&self, api: &Api, caller: &Caller) -> Result<LordId> {
        let lord = caller.viewer(&api.shard.live().world, self.lord.as_deref())?;
        lord.ok_or_else(|| Fault::invalid("say whose tokens, with `as`"))
    }
}

/// A lord's good tokens.
#[derive(Serialize, ToSchema)]
pub(super) struct HeldTokens {
    /// Oldest first.
    tokens: Vec<HeldToken>,
}

#[derive(Serialize, ToSchema)]
struct HeldToken {
    /// What it is revoked by. It signs nobody in.
    id: String,
    #[schema(required)]
    label: Option<String>,
    /// Null for one from release 1.
    #[schema(required, value_type = Option<String>, format = DateTime)]
    made: Option<DateTime<Utc>>,
    /// Whether it is the one that asks.
    current: bool,
}

fn list(api: &Api, caller: &Caller, lord: LordId) -> HeldTokens {
    let describe = |pass: &Arc<Pass>| HeldToken {
        id: tokens::id_of(&pass.hash).into(),
        label: pass.label.clone(),
        made: pass.made,
        current: pass.hash == caller.pass.hash,
    };
    let passes = api.tokens.held_by(lord, &api.shard.live().world);
    HeldTokens { tokens: passes.iter().map(describe).collect() }
}

/// List your tokens
#[utoipa::path(get, path = "/v1/tokens", params(Whose), responses(
    (status = 200, description = "Those that are good", body = HeldTokens),
))]
pub(super) async fn list_tokens(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Params(whose): Params<Whose>,
) -> Result<Response> {
    let lord = whose.lord(&api, &caller)?;
    api.read(&caller, move |api, caller| Ok(list(api, caller, lord))).await
}

/// Revoke one of your tokens
///
/// Its streams end. It may be the one that asks.
#[utoipa::path(post, path = "/v1/tokens/{id}/revoke",
    params(("id" = String, Path, description = "As the list gives it"), Whose),
    responses((status = 200, description = "Those that are left", body = HeldTokens)),
)]
pub(super) async fn revoke_token(
    State(api): State<Arc<Api>>,
    caller: Caller,
    Tail(id): Tail,
    Params(whose): Params<Whose>,
) -> Result<Json<HeldTokens>> {
    let lord = whose.lord(&api, &caller)?;
    let (pass, mut left) = api
        .aside(&caller, Lane::Quick, move |api, caller| {
            let unknown = || Fault::not_found(format!("there is no token {}", quoted(&id)));
            let pass = api.tokens.with_id(lord, &id, &api.shard.live().world);
            Ok((pass.ok_or_else(unknown)?, list(api, caller, lord)))
        })
        .await?;
    left.tokens.retain(|token| token.id != tokens::id_of(&pass.hash));
    // Revoking it again must not be a way to write to the bucket without end.
    if api.tokens.is_revoked(&pass) {
        caller.account.spend_one(Budget::Tokens)?;
    }
    api.write_tokens(move |tokens, _| tokens.revoke(&pass)).await?;
    api.hub.ring(lord);
    Ok(Json(left))
}
