//! Checks a set-up and turns it into fighters.

use std::collections::BTreeMap;

use super::fighter::Fighter;
use super::rules::{GREATEST, MOST, share, toughness};
use super::tactics::Group;
use super::{Army, Body, Condition, Fort, Rules, Setup, Stats};
use crate::{Fixed, Improvement, Invalid, Key, Side, within};

/// Everyone in a battle: the attackers, the defenders in the open, then the garrison.
#[derive(Default)]
pub(super) struct Muster {
    pub fighters: Vec<Fighter>,
    pub groups: Vec<Group>,
    /// The fort's own stats, with its artillery.
    pub walls: Option<Stats>,
}

impl Muster {
    pub fn new(rules: &Rules, setup: &Setup) -> Result<Muster, Invalid> {
        if setup.attacker.units.is_empty() {
            return Err(Invalid::new("attacker.units", "the attacker needs at least one unit"));
        }
        if setup.defender.units.is_empty() && setup.fort.is_none() {
            let message = "the defender needs at least one unit, or a [fort]";
            return Err(Invalid::new("defender.units", message));
        }
        let garrisons = u64::from(setup.fort.as_ref().is_some_and(|fort| fort.garrison.is_some()));
        let sizes = [unit_count(&setup.attacker), unit_count(&setup.defender) + garrisons];
        let limit = rules.tuning().unit_limit;
        if let Some(side) = Side::BOTH.into_iter().find(|side| sizes[side.index()] > limit.into()) {
            let size = sizes[side.index()];
            let message = format!("{size} units are too many: a side has at most {limit}");
            return Err(Invalid::new(format!("{side}.units"), message));
        }

        let mut muster = Muster::default();
        let [attackers, defenders] = sizes.map(|size| size as usize);
        let (attacking, defending) = (0..attackers, attackers..attackers + defenders);
        for (side, army, enemies) in [
            (Side::Attacker, &setup.attacker, &defending),
            (Side::Defender, &setup.defender, &attacking),
        ] {
            for (place, body) in army.units.iter().enumerate() {
                (muster.enlist(rules, side, body, enemies))
                    .map_err(|fault| fault.under(format_args!("{side}.units.{place}")))?;
            }
        }
        if let Some(fort) = &setup.fort {
            muster.man_fort(rules, fort, &attacking).map_err(|fault| fault.under("fort"))?;
        }
        for fighter in &mut muster.fighters {
            fighter.closed_by = vec![0; attackers + defenders];
        }
        Ok(muster)
    }

    fn enlist(
        &mut self,
        rules: &Rules,
        side: Side,
        body: &Body,
        enemies: &std::ops::Range<usize>,
    ) -> Result<(), Invalid> {
        let count = body.count.unwrap_or(1);
        within("count", count, 1..=rules.tuning().unit_limit)?;
        let target = body.target.map(|target| target as usize);
        if let Some(target) = target.filter(|&target| target >= enemies.len()) {
            let message =
                format!("there is no enemy {target}: they number {}, from 0", enemies.len());
            return Err(Invalid::new("target", message));
        }
        let target = target.map(|target| enemies.start + target);
        for _ in 0..count {
            let place = self.fighters.len();
            self.fighters.push(fighter(rules, side, body)?);
            let formed = self.groups.iter_mut().find(|group| {
                group.side == side && group.formation.is_some() && group.formation == body.formation
            });
            match formed {
                Some(group) => {
                    group.members.push(place);
                    group.target = group.target.or(target);
                }
                None => {
                    let formation = body.formation.clone();
                    self.groups.push(Group { side, formation, members: vec![place], target });
                }
            }
        }
        Ok(())
    }

    fn man_fort(
        &mut self,
        rules: &Rules,
        fort: &Fort,
        enemies: &std::ops::Range<usize>,
    ) -> Result<(), Invalid> {
        let walls = rules.walls(fort)?;
        self.walls = Some(walls);
        let Some(body) = &fort.garrison else { return Ok(()) };
        if body.formation.is_some() {
            return Err(Invalid::new("garrison.formation", "a garrison cannot join a formation"));
        }
        if body.count.is_some_and(|count| count != 1) {
            return Err(Invalid::new("garrison.count", "a fort holds exactly one unit"));
        }
        self.enlist(rules, Side::Defender, body, enemies)
            .map_err(|fault| fault.under("garrison"))?;
        if let Some(garrison) = self.fighters.last_mut() {
            let strength = (walls.strength + garrison.start.strength).min(GREATEST);
            garrison.morale = rules.starved(garrison.morale, fort.months_starved);
            garrison.fort = Some(Stats { strength, morale: garrison.morale, ..walls });
        }
        Ok(())
    }
}

fn unit_count(army: &Army) -> u64 {
    army.units.iter().map(|body| u64::from(body.count.unwrap_or(1))).sum()
}

