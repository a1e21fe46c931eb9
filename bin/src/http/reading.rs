//! Doing a read in its turn, off the runtime, and charging its caller for it.
//!
//! A route has only to call [`Api::read`], or [`Api::read_long`] if it may take more than a few
//! milliseconds. That gives it the budgets, compression and entity tags.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Instant;

use axum::response::Response;
use serde::Serialize;
use tokio::sync::Semaphore;

use super::api::Api;
use super::budget::Budget;
use super::caller::Caller;
use super::encoding::Piece;
use super::fault::{Fault, Result};

/// A lord who has lately spent this many seconds on reads waits with others who have.
const HEAVY_READER: f64 = 0.25;

/// Where lords' reads wait for a thread, so that a quick one is never behind a long one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Quick,
    Long,
    /// For what is built once for everyone. It takes one at a time, so that nobody is charged for
    /// waiting while another builds it.
    Shared,
    /// For the quick and long reads of a lord who has lately read much.
    Heavy,
}

/// The permits of each lane.
pub(super) struct Lanes([Arc<Semaphore>; 4]);

impl Default for Lanes {
    fn default() -> Lanes {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Lanes(
            [cores.max(8), cores.max(4), 1, (cores / 2).max(1)]
                .map(|permits| Arc::new(Semaphore::new(permits))),
        )
    }
}

impl Api {
    /// Responds with what `work` gives, as JSON.
    pub async fn read<T: Serialize>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&Api, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<Response> {
        self.read_pieces(caller, Lane::Quick, |api, it| Ok(vec![Piece::json(&work(api, it)?)?]))
            .await
    }

    /// The same, for work that grows with the world or its history.
    pub async fn read_long<T: Serialize>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&Api, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<Response> {
        self.read_pieces(caller, Lane::Long, |api, it| Ok(vec![Piece::json(&work(api, it)?)?]))
            .await
    }

    /// Responds with the JSON that the pieces from `work` make up.
    pub async fn read_pieces(
        self: &Arc<Self>,
        caller: &Caller,
        lane: Lane,
        work: impl FnOnce(&Api, &Caller) -> Result<Vec<Arc<Piece>>> + Send + 'static,
    ) -> Result<Response> {
        self.aside(caller, lane, |api, caller| {
            caller.account.check_unread()?;
            Ok(caller.wishes.json(&work(api, caller)?, Some(&caller.account)))
        })
        .await
    }

    /// Does `work` off the runtime. Each lord waits in their own line first, so one who asks for
    /// much delays only themselves.
    pub async fn aside<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        lane: Lane,
        work: impl FnOnce(&Api, &Caller) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let own = caller.account.reading.clone().acquire_owned().await;
        caller.account.await_room(Budget::Reading).await?;
        let is_heavy = caller.account.spent(Budget::Reading) > HEAVY_READER;
        let lane = if is_heavy && lane != Lane::Shared { Lane::Heavy } else { lane };
        let shared = match caller.lord {
            Some(_) => Some(self.lanes.0[lane as usize].clone().acquire_owned().await),
            None => None,
        };
        let (api, caller) = (self.clone(), caller.clone());
        // The permits and the charge go with the work, which carries on if its client hangs up.
        let done = tokio::task::spawn_blocking(move || {
            let (_permits, began) = ((own, shared), Instant::now());
            let done = work(&api, &caller);
            caller.account.charge(Budget::Reading, began.elapsed().as_secs_f64());
            done
        });
        done.await.map_err(Fault::internal)?
    }
}
