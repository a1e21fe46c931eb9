//! Rule data that has been checked.

use std::ops::{Deref, RangeInclusive};

use super::board::{HIGHEST_LEVEL, LONGEST_EDGE};
use super::tuning::{Ability, Effect, Tuning, Unit};
use crate::{Fixed, Invalid, Key, within};

/// The `trained_at` of units that need no structure.
pub(super) const CASTLE: &str = "castle";
/// The most turns that a side can be given.
pub(super) const MOST_TURNS: u16 = 500;
/// The most units that a side can have at once.
pub(super) const MOST_UNITS: u8 = 50;

const SHARE: RangeInclusive<Fixed> = Fixed::ZERO..=Fixed::ONE;
const MULTIPLIER: RangeInclusive<Fixed> = Fixed::ZERO..=Fixed::whole(100);

/// A [`Tuning`] with no dangling name, and no value that would hang or overflow a match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules(Tuning);

impl Rules {
    /// Checks `tuning`. The keys of its errors start at the top of the ruleset.
    pub fn new(tuning: Tuning) -> Result<Rules, Invalid> {
        check(&tuning).map_err(|fault| fault.under("skirmish"))?;
        Ok(Rules(tuning))
    }

    pub(super) fn unit(&self, kind: &Key) -> Result<&Unit, Invalid> {
        self.units
            .get(kind)
            .ok_or_else(|| Invalid::unknown("unit", "unit", kind, self.units.keys()))
    }
}

impl Deref for Rules {
    type Target = Tuning;
    fn deref(&self) -> &Tuning {
        &self.0
    }
}

fn check(tuning: &Tuning) -> Result<(), Invalid> {
    within("turn_limit", tuning.turn_limit, 1..=MOST_TURNS)?;
    within("most_units", tuning.most_units, 1..=MOST_UNITS)?;
    within("recruits_per_turn", tuning.recruits_per_turn, 0..=MOST_UNITS)?;
    within("gold.bounty", tuning.gold.bounty, MULTIPLIER)?;
    within("gold.plunder", tuning.gold.plunder, MULTIPLIER)?;
    within("mana.start", tuning.mana.start, 0..=tuning.mana.most)?;
    if tuning.experience.levels.len() > 20 {
        return Err(Invalid::new("experience.levels", "there are too many: give at most 20"));
    }
    if tuning.structures.contains_key(CASTLE) {
        return Err(Invalid::new("structures.castle", "this name is taken: choose another"));
    }
    check_army(tuning)?;
    check_combat(tuning).map_err(|fault| fault.under("combat"))?;
    check_terrain(tuning).map_err(|fault| fault.under("terrain"))?;
    check_map(tuning).map_err(|fault| fault.under("map"))?;
    for (name, unit) in &tuning.units {
        check_unit(tuning, unit).map_err(|fault| fault.under(name).under("units"))?;
    }
    for (name, ability) in &tuning.abilities {
        check_ability(tuning, ability).map_err(|fault| fault.under(name).under("abilities"))?;
    }
    Ok(())
}

fn check_army(tuning: &Tuning) -> Result<(), Invalid> {
    // The castle and the ring around it are the only hexes that every map leaves clear.
    let most = usize::from(tuning.most_units).min(7);
    if !(1..=most).contains(&tuning.army.len()) {
        return Err(Invalid::new("army", format!("list from 1 to {most} units")));
    }
    match tuning.army.iter().position(|kind| !tuning.units.contains_key(kind)) {
        Some(at) => Err(Invalid::unknown(
            format!("army.{at}"),
            "unit",
            &tuning.army[at],
            tuning.units.keys(),
        )),
        None => Ok(()),
    }
}

fn check_combat(Tuning { combat, .. }: &Tuning) -> Result<(), Invalid> {
    within("crowded_archer", combat.crowded_archer, MULTIPLIER)?;
    within("critical_chance", combat.critical_chance, SHARE)?;
    within("critical_chance_per_star", combat.critical_chance_per_star, SHARE)?;
    within("critical_damage", combat.critical_damage, MULTIPLIER)?;
    within("critical_damage_per_star", combat.critical_damage_per_star, MULTIPLIER)
}

fn check_terrain(tuning: &Tuning) -> Result<(), Invalid> {
    if tuning.terrain.grass.cost.is_none() {
        return Err(Invalid::new("grass", "castles stand on grass, so it needs a `cost`"));
    }
    for (terrain, name, _) in super::Terrain::ALL {
        let ground = tuning.terrain.of(terrain);
        within(format_args!("{name}.miss"), ground.miss, SHARE)?;
        within(format_args!("{name}.cost"), ground.cost.unwrap_or(1), 1..=u8::MAX)?;
    }
    Ok(())
}

fn check_map(Tuning { map, .. }: &Tuning) -> Result<(), Invalid> {
    within("width", map.width, 8..=LONGEST_EDGE)?;
    within("height", map.height, 4..=LONGEST_EDGE)?;
    within("highest", map.highest, 0..=HIGHEST_LEVEL)?;
    if map.height % 2 == 1 {
        return Err(Invalid::new("height", "give an even number, so that the two halves match"));
    }
    Ok(())
}

fn check_unit(tuning: &Tuning, unit: &Unit) -> Result<(), Invalid> {
    within("hp", unit.hp, 1..=u16::MAX)?;
    within("range", unit.range, 1..=LONGEST_EDGE)?;
    if let Some(place) = &unit.trained_at
        && place.as_str() != CASTLE
        && !tuning.structures.contains_key(place)
    {
        let known = tuning.structures.keys().map(Key::as_str).chain([CASTLE]);
        return Err(Invalid::unknown("trained_at", "structure", place, known));
    }
    for (at, name) in unit.abilities.iter().enumerate() {
        let key = format!("abilities.{at}");
        match tuning.abilities.get(name) {
            None => return Err(Invalid::unknown(key, "ability", name, tuning.abilities.keys())),
            Some(ability) if ability.is_spell() && !unit.mage => {
                return Err(Invalid::new(key, format!("{name} needs mana: add `mage = true`")));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn check_ability(tuning: &Tuning, ability: &Ability) -> Result<(), Invalid> {
    within("damage", ability.damage, MULTIPLIER)?;
    within("reach", ability.reach, MULTIPLIER)?;
    within("splash", ability.splash, MULTIPLIER)?;
    within("share", ability.share, SHARE)?;
    for (name, lingering) in [("bleeding", ability.bleeding), ("poison", ability.poison)] {
        if let Some(lingering) = lingering {
            within(format_args!("{name}.chance"), lingering.chance, SHARE)?;
            within(format_args!("{name}.turns"), lingering.turns, 1..=u8::MAX)?;
        }
    }
    match &ability.unit {
        None if ability.effect == Effect::Summon => {
            Err(Invalid::new("unit", "a summons must name the unit that it calls"))
        }
        Some(kind) if !tuning.units.contains_key(kind) => {
            Err(Invalid::unknown("unit", "unit", kind, tuning.units.keys()))
        }
        _ => Ok(()),
    }
}
