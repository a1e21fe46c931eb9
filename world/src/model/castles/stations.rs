//! Where troops stand in a castle battle.

use holdfast_battle::castle::{self, Edge};

use super::Castle;
use crate::model::World;
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// `men` in groups: first those `placed`, as far as there are enough, then the rest with no tile.
pub(crate) fn groups(
    rules: &Ruleset,
    mut men: Counts,
    placed: &[castle::Troops],
) -> Vec<castle::Troops> {
    let mut groups = Vec::new();
    for group in placed {
        let count = group.count.min(men.get(&group.unit));
        men = men.less(&Counts::one(group.unit.clone(), count));
        groups.push(castle::Troops { count, ..group.clone() });
    }
    let rest = men.iter().filter(|(unit, _)| rules.castle.unit(unit).is_some());
    groups.extend(rest.map(|(unit, count)| castle::Troops::new(unit.clone(), count)));
    groups
}

/// The edge of a castle in `here` that faces `home`.
pub(crate) fn edge_facing(world: &World, here: ProvinceId, home: ProvinceId) -> Edge {
    let (here, home) = (world.map.land(here), world.map.land(home));
    Edge::facing(i64::from(home.x) - i64::from(here.x), i64::from(home.y) - i64::from(here.y))
}

/// The posts of a layout that `troops` would fill.
pub(crate) fn at_posts(
    rules: &Ruleset,
    layout: &castle::Layout,
    troops: &Counts,
) -> Vec<castle::Troops> {
    let troops = troops.iter().map(|(unit, count)| (unit.clone(), count));
    let mut stations = layout.station(&rules.castle, troops);
    stations.retain(|group| group.at.is_some());
    stations
}

impl Castle {
    /// Where a garrison of `men` stands in a battle: first a group for each station, then the rest.
    pub fn manned_by(&self, rules: &Ruleset, men: Counts) -> Vec<castle::Troops> {
        let groups = groups(rules, men, &self.stations);
        if !rules.village.posts_inside {
            return groups;
        }
        let posted = castle::post_inside(&rules.castle, self.size, &self.standing(), groups);
        posted.expect("a castle is checked as it is built")
    }

    /// Refuses stations of unknown units or off the grid, and returns how many men they take.
    pub fn check_stations(
        &self,
        rules: &Ruleset,
        key: &str,
        stations: &[castle::Troops],
    ) -> Result<Counts, Invalid> {
        within(format_args!("{key} (groups)"), stations.len(), 0..=1000)?;
        for (n, group) in stations.iter().enumerate() {
            if rules.castle.unit(&group.unit).is_none() {
                let (key, known) = (format!("{key}.{n}.unit"), rules.castle.units().keys());
                return Err(Invalid::unknown(key, "unit", &group.unit, known));
            }
            if group.at.is_none_or(|at| u32::from(at.x.max(at.y)) >= self.size) {
                let message = format!("give a tile [x, y], each less than {}", self.size);
                return Err(Invalid::new(format!("{key}.{n}.at"), message));
            }
        }
        Ok(stations.iter().map(|group| (group.unit.clone(), group.count)).collect())
    }
}
