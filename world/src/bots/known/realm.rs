//! What a lord knows of the rest of the realm.

use super::Known;
use crate::map::Map;
use crate::model::forts::{Stronghold, besieger};
use crate::model::houses::House;
use crate::model::march::Army;
use crate::model::names::{Space, names_like};
use crate::model::provinces::empty_land;
use crate::model::{Force, Post};
use crate::prelude::*;
use crate::rules::{forts, matches, realm};
use crate::ruleset::SiteKind;
use crate::view::View;

/// A hostile army that the lord sees, and could bring to battle.
#[derive(Clone, Copy)]
pub(crate) struct Foe<'w>(Known<'w>, ArmyId, &'w Army);

impl<'w> Known<'w> {
    pub(super) fn view(self) -> View<'w> {
        self.world.view(self.now).seen_by(Some(self.id))
    }

    pub fn map(self) -> &'w Map {
        &self.world.map
    }

    pub fn has(self, force: Force) -> bool {
        self.world.forces.contains(&force)
    }

    /// The name of something that the lord sees.
    pub fn name(self, subject: impl Into<Subject>) -> &'w Name {
        let subject = subject.into();
        let seen = self.world.name_of(subject).filter(|_| self.view().sees(subject));
        seen.expect("a habit meets only what its lord sees")
    }

    pub fn free_house_name(self, wanted: &Name) -> Name {
        let is_free = |name: &Name| self.world.check_new_name(Space::Houses, name).is_ok();
        names_like(wanted).find(is_free).expect("numbers do not run out")
    }

    /// `wanted`, numbered if an army that the lord sees has that name.
    pub fn free_army_name(self, wanted: &Name) -> Name {
        let is_free = |name: &Name| self.view().namesakes(Space::Armies, name).is_empty();
        names_like(wanted).find(is_free).expect("numbers do not run out")
    }

    pub fn holds(self, province: ProvinceId) -> bool {
        self.world.provinces[province].owner == Some(self.id)
    }

    pub fn may_take(self, province: ProvinceId) -> bool {
        self.world.may_take(province, self.id, self.now)
    }

    pub fn may_build_a_fort_in(self, province: ProvinceId) -> bool {
        forts::check_ground(self.world, self.id, province).is_ok()
    }

    pub fn may_start_again(self) -> bool {
        self.world.may_resettle(self.id) && empty_land(self.world).next().is_some()
    }

    /// The villages within `steps` of a province, nearest first.
    pub fn villages_near(self, province: ProvinceId, steps: u32) -> Vec<VillageId> {
        let nearby = self.map().nearby(province, steps);
        nearby.iter().flat_map(|(near, _)| &self.world.provinces[*near].villages).copied().collect()
    }

    /// The sites within `steps` of a province, nearest first, each with its kind.
    pub fn sites_near(self, province: ProvinceId, steps: u32) -> Vec<(SiteId, &'w SiteKind)> {
        let (world, nearby) = (self.world, self.map().nearby(province, steps));
        let sites = nearby.iter().flat_map(|(near, _)| &world.provinces[*near].sites);
        sites.map(|site| (*site, &world.rules.sites[&world.sites[*site].kind])).collect()
    }

    pub fn fort_in(self, province: ProvinceId) -> Option<FortId> {
        self.world.provinces[province].fort
    }

    pub fn lord_of(self, village: VillageId) -> LordId {
        self.world.villages[village].lord
    }

    pub fn holder_of(self, fort: FortId) -> LordId {
        self.world.forts[fort].lord
    }

    pub fn is_besieged(self, village: VillageId) -> bool {
        self.world.besiegers(village).next().is_some()
    }

    pub fn is_cut_off(self, fort: FortId) -> bool {
        besieger(self.world, Stronghold::Fort(fort)).is_some()
    }

    pub fn may_attack(self, other: LordId) -> bool {
        self.world.may_attack(Some(self.id), other, self.now)
    }

    pub fn is_friend(self, other: LordId) -> bool {
        self.world.are_friends(self.id, other)
    }

    pub fn villages_of(self, other: LordId) -> usize {
        self.world.lords[other].villages.len()
    }

    /// The besieged villages of the lord's allies.
    pub fn besieged_allies(self) -> impl Iterator<Item = VillageId> {
        let members = self.house().into_iter().flat_map(|house| &house.members);
        let allies = members.filter(move |lord| **lord != self.id);
        let villages = allies.flat_map(move |lord| &self.world.lords[*lord].villages).copied();
        villages.filter(move |village| self.is_besieged(*village))
    }

    /// Those of a village's besiegers that the lord sees.
    pub fn camps_before(self, village: VillageId) -> impl Iterator<Item = Foe<'w>> {
        self.world.besiegers(village).filter_map(move |id| self.foe(id))
    }

    pub fn province_of(self, village: VillageId) -> ProvinceId {
        self.world.villages[village].province
    }

    pub fn has_a_house(self, other: LordId) -> bool {
        self.world.lords[other].house.is_some()
    }

    pub fn house(self) -> Option<&'w House> {
        self.lord().house.map(|house| &self.world.houses[house])
    }

    pub fn members_of(self, house: HouseId) -> usize {
        self.world.houses[house].members.len()
    }

    pub fn holder_of_mine(self, mine: SiteId) -> Option<LordId> {
        self.world.holding(mine).holder
    }

    pub fn may_play_for(self, mine: SiteId, rival: LordId) -> bool {
        matches::contestable(self.world, self.now, [self.id, rival], self.name(mine)).is_ok()
    }

    pub fn may_enter_the_tournament(self) -> bool {
        self.world.tournament.is_some() && realm::entry(self.world, self.id).is_ok()
    }

    /// The foes who stand in a province or are leaving it, longest there first.
    pub fn foes_in(self, province: ProvinceId) -> impl Iterator<Item = Foe<'w>> {
        self.world.provinces[province].armies.iter().filter_map(move |id| self.foe(*id))
    }

    pub(super) fn foe(self, id: ArmyId) -> Option<Foe<'w>> {
        let (world, army) = (self.world, &self.world.armies[id]);
        let is_foe = world.are_at_war(Some(self.id), army.lord, self.now)
            && !army.stance.retreating
            && world.is_in_the_open(id)
            && self.view().sees_army(id);
        is_foe.then_some(Foe(self, id, army))
    }
}

impl Foe<'_> {
    pub fn lord(self) -> Option<LordId> {
        self.2.lord
    }

    /// The soonest that it can assault, from when its camp was proclaimed.
    pub fn assaults_from(self) -> Option<WorldTime> {
        let (camp, village) = (self.2.camp.as_ref()?, self.2.errand.threatens()?);
        Some(camp.since + self.0.world.siege_wait(self.1, village))
    }

    /// Until its leg ends, the one that it is leaving.
    pub fn province(self) -> ProvinceId {
        self.2.province
    }

    pub fn next_stop(self) -> ProvinceId {
        self.2.next_stop()
    }

    /// Where its target is or, if it has none, its next stop. Its route is not known.
    pub fn bound_for(self) -> ProvinceId {
        let target = self.2.errand.target().and_then(|target| self.0.world.province_of(target));
        target.unwrap_or_else(|| self.next_stop())
    }

    pub fn is_on_a_leg(self) -> bool {
        self.2.leg.is_some()
    }

    pub fn is_camped(self) -> bool {
        self.2.camp.is_some()
    }

    /// Its numbers, if it is near enough to be counted.
    pub fn men(self) -> Option<u64> {
        self.0.view().sights(self.1).then(|| self.0.world.troops_at(Post::Army(self.1)).men())
    }
}
