//! Who is asking, and whether they may ask just now.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use holdfast_world::text::Name;
use holdfast_world::{LordId, World};
use tokio::sync::Semaphore;

use super::api::{Api, locked};
use super::fault::{Fault, Result};
use super::limits::{Allowance, STREAMS, WAITING_READS};
use crate::tokens::Pass;

/// How many slow reads the operator may have under way. A lord has one.
const OPERATORS_READS: usize = 4;

/// The holder of a good token.
#[derive(Clone)]
pub(super) struct Caller {
    /// With none, the operator.
    pub lord: Option<LordId>,
    pub account: Arc<Account>,
    pass: Pass,
}

/// A caller who is the operator.
pub(super) struct Operator(pub Caller);

/// What one token is using.
pub(super) struct Account {
    pub reading: Arc<Semaphore>,
    pub waiting: Semaphore,
    pub streams: Arc<Semaphore>,
    pub allowance: Mutex<Allowance>,
}

impl Account {
    fn new(is_operator: bool) -> Account {
        let limited =
            |limit| Semaphore::new(if is_operator { Semaphore::MAX_PERMITS } else { limit });
        Account {
            reading: Arc::new(Semaphore::new(if is_operator { OPERATORS_READS } else { 1 })),
            waiting: limited(WAITING_READS),
            streams: Arc::new(limited(STREAMS)),
            allowance: Mutex::new(Allowance::new(Instant::now())),
        }
    }
}

impl Caller {
    /// Checks `token`, and counts one request against its rate.
    pub fn admit(api: &Api, token: Option<&str>) -> Result<Caller> {
        let missing = || Fault::unauthorized("send a token, as `Authorization: Bearer TOKEN`");
        let void = || Fault::unauthorized("this token is unknown or has been revoked");
        let pass = api.tokens.find(token.ok_or_else(missing)?).ok_or_else(void)?;
        let lord = api.shard.peek(|world| pass.holder(world)).ok_or_else(void)?;
        let open = || Arc::new(Account::new(lord.is_none()));
        let account = locked(&api.accounts).entry(pass.hash).or_insert_with(open).clone();
        let rate = api.limits.rate;
        if lord.is_some() && rate > 0 {
            locked(&account.allowance).spend(rate, Instant::now()).map_err(|wait| {
                let message = format!("a token may make {rate} requests a second; slow down");
                Fault::too_many("rate_limited", message, wait)
            })?;
        }
        Ok(Caller { lord, account, pass })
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
pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl FromRequestParts<Arc<Api>> for Caller {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Caller> {
        Caller::admit(api, bearer(&parts.headers))
    }
}

impl FromRequestParts<Arc<Api>> for Operator {
    type Rejection = Fault;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Operator> {
        match Caller::admit(api, bearer(&parts.headers))? {
            Caller { lord: Some(_), .. } => Err(Fault::not_yours("this route is the operator's")),
            caller => Ok(Operator(caller)),
        }
    }
}
