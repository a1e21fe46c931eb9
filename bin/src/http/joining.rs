//! Coming in by an invitation, which needs no token.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use chrono::TimeDelta;
use holdfast_world::World;
use holdfast_world::text::Name;
use serde::Deserialize;
use utoipa::ToSchema;

use super::api::{Api, locked};
use super::budget::{Allowance, Budget};
use super::caller::Stranger;
use super::devices::SignedIn;
use super::fault::{BadToken, Fault, Result};
use super::input;
use crate::tokens::invitations::{InvitationState, Vacancy};
use crate::tokens::{self, Joining};

/// How long after joining the same request still gets a token.
const RETRIES_FOR: TimeDelta = TimeDelta::hours(1);
/// A request's id is a secret, since it gets a token.
const SHORTEST_ID: usize = 16;

/// Where newcomers are let in, one at a time and at a limited rate.
#[derive(Default)]
pub(super) struct Door {
    pub turn: tokio::sync::Mutex<()>,
    allowances: Mutex<HashMap<Counted, Allowance>>,
}

/// What has an allowance of its own, so that nobody's wrong guesses keep anyone else out.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Counted {
    /// By the invitation's hash.
    Joins(String),
    Refusals(String),
    UnknownSecrets,
}

impl Api {
    fn count(&self, counted: Counted) -> Result<()> {
        let (limit, now) = (self.limits.joins, Instant::now());
        if limit == 0 {
            return Ok(());
        }
        let mut allowances = locked(&self.door.allowances);
        let allowance =
            allowances.entry(counted).or_insert_with(|| Allowance::a_minute(limit, now));
        let wait = allowance.wait(now);
        if !wait.is_zero() {
            let message = "too many are trying to get in just now; try again shortly".into();
            return Err(Fault::too_many("rate_limited", message, wait));
        }
        allowance.charge(1.0, now);
        Ok(())
    }

    /// What one who has given an unknown secret is told: `fault`, unless there have been many.
    pub(super) fn wrong_guess(&self, fault: Fault) -> Fault {
        self.count(Counted::UnknownSecrets).err().unwrap_or(fault)
    }

    /// The same for one who has the invitation with this hash.
    fn refusal(&self, invitation: &str, fault: Fault) -> Fault {
        self.count(Counted::Refusals(invitation.into())).err().unwrap_or(fault)
    }

    /// The invitation with this hash, if it lets anyone in.
    fn open_invitation(&self, hash: &str, world: &World) -> Result<Vacancy> {
        let Some(vacancy) = self.tokens.vacancy(hash, world) else {
            let message = "this invitation is not known here; check that the link is whole";
            let fault = Fault::new(StatusCode::NOT_FOUND, "unknown_invitation", message);
            return Err(self.wrong_guess(fault));
        };
        let (gone, but) = (StatusCode::GONE, |it| format!("this invitation {it}; ask for another"));
        let fault = match vacancy.state {
            InvitationState::Open => return Ok(vacancy),
            InvitationState::UsedUp => Fault::new(gone, "invitation_used_up", but("is used up")),
            InvitationState::Expired => Fault::new(gone, "invitation_expired", but("has expired")),
            InvitationState::Revoked => Fault::new(gone, "invitation_revoked", but("was revoked")),
        };
        Err(self.refusal(hash, fault))
    }

    /// The use that `claim` has become already, or else nothing if it would be accepted now.
    fn consider(&self, claim: &Joining) -> Result<Option<Joining>> {
        let live = self.shard.live();
        let is_lately = |used: &Joining| tokens::now() - used.made < RETRIES_FOR;
        if let Some(used) = self.tokens.use_of(claim, &live.world).filter(is_lately) {
            return Ok(Some(used));
        }
        self.open_invitation(&claim.invitation, &live.world)?;
        // A stranger's refusals are kept out of the log.
        match live.world.preview(live.now, &claim.order()?).refusal() {
            Some(refusal) => Err(self.refusal(&claim.invitation, Fault::refused(refusal.clone()))),
            None => Ok(None),
        }
    }
}

/// An invitation to be looked at.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ShownInvitation {
    /// The secret in its link.
    invitation: String,
}

