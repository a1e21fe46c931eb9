//! Founding, joining and leaving a house.

use crate::model::houses::{Event, House};
use crate::model::matches::Match;
use crate::model::names::Space;
use crate::model::{Audience, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder, matches, supply};

pub(crate) fn found(d: &mut Decision, name: &Name) -> HouseId {
    let house = d.introduce(HouseId, name);
    d.emit(Audience::Everyone, Event::Founded { house, name: name.clone() });
    house
}

/// The most invitations that one house may have open.
const MOST_INVITED: usize = 50;

fn check_houseless(d: &Decision, lord: LordId) -> Result<(), Refusal> {
    match d.world.lords[lord].house.map(|house| &d.world.houses[house].name) {
        Some(house) => Err(Refusal::invalid(format!("leave the house {house} first"))),
        None => Ok(()),
    }
}

fn own_house<'w>(d: &Decision<'w>, lord: LordId) -> Result<(HouseId, &'w House), Refusal> {
    let house = d.world.lords[lord].house.ok_or_else(|| Refusal::invalid("you have no house"))?;
    Ok((house, &d.world.houses[house]))
}

fn headed_house<'w>(d: &Decision<'w>, lord: LordId) -> Result<(HouseId, &'w House), Refusal> {
    let (id, house) = own_house(d, lord)?;
    if house.members[0] != lord {
        return Err(Refusal::new(
            "not_yours",
            format!("only the head of {} can do that", house.name),
        ));
    }
    Ok((id, house))
}

/// Founds a house, with you as its head.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FoundHouse {
    /// Its name.
    house: Name,
}

impl LordOrder for FoundHouse {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        check_houseless(d, lord)?;
        d.world.check_new_name(Space::Houses, &self.house)?;
        let house = found(d, &self.house);
        d.emit(Audience::Everyone, Event::Joined { house, lord });
        Ok(())
    }
}

/// Invites a lord to the house that you head.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Invite {
    lord: Name,
}

impl LordOrder for Invite {
    fn decide(&self, d: &mut Decision, head: LordId) -> Result<(), Refusal> {
        let ((id, house), lord) = (headed_house(d, head)?, d.world.lord_named(&self.lord)?);
        if house.members.contains(&lord) {
            return Err(Refusal::invalid(format!("{} is in {} already", self.lord, house.name)));
        }
        if house.invited.len() >= MOST_INVITED {
            let message = format!("{MOST_INVITED} invitations are open: withdraw one with expel");
            return Err(Refusal::invalid(message));
        }
        d.emit([head, lord], Event::Invited { house: id, lord });
        Ok(())
    }
}

/// Joins a house that has invited you. Attacks between you and its members are called off.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JoinHouse {
    house: Name,
}

impl LordOrder for JoinHouse {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let world = d.world;
        let id = world.house_named(&self.house)?;
        check_houseless(d, lord)?;
        let house = &world.houses[id];
        if !house.invited.contains(&lord) {
            return Err(Refusal::new("not_invited", format!("{} has not invited you", house.name)));
        }
        d.check_houses_open()?;
        if house.members.len() >= d.rules.houses.members as usize {
            return Err(Refusal::new("house_full", format!("{} has no room", house.name)));
        }
        d.emit(Audience::Everyone, Event::Joined { house: id, lord });
        for &id in &world.lords[lord].matches {
            let Match { terms, game } = &world.matches[id];
            if game.is_none() && terms.lords.iter().any(|other| house.members.contains(other)) {
                matches::call_off(d, id, "called_off");
            }
        }
        change_sides(d, lord, house);
        Ok(())
    }
}

/// `by` changes who is in a house. Their armies are the first to notice, and so the ones to attack.
fn change_sides(d: &mut Decision, by: LordId, house: &House) {
    let (world, others) = (d.world, house.members.iter().copied().filter(|lord| *lord != by));
    let lords = Vec::from_iter([by].into_iter().chain(others));
    d.change_sides(&lords);
    let armies = lords.iter().flat_map(|lord| &world.lords[*lord].armies);
    supply::look_again(d, armies.map(|army| world.armies[*army].province));
}

/// Leaves your house. If you were its head, the longest-standing member succeeds you.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LeaveHouse {}

impl LordOrder for LeaveHouse {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (id, house) = own_house(d, lord)?;
        d.emit(Audience::Everyone, Event::Left { house: id, lord, expelled: false });
        change_sides(d, lord, house);
        if house.members.len() == 1 {
            d.emit(Audience::Everyone, Event::Dissolved { house: id });
        }
        Ok(())
    }
}

/// Puts a lord out of the house that you head, or withdraws their invitation.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Expel {
    lord: Name,
}

impl LordOrder for Expel {
    fn decide(&self, d: &mut Decision, head: LordId) -> Result<(), Refusal> {
        let ((id, house), lord) = (headed_house(d, head)?, d.world.lord_named(&self.lord)?);
        if house.invited.contains(&lord) {
            d.emit([head, lord], Event::Uninvited { house: id, lord });
        } else if house.members[1..].contains(&lord) {
            d.emit(Audience::Everyone, Event::Left { house: id, lord, expelled: true });
            change_sides(d, head, house);
        } else {
            return Err(Refusal::invalid(format!(
                "{} is not under you in {}",
                self.lord, house.name
            )));
        }
        Ok(())
    }
}
