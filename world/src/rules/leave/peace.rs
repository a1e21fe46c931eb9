//! The peace that a leave needs.

use crate::model::economy::carts;
use crate::model::march::{self, Errand};
use crate::model::matches::{self, Match};
use crate::model::{AnyEvent, Refusal, realm};
use crate::prelude::*;
use crate::rules::Decision;

/// Refuses a lord who has anything out, or against whom any of `armies` is moving.
pub(super) fn check(
    d: &Decision,
    id: LordId,
    mut armies: impl Iterator<Item = ArmyId>,
) -> Result<(), Refusal> {
    let (world, lord) = (d.world, &d.world.lords[id]);
    let is_taken_on = |Match { terms, game }: &Match| game.is_some() || terms.lords[0] == id;
    let mut entrants = world.tournament.iter().flat_map(|tournament| &tournament.entrants);
    let hindrance = if !lord.armies.is_empty() {
        "you have an army out: bring every one home"
    } else if !world.carts_of(id).is_empty() {
        "you have a cart on the road: wait for it"
    } else if lord.matches.iter().any(|played| is_taken_on(&world.matches[*played])) {
        "you are in a match: finish it, or withdraw your challenge"
    } else if entrants.any(|(entered, _)| *entered == id) {
        "you have entered the tournament: wait until it has been held"
    } else if armies.any(|army| is_against(d, army, id)) {
        "an enemy's army is on your land, or is coming against you"
    } else {
        return Ok(());
    };
    Err(Refusal::new("not_at_peace", hindrance))
}

fn is_against(d: &Decision, id: ArmyId, lord: LordId) -> bool {
    let (world, army) = (d.world, &d.world.armies[id]);
    match army.errand {
        Errand::Stand => {
            world.provinces[army.next_stop()].owner == Some(lord)
                && world.is_in_the_open(id)
                && world.are_at_war(army.lord, Some(lord), d.now)
        }
        errand => {
            errand.is_an_attack_on_a_lord()
                && errand.target().and_then(|target| world.owner_of(target)) == Some(lord)
        }
    }
}

impl Decision<'_> {
    /// Refuses what has been decided if it sends out anything of a lord's who has given notice.
    /// Otherwise they could strike, and be gone before the answer came.
    pub fn check_notice_is_kept(&self, lord: LordId) -> Result<(), Refusal> {
        let sends_out = |event: &AnyEvent| {
            matches!(
                event,
                AnyEvent::March(march::Event::Mustered { .. })
                    | AnyEvent::Carts(carts::Event::SetOff { .. })
                    | AnyEvent::Matches(
                        matches::Event::Offered { .. } | matches::Event::Begun { .. }
                    )
                    | AnyEvent::Realm(realm::Event::Entered { .. })
            )
        };
        if self.world.is_under_notice(lord) && self.events.iter().any(|it| sends_out(&it.event)) {
            let message = "you have given notice of leave, and can send nobody out: withdraw it with end_leave";
            return Err(Refusal::new("on_leave", message));
        }
        Ok(())
    }
}
