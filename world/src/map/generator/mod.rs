//! Makes the map of a new world from a seed.
//!
//! Each stage does a bounded amount of work for each province, in integers. Provinces are numbered
//! from the middle of the map outwards, and seats are taken in that order, so the founding lords
//! are neighbours and later ones settle around them.

mod draft;
mod mesh;
mod relief;
mod rivers;
mod rules;
mod seats;
mod sites;

#[cfg(test)]
mod tests;

pub use rules::GeneratorRules;

use holdfast_battle::{Dice, Invalid, Key, within};

use super::names::PlaceNames;
use super::{Land, Map};
use crate::base::Name;
use crate::base::ProvinceId;
use draft::{Draft, Tenant};

/// The most lords that a world can be founded with.
pub const MAX_LORDS: u32 = 50_000;

/// A map that cannot seat everyone is drawn afresh, an eighth larger, up to this many times in all.
const ATTEMPTS: u64 = 8;

/// A new map, and what is to stand on it.
#[derive(Clone, Debug, PartialEq)]
pub struct Generated {
    /// The provinces, all connected.
    pub map: Map,
    /// First the founding lords' seats, then the spare ones in the order they should be taken.
    pub seats: Vec<Seat>,
    /// At most one to a province, and none in a seat or at sea.
    pub sites: Vec<SitePlan>,
}

/// A place for one lord's first village.
#[derive(Clone, Debug, PartialEq)]
pub struct Seat {
    /// Where it is.
    pub province: ProvinceId,
    /// What the village will be called.
    pub village: Name,
}

/// A den, camp, castle or mine.
#[derive(Clone, Debug, PartialEq)]
pub struct SitePlan {
    /// Where it is.
    pub province: ProvinceId,
    /// `wolf_den`, `bandit_camp`, `outlaw_camp`, `old_castle` or `gold_mine`.
    pub kind: Key,
    /// What it is called.
    pub name: Name,
}

/// The map for `lords` founding lords, with [`GeneratorRules::seats_for`] seats.
///
/// # Errors
/// If the rules fail their check or leave too little dry land, or `lords` is over [`MAX_LORDS`].
pub fn generate(rules: &GeneratorRules, seed: u64, lords: u32) -> Result<Generated, Invalid> {
    rules.check()?;
    within("lords", lords, 0..=MAX_LORDS)?;
    let wanted = rules.seats_for(lords) as usize;
    let mut provinces = wanted * rules.provinces_per_seat as usize;
    for attempt in 0..ATTEMPTS {
        let dice = |stage| Dice::new(Dice::derive_seed(seed, "map", attempt, &[stage]));
        let mut draft = mesh::draw(provinces, &mut dice("mesh"));
        relief::raise(&mut draft, rules, &mut dice("relief"));
        if seats::settle(&mut draft, rules, wanted, &mut dice("seats")) {
            sites::scatter(&mut draft, rules, wanted as u64, &mut dice("sites"));
            rivers::run(&mut draft, rules, &mut dice("rivers"));
            return Ok(name_everything(draft, PlaceNames::new(&mut dice("names"))));
        }
        provinces += provinces.div_ceil(8);
    }
    let advice = "lower the weight of sea, or raise provinces_per_seat or rival_steps";
    Err(Invalid::new(
        "generator.terrain",
        format!("there is too little dry land for {wanted} seats: {advice}"),
    ))
}

fn name_everything(draft: Draft, mut names: PlaceNames) -> Generated {
    let (mut lands, mut seats, mut sites) = (Vec::new(), Vec::new(), Vec::new());
    for (province, plot) in draft.ids().zip(draft.plots) {
        let name = names.province(plot.terrain);
        match plot.tenant {
            Some(Tenant::Seat) => seats.push(Seat { province, village: names.village() }),
            Some(Tenant::Site(kind)) => {
                sites.push(SitePlan {
                    province,
                    kind: kind.key(),
                    name: PlaceNames::site(&name, kind.word()),
                });
            }
            None => {}
        }
        lands.push(Land {
            name,
            terrain: plot.terrain,
            x: plot.at.x,
            y: plot.at.y,
            links: plot.links,
        });
    }
    Generated { map: Map::new(lands), seats, sites }
}
