//! The habit of clearing dens, camps and old-realm castles.

use holdfast_battle::castle::{PieceKind, Role};

use super::Bot;
use crate::model::march::{Errand, Target};
use crate::prelude::*;
use crate::ruleset::SiteKind;

/// A wall of this many hit points calls for engines.
const STRONG_WALL: u32 = 500;

/// Now and then, from each village, raids the richest site in reach that its spare troops can be sure of.
pub(crate) fn raid_sites(bot: &mut Bot) {
    if !bot.chances(bot.style.raid_chance) {
        return;
    }
    let known = bot.known;
    let mut taken: Vec<Errand> = known.armies().map(|army| army.errand).collect();
    for village in known.villages() {
        let Some(spare) = bot.storming_party(village) else { continue };
        let sites = known.sites_near(village.province(), bot.style.reach.min(2)).into_iter();
        let best = sites
            .filter(|(site, _)| !taken.contains(&Errand::Raid(Target::Site(*site))))
            .filter_map(|(site, kind)| Some((kind.renown.0, site, party_for(bot, kind, &spare)?)))
            .min_by_key(|(renown, ..)| std::cmp::Reverse(*renown));
        if let Some((_, site, troops)) = best {
            taken.push(Errand::Raid(Target::Site(site)));
            let (from, target) = (village.name(), known.name(site));
            bot.order(
                json!({ "command": "raid", "from": from, "target": target, "troops": troops }),
            );
        }
    }
}

/// As much of `spare` as such a site calls for, if there is enough.
fn party_for(bot: &Bot, kind: &SiteKind, spare: &Counts) -> Option<Counts> {
    let rules = bot.rules;
    let layout = rules.castle.layout(kind.layout.as_ref()?)?;
    let mut pieces = layout.pieces.iter().filter_map(|placed| rules.castle.piece(&placed.kind));
    let walled = pieces.any(|piece| piece.kind == PieceKind::Wall && piece.hp >= STRONG_WALL);
    let is_engine = |unit: &Key| rules.castle.role(unit) == Some(Role::Siege);
    if walled && !spare.keys().any(is_engine) {
        return None;
    }
    // Engines slow a march, so they stay at home unless they are needed.
    let able = spare.map(|unit, men| if is_engine(unit) && !walled { 0 } else { men });
    let margin = if walled { bot.style.castle_margin } else { bot.style.site_margin };
    let needed = margin.ceil_of(bot.strength(&kind.fullest_garrison())).max(1);
    let soldiers = able.map(|unit, men| if rules.is_commander(unit) { 0 } else { men });
    let strength = bot.strength(&soldiers);
    // Up to twice what is needed, which keeps losses low.
    let share = |men: u64| (u128::from(men) * 2 * u128::from(needed)).div_ceil(strength.into());
    (strength >= needed).then(|| able.map(|_, men| share(men).min(men.into()) as u64))
}
