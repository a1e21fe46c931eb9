//! The operator's routes for invitations.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::Response;
use holdfast_world::text::quoted;

use super::api::Api;
use super::caller::Operator;
use super::fault::{Fault, Result};
use super::input::{self, Tail};
use crate::tokens::invitations::{InvitationTerms, Invitations, ListedInvitation, NewInvitation};

/// Make an invitation (operator)
#[utoipa::path(post, path = "/v1/invitations", request_body = InvitationTerms, responses(
    (status = 200, description = "It is durable, and its secret is not shown again", body = NewInvitation),
))]
pub(super) async fn invite(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    body: Body,
) -> Result<Json<NewInvitation>> {
    let offer = input::typed::<InvitationTerms>(&api, &caller, body).await?.check()?;
    api.write_tokens(move |tokens, world| tokens.invite(offer, world)).await.map(Json)
}

/// List the invitations (operator)
#[utoipa::path(get, path = "/v1/invitations", responses(
    (status = 200, description = "All of them, without their secrets", body = Invitations),
))]
pub(super) async fn invitations(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
) -> Result<Response> {
    api.read(&caller, |api, _| Ok(api.tokens.invitations(&api.shard.live().world))).await
}

/// Revoke an invitation (operator)
///
/// Those who have joined by it stay.
#[utoipa::path(post, path = "/v1/invitations/{id}/revoke",
    params(("id" = String, Path, description = "As the list gives it")),
    responses((status = 200, description = "The invitation afterwards", body = ListedInvitation)),
)]
pub(super) async fn revoke_invitation(
    State(api): State<Arc<Api>>,
    _: Operator,
    Tail(id): Tail,
) -> Result<Json<ListedInvitation>> {
    let unknown = Fault::not_found(format!("there is no invitation {}", quoted(&id)));
    // A newcomer who is half way in finishes first, so that the reply lists all who ever join by it.
    let _turn = api.door.turn.lock().await;
    let revoked = api.write_tokens(move |tokens, world| tokens.revoke_invitation(&id, world));
    revoked.await?.map(Json).ok_or(unknown)
}
