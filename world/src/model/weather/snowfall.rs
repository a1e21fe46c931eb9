//! Where snow lies in one spell. A route asks of thousands of provinces, and the next route asks of
//! the same ones, so each thread remembers the answers for the spell that it last asked about.

use std::cell::RefCell;
use std::sync::Arc;

use super::sky::Sky;
use crate::map::Map;
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Ruleset;

thread_local! {
    static SNOWFALL: RefCell<Snowfall> = const { RefCell::new(Snowfall { of: None, lies: Vec::new() }) };
}

struct Snowfall {
    /// All that snow follows from: the map, the rules, the seed and the spell.
    of: Option<(Arc<Map>, Ruleset, [u64; 2])>,
    lies: Vec<Option<bool>>,
}

/// What [`Sky::snow`] says, where `sky` is the world's.
pub(super) fn lies(world: &World, sky: &Sky, id: ProvinceId, time: WorldTime) -> bool {
    let spell = [sky.seed, sky.spell(time)];
    SNOWFALL.with_borrow_mut(|Snowfall { of, lies }| {
        let is_known = of.as_ref().is_some_and(|(map, rules, known)| {
            *known == spell && Arc::ptr_eq(map, &world.map) && rules.is(&world.rules)
        });
        if !is_known {
            *of = Some((world.map.clone(), world.rules.clone(), spell));
            *lies = vec![None; world.map.len()];
        }
        *lies[id.index()].get_or_insert_with(|| sky.snow(id, time))
    })
}