fn fighter(rules: &Rules, side: Side, body: &Body) -> Result<Fighter, Invalid> {
    let start = rules.stats(body)?;
    let standard = body.unit.as_ref().and_then(|unit| rules.units().get(unit)).map(|unit| unit.men);
    let men = body.men.or(standard).unwrap_or(rules.tuning().stated_men);
    let formation = match &body.formation {
        Some(name) => {
            Some((name.clone(), *find(&rules.tuning().formations, "formation", "formation", name)?))
        }
        None => None,
    };
    Ok(Fighter {
        side,
        unit: body.unit.clone(),
        start_men: men,
        size: share(Fixed::ONE, men, standard.unwrap_or(men)),
        start,
        formation,
        fort: None,
        toughness: start.toughness,
        morale: start.morale,
        condition: Condition::Standing,
        fleeing: false,
        fought: 0,
        rested: 0,
        closed_by: Vec::new(),
    })
}

impl Rules {
    /// The stats that `body` fights with in the open.
    pub fn stats(&self, body: &Body) -> Result<Stats, Invalid> {
        within("men", body.men.unwrap_or(1), 1..=u32::MAX)?;
        let base = match &body.unit {
            Some(name) => {
                let unit = find(self.units(), "unit", "fort-battle unit", name)?;
                unit.stats(body.men.unwrap_or(unit.men))
            }
            None if body.strength.and(body.toughness).and(body.morale).is_some() => {
                Stats::default()
            }
            None => {
                let message = "name a `unit`, or give `strength`, `toughness` and `morale`";
                return Err(Invalid::new("unit", message));
            }
        };
        let stated = Stats {
            strength: body.strength.unwrap_or(base.strength),
            toughness: body.toughness.unwrap_or(base.toughness),
            speed: body.speed.unwrap_or(base.speed),
            morale: body.morale.unwrap_or(base.morale),
            range: body.range.unwrap_or(base.range),
        };
        stated.check()?;
        let upgrades = body.upgrades;
        within("upgrades.strength", upgrades.strength, 0..=MOST)?;
        within("upgrades.toughness", upgrades.toughness, 0..=MOST)?;
        within("upgrades.morale", upgrades.morale, 0..=MOST)?;
        let raised = |stat, points: u32| Fixed::min(stat + Fixed::whole(points as i32), GREATEST);
        Ok(Stats {
            strength: raised(stated.strength, upgrades.strength),
            toughness: raised(stated.toughness, upgrades.toughness),
            morale: stated.morale + upgrades.morale,
            ..stated
        })
    }

    /// `body` with its Strength and Toughness raised, before its upgrades.
    pub fn improved(&self, body: Body, by: Improvement) -> Body {
        let plain = self.stats(&Body { upgrades: Default::default(), ..body.clone() });
        let Some(plain) = plain.ok().filter(|_| by != Improvement::default()) else { return body };
        let raised = |stat: Fixed, share: Fixed| {
            let millionths = (Fixed::ONE + share).floor_of(stat.millionths() as u64);
            Some(Fixed::from_millionths(millionths.min(GREATEST.millionths() as u64) as i64))
        };
        let (strength, toughness) =
            (raised(plain.strength, by.attack), raised(plain.toughness, by.defence));
        Body { strength, toughness, ..body }
    }

    /// The stats of `fort` and its artillery, without its garrison.
    pub fn walls(&self, fort: &Fort) -> Result<Stats, Invalid> {
        let tuning = self.tuning();
        let kind = fort.kind.as_ref().map(|name| find(&tuning.kinds, "kind", "fort kind", name));
        let kind = kind.transpose()?;
        let mut walls = Stats {
            strength: fort.strength.or(kind.map(|kind| kind.strength)).unwrap_or_default(),
            toughness: (fort.toughness.or(kind.map(|kind| kind.toughness)))
                .ok_or_else(|| Invalid::new("kind", "name a `kind`, or give `toughness`"))?,
            ..Stats::default()
        };
        within("strength", walls.strength, Fixed::ZERO..=GREATEST)?;
        toughness("toughness", walls.toughness, GREATEST)?;
        for (name, &count) in &fort.artillery {
            let piece = find(&tuning.artillery, &format!("artillery.{name}"), "artillery", name)?;
            walls.strength = (walls.strength + share(piece.strength, count, 1)).min(GREATEST);
            if count > 0 {
                walls.range = walls.range.max(piece.range);
            }
        }
        Ok(walls)
    }
}

fn find<'a, T>(
    table: &'a BTreeMap<Key, T>,
    key: &str,
    what: &str,
    name: &Key,
) -> Result<&'a T, Invalid> {
    table.get(name).ok_or_else(|| Invalid::unknown(key, what, name, table.keys()))
}
