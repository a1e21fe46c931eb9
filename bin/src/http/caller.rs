//! Who is asking, and whether they may ask just now.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use holdfast_world::text::Name;
use holdfast_world::{LordId, World};

use super::account::Account;
use super::api::Api;
use super::budget::Budget;
use super::encoding::Wishes;
use super::fault::{Fault, Result};
use super::places::Place;
use crate::tokens::Pass;

/// The holder of a good token.
#[derive(Clone)]
pub(super) struct Caller {
    /// With none, the operator.
    pub lord: Option<LordId>,
    pub account: Arc<Account>,
    pub wishes: Wishes,
    pass: Pass,
}

/// A caller who is the operator.
pub(super) struct Operator(pub Caller);

impl Caller {
    /// Checks the request's token, or else `other`. It counts the request and its connection against
    /// the holder.
    pub fn admit(api: &Api, request: &Parts, other: Option<&str>) -> Result<Caller> {
        let token = bearer(&request.headers).or(other);
        let missing = || Fault::unauthorized("send a token, as `Authorization: Bearer TOKEN`");
        let void = || Fault::unauthorized("this token is unknown or has been revoked");
        let pass = api.tokens.find(token.ok_or_else(missing)?).ok_or_else(void)?;
        let lord = api.shard.peek(|world| pass.holder(world)).ok_or_else(void)?;
        let account = api.account(lord);
        let place = request.extensions.get::<Arc<Place>>().expect("each connection has a place");
        place.claim(&account, lord.is_none())?;
        account.check(Budget::Requests)?;
        account.charge(Budget::Requests, 1.0);
        Ok(Caller { lord, account, wishes: Wishes::of(&request.headers), pass })
    }

    /// The lord's name.
    pub fn name(&self) -> Option<&Name> {
        self.pass.lord.as_ref()
    }

    pub fn is_revoked(&self, api: &Api) -> bool {
        !api.shard.peek(|world| world.honours_token(self.lord, self.pass.seq))
    }

    /// Whose view a request gets: the caller's own, unless the operator has asked for a lord's.
    pub fn viewer(&self, world: &World, asked: Option<&str>) -> Result<Option<LordId>> {
        match (self.name(), asked) {
            (_, None) => Ok(self.lord),
            (None, Some(lord)) => Ok(Some(world.lord_named(lord).map_err(Fault::not_found)?)),
            (Some(own), Some(lord)) if Name::same(own, lord) => Ok(self.lord),
            (Some(_), Some(_)) => {
                Err(Fault::not_yours("only the operator can see as another lord"))
            }
        }
    }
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

impl FromRequestParts<Arc<Api>> for Operator {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Operator> {
        match Caller::admit(api, parts, None)? {
            Caller { lord: Some(_), .. } => Err(Fault::not_yours("this route is the operator's")),
            caller => Ok(Operator(caller)),
        }
    }
}
