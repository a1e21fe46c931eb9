//! Laying out a match from its set-up.

use super::rules::MOST_TURNS;
use super::tuning::Unit;
use super::{Board, Hex, Match, Piece, Placed, Rules, Setup, Standing, Structure};
use crate::{Invalid, Key, Side, within};

impl Match {
    /// The match that `setup` describes, before any of its `moves`.
    pub fn new(rules: &Rules, setup: &Setup, seed: u64) -> Result<Match, Invalid> {
        let turn_limit = setup.turn_limit.unwrap_or(rules.turn_limit);
        within("turn_limit", turn_limit, 1..=MOST_TURNS)?;
        let board = match &setup.map[..] {
            [] => Board::generate(rules, seed),
            rows => Board::drawn(rows)?,
        };
        let mut game = Match {
            board,
            units: Vec::new(),
            fallen: Vec::new(),
            structures: Vec::new(),
            tallies: Default::default(),
            side: Side::Attacker,
            turn: 1,
            turn_limit,
            recruited: 0,
            built: 0,
            moves: 0,
            last_unit: 0,
            result: None,
        };
        for side in Side::BOTH {
            game.field_army(rules, setup, side).map_err(|fault| fault.under(side))?;
        }
        Ok(game)
    }

    fn field_army(&mut self, rules: &Rules, setup: &Setup, side: Side) -> Result<(), Invalid> {
        let army = setup.army(side);
        let purse = [rules.gold.first, rules.gold.second][side.index()];
        self.tallies[side.index()].gold = army.gold.unwrap_or(purse).into();
        let standard = |kind: &Key| Placed { unit: kind.clone(), ..Placed::default() };
        let units = army.units.clone().unwrap_or_else(|| rules.army.iter().map(standard).collect());
        if !(1..=rules.most_units.into()).contains(&units.len()) {
            return Err(Invalid::new("units", format!("list from 1 to {}", rules.most_units)));
        }
        for (index, placed) in units.iter().enumerate() {
            self.place(rules, side, placed).map_err(|fault| fault.under(index).under("units"))?;
        }
        for (index, standing) in army.structures.iter().enumerate() {
            self.erect(rules, side, standing)
                .map_err(|fault| fault.under(index).under("structures"))?;
        }
        Ok(())
    }

    fn place(&mut self, rules: &Rules, side: Side, placed: &Placed) -> Result<(), Invalid> {
        let unit = rules.unit(&placed.unit)?;
        let at = match placed.at {
            Some(at) if self.is_free(rules, at) => at,
            Some(at) => {
                let message =
                    format!("{at} is off the map, impassable or taken: choose another hex");
                return Err(Invalid::new("at", message));
            }
            None => self.muster_hex(rules, side, self.board.castle(side)).ok_or_else(|| {
                Invalid::new("at", "there is no room left by the castle: give this unit a hex")
            })?,
        };
        within("stars", placed.stars, 0..=rules.experience.levels.len() as u8)?;
        let mut piece = self.fresh(rules, side, &placed.unit, unit, at);
        piece.acted = false;
        piece.stars = placed.stars;
        piece.max_hp += u32::from(placed.stars) * u32::from(rules.experience.hp);
        piece.attack += u32::from(placed.stars) * u32::from(rules.experience.attack);
        piece.hp = placed.hp.unwrap_or(piece.max_hp);
        within("hp", piece.hp, 1..=piece.max_hp)?;
        if let Some(mana) = placed.mana {
            within("mana", mana, 0..=rules.mana.most)?;
            piece.mana.replace(mana).ok_or_else(|| Invalid::new("mana", "only mages have mana"))?;
        }
        self.enlist(piece, None);
        Ok(())
    }

    fn erect(&mut self, rules: &Rules, side: Side, standing: &Standing) -> Result<(), Invalid> {
        let Standing { kind, at } = standing.clone();
        let Some(plan) = rules.structures.get(&kind) else {
            return Err(Invalid::unknown("kind", "structure", &kind, rules.structures.keys()));
        };
        if !self.is_bare(rules, at) {
            return Err(Invalid::new("at", format!("{at} is not bare ground: choose another hex")));
        }
        self.structures.push(Structure {
            side,
            kind,
            at,
            cost: plan.cost.into(),
            muster: plan.muster,
        });
        Ok(())
    }

    /// The next unit to join the match, which will first act on its side's next turn.
    pub(super) fn fresh(
        &self,
        rules: &Rules,
        side: Side,
        kind: &Key,
        unit: &Unit,
        at: Hex,
    ) -> Piece {
        Piece {
            id: self.last_unit + 1,
            side,
            kind: kind.clone(),
            at,
            hp: unit.hp.into(),
            max_hp: unit.hp.into(),
            attack: unit.attack.into(),
            defense: unit.defense.into(),
            movement: unit.movement,
            range: unit.range,
            cost: unit.cost.into(),
            archer: unit.archer,
            mana: unit.mage.then_some(rules.mana.start),
            abilities: unit.abilities.iter().map(|name| (name.clone(), 1)).collect(),
            xp: 0,
            stars: 0,
            moved: false,
            acted: true,
            summoned: false,
            taunted_by: None,
            bleeding: None,
            poison: None,
            hurt_by: Vec::new(),
        }
    }
}
