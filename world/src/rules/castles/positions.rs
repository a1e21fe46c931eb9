//! Drawing up a garrison or a besieging army, to show its lord where the men would stand.

use holdfast_battle::castle::{self, Attacker, Defender, Placement, Setup, Tile, Troops};

use super::{attackers, stations};
use crate::model::castles::{Castle, groups};
use crate::model::march::{Errand, Target};
use crate::model::{Post, Refusal, World};
use crate::prelude::*;
use crate::rules::Decision;
use crate::view::Positions;

/// Whose positions are wanted. Give either `place` or `army`.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Parade {
    /// One of the lord's villages, or a village or site as they last scouted it.
    place: Option<Name>,
    /// One of their armies that is on a siege.
    army: Option<Name>,
    /// Posts to try instead of those in force, as `station` or `deploy` takes them.
    troops: Option<Vec<Troops>>,
}

impl World {
    /// Where the men of `parade` would start a battle at `now`, by nothing that `viewer` cannot see.
    #[doc(hidden)]
    pub fn positions(
        &self,
        now: WorldTime,
        viewer: Option<LordId>,
        parade: Parade,
    ) -> Result<Positions, Refusal> {
        let d = Decision::new(self, &self.rules, now.max(self.time));
        let place = match (&parade.place, &parade.army, viewer) {
            (Some(place), None, _) => place,
            (None, Some(army), Some(lord)) => return besiegers(&d, lord, army, parade.troops),
            (None, Some(_), None) => return Err(Refusal::invalid("say whose army, with `as`")),
            _ => return Err(Refusal::invalid("give either \"place\" or \"army\"")),
        };
        match self.target_named(place)?.0 {
            Target::Village(id) if viewer.is_none_or(|lord| lord == self.villages[id].lord) => {
                garrison(&d, id, parade.troops)
            }
            _ if parade.troops.is_some() => {
                Err(Refusal::new("not_yours", format!("{place} is not your village")))
            }
            target => {
                let unscouted = || Refusal::new("not_scouted", format!("scout {place} first"));
                let report = viewer.and_then(|lord| self.scout_report(lord, target));
                let report = report.ok_or_else(unscouted)?;
                let setup = defence(report.size, report.pieces.clone(), report.groups.clone());
                Ok(Positions::of(d.rules, &setup, Side::Defender, &[], Counts::default())?)
            }
        }
    }
}

fn defence(size: u32, pieces: Vec<Placement>, troops: Vec<Troops>) -> Setup {
    let defender = Defender { troops, ..Defender::default() };
    Setup { size, pieces, defender, attacker: Attacker::default() }
}

fn garrison(d: &Decision, id: VillageId, tried: Option<Vec<Troops>>) -> Result<Positions, Refusal> {
    let mut castle = d.world.castle(id, d.now).into_owned();
    if let Some(tried) = tried {
        castle.check_stations(d.rules, "troops", &tried)?;
        castle.stations = tried;
    }
    let troops = castle.manned_by(d.rules, d.troops(Post::Village(id)).counts());
    let setup = defence(castle.size, castle.standing(), troops);
    let postable = fighting(d, &stations::postable(d, id));
    Ok(Positions::of(d.rules, &setup, Side::Defender, &castle.stations, postable)?)
}

/// A castle that has not been scouted is taken for a bare keep.
fn besiegers(
    d: &Decision,
    lord: LordId,
    name: &Name,
    tried: Option<Vec<Troops>>,
) -> Result<Positions, Refusal> {
    let id = d.world.own_army(lord, name)?;
    let army = &d.world.armies[id];
    let Errand::Siege { village, .. } = army.errand else {
        return Err(Refusal::new("no_siege", format!("{name} is not on a siege")));
    };
    let size = d.world.castles[village].size;
    let posts = tried.or_else(|| Some(army.camp.as_ref()?.deployment.clone())).unwrap_or_default();
    castle::check_deployment(&d.rules.castle, size, &posts)?;
    let pieces = match d.world.scout_report(lord, Target::Village(village)) {
        Some(report) => report.pieces.clone(),
        None => {
            let keep = Castle::from_pieces(d.rules, &[])?.pieces.swap_remove(0).kind;
            let corner = (size.saturating_sub(d.rules.castle.pieces()[&keep].size) / 2) as u8;
            vec![Placement::new(keep, Tile::new(corner, corner))]
        }
    };
    let men = d.troops(Post::Army(id)).counts();
    let attacker = Attacker { troops: groups(d.rules, men.clone(), &posts), ..attackers(d, id) };
    let setup = Setup { size, pieces, defender: Defender::default(), attacker };
    Ok(Positions::of(d.rules, &setup, Side::Attacker, &posts, fighting(d, &men))?)
}

/// Those of `men` who fight in a castle battle.
fn fighting(d: &Decision, men: &Counts) -> Counts {
    men.pairs().filter(|(unit, _)| d.rules.castle.unit(unit).is_some()).collect()
}
