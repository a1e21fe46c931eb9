//! The kinds of site, and the placing of those that belong to no seat.

use holdfast_battle::{Dice, Key};

use super::GeneratorRules;
use super::draft::{Draft, Tenant};
use crate::base::ProvinceId;
use crate::map::Terrain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SiteKind {
    WolfDen,
    BanditCamp,
    OutlawCamp,
    OldCastle,
    GoldMine,
}

impl SiteKind {
    /// Its name in the ruleset.
    pub fn key(self) -> Key {
        Key::new(match self {
            SiteKind::WolfDen => "wolf_den",
            SiteKind::BanditCamp => "bandit_camp",
            SiteKind::OutlawCamp => "outlaw_camp",
            SiteKind::OldCastle => "old_castle",
            SiteKind::GoldMine => "gold_mine",
        })
    }

    /// The last word of such a site's name.
    pub fn word(self) -> &'static str {
        match self {
            SiteKind::WolfDen => "Den",
            SiteKind::BanditCamp => "Camp",
            SiteKind::OutlawCamp => "Hideout",
            SiteKind::OldCastle => "Castle",
            SiteKind::GoldMine => "Mine",
        }
    }
}

/// Places the gold mines and old-realm castles of a map with that many seats.
pub(super) fn scatter(draft: &mut Draft, rules: &GeneratorRules, seats: u64, dice: &mut Dice) {
    let mines = rules.gold_mines_per_seat.ceil_of(seats);
    place(draft, SiteKind::GoldMine, mines as usize, &[Terrain::Highlands, Terrain::Cave], dice);
    let castles = rules.old_castles_per_seat.ceil_of(seats);
    place(
        draft,
        SiteKind::OldCastle,
        castles as usize,
        &[Terrain::Highlands, Terrain::Waste],
        dice,
    );
}

/// Cuts the map into `count` rings of equal area and puts one site in each, so that early and late
/// seats are served alike. It goes apart from its own kind and on `favoured` land, where it can.
fn place(draft: &mut Draft, kind: SiteKind, count: usize, favoured: &[Terrain], dice: &mut Dice) {
    let tenant = Some(Tenant::Site(kind));
    let edge = |ring: usize, plots: usize| (ring as u64 * plots as u64 / count as u64) as u32;
    for ring in 0..count {
        let plots =
            (edge(ring, draft.plots.len())..edge(ring + 1, draft.plots.len())).map(ProvinceId);
        let best = plots.filter(|&id| draft[id].is_vacant()).max_by_key(|&id| {
            let apart = draft.neighbours(id).all(|near| draft[near].tenant != tenant);
            (apart, favoured.contains(&draft[id].terrain), dice.word())
        });
        if let Some(id) = best {
            draft[id].tenant = tenant;
        }
    }
}
