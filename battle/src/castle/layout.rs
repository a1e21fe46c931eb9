//! Ready-made castles, and the checks that a castle and its troops must pass.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::limits::short_enough;
use super::plan::{Laid, Plan, on_grid};
use super::setup::check_troops;
use super::{Placement, Role, Rules, Tile, Troops};
use crate::{Invalid, Key};

/// An entry of `[layouts]`: a ready-made castle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastleLayout)]
pub struct Layout {
    /// Tiles along each side of the grid.
    pub size: u32,
    /// What is built there.
    pub pieces: Vec<Placement>,
    /// Where its garrison stands.
    #[serde(default)]
    pub posts: Vec<Post>,
}

/// A place for part of a garrison.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = CastlePost)]
pub struct Post {
    /// The tile they stand on or round.
    pub at: Tile,
    /// The most soldiers it takes.
    pub count: u32,
    /// The roles it takes.
    pub roles: Vec<Role>,
}

impl Layout {
    /// Deals each unit's soldiers evenly among the posts that take its role. Those left over make
    /// a group with no tile. Units with no castle stat block are left out.
    pub fn station(
        &self,
        rules: &Rules,
        troops: impl IntoIterator<Item = (Key, u64)>,
    ) -> Vec<Troops> {
        let mut room: Vec<u64> = self.posts.iter().map(|post| post.count.into()).collect();
        let mut groups = Vec::new();
        for (unit, mut left) in troops {
            let Some(role) = rules.role(&unit) else { continue };
            let takes = |&n: &usize| room[n] > 0 && self.posts[n].roles.contains(&role);
            let mut open: Vec<usize> = (0..self.posts.len()).filter(takes).collect();
            // The smallest first, so that what they cannot take passes to the larger.
            open.sort_by_key(|&n| room[n]);
            for (dealt, &n) in open.iter().enumerate() {
                let share = left.div_ceil((open.len() - dealt) as u64).min(room[n]);
                room[n] -= share;
                left -= share;
                groups.push(Troops::new(unit.clone(), share).at(self.posts[n].at));
            }
            groups.push(Troops::new(unit, left));
        }
        groups.retain(|group| group.count > 0);
        groups
    }

    pub(super) fn check(&self, rules: &Rules) -> Result<(), Invalid> {
        check_layout(rules, self.size, &self.pieces)?;
        short_enough("posts", &self.posts)?;
        let mut posts = self.posts.iter().enumerate();
        posts.try_for_each(|(n, post)| on_grid(format_args!("posts.{n}.at"), post.at, self.size))
    }
}

/// Refuses a castle with a piece that is unknown, off the grid or on top of another; without
/// exactly one keep; or with no goal tile or no room for an attacker.
pub fn check_layout(rules: &Rules, size: u32, pieces: &[Placement]) -> Result<(), Invalid> {
    Plan::new(rules, size, pieces).map(drop)
}

/// Checks a castle as [`check_layout`] does, and lists its pieces one by one, with no `to`.
/// Outcomes and replays number pieces in this order.
pub fn lay_out(rules: &Rules, size: u32, pieces: &[Placement]) -> Result<Vec<Placement>, Invalid> {
    let single = |laid: &Laid| Placement { at: laid.at, to: None, ..laid.placement.clone() };
    Ok(Plan::new(rules, size, pieces)?.pieces.iter().map(single).collect())
}

/// The band round the edge of a grid, in which attackers start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Zone {
    /// How many tiles it has.
    pub tiles: u32,
    /// Those with no blocking piece or deep moat.
    pub open: u32,
}

/// Checks a castle as [`check_layout`] does, and measures the room that it leaves attackers.
pub fn deployment_zone(rules: &Rules, size: u32, pieces: &[Placement]) -> Result<Zone, Invalid> {
    let plan = Plan::new(rules, size, pieces)?;
    let open = plan.zone(rules).filter(|tile| plan.can_start_on(*tile)).count();
    Ok(Zone { tiles: plan.zone(rules).count() as u32, open: open as u32 })
}

/// Refuses attacking groups that are unknown, too large, or anchored outside the deployment zone.
/// A battle itself is more lenient, and moves such a group to the nearest tiles of the zone.
pub fn check_deployment(rules: &Rules, size: u32, troops: &[Troops]) -> Result<(), Invalid> {
    check_troops(rules, size, troops)?;
    let depth = rules.tuning().deployment.depth;
    for (n, group) in troops.iter().enumerate() {
        if let Some(at) = group.at.filter(|at| at.depth(size) >= depth) {
            let message =
                format!("{at} is too far in: deploy in the outer {depth} tiles of the grid");
            return Err(Invalid::new(format!("troops.{n}.at"), message));
        }
    }
    Ok(())
}
