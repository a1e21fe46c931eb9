//! Attacks, abilities, deaths and experience.

use super::play::Referee;
use super::tuning::{Ability, Effect, Lingering};
use super::{Affliction, Arrival, Change, Harm, Hex, Piece, Source, UnitId};
use crate::{Fixed, Key};

impl Referee<'_> {
    /// Makes a unit's basic attack, or uses the ability of that `name`.
    pub fn act(&mut self, unit: UnitId, name: Option<&Key>, ability: &Ability, at: Hex) {
        let Some(piece) = self.game.unit(unit).cloned() else { return };
        let recharged = self.game.turn + u16::from(ability.recharge);
        let ready = name.map(|_| if ability.once { Piece::SPENT } else { recharged });
        self.note(Change::Acted { unit, ability: name.cloned(), at, ready });
        if let Some(mana) = piece.mana.filter(|_| ability.is_spell()) {
            self.note(Change::Mana { unit, mana: mana - ability.mana });
        }
        match ability.effect {
            Effect::Strike => self.strike(&piece, ability, at),
            Effect::Taunt => self.taunt(&piece),
            Effect::Heal => self.heal(&piece, ability, at),
            Effect::Revive => self.revive(&piece, ability, at),
            Effect::Summon => self.summon(&piece, ability, at),
        }
        self.is_decided();
    }

    fn strike(&mut self, striker: &Piece, ability: &Ability, at: Hex) {
        let Some(target) = self.game.unit_at(at) else { return };
        let (unit, by) = (target.id, striker.id);
        let odds = self.game.odds(self.rules, striker, target, ability.damage, ability.is_spell());
        if self.roll(odds.miss) {
            return self.note(Change::Missed { unit });
        }
        if self.roll(odds.critical) {
            self.hurt(unit, by, Harm::Critical, odds.critical_damage);
        } else {
            self.hurt(unit, by, Harm::Hit, odds.damage);
        }
        if let Some(now) = self.lingers(unit, by, ability.bleeding) {
            self.note(Change::Bleeding { unit, now: Some(now) });
        }
        if let Some(now) = self.lingers(unit, by, ability.poison) {
            self.note(Change::Poison { unit, now: Some(now) });
        }
        if ability.splash > Fixed::ZERO {
            let share =
                |enemy: &Piece| self.game.odds(self.rules, striker, enemy, ability.splash, true);
            let splashed = self.game.enemies_beside(striker.side, at);
            let wounds: Vec<_> = splashed.map(|enemy| (enemy.id, share(enemy).damage)).collect();
            wounds.into_iter().for_each(|(unit, damage)| self.hurt(unit, by, Harm::Splash, damage));
        }
    }

    fn lingers(&mut self, unit: UnitId, by: UnitId, harm: Option<Lingering>) -> Option<Affliction> {
        let Lingering { chance, damage, turns } =
            harm.filter(|_| self.game.unit(unit).is_some())?;
        self.roll(chance).then_some(Affliction { by, damage: damage.into(), turns })
    }

    fn taunt(&mut self, taunter: &Piece) {
        let beside = self.game.enemies_beside(taunter.side, taunter.at);
        for unit in beside.map(|enemy| enemy.id).collect::<Vec<_>>() {
            self.note(Change::Taunted { unit, by: taunter.id });
        }
    }

    fn heal(&mut self, healer: &Piece, ability: &Ability, at: Hex) {
        let Some(patient) = self.game.patient(healer, at) else { return };
        let amount = u32::from(ability.hp).min(patient.max_hp - patient.hp);
        self.note(Change::Healed { unit: patient.id, amount, hp: patient.hp + amount });
    }

    fn revive(&mut self, mage: &Piece, ability: &Ability, at: Hex) {
        let Some(body) = self.game.best_body(mage.side) else { return };
        let piece = Piece {
            at,
            hp: ability.share.ceil_of(body.max_hp.into()).max(1) as u32,
            acted: true,
            taunted_by: None,
            bleeding: None,
            poison: None,
            hurt_by: Vec::new(),
            ..body.clone()
        };
        self.note(Change::Joined { piece, how: Arrival::Revived });
    }

    fn summon(&mut self, mage: &Piece, ability: &Ability, at: Hex) {
        let Some(kind) = &ability.unit else { return };
        let fresh = self.game.fresh(self.rules, mage.side, kind, &self.rules.units[kind], at);
        self.note(Change::Joined {
            piece: Piece { summoned: true, ..fresh },
            how: Arrival::Summoned,
        });
    }

    /// Deals damage, and pays the bounty and experience if it kills.
    pub fn hurt(&mut self, unit: UnitId, by: UnitId, harm: Harm, damage: u32) {
        let Some(victim) = self.game.unit(unit).filter(|_| damage > 0) else { return };
        let hp = victim.hp.saturating_sub(damage);
        let slain = (hp == 0).then(|| victim.clone());
        self.note(Change::Hurt { unit, by, harm, damage, hp });
        let Some(victim) = slain else { return };
        self.note(Change::Fell { unit });
        let (gold, experience) = (&self.rules.gold, &self.rules.experience);
        let stars = u64::from(victim.stars) * u64::from(gold.bounty_per_star);
        self.pay(
            victim.side.other(),
            Source::Bounty,
            gold.bounty.ceil_of(victim.cost.into()) + stars,
        );
        self.learn(by, u32::from(experience.kill) + victim.cost);
        for helper in victim.hurt_by.into_iter().filter(|helper| *helper != by) {
            self.learn(helper, experience.assist.into());
        }
    }

    /// Spare XP counts towards the next star. A unit with every star learns no more.
    fn learn(&mut self, unit: UnitId, gained: u32) {
        let experience = &self.rules.experience;
        let needed = |piece: &Piece| experience.levels.get(usize::from(piece.stars)).copied();
        let Some(piece) = self.game.unit(unit).filter(|piece| needed(piece).is_some()) else {
            return;
        };
        let mut xp = piece.xp + gained;
        while let Some(piece) = self.game.unit(unit)
            && let Some(spare) = needed(piece).and_then(|needed| xp.checked_sub(needed.into()))
        {
            xp = spare;
            self.note(Change::Promoted {
                unit,
                stars: piece.stars + 1,
                hp: piece.hp + u32::from(experience.hp),
                max_hp: piece.max_hp + u32::from(experience.hp),
                attack: piece.attack + u32::from(experience.attack),
            });
        }
        self.note(Change::Learned { unit, xp });
    }
}
