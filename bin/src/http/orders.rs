//! Giving orders, and asking what one would come to.

use std::sync::Arc;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use holdfast_world::{LordId, Order, Refusal, Reply};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::api::Api;
use super::caller::{Caller, Operator};
use super::fault::{Fault, Result, status_of};
use super::input::{self, Params};
use super::limits::{BATCH_BODY, BATCH_ORDERS};
use super::openapi::{Accepted, AnyOrder, OrderReply, Refused};
use super::reading::Lane;
use crate::lines::{Line, Lines};
use crate::shard::{LONGEST_ORDER, order_on};
use crate::tokens::{self, Answer};

const REPLACES_TOKEN: &str = "new_operator_token";

/// Give an order
///
/// The reply comes once the order is durable. A lord's token implies `by`. Without a reply, send
/// the order again with the same `id`: it is carried out once at most.
#[utoipa::path(post, path = "/v1/commands", request_body = AnyOrder, responses(
    (status = 200, description = "Accepted", body = Accepted),
    (status = 403, description = "Refused as `not_yours`", body = Refused),
    (status = 422, description = "Refused for another reason", body = Refused),
))]
pub(super) async fn command(
    State(api): State<Arc<Api>>,
    caller: Caller,
    body: Body,
) -> Result<Response> {
    let order = read(&api, &caller, body).await?;
    let answer = match caller.lord {
        Some(lord) => give_in_turn(api, &caller, lord, order).await?.into(),
        None => give(api, vec![order]).await?.remove(0),
    };
    let status = answer.reply.refusal().map_or(StatusCode::OK, status_of);
    Ok((status, Json(answer)).into_response())
}

/// Preview an order
///
/// The reply that the order would get now, with its cost, route and times, or its refusal, and
/// `warnings` of what cannot be undone. Nothing is logged, and no real dice are rolled.
#[utoipa::path(post, path = "/v1/preview", request_body = AnyOrder, responses(
    (status = 200, description = "What would come of it", body = OrderReply),
))]
pub(super) async fn preview(
    State(api): State<Arc<Api>>,
    caller: Caller,
    body: Body,
) -> Result<Response> {
    let order = read(&api, &caller, body).await?;
    api.read(&caller, move |api, _| {
        let live = api.shard.live();
        let (reply, warnings) = live.world.preview_with_warnings(live.now, &order);
        Ok(Preview { reply, warnings })
    })
    .await
}

#[derive(Serialize)]
struct Preview {
    #[serde(flatten)]
    reply: Reply,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub(super) struct Numbering {
    /// The number that messages give to the first line; 1 if absent.
    first_line: Option<u64>,
}

/// Give many orders (operator)
///
/// An order a line, decided in turn and committed together. A line that is malformed or refused
/// spoils no other.
#[utoipa::path(post, path = "/v1/batch", params(Numbering),
    request_body(content = AnyOrder, content_type = "application/x-ndjson"),
    responses((status = 200, description = "A reply a line", body = OrderReply, content_type = "application/x-ndjson")),
)]
pub(super) async fn batch(
    State(api): State<Arc<Api>>,
    Operator(caller): Operator,
    Params(numbering): Params<Numbering>,
    body: Body,
) -> Result<Response> {
    let (body, first) = (input::bytes(&api, body, BATCH_BODY).await?, numbering.first_line);
    let (orders, malformed) =
        api.aside(&caller, Lane::Long, move |_, _| parse(body, first.unwrap_or(1))).await?;
    let mut answers = give(api, orders).await?.into_iter();
    let printed = tokio::task::spawn_blocking(move || {
        let mut lines = Vec::new();
        for refusal in malformed {
            let answer =
                refusal.map(|refusal| Reply::from(refusal).into()).or_else(|| answers.next());
            serde_json::to_writer(&mut lines, &answer)?;
            lines.push(b'\n');
        }
        Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
    });
    printed.await.map_err(Fault::internal)?
}

/// The orders in a batch, and for each of its lines the refusal, if it holds no order.
fn parse(body: Bytes, first_line: u64) -> Result<(Vec<Order>, Vec<Option<Refusal>>)> {
    let (mut source, mut lines) = (Lines::new(&body[..], LONGEST_ORDER), Vec::new());
    loop {
        let more = source.next_batch().map_err(Fault::internal)?;
        if more.is_empty() {
            break;
        }
        let renumber =
            |line: Line| Line { number: first_line.saturating_add(line.number - 1), ..line };
        lines.extend(more.into_iter().map(renumber));
        if lines.len() > BATCH_ORDERS {
            return Err(Fault::too_large(format!(
                "a batch may have {BATCH_ORDERS} orders at most"
            )));
        }
    }
    let parsed: Vec<_> = lines.into_par_iter().with_min_len(64).map(order_on).collect();
    let mut orders = Vec::with_capacity(parsed.len());
    let malformed =
        parsed.into_iter().map(|line| line.map(|order| orders.push(order)).err()).collect();
    Ok((orders, malformed))
}

/// Gives a lord's order once their last has been answered and their budgets allow, and charges them
/// for it.
async fn give_in_turn(api: Arc<Api>, caller: &Caller, lord: LordId, order: Order) -> Result<Reply> {
    if let Some(refusal) = api.shard.peek(|world| world.turns_away(lord, &order)) {
        return Ok(refusal.into());
    }
    let (account, command) = (caller.account.clone(), order.command().name());
    let turn = account.ordering.clone().acquire_owned().await;
    api.disk.check()?;
    account.await_room_to_order(command).await?;
    // With a task of its own, a lord who hangs up is charged all the same.
    let giving = tokio::spawn(async move {
        let _turn = turn;
        let outcome = api.shard.send_for_lord(order).await?;
        account.charge_for_order(command, outcome.cost);
        Ok(outcome.reply)
    });
    giving.await.map_err(Fault::internal)?
}

/// Gives the operator's orders, and issues the tokens that they ask for.
async fn give(api: Arc<Api>, orders: Vec<Order>) -> Result<Vec<Answer>> {
    let replaces_token = orders.iter().any(|order| order.command().name() == REPLACES_TOKEN);
    let giving = async move {
        let outcomes = api.shard.send_all(orders).await?;
        if outcomes.iter().all(|outcome| tokens::wanted(outcome).is_none()) {
            return Ok(outcomes.into_iter().map(|outcome| outcome.reply.into()).collect());
        }
        tokio::task::spawn_blocking(move || api.tokens.answer(outcomes))
            .await
            .map_err(Fault::internal)
    };
    // With a task of its own, an operator who hangs up still finds the new token in their file.
    if replaces_token { tokio::spawn(giving).await.map_err(Fault::internal)? } else { giving.await }
}

/// The order in a body, as its caller may give it.
async fn read(api: &Arc<Api>, caller: &Caller, body: Body) -> Result<Order> {
    let order = input::parsed(api, caller, body, str::parse::<Order>).await?;
    match (caller.name(), order.by()) {
        (None, _) => Ok(order),
        (Some(own), Some(by)) if !api.shard.peek(|world| caller.is_named(world, by)) => {
            Err(Fault::not_yours(format!("this token is {own}'s, and gives no orders for {by}")))
        }
        (Some(own), _) => Ok(order.given_by(own.clone())),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_order_that_must_outlive_its_request_exists() {
        assert!(holdfast_world::Command::all().iter().any(|c| c.name() == super::REPLACES_TOKEN));
    }
}
