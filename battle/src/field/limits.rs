//! The bounds on rule data, within which no battle can hang or overflow.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::bonus::check_shared;
use super::leaders::Trait;
use super::tuning::{PerClass, Regiment, Tuning, Unit};
use crate::{Fixed, Invalid, Key, within};

const MOST_POINTS: u32 = 10_000;
const MOST_ENTRIES: usize = 1_000;

pub(super) fn points(key: &str, value: impl Into<i64>) -> Result<(), Invalid> {
    within(key, value.into(), -i64::from(MOST_POINTS)..=i64::from(MOST_POINTS))
}

pub(super) fn amount(key: &str, value: u32) -> Result<(), Invalid> {
    within(key, value, 0..=MOST_POINTS)
}

pub(super) fn percentage(key: &str, value: Fixed) -> Result<(), Invalid> {
    within(key, value, Fixed::whole(-100)..=Fixed::whole(100))
}

pub(super) fn percentages(key: &str, values: &PerClass<Fixed>) -> Result<(), Invalid> {
    let mut named = values.named().into_iter();
    named.try_for_each(|(class, value)| percentage(&format!("{key}.{class}"), *value))
}

fn share(key: &str, value: Fixed) -> Result<(), Invalid> {
    within(key, value, Fixed::ZERO..=Fixed::ONE)
}

/// Checks every entry of the table at `key`.
pub(super) fn each<K: Display, V>(
    key: &str,
    table: &BTreeMap<K, V>,
    check: impl Fn(&V) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    if table.len() > MOST_ENTRIES {
        return Err(Invalid::new(key, format!("too many entries: give at most {MOST_ENTRIES}")));
    }
    table.iter().try_for_each(|(name, entry)| {
        check(entry).map_err(|fault| fault.under(format_args!("{key}.{name}")))
    })
}

/// Checks that every amount of experience falls in exactly one level.
pub(super) fn ladder<'a>(
    key: &str,
    levels: impl Iterator<Item = (&'a Key, u32)>,
) -> Result<(), Invalid> {
    let mut by_xp = BTreeMap::new();
    for (name, xp) in levels {
        if let Some(other) = by_xp.insert(xp, name) {
            let message = format!("{other} begins at {xp} too: give each level its own");
            return Err(Invalid::new(format!("{key}.{name}.xp"), message));
        }
    }
    match by_xp.contains_key(&0) {
        true => Ok(()),
        false => Err(Invalid::new(key, "no level begins at xp = 0: give the lowest one that")),
    }
}

impl Tuning {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        self.check_sizes()?;
        self.check_arms()?;
        self.check_morale()?;
        self.check_ground()?;
        each("regiments", &self.regiments, |regiment| self.check_regiment(regiment))?;
        each("promotions", &self.promotions, |promotion| {
            promotion.bonus.check().map_err(|fault| fault.under("bonus"))
        })?;
        self.leaders.check().map_err(|fault| fault.under("leaders"))?;
        each("commanders", &self.commanders, Trait::check)?;
        each("attributes", &self.attributes, Trait::check)?;
        each("leader_promotions", &self.leader_promotions, Trait::check)?;
        each("titles", &self.titles, Trait::check)
    }

    fn check_sizes(&self) -> Result<(), Invalid> {
        let sizes = &self.hierarchy;
        within("rounds", self.rounds, 1..=100)?;
        within("victory_ratio", self.victory_ratio, Fixed::ZERO..=Fixed::whole(100))?;
        within("hierarchy.company", sizes.company, 1..=MOST_POINTS)?;
        within("hierarchy.regiment", sizes.regiment, 1..=26)?;
        within("hierarchy.front", sizes.front, 1..=sizes.regiment)?;
        within("hierarchy.brigade", sizes.brigade, 2..=100)?;
        within("hierarchy.division", sizes.division, 2..=100)?;
        within("hierarchy.army", sizes.army, 2..=100)
    }

    fn check_arms(&self) -> Result<(), Invalid> {
        within("damage_divisor", self.damage_divisor, 1..=MOST_POINTS)?;
        within("hp", self.hp, 1..=MOST_POINTS)?;
        amount("shield", self.shield)?;
        percentage("tokens.attack", self.tokens.attack)?;
        amount("tokens.armour", self.tokens.armour)?;
        for (class, initiative) in self.initiative.named() {
            points(&format!("initiative.{class}"), *initiative)?;
        }
        for (name, armour) in &self.armours {
            amount(&format!("armours.{name}"), *armour)?;
        }
        each("weapons", &self.weapons, |weapon| {
            amount("damage", weapon.damage)?;
            within("attacks", weapon.attacks, 1..=10)?;
            amount("first_pierce", weapon.first_pierce)
        })
    }

    fn check_morale(&self) -> Result<(), Invalid> {
        amount("morale.attacked", self.morale.attacked)?;
        amount("morale.charged", self.morale.charged)?;
        percentage("morale.heavy_losses", self.morale.heavy_losses)?;
        share("morale.slight_attack", self.morale.slight_attack)?;
        let footings =
            [("ready", &self.ready), ("disrupted", &self.disrupted), ("routed", &self.routed)];
        for (name, footing) in footings {
            percentage(&format!("{name}.attack"), footing.attack)?;
            percentage(&format!("{name}.defence"), footing.defence)?;
            share(&format!("{name}.captured"), footing.captured)?;
        }
        amount("xp.won", self.xp.won)?;
        amount("xp.lost", self.xp.lost)?;
        each("levels", &self.levels, |level| amount("morale", level.morale))?;
        ladder("levels", self.levels.iter().map(|(name, level)| (name, level.xp)))
    }

    fn check_ground(&self) -> Result<(), Invalid> {
        percentage("river", self.river)?;
        within("fortification.levels", self.fortification.levels, 0..=100)?;
        percentages("fortification.defence", &self.fortification.defence)?;
        for (weather, attack) in &self.weather {
            percentages(&format!("weather.{weather}"), attack)?;
        }
        each("terrain", &self.terrain, |ground| {
            percentages("attack", &ground.attack)?;
            percentages("defence", &ground.defence)
        })
    }

    fn check_regiment(&self, regiment: &Regiment) -> Result<(), Invalid> {
        let size = self.hierarchy.regiment;
        if regiment.slots.len() != size as usize {
            let message = format!("a regiment has {size} slots: name a class for each");
            return Err(Invalid::new("slots", message));
        }
        if self.regiments.values().filter(|other| other.slots == regiment.slots).count() > 1 {
            let message = "another regiment has the same slots: change one of them";
            return Err(Invalid::new("slots", message));
        }
        check_shared(&regiment.all, &regiment.only)
    }

    pub(super) fn check_unit(&self, unit: &Unit) -> Result<(), Invalid> {
        if !self.weapons.contains_key(&unit.weapon) {
            return Err(Invalid::unknown("weapon", "weapon", &unit.weapon, self.weapons.keys()));
        }
        if !self.armours.contains_key(&unit.armour) {
            return Err(Invalid::unknown("armour", "armour", &unit.armour, self.armours.keys()));
        }
        unit.bonus.check().map_err(|fault| fault.under("bonus"))
    }
}
