//! One attack: its modifiers, its damage, and what it does to morale.

use super::host::Troop;
use super::tuning::{Footing, Tuning};
use super::{Cause, Check, Class, Condition, Modifier, Setup};
use crate::{Dice, Fixed, Key, Side};

/// One attack about to land.
pub(super) struct Blow<'a> {
    pub tuning: &'a Tuning,
    pub setup: &'a Setup,
    /// The striker's side.
    pub side: Side,
    pub striker: &'a Troop<'a>,
    pub target: &'a Troop<'a>,
    /// The tokens on the target before it lands.
    pub tokens: u32,
    pub round: u32,
    /// Which of its weapon's attacks this is, from 0.
    pub shot: u32,
}

/// What an attack does to its target.
pub(super) struct Harm {
    pub damage: u32,
    pub armour: u32,
    pub hp: u64,
    pub killed: u32,
    pub captured: u32,
    pub slight: bool,
    pub cause: Option<Cause>,
    pub morale_drop: u32,
}

/// Takes each percentage of A or D, with the name of its source.
type Terms<'t> = &'t mut dyn FnMut(&str, Fixed);

impl Blow<'_> {
    pub fn harm(&self) -> Harm {
        let (striker, target) = (self.striker.before, self.target.before);
        let (damage, armour) = (self.damage(), self.armour());
        let dealt = factor(|add| self.attack_terms(add)) * i128::from(damage);
        let stopped = factor(|add| self.defence_terms(add)) * i128::from(armour);
        let through = dealt * i128::from(striker.men) - stopped * i128::from(target.men);
        let divisor = i128::from(Fixed::SCALE) * i128::from(self.tuning.damage_divisor);
        let hp = u64::try_from(through.max(0) / divisor).unwrap_or(u64::MAX);
        let fallen = (hp / u64::from(self.tuning.hp)).min(self.target.now.men.into());
        let captured = self.footing(target.condition).captured.floor_of(fallen);
        let enough = self.tuning.morale.slight_attack.ceil_of(target.men.into());
        let slight = u64::from(striker.men) < enough;
        Harm {
            damage,
            armour,
            hp,
            killed: (fallen - captured) as u32,
            captured: captured as u32,
            slight,
            cause: if slight { None } else { self.cause(hp) },
            morale_drop: if slight { 0 } else { self.morale_drop() },
        }
    }

    /// The percentages of A and of D, one for each source that gives any.
    pub fn modifiers(&self) -> (Vec<Modifier>, Vec<Modifier>) {
        (listed(|add| self.attack_terms(add)), listed(|add| self.defence_terms(add)))
    }

    fn damage(&self) -> u32 {
        let striker = self.striker;
        let first = if striker.has_struck { 0 } else { striker.total(|it| it.first_damage) };
        (i64::from(striker.weapon.damage) + first).max(0) as u32
    }

    fn armour(&self) -> u32 {
        let striker = self.striker;
        let opening = if self.round == 1 { striker.total(|it| it.opening_pierce) } else { 0 };
        let usual = if self.shot == 0 { striker.weapon.first_pierce.into() } else { 0 };
        let pierce = opening.max(usual) + striker.total(|it| it.pierce);
        let worn_down = i64::from(self.tokens) * i64::from(self.tuning.tokens.armour);
        (self.target.armour - pierce - worn_down).max(0) as u32
    }

    #[inline]
    fn attack_terms(&self, add: Terms) {
        let (tuning, setup, striker) = (self.tuning, self.setup, self.striker);
        if let Some(ground) = tuning.terrain.get(&setup.terrain) {
            add("terrain", underfoot(striker, *ground.attack.of(striker.class)));
        }
        if setup.river && self.side == Side::Attacker {
            add("river", underfoot(striker, tuning.river));
        }
        if let Some(weather) = tuning.weather.get(&setup.weather) {
            let amount = *weather.of(striker.class);
            if amount > Fixed::ZERO || !striker.has(|it| it.all_weather) {
                add("weather", amount);
            }
        }
        add("tokens", times(tuning.tokens.attack, self.tokens));
        add("condition", self.footing(striker.before.condition).attack);
        for (source, bonus) in &striker.bonuses {
            add(source, bonus.attack(self.target.class, setup.terrain));
        }
    }

    #[inline]
    fn defence_terms(&self, add: Terms) {
        let (tuning, setup, target) = (self.tuning, self.setup, self.target);
        let mut cover = 0;
        if self.side == Side::Attacker {
            let ground = tuning.terrain.get(&setup.terrain);
            let ground = ground.map_or(Fixed::ZERO, |ground| *ground.defence.of(target.class));
            let per_level = *tuning.fortification.defence.of(target.class);
            let dug_in = times(per_level, setup.defender.fortification);
            add("terrain", underfoot(target, ground));
            add("fortification", dug_in);
            cover = ground.millionths().max(0) + dug_in.millionths().max(0);
        }
        add("condition", self.footing(target.before.condition).defence);
        for (source, bonus) in &target.bonuses {
            let extra_cover = bonus.cover.floor_of(cover as u64) as i64;
            let own = bonus.defence(self.striker.class, setup.terrain);
            add(source, own + Fixed::from_millionths(extra_cover));
        }
    }

    fn footing(&self, condition: Condition) -> &Footing {
        match condition {
            Condition::Ready => &self.tuning.ready,
            Condition::Disrupted => &self.tuning.disrupted,
            _ => &self.tuning.routed,
        }
    }

    fn is_charge(&self) -> bool {
        self.striker.class == Class::Cavalry && self.target.class != Class::Cavalry
    }

    fn cause(&self, hp: u64) -> Option<Cause> {
        let strength = u64::from(self.target.before.men) * u64::from(self.tuning.hp);
        if self.is_charge() {
            Some(Cause::Charge)
        } else if self.target.now.condition != Condition::Ready {
            Some(Cause::Shaken)
        } else if self.tokens > 0 {
            Some(Cause::AttackedAgain)
        } else {
            (hp >= self.tuning.morale.heavy_losses.ceil_of(strength)).then_some(Cause::HeavyLosses)
        }
    }

    fn morale_drop(&self) -> u32 {
        let morale = &self.tuning.morale;
        let drop = morale.attacked + if self.is_charge() { morale.charged } else { 0 };
        (i64::from(drop) + self.striker.total(|it| it.shock)).max(0) as u32
    }
}

