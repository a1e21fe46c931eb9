//! A host that rises from nowhere, storms a capital, and scatters.

use std::cmp::Reverse;

use crate::model::march::{Errand, Target};
use crate::model::names::{Space, suffixed};
use crate::model::realm::Event;
use crate::model::{Audience, Post, Refusal, Troops};
use crate::prelude::*;
use crate::rules::Decision;

/// Raises a host against `victim`, or against the most renowned lord who can be attacked.
pub(super) fn rise(d: &mut Decision, victim: Option<LordId>) -> Result<(), Refusal> {
    let (world, rules) = (d.world, &d.rules.realm.host);
    victim.map_or(Ok(()), |victim| world.check_may_attack(None, victim, d.now))?;
    let exposed = world.lords.iter().filter(|(id, lord)| {
        victim.is_none_or(|victim| victim == *id)
            && !lord.villages.is_empty()
            && world.may_attack(None, *id, d.now)
    });
    let foremost = exposed.min_by_key(|(_, lord)| Reverse(lord.renown));
    let Some((_, lord)) = foremost.filter(|_| !rules.troops.is_empty()) else {
        return Err(Refusal::invalid("there is no capital that a host could storm"));
    };
    let (village, capital) = (lord.villages[0], &world.villages[lord.villages[0]]);
    let mut outskirts = world.map.nearby(capital.province, rules.distance);
    let farthest = outskirts.last().map_or(0, |(_, steps)| *steps);
    outskirts.retain(|(_, steps)| *steps == farthest);
    let start = d.dice("host", &[&capital.name]).pick(&outskirts).map_or(capital.province, |p| p.0);
    let name = world.free_name(Space::Armies, &suffixed(&world.map.land(start).name, "horde"));
    let marcher = d.muster(&name, None, None, start, Troops::default());
    d.raise(Post::Army(marcher.army), &rules.troops);
    d.emit(Audience::Everyone, Event::HostRises { army: marcher.army, village });
    match d.way(&marcher, capital.province) {
        Some(way) => d.send(&marcher, Errand::Raid(Target::Village(village)), way, None),
        None => {
            d.kill(Post::Army(marcher.army), &rules.troops, "scattered");
            d.disband(marcher.army, None);
        }
    }
    Ok(())
}
