//! A garrison with no Morale left gives up.

use holdfast_battle::fort::{self, Body, Setup};

use super::{battle, storming};
use crate::model::Post;
use crate::model::forts::{Stronghold, besieger, fed_morale};
use crate::model::march::Errand;
use crate::prelude::*;
use crate::rules::hunger::feed;
use crate::rules::{Decision, siege};

/// A garrison with no Morale gives up to its first besieger. That is logged as a battle of no rounds.
pub(super) fn surrender(d: &mut Decision, place: Stronghold) {
    let Some(army) = besieger(d.world, place) else { return };
    let (lord, holder) = (d.world.armies[army].lord, d.world.owner_of(place.into()));
    match (place, d.world.armies[army].errand) {
        _ if holder.is_none_or(|holder| !d.world.may_attack(lord, holder, d.now)) => {
            d.carry_on(army)
        }
        (Stronghold::Village(village), Errand::Siege { goal, .. }) => {
            let garrison = Body {
                men: Some(d.troops(place.post()).men().clamp(1, u32::MAX.into()) as u32),
                strength: Some(Fixed::ZERO),
                toughness: Some(Fixed::ONE),
                morale: Some(fed_morale(d.world, place)),
                ..Body::default()
            };
            let walls = fort::Fort {
                toughness: Some(Fixed::ONE),
                garrison: Some(garrison),
                months_starved: d.world.months_starved(place),
                ..fort::Fort::default()
            };
            let setup =
                Setup { attacker: battle::draw_up(d, army), fort: Some(walls), ..Setup::default() };
            let posts = [Post::Army(army), place.post()];
            let (given_up, _) = battle::fight(d, "surrender", village.into(), posts, setup);
            let changed_hands = siege::carry(d, army, village, goal, given_up);
            if !changed_hands {
                feed(d, place);
            }
        }
        (Stronghold::Fort(fort), _) => storming::storm(d, army, fort),
        (Stronghold::Village(_), _) => {}
    }
}
