//! The life of a village: what it makes, stores, builds and trains, and what its troops cost.

pub(crate) mod accounts;
pub(crate) mod buildings;
pub(crate) mod cancel;
pub(crate) mod cards;
pub(crate) mod carts;
pub(crate) mod desertion;
pub(crate) mod market;
mod needs;
pub(crate) mod research;
pub(crate) mod training;
pub(crate) mod works;

use crate::model::economy::job::Queue;
use crate::prelude::*;
use crate::rules::Decision;

/// Winds up the affairs of a village that is passing to `conqueror`.
pub(crate) fn hand_over(d: &mut Decision, village: VillageId, conqueror: LordId) {
    for queue in Queue::ALL {
        cancel::cancel(d, village, queue, |_| true);
    }
    d.review_accounts(d.world.villages[village].lord);
    d.review_accounts(conqueror);
}
