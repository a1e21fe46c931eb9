//! Where a beaten army goes.

use crate::model::Post;
use crate::model::march::{Errand, Home, Leg};
use crate::model::war::Event;
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::march::Way;

impl Decision<'_> {
    /// Whether an army has nowhere safe to run to, so that companies which flee are captured.
    pub(super) fn is_cornered(&self, id: ArmyId) -> bool {
        let links = &self.world.map.land(self.world.armies[id].province).links;
        self.shelter(id).is_none()
            && (self.is_trapped(id) || !links.iter().any(|link| self.is_refuge(link.to, id)))
    }

    /// Whether an army has no way at all to leave the field.
    pub(super) fn is_trapped(&self, id: ArmyId) -> bool {
        let shut_in = self.world.map.land(self.world.armies[id].province).links.is_empty();
        let immobile = self.rules.gait(self.troops(Post::Army(id))).map_move == 0;
        self.shelter(id).is_none() && (shut_in || immobile)
    }

    /// Takes a beaten army off the field: into a place of its own there, or else to a neighbouring
    /// province and on towards home. `approach` is the army's side in the battle, and the province
    /// that the attacker came from.
    pub fn retreat(&mut self, id: ArmyId, approach: Option<(Side, ProvinceId)>) {
        if self.troops(Post::Army(id)).is_empty() {
            // Its commanders may be back behind the gates at once, if their captor is willing.
            if let Some(shelter) = self.shelter(id) {
                self.pass_rests(id.into(), shelter.into());
            }
            return self.disband(id, None);
        }
        if let Some(shelter) = self.shelter(id) {
            return self.go_in(id, shelter);
        }
        let army = &self.world.armies[id];
        let home = army.home.and_then(|home| self.world.province_of(home.into()));
        let Some(leg) = self.way_out(id, home, approach) else {
            return self.send_home(id, true, "the_battle_is_lost");
        };
        let marcher = self.marcher(id);
        let homeward = home.and_then(|home| self.way_after(&marcher, Some(leg), home));
        let sneaking = army.sneaking;
        let away = Way { leg: Some(leg), route: Vec::new(), arrives: leg.ends, sneaking };
        self.emit(army.lord, Event::Retreated { army: id, from: army.province, to: leg.towards });
        let errand = Errand::Home { beaten: true };
        self.send(&marcher, errand, homeward.unwrap_or(away), Some("the_battle_is_lost"));
    }

    /// Its home, or another of its lord's villages, in the province that an army is in.
    fn shelter(&self, id: ArmyId) -> Option<Home> {
        let (world, army) = (self.world, &self.world.armies[id]);
        let home =
            army.home.filter(|home| world.province_of((*home).into()) == Some(army.province));
        let mut villages = world.provinces[army.province].villages.iter().copied();
        let is_own = |village: &VillageId| Some(world.villages[*village].lord) == army.lord;
        home.or_else(|| villages.find(is_own).map(Home::Village))
    }

    /// Whether no enemy of an army holds `province` or is in it.
    fn is_refuge(&self, province: ProvinceId, army: ArmyId) -> bool {
        let lord = self.world.armies[army].lord;
        let owner = self.world.provinces[province].owner;
        let enemy_land = lord.is_some() && owner.is_some() && self.world.are_hostile(lord, owner);
        !enemy_land && self.enemies_in(province, lord).next().is_none()
    }

    /// The first leg of a retreat. An attacker would go back as it came, and a defender any other way.
    fn way_out(
        &self,
        id: ArmyId,
        home: Option<ProvinceId>,
        approach: Option<(Side, ProvinceId)>,
    ) -> Option<Leg> {
        let (world, army) = (self.world, &self.world.armies[id]);
        let rank = |to: &ProvinceId| {
            let wrong_way =
                approach.is_some_and(|(side, from)| (*to == from) != (side == Side::Attacker));
            let is_friendly = !world.are_hostile(army.lord, world.provinces[*to].owner);
            let to_go = home.map(|home| world.map.distance(*to, home));
            (!self.is_refuge(*to, id), wrong_way, !is_friendly, to_go)
        };
        let links = &world.map.land(army.province).links;
        self.leg_towards(id, links.iter().map(|link| link.to).min_by_key(rank)?)
    }
}
