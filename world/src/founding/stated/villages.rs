//! A village as a scenario lists it.

use holdfast_battle::castle;

use super::Stated;
use super::economy::{StatedDamage, StatedJob};
use super::troops::{StatedCompany, StatedLeader};
use crate::model::Post;
use crate::model::castles::Castle;
use crate::model::names::Space;
use crate::prelude::*;
use crate::rules::{Decision, villages};
use crate::ruleset::Ruleset;

/// A village.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedVillage {
    pub lord: Name,
    pub province: Name,
    /// Its goods.
    #[serde(default)]
    pub stores: Counts,
    /// Fresh men, by unit.
    #[serde(default)]
    pub troops: Counts,
    /// More troops, told one by one.
    #[serde(default)]
    pub companies: Vec<StatedCompany>,
    /// More commanders, told one by one.
    #[serde(default)]
    pub leaders: Vec<StatedLeader>,
    /// One of the ruleset's `[layouts]`, with the garrison at its posts.
    pub layout: Option<Key>,
    /// Instead of a layout. With no keep among them, the bare keep is added.
    #[serde(default)]
    pub pieces: Vec<castle::Placement>,
    /// Which of `troops` stand where.
    #[serde(default)]
    pub stations: Vec<castle::Troops>,
    /// The buildings that are working.
    #[serde(default)]
    pub buildings: Counts,
    /// More buildings, which are out of work.
    #[serde(default)]
    pub damaged: Vec<StatedDamage>,
    /// The work in its queues.
    #[serde(default)]
    pub jobs: Vec<StatedJob>,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.villages.each("villages", |name, stated| {
        d.world.check_free(Space::Places, name).map_err(|r| r.at(""))?;
        let lord = d.world.lord_named(&stated.lord).map_err(|r| r.at("lord"))?;
        let province = d.world.province_named(&stated.province).map_err(|r| r.at("province"))?;
        d.rules.check_goods("stores", &stated.stores)?;
        d.rules.check_muster("troops", &stated.troops)?;
        let village = villages::found(d, name, lord, province, castle_of(d.rules, stated)?);
        villages::stock(d, village, lord, &stated.stores);
        d.raise(Post::Village(village), &stated.troops);
        d.raise_stated(Post::Village(village), &stated.companies, &stated.leaders)
    })
}

fn castle_of(rules: &Ruleset, stated: &StatedVillage) -> Result<Castle, Invalid> {
    let mut castle = match &stated.layout {
        Some(_) if !stated.pieces.is_empty() => {
            return Err(Invalid::new("layout", "give a layout or pieces, not both"));
        }
        Some(layout) => {
            rules.check_layout_name("layout", layout)?;
            Castle::from_layout(rules, layout, &stated.troops)
        }
        None => Castle::from_pieces(rules, &stated.pieces)?,
    };
    if !stated.stations.is_empty() {
        let stationed = castle.check_stations(rules, "stations", &stated.stations)?;
        let lacking = stationed.less(&stated.troops);
        if !lacking.is_empty() {
            return Err(Invalid::new("stations", format!("the village is short of {lacking}")));
        }
        castle.stations = stated.stations.clone();
    }
    Ok(castle)
}
