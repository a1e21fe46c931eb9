//! From a name to its present holder.

use imbl::OrdMap;
use smol_str::SmolStr;

use crate::march::Target;
use crate::prelude::*;

/// A set of things whose names must differ, in more than letter case or Unicode form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Space {
    Lords,
    /// Provinces, villages, sites and forts.
    Places,
    Armies,
    Houses,
    Matches,
}

impl Space {
    pub const ALL: [Space; 5] =
        [Space::Lords, Space::Places, Space::Armies, Space::Houses, Space::Matches];

    pub fn of(subject: Subject) -> Space {
        match subject {
            Subject::Lord(_) => Space::Lords,
            Subject::Army(_) => Space::Armies,
            Subject::House(_) => Space::Houses,
            Subject::Match(_) => Space::Matches,
            Subject::Province(_) | Subject::Village(_) | Subject::Site(_) | Subject::Fort(_) => {
                Space::Places
            }
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Names(
    #[serde(with = "crate::log::codec::listed")] OrdMap<(Space, SmolStr), Subject>,
);

/// How many names on each side of an unknown one are tried as suggestions. It is bounded so that
/// a refusal costs the same in any size of world.
const NEIGHBOURS: usize = 40;

impl Names {
    pub fn insert(&mut self, name: &Name, subject: impl Into<Subject>) {
        let subject = subject.into();
        self.0.insert((Space::of(subject), name.folded()), subject);
    }

    pub fn remove(&mut self, space: Space, name: &Name) {
        self.0.remove(&(space, name.folded()));
    }

    pub fn find(&self, space: Space, name: &str) -> Option<Subject> {
        self.0.get(&(space, Name::fold(name))).copied()
    }

    pub fn holders(&self) -> impl Iterator<Item = Subject> {
        self.0.values().copied()
    }

    /// The holders of the names that sort closest to `name`.
    pub fn around(&self, space: Space, name: &str) -> impl Iterator<Item = Subject> {
        let key = (space, Name::fold(name));
        let before = self.0.range(..key.clone()).rev().take(NEIGHBOURS);
        let near = before.chain(self.0.range(key..).take(NEIGHBOURS));
        near.filter(move |((found, _), _)| *found == space).map(|(_, subject)| *subject)
    }
}

/// A name and then a short `suffix`, with the name cut to make room.
pub(crate) fn suffixed(name: &str, suffix: &str) -> Name {
    let room = Name::MAX_CHARS.saturating_sub(suffix.chars().count() + 1);
    let stem: String = name.chars().take(room).collect();
    let spelled = Name::new(&format!("{} {suffix}", stem.trim_end()));
    spelled.or_else(|_| Name::new(suffix)).expect("a suffix is a name in itself")
}

impl World {
    /// What `name` means now in `collection`, the first part of a path.
    #[doc(hidden)]
    pub fn subject(&self, collection: &str, name: &str) -> Option<Subject> {
        let mut holders = Space::ALL.into_iter().filter_map(|space| self.names.find(space, name));
        holders.find(|subject| subject.collection().eq_ignore_ascii_case(collection))
    }

    /// The name of a subject that exists now.
    pub fn name_of(&self, subject: impl Into<Subject>) -> Option<&Name> {
        match subject.into() {
            Subject::Lord(id) => self.lords.get(id).map(|lord| &lord.name),
            Subject::Province(id) => self.provinces.get(id).map(|_| &self.map.land(id).name),
            Subject::Village(id) => self.villages.get(id).map(|village| &village.name),
            Subject::Site(id) => self.sites.get(id).map(|site| &site.name),
            Subject::Army(id) => self.armies.get(id).map(|army| &army.name),
            Subject::House(id) => self.houses.get(id).map(|house| &house.name),
            Subject::Match(id) => self.matches.get(id).map(|played| &played.terms.name),
            Subject::Fort(id) => self.forts.get(id).map(|fort| &fort.name),
        }
    }

    /// The lord whose village or army this is.
    pub(crate) fn owner_of(&self, subject: Subject) -> Option<LordId> {
        match subject {
            Subject::Village(id) => self.villages.get(id).map(|village| village.lord),
            Subject::Fort(id) => self.forts.get(id).map(|fort| fort.lord),
            Subject::Army(id) => self.armies.get(id)?.lord,
            _ => None,
        }
    }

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

    /// `wanted`, or else the first of `wanted 2`, `wanted 3`... that is free in `space`.
    pub(crate) fn free_name(&self, space: Space, wanted: &Name) -> Name {
        let numbered = (2u64..).map(|number| suffixed(wanted, &number.to_string()));
        let mut names = std::iter::once(wanted.clone()).chain(numbered);
        names.find(|name| self.names.find(space, name).is_none()).expect("numbers do not run out")
    }

    pub(crate) fn unknown(&self, space: Space, what: &str, name: &str) -> Refusal {
        let near = self.names.around(space, name).filter_map(|subject| self.name_of(subject));
        Refusal::unknown(what, name, near.map(Name::as_str).filter(|near| *near != name))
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
