//! From a name in an order to what it means, or a refusal.

use crate::model::forts::Fort;
use crate::model::march::Target;
use crate::model::matches::Match;
use crate::model::names::Space;
use crate::model::war::Offer;
use crate::model::{Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;

impl World {
    /// The lord of that name.
    pub fn lord_named(&self, name: &str) -> Result<LordId, Refusal> {
        match self.names.find(Space::Lords, name) {
            Some(Subject::Lord(lord)) => Ok(lord),
            _ => Err(self.unknown(Space::Lords, "lord", name)),
        }
    }

    /// The province, village, site or fort of that name.
    pub(crate) fn place_named(&self, name: &str) -> Result<Subject, Refusal> {
        let found = self.names.find(Space::Places, name);
        found.ok_or_else(|| self.unknown(Space::Places, "place", name))
    }

    pub(crate) fn province_named(&self, name: &str) -> Result<ProvinceId, Refusal> {
        match self.names.find(Space::Places, name) {
            Some(Subject::Province(province)) => Ok(province),
            _ => Err(self.unknown(Space::Places, "province", name)),
        }
    }

    pub(crate) fn village_named(&self, name: &str) -> Result<VillageId, Refusal> {
        match self.names.find(Space::Places, name) {
            Some(Subject::Village(village)) => Ok(village),
            _ => Err(self.unknown(Space::Places, "village", name)),
        }
    }

    /// The village or site of that name, and its province.
    pub(crate) fn target_named(&self, name: &str) -> Result<(Target, ProvinceId), Refusal> {
        match self.place_named(name)? {
            Subject::Village(id) => Ok((Target::Village(id), self.villages[id].province)),
            Subject::Site(id) => Ok((Target::Site(id), self.sites[id].province)),
            _ => Err(Refusal::invalid(format!("{name} is no village, den, camp or castle"))),
        }
    }

    /// The village of that name, which must be `lord`'s.
    pub(crate) fn own_village(&self, lord: LordId, name: &str) -> Result<VillageId, Refusal> {
        let village = self.village_named(name)?;
        if self.villages[village].lord != lord {
            return Err(Refusal::new("not_yours", format!("{name} is not your village")));
        }
        Ok(village)
    }

    /// The army of that name, which must be `lord`'s.
    pub(crate) fn own_army(&self, lord: LordId, name: &str) -> Result<ArmyId, Refusal> {
        match self.names.find(Space::Armies, name) {
            Some(Subject::Army(army)) if self.armies[army].lord == Some(lord) => Ok(army),
            Some(_) => Err(Refusal::new("not_yours", format!("{name} is not your army"))),
            None => {
                let own = self.lords[lord].armies.iter().map(|army| &*self.armies[*army].name);
                Err(Refusal::unknown("army", name, own))
            }
        }
    }

    /// Refuses a name that something in `space` has already.
    pub(crate) fn check_free(&self, space: Space, name: &Name) -> Result<(), Refusal> {
        match self.names.find(space, name) {
            None => Ok(()),
            Some(_) => Err(Refusal::new("name_taken", format!("the name {name:?} is in use"))),
        }
    }

    pub(crate) fn unknown(&self, space: Space, what: &str, name: &str) -> Refusal {
        let near = self.names.around(space, name).filter_map(|subject| self.name_of(subject));
        Refusal::unknown(what, name, near.map(Name::as_str).filter(|near| *near != name))
    }

    /// The village of `lord`'s that an order names or, if it names none, their capital.
    pub(crate) fn village_or_capital(
        &self,
        lord: LordId,
        name: Option<&Name>,
    ) -> Result<VillageId, Refusal> {
        let homeless = || Refusal::invalid(format!("{} has no village", self.lords[lord].name));
        match name {
            Some(name) => self.own_village(lord, name),
            None => self.lords[lord].villages.first().copied().ok_or_else(homeless),
        }
    }

    pub(crate) fn fort_named(&self, name: &str) -> Result<FortId, Refusal> {
        match self.names.find(Space::Places, name) {
            Some(Subject::Fort(fort)) => Ok(fort),
            _ => Err(self.unknown(Space::Places, "fort", name)),
        }
    }

    pub(crate) fn own_fort(&self, lord: LordId, name: &str) -> Result<(FortId, &Fort), Refusal> {
        match self.fort_named(name)? {
            fort if self.forts[fort].lord == lord => Ok((fort, &self.forts[fort])),
            _ => Err(Refusal::new("not_yours", format!("{name} is not your fort"))),
        }
    }

    /// The match or challenge of that name, which `lord` must be in.
    pub(crate) fn own_match(&self, lord: LordId, name: &str) -> Result<(MatchId, &Match), Refusal> {
        match self.names.find(Space::Matches, name) {
            Some(Subject::Match(id)) if self.matches[id].terms.lords.contains(&lord) => {
                Ok((id, &self.matches[id]))
            }
            Some(_) => Err(Refusal::new("not_yours", format!("you are not in {name}"))),
            None => {
                let own = self.lords[lord].matches.iter().map(|id| &self.matches[*id].terms.name);
                Err(Refusal::unknown("match", name, own))
            }
        }
    }

    pub(crate) fn open_offer_of(&self, by: LordId, to: LordId) -> Result<&Offer, Refusal> {
        self.offer(by, to).ok_or_else(|| {
            let [by, to] = [by, to].map(|lord| &self.lords[lord].name);
            Refusal::new("no_offer", format!("{by} has no offer open to {to}"))
        })
    }
}

impl Decision<'_> {
    /// The name that an order has `given` something new or, if it gave none, a free one like `usual`.
    pub fn name_anew(
        &mut self,
        space: Space,
        given: Option<&Name>,
        usual: impl FnOnce() -> Name,
    ) -> Result<Name, Refusal> {
        match given {
            Some(name) => self.world.check_free(space, name).map(|()| name.clone()),
            None => Ok(self.made_up_name.insert(self.world.free_name(space, &usual())).clone()),
        }
    }
}
