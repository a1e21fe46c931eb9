//! Breaking a siege: a sally from within or a relief from without, fought round the camp's tent.

use holdfast_battle::castle::Attacker;

use crate::model::castles::groups;
use crate::model::waits::Wait;
use crate::model::{Post, Refusal, march};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder, castles};

/// Attacks the camp of an army that besieges one of your villages.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sally {
    village: Name,
    /// Who goes out; the whole garrison if absent.
    troops: Option<Counts>,
    /// Which besieger, if there are several; the first to have made camp if absent.
    against: Option<Name>,
}

impl LordOrder for Sally {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (world, village) = (d.world, d.world.own_village(lord, &self.village)?);
        let view = world.view(d.now).seen_by(Some(lord));
        let is_meant = |army: &ArmyId| {
            self.against
                .as_ref()
                .is_none_or(|name| view.labelled("armies", name) == Some(army.into()))
        };
        let Some(besieger) = world.besiegers(village).find(is_meant) else {
            let message = format!("no such army is camped before {}", self.village);
            return Err(Refusal::new("no_siege", message));
        };
        d.check_not_beaten(village)?;
        // Those who stay behind are set aside, so that the dead come from those who went out.
        let post = Post::Village(village);
        let men = self.troops.clone().unwrap_or_else(|| d.troops(post).counts());
        let sallying = d.detach(post, &men)?;
        if sallying.leaders.is_empty() {
            return Err(Refusal::new(
                "no_commander",
                "a sally needs a commander, such as a captain",
            ));
        }
        let staying = std::mem::replace(d.troops_mut(post), sallying);
        let troops = groups(d.rules, men, &[]);
        let bonuses = castles::bonuses(d, Some(lord), Side::Attacker);
        let attacker = Attacker { bonuses, troops, ..Attacker::default() };
        storm_camp(d, "sally", village, (post, besieger), attacker);
        d.reinforce(post, staying);
        Ok(())
    }
}

/// An army that comes to a province where a friend's village is besieged attacks the camp.
pub(crate) fn relieve(d: &mut Decision, id: ArmyId) -> bool {
    let (world, army) = (d.world, &d.world.armies[id]);
    if !d.gives_battle(id) {
        return false;
    }
    let villages = world.provinces[army.province].villages.iter().copied();
    let mut sieges = villages
        .filter(|village| !world.are_hostile(army.lord, Some(world.villages[*village].lord)))
        .flat_map(|village| world.besiegers(village).map(move |besieger| (village, besieger)));
    let is_enemy =
        |(_, other): &(_, ArmyId)| world.are_at_war(army.lord, world.armies[*other].lord, d.now);
    let Some((village, besieger)) = sieges.find(is_enemy) else { return false };
    let attacker = castles::attackers(d, id);
    match storm_camp(d, "relief", village, (Post::Army(id), besieger), attacker) {
        Side::Attacker => d.then(march::Timer::Arrives(id)),
        Side::Defender => d.send_home(id, true, "the_relief_has_failed"),
    }
    true
}

/// Fights at the tent. Besiegers who lose it retreat.
fn storm_camp(
    d: &mut Decision,
    occasion: &str,
    village: VillageId,
    (from, besieger): (Post, ArmyId),
    attacker: Attacker,
) -> Side {
    let posts = [from, Post::Army(besieger)];
    let battle =
        castles::storm_layout(d, occasion, village.into(), posts, &d.rules.siege.camp, attacker);
    let winner = battle.winner();
    d.record_for_kills(battle);
    match winner {
        Side::Attacker => d.retreat(besieger, None),
        Side::Defender => {
            d.rest(from.subject(), Wait::Beaten);
            d.carry_on(besieger);
        }
    }
    winner
}