/// Check an invitation
///
/// It fails as joining would, and spends nothing.
#[utoipa::path(post, path = "/v1/join/check", security(()), request_body = ShownInvitation, responses(
    (status = 200, description = "It is open", body = Vacancy),
    (status = 410, description = "It is used up, expired or revoked", body = Fault),
))]
pub(super) async fn check_invitation(
    State(api): State<Arc<Api>>,
    _: Stranger,
    body: Body,
) -> Result<Json<Vacancy>> {
    let ShownInvitation { invitation } = input::from_stranger(&api, body).await?;
    api.open_invitation(&tokens::hash(invitation.trim()), &api.shard.live().world).map(Json)
}

/// Someone who would join.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Newcomer {
    /// The secret in the invitation's link.
    invitation: String,
    /// The name that they choose.
    lord: Name,
    /// What their token is called in their list, in 60 characters at most.
    label: Option<String>,
    /// A random secret of 16 characters or more. For an hour, the same request then gets another
    /// token for the same lord, and spends no second use.
    id: Option<String>,
}

/// Join by an invitation
///
/// A use is spent exactly if a lord is made.
#[utoipa::path(post, path = "/v1/join", security(()), request_body = Newcomer, responses(
    (status = 200, description = "The new lord, and their token", body = SignedIn),
    (status = 410, description = "The invitation is used up, expired or revoked", body = Fault),
    (status = 422, description = "The name is refused, or there is no room", body = Fault),
))]
pub(super) async fn join(
    State(api): State<Arc<Api>>,
    _: Stranger,
    body: Body,
) -> Result<Json<SignedIn>> {
    let Newcomer { invitation, lord, label, id } = input::from_stranger(&api, body).await?;
    let label = tokens::label("label", label)?;
    let id = id.map_or_else(tokens::random, Ok).map_err(Fault::internal)?;
    if id.len() < SHORTEST_ID {
        let message = format!("id: give {SHORTEST_ID} or more characters that nobody could guess");
        return Err(Fault::invalid(message));
    }
    api.shard.check_takes_orders()?;
    let claim = Joining::new(invitation.trim(), lord, &id, api.shard.peek(World::seq));
    if api.consider(&claim)?.is_none() {
        api.count(Counted::Joins(claim.invitation.clone()))?;
    }
    api.disk.check()?;
    // With a task of its own, it keeps its turn to the end even if the connection is closed.
    tokio::spawn(admit(api, claim, label)).await.map_err(Fault::internal)?.map(Json)
}

async fn admit(api: Arc<Api>, claim: Joining, label: Option<String>) -> Result<SignedIn> {
    let _turn = api.door.turn.lock().await;
    // An earlier `join` that got a 503 may still be queued. Once this is answered, it is not.
    api.shard.send_all(Vec::new()).await?;
    let (lord, seq) = match api.consider(&claim)? {
        Some(used) => (used.lord.clone(), allow_retry(&api, &used)?),
        None => (claim.lord.clone(), carry_out(&api, claim).await?),
    };
    api.write_tokens(move |tokens, world| {
        tokens.settle(world)?;
        Ok(SignedIn { token: tokens.issue(lord.clone(), seq, label)?, lord })
    })
    .await
}

/// Gives the claim's order, and returns the number of its record.
async fn carry_out(api: &Arc<Api>, claim: Joining) -> Result<u64> {
    let order = claim.order()?;
    api.write_tokens(move |tokens, _| tokens.claim(&claim)).await?;
    let reply = api.shard.send(order).await?.reply;
    match reply.refusal() {
        Some(refusal) => Err(Fault::refused(refusal.clone())),
        None => reply.seq().ok_or_else(|| Fault::internal("a join was not logged")),
    }
}

/// Charges a lord for another token by their request to join, and returns the record of that.
fn allow_retry(api: &Api, used: &Joining) -> Result<u64> {
    let lord = api.shard.peek(|world| used.lord_unless_revoked(world));
    let lord = lord.ok_or_else(|| Fault::unauthorized(BadToken::Revoked))?;
    api.account(Some(lord)).spend_one(Budget::Tokens)?;
    Ok(used.seq)
}
