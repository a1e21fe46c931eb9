//! Who is asking, and whether they may ask just now.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use holdfast_world::text::Name;
use holdfast_world::{LordId, Subject, World};

use super::account::Account;
use super::api::Api;
use super::budget::Budget;
use super::encoding::Wishes;
use super::fault::{BadToken, Fault, Result};
use super::places::Place;
use crate::tokens::Pass;

/// The holder of a good token.
#[derive(Clone)]
pub(super) struct Caller {
    /// With none, the operator.
    pub lord: Option<LordId>,
    pub account: Arc<Account>,
    pub wishes: Wishes,
    pub pass: Arc<Pass>,
    name: Option<Name>,
}

/// A caller who is the operator.
pub(super) struct Operator(pub Caller);

/// Someone who needs no token, on a connection that is within the limit.
pub(super) struct Stranger;

impl Caller {
    /// Checks the request's token, or else `other`. It counts the request and its connection against
    /// the holder.
    pub fn admit(api: &Api, request: &Parts, other: Option<&str>) -> Result<Caller> {
        let token = bearer(&request.headers).or(other);
        let token = token.ok_or_else(|| Fault::unauthorized(BadToken::Missing))?;
        let pass = api.tokens.find(token).ok_or_else(|| Fault::unauthorized(BadToken::Unknown))?;
        let holder = api.shard.peek(|world| {
            let lord = pass.holder(world)?;
            Some((lord, lord.and_then(|lord| world.name_of(lord).cloned())))
        });
        let holder = holder.filter(|_| !api.tokens.is_revoked(&pass));
        let (lord, name) = holder.ok_or_else(|| Fault::unauthorized(BadToken::Revoked))?;
        let account = api.account(lord);
        place_of(request).claim(&account, lord.is_none())?;
        account.spend_one(Budget::Requests)?;
        Ok(Caller { lord, account, wishes: Wishes::of(&request.headers), pass, name })
    }

    /// The lord's present name.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// Whether `name` is, or once was, the lord's.
    pub fn is_named(&self, world: &World, name: &str) -> bool {
        self.lord.is_some_and(|lord| world.subject("lords", name) == Some(Subject::Lord(lord)))
    }

    pub fn is_revoked(&self, api: &Api) -> bool {
        api.tokens.is_revoked(&self.pass)
            || !api.shard.peek(|world| world.honours_token(self.lord, self.pass.seq))
    }

    /// Whose view a request gets: the caller's own, unless the operator has asked for a lord's.
    pub fn viewer(&self, world: &World, asked: Option<&str>) -> Result<Option<LordId>> {
        match (self.name(), asked) {
            (_, None) => Ok(self.lord),
            (None, Some(lord)) => Ok(Some(world.lord_named(lord).map_err(Fault::not_found)?)),
            (Some(_), Some(lord)) if self.is_named(world, lord) => Ok(self.lord),
            (Some(_), Some(_)) => {
                Err(Fault::not_yours("only the operator can see as another lord"))
            }
        }
    }
}

fn place_of(request: &Parts) -> &Place {
    request.extensions.get::<Arc<Place>>().expect("each connection has a place")
}

/// The token in a request's headers.
fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl FromRequestParts<Arc<Api>> for Caller {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Caller> {
        Caller::admit(api, parts, None)
    }
}

impl FromRequestParts<Arc<Api>> for Stranger {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Stranger> {
        if place_of(parts).is_on_doorstep() { Err(api.places.full()) } else { Ok(Stranger) }
    }
}

impl FromRequestParts<Arc<Api>> for Operator {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Operator> {
        match Caller::admit(api, parts, None)? {
            Caller { lord: Some(_), .. } => Err(Fault::not_yours("this route is the operator's")),
            caller => Ok(Operator(caller)),
        }
    }
}
