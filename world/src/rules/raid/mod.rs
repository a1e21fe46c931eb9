//! Raids: a castle battle on arrival, then home with the loot.

mod raiders;
mod spoils;

pub(crate) use self::spoils::plunder;

pub(crate) use self::raiders::{await_raiders, fire};
use crate::model::march::{Errand, Home, Target};
use crate::model::waits::Wait;
use crate::model::{Post, Purse, Refusal};
use crate::prelude::*;
use crate::rules::march::{self, marching_order};
use crate::rules::reply::Sent;
use crate::rules::{Decision, LordOrder, castles, sites};

marching_order! {
    /// Sends an army to storm a site or a village on arrival, and bring the loot home.
    struct Raid {
        /// A den, camp, old-realm castle or hostile village.
        target: Name,
    }
}

impl LordOrder<Sent> for Raid {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        let marcher = d.gather(lord, &self.departure())?;
        d.check_can_fight(marcher.army)?;
        let world = d.world;
        let (target, province) = world.target_named(&self.target)?;
        match target {
            Target::Village(id) => {
                d.world.check_may_attack(Some(lord), world.villages[id].lord, d.now)?
            }
            Target::Site(id) if d.rules.sites[&world.sites[id].kind].layout.is_some() => {}
            Target::Site(_) => {
                return Err(Refusal::invalid(format!("{} has nothing to storm", self.target)));
            }
        }
        d.set_out(marcher, Errand::Raid(target), province)
    }
}

/// Fights the raid of an army that has reached its target, and sends it home.
pub(crate) fn strike(d: &mut Decision, army: ArmyId, target: Target) {
    let winner = match target {
        Target::Site(site) => storm_site(d, army, site),
        Target::Village(village) => storm_village(d, army, village),
    };
    let beaten = winner == Side::Defender;
    if beaten || matches!(target, Target::Village(_)) {
        d.rest(army, Wait::Blow(target.into()));
    }
    d.send_home(army, beaten, if beaten { "the_raid_has_failed" } else { "the_raid_is_done" });
}

fn storm_site(d: &mut Decision, army: ArmyId, id: SiteId) -> Side {
    let (site, garrison) = (&d.world.sites[id], Post::Site(id));
    let kind = &d.rules.sites[&site.kind];
    let layout = kind.layout.as_ref().expect("only a site with a layout is a target");
    let (posts, attacker) = ([Post::Army(army), garrison], castles::attackers(d, army));
    let mut battle = castles::storm_layout(d, "raid", id.into(), posts, layout, attacker);
    let winner = battle.winner();
    if winner == Side::Attacker {
        battle.loot = march::carry_off(d, army, Purse::Outside, &site.hoard);
        battle.credit_kills(d.rules, Side::Attacker, kind.renown.0);
        d.record_battle(battle);
        sites::clear(d, id);
    } else {
        let fallen = kind.leader.clone().filter(|leader| battle.defender.lost.get(leader) > 0);
        let fallen = fallen.into_iter().map(|leader| (leader, 1)).collect();
        battle.forgo(d.rules, Side::Attacker, &fallen);
        battle.credit_kills(d.rules, Side::Attacker, 0);
        d.record_battle(battle);
        d.raise(garrison, &fallen);
    }
    winner
}

fn storm_village(d: &mut Decision, army: ArmyId, village: VillageId) -> Side {
    let (world, rules) = (d.world, d.rules);
    let (occasion, spoils) = match (world.armies[army].lord, world.armies[army].home) {
        (None, None) => ("host", &rules.realm.host.spoils),
        (None, Some(Home::Site(den))) => ("raid", &rules.sites[&world.sites[den].kind].spoils),
        _ => ("raid", &rules.raid.spoils),
    };
    d.note_attack(army);
    let mut battle = castles::defend_village(d, village, army, occasion);
    let winner = battle.winner();
    match winner {
        Side::Attacker => {
            plunder(d, spoils, army, village, &mut battle);
        }
        Side::Defender => battle.credit_kills(d.rules, Side::Defender, 0),
    }
    d.record_battle(battle);
    winner
}
