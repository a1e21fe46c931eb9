//! The habits of breaking a siege, of the bot's own villages and of its allies'.

use super::Bot;
use super::known::{OwnArmy, OwnVillage};
use crate::model::march::Errand;
use crate::prelude::*;

/// Sends relief to a besieged village from another, or else sallies if it has the men. A cautious
/// bot weighs every siege of its house, and any other only its own first.
pub(super) fn defend(bot: &mut Bot) {
    let (known, cautious) = (bot.known, bot.style.cautious);
    let besieged = known.villages().filter(|village| village.is_besieged());
    for village in besieged.take(if cautious { usize::MAX } else { 1 }) {
        if relieve(bot, village.id()).or_else(|| sally(bot, village)).is_some() {
            return;
        }
    }
    if cautious {
        known.besieged_allies().find_map(|village| relieve(bot, village));
    }
}

fn relieve(bot: &mut Bot, village: VillageId) -> Option<()> {
    let (known, cautious, province) =
        (bot.known, bot.style.cautious, bot.known.province_of(village));
    let is_relief = |army: OwnArmy| {
        matches!(army.errand, Errand::Stand | Errand::Enter(_))
            && army.destination() == province
            && !army.troops().leaders.is_empty()
    };
    if cautious && known.armies().any(is_relief) {
        return None;
    }
    // The tent is not taken without a commander, so a cautious bot sends several.
    let party = |from| if cautious { bot.storming_party(from) } else { bot.spare_troops(from) };
    let parties = bot.villages_to_muster(province).into_iter().filter_map(|v| Some((v, party(v)?)));
    let (from, troops) = parties.max_by_key(|(_, troops)| bot.strength(troops))?;
    let troops = bot.relief(known.camps_before(village), &troops)?;
    // Men who went into an ally's village would be the ally's.
    let is_own = known.lord_of(village) == known.id();
    let to = if is_own { known.name(village) } else { known.name(province) };
    bot.order(json!({ "command": "march", "from": from.name(), "to": to, "troops": troops }));
    Some(())
}

fn sally(bot: &mut Bot, village: OwnVillage) -> Option<()> {
    let men = village.garrison().counts();
    let camps = bot.known.camps_before(village.id());
    let needed = bot.style.sally_margin.ceil_of(bot.besiegers(camps, &men)?);
    let can = !village.leaders().is_empty() && !village.is_beaten() && bot.strength(&men) >= needed;
    let one_in = bot.style.sally_one_in.into();
    (can && bot.dice().below(one_in) == 0)
        .then(|| bot.order(json!({ "command": "sally", "village": village.name() })))
}

/// Keeps a scout before each besieged village of an ally's, to count the camp.
pub(super) fn watch_sieges(bot: &mut Bot) {
    let (known, rules) = (bot.known, bot.rules);
    if !bot.style.cautious || bot.lord.villages.is_empty() {
        return;
    }
    let mut unwatched = Vec::from_iter(known.besieged_allies().map(|it| known.province_of(it)));
    let is_a_watch =
        |army: &OwnArmy| army.errand == Errand::Stand && rules.are_scouts(army.troops());
    for watch in known.armies().filter(is_a_watch) {
        match unwatched.iter().position(|province| *province == watch.destination()) {
            Some(place) => _ = unwatched.remove(place),
            None => bot.order(json!({ "command": "recall", "army": watch.name })),
        }
    }
    let Some(&to) = unwatched.first() else { return };
    let has_a_scout = |from: &OwnVillage| from.garrison().counts().get(&rules.scouting.unit) > 0;
    if let Some(from) = bot.villages_to_muster(to).into_iter().find(has_a_scout) {
        let (from, troops) = (from.name(), Counts::one(rules.scouting.unit.clone(), 1));
        let to = known.name(to);
        bot.order(json!({ "command": "march", "from": from, "to": to, "troops": troops }));
    }
}
