//! From a name in an order to what it means, or a refusal.

use crate::base::spelling;
use crate::model::forts::Fort;
use crate::model::march::Target;
use crate::model::matches::Match;
use crate::model::names::{Space, TAG, names_like, untagged};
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

    pub(crate) fn house_named(&self, name: &str) -> Result<HouseId, Refusal> {
        match self.names.find(Space::Houses, name) {
            Some(Subject::House(house)) => Ok(house),
            _ => Err(self.unknown(Space::Houses, "house", name)),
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

    /// The army of that name, which must be `lord`'s. One that they cannot see is as good as none.
    pub(crate) fn own_army(&self, lord: LordId, name: &str) -> Result<ArmyId, Refusal> {
        let own = &self.lords[lord].armies;
        let is_own = |subject: &Subject| self.owner_of(*subject) == Some(lord);
        match self.namesake(Space::Armies, name, is_own) {
            Some(Subject::Army(army)) => Ok(army),
            _ if self.view(self.time).seen_by(Some(lord)).labelled("armies", name).is_some() => {
                Err(Refusal::new("not_yours", format!("{name} is not your army")))
            }
            _ => Err(Refusal::unknown(
                "army",
                name,
                own.iter().map(|army| self.armies[*army].called()),
            )),
        }
    }

    /// A lord's own army or match of that name, whether or not it has a tag.
    fn namesake(
        &self,
        space: Space,
        name: &str,
        is_own: impl Fn(&Subject) -> bool,
    ) -> Option<Subject> {
        let exact = self.names.find(space, name).filter(&is_own);
        exact.or_else(|| self.names.namesakes(space, name).into_iter().find(&is_own))
    }

    /// Refuses a name that something in `space` has already.
    pub(crate) fn check_free(&self, space: Space, name: &Name) -> Result<(), Refusal> {
        match self.names.find(space, name) {
            None => Ok(()),
            Some(_) => Err(taken(name)),
        }
    }

    /// Refuses an order a new name that is in use in `space`, or could be taken for one that is.
    pub(crate) fn check_new_name(&self, space: Space, name: &Name) -> Result<(), Refusal> {
        self.check_name_for(None, space, name)
    }

    /// The same, for a name that is to go to `holder`, whose own names are no hindrance.
    pub(crate) fn check_name_for(
        &self,
        holder: Option<Subject>,
        space: Space,
        name: &Name,
    ) -> Result<(), Refusal> {
        check_plain(name)?;
        if holder.is_some() && self.names.find(space, name) == holder {
            return Ok(());
        }
        self.check_free(space, name)?;
        match self.look_alike(space, name, holder) {
            None => Ok(()),
            Some(other) => Err(Refusal::new(
                "name_taken",
                format!("the name {name:?} looks like {other:?}, which is in use"),
            )),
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

    /// The match or challenge of that name that `lord` is in. They can see no other.
    pub(crate) fn own_match(&self, lord: LordId, name: &str) -> Result<(MatchId, &Match), Refusal> {
        let own = &self.lords[lord].matches;
        let is_own = |subject: &Subject| own.iter().any(|id| Subject::Match(*id) == *subject);
        match self.namesake(Space::Matches, name, is_own) {
            Some(Subject::Match(id)) => Ok((id, &self.matches[id])),
            _ => {
                let own = own.iter().map(|id| untagged(&self.matches[*id].terms.name));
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

fn taken(name: &Name) -> Refusal {
    Refusal::new("name_taken", format!("the name {name:?} is in use"))
}

/// Refuses a new name that is not what it seems. Names that a world already holds are let be.
fn check_plain(name: &Name) -> Result<(), Refusal> {
    let plain = spelling::plain(name);
    let fault = if plain == name.as_str() {
        return Ok(());
    } else if plain.is_empty() {
        "it is blank".to_owned()
    } else if plain == name.trim() {
        format!("it begins or ends with a space; write {plain:?}")
    } else {
        format!("it has an invisible or direction-changing character; write {plain:?}")
    };
    Err(Refusal::invalid(format!("\"{}\" cannot be a new name: {fault}", name.escape_default())))
}

impl Decision<'_> {
    /// The same as [`Decision::name_anew`] for an army or a match of `lord`. A name is in use only if
    /// they can see that it is. If it is in use unseen, it gets a tag that they are never shown.
    pub fn name_in_secret(
        &mut self,
        lord: LordId,
        space: Space,
        given: Option<&Name>,
        usual: impl FnOnce() -> Name,
    ) -> Result<Name, Refusal> {
        let (world, view) = (self.world, self.world.view(self.now).seen_by(Some(lord)));
        let seems_free = |name: &Name| view.namesakes(space, name).is_empty();
        given.into_iter().try_for_each(check_plain)?;
        let name = match given {
            Some(name) if untagged(&name.folded()) != name.folded().as_str() => {
                return Err(Refusal::invalid(format!(
                    "name: {name:?} cannot end in {TAG} and a number"
                )));
            }
            Some(name) if seems_free(name) => name.clone(),
            Some(name) => return Err(taken(name)),
            None => {
                let name = names_like(&usual())
                    .find(|name| untagged(name) == name.as_str() && seems_free(name));
                self.made_up_name.insert(name.expect("numbers do not run out")).clone()
            }
        };
        let tagged = (2u64..).map_while(|number| Name::new(&format!("{name}{TAG}{number}")).ok());
        let mut names = std::iter::once(name.clone()).chain(tagged);
        names.find(|name| world.names.find(space, name).is_none()).ok_or_else(|| taken(&name))
    }

    /// The name that an order has `given` something new or, if it gave none, a free one like `usual`.
    pub fn name_anew(
        &mut self,
        space: Space,
        given: Option<&Name>,
        usual: impl FnOnce() -> Name,
    ) -> Result<Name, Refusal> {
        match given {
            Some(name) => self.world.check_new_name(space, name).map(|()| name.clone()),
            None => {
                let name = names_like(&usual())
                    .find(|name| self.world.check_new_name(space, name).is_ok());
                Ok(self.made_up_name.insert(name.expect("numbers do not run out")).clone())
            }
        }
    }
}
