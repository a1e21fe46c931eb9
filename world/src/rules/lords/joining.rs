//! How a lord comes into the world.

use crate::map::Terrain;
use crate::model::castles::Castle;
use crate::model::founding::{self, Seat};
use crate::model::lords::Event;
use crate::model::names::Space;
use crate::model::provinces::{self, free_land};
use crate::model::{Audience, Post, Purse, Refusal, World, operator};
use crate::prelude::*;
use crate::rules::economy::buildings;
use crate::rules::reply::{Lord, Village};
use crate::rules::{Decision, OperatorOrder, supply, villages};
use crate::ruleset::GOLD;

/// Adds a lord, with a village of their own. The first reply carries their token.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    /// The new lord's name.
    lord: Name,
    /// Whether the computer plays them.
    #[serde(default)]
    bot: bool,
    /// Where their village is founded: dry land with no owner, village or fort. The next free seat
    /// if absent.
    province: Option<Name>,
}

impl OperatorOrder<(Village, Lord)> for Join {
    fn is_play(&self) -> bool {
        true
    }

    fn decide(&self, d: &mut Decision) -> Result<(Village, Lord), Refusal> {
        d.world.check_new_name(Space::Lords, &self.lord)?;
        let province =
            self.province.as_ref().map(|name| d.world.province_named(name)).transpose()?;
        let (lord, village) = welcome(d, &self.lord, self.bot, province)?;
        d.book(operator::Event::TokenIssued { lord });
        Ok((village, Lord(self.lord.clone())))
    }
}

/// Brings in a lord: in `province`, or else on the next free seat.
pub(crate) fn welcome(
    d: &mut Decision,
    name: &Name,
    bot: bool,
    province: Option<ProvinceId>,
) -> Result<(LordId, Village), Refusal> {
    let seat = match province {
        Some(province) => chosen_seat(d.world, province)?,
        None => take_seat(d)?,
    };
    let lord = create(d, name, bot);
    let (_, village) = settle(d, lord, &seat);
    d.protect(lord, d.rules.lords.protection);
    Ok((lord, village))
}

pub(crate) fn create(d: &mut Decision, name: &Name, bot: bool) -> LordId {
    let lord = d.introduce(LordId, name);
    d.emit(Audience::Everyone, Event::Joined { lord, name: name.clone(), bot });
    lord
}

/// The next of the generator's seats or, when those are gone, any land that nobody holds.
fn take_seat(d: &mut Decision) -> Result<Seat, Refusal> {
    let world = d.world;
    for seat in &world.seats {
        d.book(founding::Event::SeatTaken);
        // A lord who chose this province has taken the seat out of turn.
        if world.provinces[seat.province].villages.is_empty() {
            return Ok(seat.clone());
        }
    }
    let full = || Refusal::new("world_full", "there is no free land left for another lord");
    free_land(world).next().map(|id| seat_in(d.world, id)).ok_or_else(full)
}

fn chosen_seat(world: &World, id: ProvinceId) -> Result<Seat, Refusal> {
    let (land, province) = (world.map.land(id), &world.provinces[id]);
    let hindrance = match province.owner {
        _ if land.terrain == Terrain::Sea => "is sea".to_owned(),
        _ if !province.villages.is_empty() => "has a village".to_owned(),
        _ if province.fort.is_some() => "has a fort".to_owned(),
        Some(owner) => format!("is held by {}", world.lords[owner].name),
        None => {
            let kept = world.seats.iter().find(|seat| seat.province == id);
            return Ok(kept.cloned().unwrap_or_else(|| seat_in(world, id)));
        }
    };
    let message =
        format!("{} {hindrance}: choose dry land with no owner, village or fort", land.name);
    Err(Refusal::new("not_available", message))
}

pub(super) fn seat_in(world: &World, province: ProvinceId) -> Seat {
    Seat::named_after(province, &world.map.land(province).name)
}

/// Gives `lord` a new village at `seat`, with all that a new lord starts with but protection.
pub(super) fn settle(d: &mut Decision, lord: LordId, seat: &Seat) -> (VillageId, Village) {
    let start = &d.rules.start;
    let name = d.world.free_name(Space::Places, &seat.village);
    let castle = Castle::from_layout(d.rules, &start.layout, &start.troops);
    let village = villages::found(d, &name, lord, seat.province, castle);
    let held = provinces::Event::Held { province: seat.province, owner: Some(lord) };
    d.book(held);
    d.stir(seat.province);
    supply::look_again(d, [seat.province]);
    d.transfer(Purse::Outside, Purse::Treasury(lord), Counts::one(GOLD, start.gold.0), "start");
    buildings::erect(d, village, lord, &start.buildings);
    villages::stock(d, village, lord, &start.stores);
    d.raise(Post::Village(village), &start.troops);
    (village, Village(name))
}
