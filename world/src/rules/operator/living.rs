//! What a running world relies on in its rules, and so cannot have changed under it.
//!
//! Every name in the state must still lead somewhere, and each fact of the rules that decided the
//! shape in which something is held must stand.

use holdfast_battle::castle;

use super::in_use;
use crate::model::World;
use crate::model::economy::job::Queue;
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// Refuses `new` rules that something in `world` would not fit. Keys start at the ruleset's root.
pub(super) fn check(world: &World, new: &Ruleset, now: WorldTime) -> Result<(), Invalid> {
    in_use::check(world, new, now)?;
    check_commanders(world, new)?;
    check_companies(world, new)?;
    check_castles(world, new)
}

fn name(world: &World, holder: impl Into<Subject>) -> &str {
    world.name_of(holder).map_or("", Name::as_str)
}

/// Commanders are held one by one and soldiers by the company, and they are trained differently.
fn check_commanders(world: &World, new: &Ruleset) -> Result<(), Invalid> {
    let serving = world
        .troops
        .iter()
        .flat_map(|(post, troops)| troops.bodies().map(move |(unit, _)| (post.subject(), unit)));
    let in_training = world.villages.keys().flat_map(|village| {
        world.jobs(village, Queue::Training).map(move |job| (village.into(), &job.kind))
    });
    let changes = |unit: &Key| new.is_commander(unit) != world.rules.is_commander(unit);
    let Some((holder, unit)) = serving.chain(in_training).find(|(_, unit)| changes(unit)) else {
        return Ok(());
    };
    let holder = name(world, holder);
    let change = if new.is_commander(unit) { "become" } else { "cease to be" };
    let advice =
        format!("{holder} has some, so they cannot {change} commanders: add a new unit instead");
    Err(Invalid::new(format!("units.{unit}.castle.role"), advice))
}

fn check_companies(world: &World, new: &Ruleset) -> Result<(), Invalid> {
    let companies = world
        .troops
        .iter()
        .flat_map(|(post, troops)| troops.companies.iter().map(move |company| (post, company.men)));
    match companies.max_by_key(|(_, men)| *men) {
        Some((post, men)) if men > new.field.company_size() => {
            let holder = name(world, post.subject());
            let advice = format!("{holder} has a company of {men} men: give at least that");
            Err(Invalid::new("field.hierarchy.company", advice))
        }
        _ => Ok(()),
    }
}

/// A piece cannot change its size or kind under a castle that has it.
fn check_castles(world: &World, new: &Ruleset) -> Result<(), Invalid> {
    let shape = |piece: &castle::Piece| (piece.kind, piece.size);
    for (village, castle) in world.castles.iter() {
        let name = name(world, village);
        for kind in castle.pieces.iter().map(|piece| &piece.kind) {
            if new.castle.piece(kind).map(shape) != world.rules.castle.piece(kind).map(shape) {
                let advice = format!("{name} has one, so add a new piece instead of reshaping it");
                return Err(Invalid::new(format!("pieces.{kind}"), advice));
            }
        }
        if let Err(fault) = castle.lay_out(new, &[]) {
            return Err(Invalid::new("", format!("at {name}, {}", fault.message)));
        }
    }
    Ok(())
}
