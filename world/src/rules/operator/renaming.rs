//! Giving a lord, a village or a house another name.

use crate::model::names::Space;
use crate::model::renaming::Event;
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::reply::NewName;
use crate::rules::{Decision, OperatorOrder};

/// Renames one lord, village or house. The old name still finds it, and can go to nothing else.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rename {
    lord: Option<Name>,
    village: Option<Name>,
    house: Option<Name>,
    /// Its new name.
    name: Name,
}

impl OperatorOrder<NewName> for Rename {
    fn decide(&self, d: &mut Decision) -> Result<NewName, Refusal> {
        let world = d.world;
        let subject: Subject = match (&self.lord, &self.village, &self.house) {
            (Some(lord), None, None) => world.lord_named(lord)?.into(),
            (None, Some(village), None) => world.village_named(village)?.into(),
            (None, None, Some(house)) => world.house_named(house)?.into(),
            _ => return Err(Refusal::invalid("give just one of lord, village and house")),
        };
        let from = world.name_of(subject).expect("it was found by name").clone();
        if from == self.name {
            return Err(Refusal::new("nothing_to_do", format!("that is the name of {from} now")));
        }
        world.check_name_for(Some(subject), Space::of(subject), &self.name)?;
        d.introduce_as(subject, &self.name);
        d.emit(Audience::Everyone, Event::Renamed { subject, from, to: self.name.clone() });
        Ok(NewName(self.name.clone()))
    }
}