impl Troop<'_> {
    /// Takes an attack's casualties, then its check, then its token and morale drop.
    pub fn suffer(&mut self, harm: &Harm, dice: &mut Dice) -> Option<Check> {
        self.now.men -= harm.killed + harm.captured;
        self.killed += harm.killed;
        self.captured += harm.captured;
        let can_break = self.now.men > 0 && self.now.condition.on_field();
        let check = harm.cause.filter(|_| can_break).map(|cause| self.check_morale(cause, dice));
        self.tokens += u32::from(!harm.slight);
        self.morale = self.morale.saturating_sub(harm.morale_drop);
        if self.now.men == 0 {
            self.now.condition = Condition::Destroyed;
        }
        check
    }

    fn check_morale(&mut self, cause: Cause, dice: &mut Dice) -> Check {
        let roll = dice.d100();
        let failed = roll > self.morale;
        let free_pass = failed && self.free_passes > 0;
        if free_pass {
            self.free_passes -= 1;
        } else if failed {
            self.now.condition = self.now.condition.worsened();
        }
        Check { cause, roll, morale: self.morale, free_pass }
    }
}

/// A terrain or river modifier, as it applies to `troop`.
fn underfoot(troop: &Troop, amount: Fixed) -> Fixed {
    if amount < Fixed::ZERO && troop.has(|it| it.sure_footed) { Fixed::ZERO } else { amount }
}

fn times(amount: Fixed, count: u32) -> Fixed {
    Fixed::from_millionths(amount.millionths() * i64::from(count))
}

/// One plus the sum of the terms, at least 0, in millionths.
#[inline]
fn factor(terms: impl FnOnce(Terms)) -> i128 {
    let mut sum = Fixed::ONE;
    terms(&mut |_, amount| sum += amount);
    sum.millionths().max(0).into()
}

fn listed(terms: impl FnOnce(Terms)) -> Vec<Modifier> {
    let mut list: Vec<Modifier> = Vec::new();
    terms(&mut |source, amount| match list.last_mut() {
        Some(last) if last.source.as_str() == source => last.amount += amount,
        _ => list.push(Modifier { source: Key::new(source), amount }),
    });
    list.retain(|modifier| modifier.amount != Fixed::ZERO);
    list
}
