//! How a lord comes into the world.

use super::Event;
use crate::castles::Castle;
use crate::counts::MOST;
use crate::founding::{self, Seat, Stated};
use crate::goods::GOLD;
use crate::map::Terrain;
use crate::names::{Space, suffixed};
use crate::prelude::*;
use crate::{operator, provinces, villages};

/// The `[start]` table: what a new lord has.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StartRules {
    pub gold: Amount,
    pub layout: Key,
    pub room: u64,
    pub buildings: Counts,
    pub stores: Counts,
    pub troops: Counts,
}

impl StartRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        rules.check_layout_name("layout", &self.layout)?;
        within("room", self.room, 0..=MOST)?;
        rules.buildings.check_counts("buildings", &self.buildings)?;
        rules.check_goods("stores", &self.stores)?;
        rules.check_muster("troops", &self.troops)
    }
}

/// Adds a lord, with a village of their own. The first reply carries their token.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Join {
    /// The new lord's name.
    lord: Name,
    /// Whether the computer plays them.
    #[serde(default)]
    bot: bool,
}

impl OperatorOrder for Join {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        d.world.check_free(Space::Lords, &self.lord)?;
        let lord = welcome(d, &self.lord, self.bot)?;
        d.book(operator::Event::TokenIssued { lord });
        d.reply("lord", &self.lord);
        Ok(())
    }
}

/// Brings in a lord, on the next free seat.
pub(crate) fn welcome(d: &mut Decision, name: &Name, bot: bool) -> Result<LordId, Refusal> {
    let seat = take_seat(d)?;
    let lord = create(d, name, bot);
    settle(d, lord, &seat);
    Ok(lord)
}

fn create(d: &mut Decision, name: &Name, bot: bool) -> LordId {
    let lord = d.introduce(LordId, name);
    d.emit(Audience::Everyone, Event::Joined { lord, name: name.clone(), bot });
    lord
}

/// The next of the generator's seats or, when those are gone, any land that nobody holds.
fn take_seat(d: &mut Decision) -> Result<Seat, Refusal> {
    if let Some(seat) = d.world.seats.front() {
        d.book(founding::Event::SeatTaken);
        return Ok(seat.clone());
    }
    let mut unheld = empty_land(d.world).filter(|id| d.world.provinces[*id].owner.is_none());
    let full = || Refusal::new("world_full", "there is no free land left for another lord");
    unheld.next().map(|id| seat_in(d.world, id)).ok_or_else(full)
}

/// Whether a province is dry land with no village or fort, and no seat is kept there.
pub(super) fn is_empty_land(world: &World, id: ProvinceId) -> bool {
    let province = &world.provinces[id];
    let empty = province.villages.is_empty() && province.fort.is_none() && !province.is_seat;
    empty && world.map.land(id).terrain != Terrain::Sea
}

pub(super) fn empty_land(world: &World) -> impl Iterator<Item = ProvinceId> {
    world.provinces.keys().filter(|id| is_empty_land(world, *id))
}

pub(super) fn seat_in(world: &World, province: ProvinceId) -> Seat {
    Seat { province, village: suffixed(&world.map.land(province).name, "Keep") }
}

/// Gives `lord` a new village at `seat`, with all that a new lord starts with.
pub(super) fn settle(d: &mut Decision, lord: LordId, seat: &Seat) -> VillageId {
    let start = &d.rules.start;
    let name = d.world.free_name(Space::Places, &seat.village);
    let castle = Castle::from_layout(d.rules, &start.layout, &start.troops);
    let village = villages::found(d, &name, lord, seat.province, castle);
    let held = provinces::Event::Held { province: seat.province, owner: Some(lord) };
    d.book(held);
    d.transfer(Purse::Outside, Purse::Treasury(lord), Counts::one(GOLD, start.gold.0), "start");
    crate::economy::buildings::erect(d, village, lord, &start.buildings);
    villages::stock(d, village, lord, &start.stores);
    d.raise(Post::Village(village), &start.troops);
    d.protect(lord, d.rules.lords.protection);
    d.reply("village", &name);
    village
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StatedLord {
    pub gold: Amount,
    pub renown: Amount,
    pub research: Vec<Key>,
    /// When each card that is in play runs out.
    pub cards: std::collections::BTreeMap<Key, WorldTime>,
    pub carts: Vec<crate::economy::StatedCart>,
    /// Played by the computer, if `bots` is among the forces.
    pub bot: Option<bool>,
    pub house: Option<Name>,
    /// For how long, if `protection` is among the forces. A newcomer's time if absent.
    pub protected: Option<Span>,
    /// The troops that this lord holds captive, by the name of their own.
    pub prisoners: crate::text::Listed<Counts>,
}

pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    // With `bots` on and no lord marked, the computer plays them all.
    let all_bots = d.has(Force::Bots) && stated.lords.0.iter().all(|(_, l)| l.bot != Some(true));
    stated.lords.each("lords", |name, stated| {
        let lord = create(d, name, stated.bot.unwrap_or(all_bots));
        let gold = Counts::one(GOLD, stated.gold.0);
        d.transfer(Purse::Outside, Purse::Treasury(lord), gold, "start");
        d.change_renown(lord, stated.renown.0 as i64, "start");
        d.protect(lord, stated.protected.unwrap_or(d.rules.lords.protection));
        Ok(())
    })
}
