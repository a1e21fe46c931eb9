//! From the world to a fort battle, and its losses back to the companies.

use std::collections::BTreeMap;

use holdfast_battle::fort::{self, Body, Outcome, Setup, Tactics};

use crate::model::battles::Battle;
use crate::model::forts::{Event, Formations};
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::{Decision, LordOrder};

/// Says how an army is to fight at forts, in place of whatever it was told before.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FormUp {
    army: Name,
    /// The formation of each kind of unit, such as `{"pikeman":"pike_square"}`.
    #[serde(default)]
    formations: BTreeMap<Key, Key>,
    /// Any of `approach`, `when_spent` and `force_rout`.
    #[serde(default)]
    tactics: Tactics,
}

impl LordOrder for FormUp {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (army, known) =
            (d.world.own_army(lord, &self.army)?, &d.rules.fort.tuning().formations);
        for (unit, formation) in &self.formations {
            d.rules.check_units("formations", &Counts::one(unit.clone(), 1))?;
            if !known.contains_key(formation) {
                let key = format!("formations.{unit}");
                return Err(Invalid::unknown(key, "formation", formation, known.keys()).into());
            }
        }
        let formations = Formations { by_unit: self.formations.clone(), tactics: self.tactics };
        d.emit(lord, Event::FormedUp { army, formations });
        Ok(())
    }
}

/// `men` of one `unit`, with what their lord's research does for them.
pub(super) fn body_of(d: &Decision, lord: Option<LordId>, unit: &Key, men: u64) -> Body {
    let improvement = lord.map(|lord| d.world.improvement(lord, unit)).unwrap_or_default();
    d.rules.fort.improved(Body::of(unit.clone(), men.min(u32::MAX.into()) as u32), improvement)
}

/// An army as one unit for each kind in it, the largest first. Commanders and scouts fight only
/// if there is nobody else.
pub(super) fn draw_up(d: &Decision, army: ArmyId) -> fort::Army {
    let (men, orders) = (d.troops(Post::Army(army)).counts(), &d.world.armies[army].formations);
    let fights = |unit: &Key| !d.rules.is_commander(unit) && !d.rules.units[unit].march.scout;
    let anyone = !men.iter().any(|(unit, _)| fights(unit));
    let mut kinds: Vec<_> = men.iter().filter(|(unit, _)| anyone || fights(unit)).collect();
    kinds.sort_by_key(|(_, men)| std::cmp::Reverse(*men));
    let body = |(unit, men): (&Key, u64)| Body {
        formation: orders.by_unit.get(unit).cloned(),
        ..body_of(d, d.world.armies[army].lord, unit, men)
    };
    let limit = d.rules.fort.tuning().unit_limit as usize;
    fort::Army { units: kinds.into_iter().take(limit).map(body).collect(), tactics: orders.tactics }
}

/// Fights between the troops at `posts`, attacker first, and books the dead, the captured and the
/// winner's Renown. The battle is still to be recorded.
pub(super) fn fight(
    d: &mut Decision,
    occasion: &str,
    place: Subject,
    posts: [Post; 2],
    setup: Setup,
) -> (Battle, Outcome) {
    let seed = d.battle_seed(occasion, posts.map(Post::subject));
    let outcome = fort::fight(&d.rules.fort, &setup, seed).expect("forts and troops are checked");
    let mut parties = posts.map(|post| d.party(post));
    let mut retaken = Counts::default();
    for side in Side::BOTH {
        let (post, captor) = (posts[side.index()], parties[side.other().index()].lord());
        let (mut killed, mut captured) = (Counts::default(), Counts::default());
        for body in &outcome.side(side).units {
            body.unit.iter().for_each(|unit| killed.add(unit, body.killed.into()));
            body.unit.iter().for_each(|unit| captured.add(unit, body.captured.into()));
        }
        d.kill(post, &killed, "battle");
        // Where nobody who fought is left, those who did not fight are taken too.
        if side != outcome.winner && outcome.side(side).units.iter().all(|body| body.men == 0) {
            captured = d.troops(post).counts();
        }
        if side != outcome.winner {
            retaken = d.paroled_among(post, &captured);
        }
        let prisoners = d.troops_mut(post).take(&captured);
        d.take_prisoners(post, prisoners, captor);
        killed.add_all(&captured);
        parties[side.index()].lost = killed;
    }
    let mut battle = d.battle(occasion, place, parties, seed, (setup, outcome.clone()));
    battle.forgo(d.rules, outcome.winner, &retaken);
    (battle, outcome)
}
