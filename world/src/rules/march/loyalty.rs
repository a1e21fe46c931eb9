//! Leaders who will not do as they are told.
//!
//! An order only notes what it demands of a leader. The check is made once the order is accepted,
//! and never in a preview, so that neither a refusal nor a preview can foretell it.
//!
//! A leader weighs only the foes that his lord knows of. If he weighed the true numbers, the lord
//! could count a hidden garrison by offering him armies of different sizes.

use crate::model::march::{Errand, Target};
use crate::model::troops::Leader;
use crate::model::war::Event;
use crate::model::{Force, Post};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::decision::Demand;
use crate::rules::reply::{Demanding, Disobedience, Disobeyed, Until};

impl Decision<'_> {
    /// Notes what this order asks of the leader of `army`. If he obeys, its reply is `reply`.
    pub fn demand<R>(&mut self, army: ArmyId, foe: Option<u64>, reply: R) -> Demanding<R> {
        self.demanded = Some(Demand { army, foe });
        Demanding(reply)
    }

    /// The men that `lord` knows an army will face on an errand to the province `to`, if any.
    pub(super) fn known_foe(&self, lord: LordId, errand: Errand, to: ProvinceId) -> Option<u64> {
        let stormed = match errand {
            Errand::Raid(target) => Some(target),
            Errand::Siege { village, .. } => Some(Target::Village(village)),
            _ => None,
        };
        let report = stormed.and_then(|target| self.world.scout_report(lord, target));
        let foe = report.map_or(0, |report| report.troops.total()) + self.enemy_men_seen(to, lord);
        Some(foe).filter(|foe| *foe > 0)
    }

    /// The men of the enemy's armies in `province` whose numbers `lord` can see.
    pub fn enemy_men_seen(&self, province: ProvinceId, lord: LordId) -> u64 {
        let view = self.world.view(self.now).seen_by(Some(lord));
        let seen = self.enemies_in(province, Some(lord)).filter(|army| view.sights(*army));
        seen.map(|army| self.troops(Post::Army(army)).men()).sum()
    }

    /// The armies in `province` that an army of `lord` would have to fight, longest there first.
    pub fn enemies_in(
        &self,
        province: ProvinceId,
        lord: Option<LordId>,
    ) -> impl Iterator<Item = ArmyId> {
        let is_foe = |other| self.world.are_at_war(lord, other, self.now);
        let has_foes = self.world.crowd(province).is_none_or(|mut crowd| crowd.any(is_foe));
        let armies = if has_foes { &self.world.provinces[province].armies[..] } else { &[] };
        armies.iter().copied().filter(move |id| {
            let army = &self.world.armies[*id];
            self.world.are_at_war(lord, army.lord, self.now)
                && !army.stance.retreating
                && self.world.is_in_the_open(*id)
        })
    }
}

/// The leader who objects to what an accepted order demands of him, and the trait by which he does.
pub(crate) fn objection(d: &Decision) -> Option<(Leader, Key)> {
    let Demand { army, foe } = d.demanded.filter(|_| d.has(Force::Leaders))?;
    let troops = d.troops(Post::Army(army));
    let leader = troops.leaders.first()?;
    let scruple = d.rules.field.scruple(&d.rules.field_leader(leader), troops.men(), foe)?.clone();
    Some((leader.clone(), scruple))
}

/// If the leader of whom an accepted order demands something objects to it, and fails his loyalty
/// check, replaces all that the order did with his disobedience.
pub(crate) fn test_loyalty(d: &mut Decision, lord: LordId) -> Option<Disobedience> {
    let (Demand { army, .. }, (leader, scruple)) = d.demanded.zip(objection(d))?;
    let defiant = leader.defiant_until > d.now;
    let roll = d.dice("loyalty", &[&d.world.lords[lord].name, &leader.name]).d100();
    if !defiant && roll <= d.rules.standing(&leader).loyalty {
        return None;
    }
    // An army that was to be mustered never is, so he is where he was before.
    let was_at = |post: &Post| d.world.troops_at(*post).leaders.iter().any(|l| l.id == leader.id);
    let post = d.posted.keys().copied().find(was_at).unwrap_or(Post::Army(army));
    *d = Decision::new(d.world, d.rules, d.now);

    let until = if defiant { leader.defiant_until } else { d.now + d.rules.war.defiance };
    let leaders = d.troops_mut(post).leaders.iter_mut();
    leaders.filter(|other| other.id == leader.id).for_each(|leader| leader.defiant_until = until);
    let reply = (Disobeyed(leader.name.clone()), Until(until));
    d.emit(lord, Event::Disobeyed { at: post.subject(), leader: leader.name, scruple, until });
    Some(reply)
}
