//! Seating bots on a drawn map.

use std::collections::VecDeque;

use super::Draft;
use crate::map::MAX_LORDS;
use crate::map::names::lord_name;
use crate::model::World;
use crate::model::names::Space;
use crate::model::provinces::free_land;
use crate::prelude::*;
use crate::rules::lords;

/// Brings in `count` bots as newcomers: at the map's own seats first, and then each as far from
/// every village as there is free land.
pub(super) fn seat(draft: &mut Draft, count: u32) -> Result<(), Invalid> {
    within("bots", count, 0..=MAX_LORDS)?;
    let seats = draft.world.seats.len();
    let room = seats + free_land(&draft.world).count();
    if count as usize > room {
        let message = format!(
            "the map has room for {room} more lords, not {count}: each needs a province of dry land \
             with no owner, village or fort"
        );
        return Err(Invalid::new("bots", message));
    }
    let mut steps = vec![u32::MAX; draft.world.map.len()];
    let mut measured = 0;
    for number in 0..count {
        let world = &draft.world;
        for (_, village) in world.villages.iter().skip(measured) {
            come_nearer(world, &mut steps, village.province);
        }
        measured = world.villages.len();
        let chosen = (number as usize >= seats).then(|| remotest(world, &steps)).flatten();
        draft.stage(|d| {
            let name = d.world.free_name(Space::Lords, &lord_name(d.seed, number));
            lords::welcome(d, &name, true, chosen).map(drop).map_err(|r| r.at("bots"))
        })?;
    }
    Ok(())
}

/// An island comes last, since nobody could reach it. Among equally remote provinces a terrain that
/// seats have comes first, and then the seed decides.
fn remotest(world: &World, steps: &[u32]) -> Option<ProvinceId> {
    let mut dice = Dice::new(Dice::derive_seed(world.seed, "seat", world.lords.len() as u64, &[]));
    free_land(world).max_by_key(|id| {
        let land = world.map.land(*id);
        let is_fertile = world.rules.generator.seat_terrains.contains(&land.terrain);
        (!land.links.is_empty(), steps[id.0 as usize], is_fertile, dice.word())
    })
}

/// Lowers each province's `steps` to the nearest village, for a new one in `from`.
fn come_nearer(world: &World, steps: &mut [u32], from: ProvinceId) {
    let mut reached = VecDeque::from([(from, 0)]);
    while let Some((id, taken)) = reached.pop_front() {
        if taken < steps[id.0 as usize] {
            steps[id.0 as usize] = taken;
            reached.extend(world.map.land(id).links.iter().map(|link| (link.to, taken + 1)));
        }
    }
}
