//! An evicted lord starts again.

use super::joining::{seat_in, settle};
use crate::model::march::Errand;
use crate::model::provinces::{empty_land, is_empty_land};
use crate::model::waits::Wait;
use crate::model::{Audience, Force, Refusal, World, lords};
use crate::prelude::*;
use crate::rules::reply::Village;
use crate::rules::{Decision, LordOrder, march};

/// Starts again after an eviction: a new village with all that a newcomer has, protection
/// included unless you are attacking a lord, lately have, or still have a large army. Renown,
/// research and armies are kept. The rules may limit how often.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Resettle {}

impl LordOrder<Village> for Resettle {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Village, Refusal> {
        let world = d.world;
        if !world.lords[lord].villages.is_empty() {
            return Err(Refusal::invalid("only a lord with no village can start again"));
        }
        if !world.may_resettle(lord) {
            let message =
                format!("a lord may start again {} times, and you have", d.rules.lords.resettles.0);
            return Err(Refusal::new("not_available", message));
        }
        let full = || Refusal::new("world_full", "there is no free land to start again on");
        let province = find_land(world, lord).ok_or_else(full)?;
        let (village, named) = settle(d, lord, &seat_in(world, province));
        let men: u64 = world.posts_of(lord).map(|post| world.troops_at(post).men()).sum();
        let is_sheltered = d.has(Force::Protection) && men <= d.rules.lords.resettle_shelters.0;
        if is_sheltered {
            d.protect(lord, d.rules.lords.protection);
        }
        march::house_the_homeless(d, lord, village);
        if is_sheltered && is_an_attacker(d, lord) {
            d.emit(Audience::Everyone, lords::Event::ProtectionForfeited { lord });
        } else if is_sheltered {
            d.change_sides(&[lord]);
        }
        Ok(named)
    }
}

/// Whether a lord is doing, or has lately done, what forfeits protection.
fn is_an_attacker(d: &Decision, id: LordId) -> bool {
    let (world, lord) = (d.world, &d.world.lords[id]);
    lord.armies.iter().map(|army| world.armies[*army].errand).any(Errand::is_an_attack_on_a_lord)
        || lord.matches.iter().any(|played| world.matches[*played].terms.lords[0] == id)
        || d.wait(id, Wait::Protection) > d.now
}

/// Empty land near where the lord was evicted: what nobody else holds if there is any, or else what
/// somebody does. Failing both, any empty land. Seats are left for newcomers, and a lord on leave
/// loses nothing.
fn find_land(world: &World, lord: LordId) -> Option<ProvinceId> {
    let around = world.lords[lord].evicted_from;
    let nearby = around.map(|last| world.map.nearby(last, world.rules.lords.resettle_reach));
    // From the outside in, to put some distance between the lord and the conqueror.
    let nearby = nearby.into_iter().flatten().rev().map(|(province, _)| province);
    let is_held = |id: &ProvinceId| world.provinces[*id].owner.is_some_and(|owner| owner != lord);
    let is_open = |id: &ProvinceId| world.provinces[*id].owner.is_none_or(|it| !world.is_away(it));
    let best = nearby.filter(|id| is_empty_land(world, *id) && is_open(id)).min_by_key(is_held);
    best.or_else(|| empty_land(world).find(is_open))
}
