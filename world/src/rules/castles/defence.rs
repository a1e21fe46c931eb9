//! From the world to a castle battle, and from its outcome back.

use holdfast_battle::castle::{self, Attacker, Bonuses, Defender, Edge, Outcome, Setup};

use crate::model::Post;
use crate::model::battles::{Battle, Fight};
use crate::model::castles::{Event, edge_facing, groups};
use crate::model::economy::job::Queue;
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::economy::works;

/// What research and cards give `lord` on one side of a battle. Raiders get nothing.
pub(crate) fn bonuses(d: &Decision, lord: Option<LordId>, side: Side) -> Bonuses {
    lord.map_or_else(Bonuses::default, |lord| d.world.battle_bonuses(lord, side, d.now))
}

/// An army drawn up to attack in the province it is in, on the edge that faces its home.
pub(crate) fn attackers(d: &Decision, id: ArmyId) -> Attacker {
    let army = &d.world.armies[id];
    let home = army.home.and_then(|home| d.world.province_of(home.into())).or(army.came_from);
    let from = home.map_or(Edge::default(), |home| edge_facing(d.world, army.province, home));
    let deployed = army.camp.as_ref().map_or(&[][..], |camp| &camp.deployment);
    let troops = groups(d.rules, d.troops(Post::Army(id)).counts(), deployed);
    Attacker { from, bonuses: bonuses(d, army.lord, Side::Attacker), troops }
}

/// An attack on `men` who stand at the posts of one of the ruleset's layouts, which must exist.
pub(crate) fn attack_on_layout(
    d: &Decision,
    layout: &Key,
    holder: Option<LordId>,
    men: &Counts,
    attacker: Attacker,
) -> Setup {
    let layout = d.rules.castle.layout(layout).expect("the layout's name was checked");
    let troops = layout.station(&d.rules.castle, men.pairs());
    let defender = Defender { bonuses: bonuses(d, holder, Side::Defender), troops };
    Setup { size: layout.size, pieces: layout.pieces.clone(), defender, attacker }
}

/// Fights an attack on the troops at the second of `posts`, who stand in one of the ruleset's
/// layouts, and books the dead.
pub(crate) fn storm_layout(
    d: &mut Decision,
    occasion: &str,
    place: Subject,
    posts: [Post; 2],
    layout: &Key,
    attacker: Attacker,
) -> Battle {
    let (holder, men) = (d.world.owner_of(posts[1].subject()), d.troops(posts[1]).counts());
    let setup = attack_on_layout(d, layout, holder, &men, attacker);
    d.fight_castle(occasion, place, posts, setup)
}

/// Fights an army's attack on a village, and books the dead and the damage.
pub(crate) fn defend_village(d: &mut Decision, id: VillageId, army: ArmyId, why: &str) -> Battle {
    let (village, castle) = (&d.world.villages[id], d.world.castle(id, d.now));
    works::collect(d, id, Queue::Castle);
    let defender = Defender {
        bonuses: bonuses(d, Some(village.lord), Side::Defender),
        troops: castle.manned_by(d.rules, d.troops(Post::Village(id)).counts()),
    };
    let attacker = attackers(d, army);
    let setup = Setup { size: castle.size, pieces: castle.standing(), defender, attacker };
    let battle = d.fight_castle(why, id.into(), [Post::Army(army), Post::Village(id)], setup);
    if let Fight::Castle(fought) = &battle.fight {
        write_back(d, id, &fought.0, &fought.1);
    }
    battle
}

fn write_back(d: &mut Decision, village: VillageId, setup: &Setup, outcome: &Outcome) {
    if !outcome.damage.is_empty() {
        let left = |hurt: &castle::PieceDamage| (setup.pieces[hurt.piece as usize].at, hurt.hp);
        let pieces = outcome.damage.iter().map(left).collect();
        d.emit(d.world.villages[village].lord, Event::Damaged { village, pieces });
    }
    let before = &d.world.castles[village].stations;
    let thinned = before.iter().zip(&outcome.defender.lost_by_group);
    let stations: Vec<_> = thinned
        .map(|(group, dead)| castle::Troops { count: group.count - dead, ..group.clone() })
        .filter(|group| group.count > 0)
        .collect();
    if stations != *before {
        d.book(Event::Stationed { village, stations });
    }
}
