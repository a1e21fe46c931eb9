//! What happens between one side's turn and the other's.

use super::play::Referee;
use super::tuning::Ability;
use super::{Affliction, Change, Ending, Harm, Hex, Match, Piece, Rules, Site, Source, UnitId};
use crate::Side;

impl Match {
    /// What `side` would be paid if its turn began now.
    pub fn income(&self, rules: &Rules, side: Side) -> u32 {
        let besieged = self.enemy_at(side, self.board.castle(side)).is_some();
        let sites: u32 = self.army(side).map(|piece| self.yield_of(rules, piece.at)).sum();
        sites + if besieged { 0 } else { rules.gold.castle.into() }
    }

    /// The gold that `side` has in hand, in living units and in structures. At the turn limit the
    /// side that is worth more wins, and the defender wins a tie.
    pub fn worth(&self, side: Side) -> u64 {
        let structures = self.structures.iter().filter(|structure| structure.side == side);
        let costs =
            self.army(side).map(|piece| piece.cost).chain(structures.map(|built| built.cost));
        costs.chain([self.gold(side)]).map(u64::from).sum()
    }

    pub(super) fn yield_of(&self, rules: &Rules, hex: Hex) -> u32 {
        match self.board.site(hex) {
            Some(Site::Village) => rules.gold.village.into(),
            Some(Site::Mine) => rules.gold.mine.into(),
            None => 0,
        }
    }

    /// Whether `side` would take the other castle by ending its turn now.
    pub(super) fn holds_enemy_castle(&self, side: Side) -> bool {
        let castle = self.board.castle(side.other());
        self.enemy_at(side.other(), castle).is_some()
            && self.enemies_beside(side, castle).next().is_none()
    }
}

impl Referee<'_> {
    pub fn end_turn(&mut self) {
        let (side, turn) = (self.game.side, self.game.turn);
        self.answer_taunts();
        if self.is_decided() {
            return;
        }
        self.burn();
        if self.game.holds_enemy_castle(side) {
            self.note(Change::Ended { winner: side, ending: Ending::CastleTaken });
        } else if side == Side::Attacker {
            self.begin_turn(Side::Defender, turn);
        } else if turn < self.game.turn_limit {
            self.begin_turn(Side::Attacker, turn + 1);
        } else {
            let ahead = self.game.worth(Side::Attacker) > self.game.worth(Side::Defender);
            let winner = if ahead { Side::Attacker } else { Side::Defender };
            self.note(Change::Ended { winner, ending: Ending::TimeUp });
        }
    }

    fn own_units(&self) -> Vec<UnitId> {
        self.game.army(self.game.side).map(|piece| piece.id).collect()
    }

    /// Ending the turn is no way out of a taunt: those who have not attacked do so now.
    fn answer_taunts(&mut self) {
        for unit in self.own_units() {
            let idle = self.game.unit(unit).filter(|piece| !piece.acted);
            if let Some(taunter) = idle.and_then(|piece| self.game.unit(piece.taunted_by?)) {
                self.act(unit, None, Ability::BASIC, taunter.at);
            }
        }
    }

    fn burn(&mut self) {
        let side = self.game.side;
        let theirs = self.game.structures.iter().filter(|structure| structure.side != side);
        let overrun = theirs.filter_map(|structure| {
            let burner = self.game.enemy_at(structure.side, structure.at)?;
            Some((structure.at, burner.id, structure.cost))
        });
        for (at, by, cost) in overrun.collect::<Vec<_>>() {
            self.note(Change::Burned { at, by });
            self.pay(side, Source::Plunder, self.rules.gold.plunder.ceil_of(cost.into()));
        }
    }

    /// Wounds come before income, so a unit that they kill holds nothing.
    fn begin_turn(&mut self, side: Side, turn: u16) {
        self.note(Change::TurnBegan { side, turn });
        for unit in self.own_units() {
            self.suffer(
                unit,
                Harm::Bleeding,
                |piece| piece.bleeding,
                |now| Change::Bleeding { unit, now },
            );
            self.suffer(
                unit,
                Harm::Poison,
                |piece| piece.poison,
                |now| Change::Poison { unit, now },
            );
        }
        if self.is_decided() || turn == 1 {
            return;
        }
        let most = self.rules.mana.most;
        for unit in self.own_units() {
            let mana = self.game.unit(unit).and_then(|piece| piece.mana);
            if let Some(mana) = mana.filter(|mana| *mana < most) {
                let mana = mana.saturating_add(self.rules.mana.per_turn).min(most);
                self.note(Change::Mana { unit, mana });
            }
        }
        self.pay(side, Source::Income, self.game.income(self.rules, side).into());
    }

    fn suffer(
        &mut self,
        unit: UnitId,
        harm: Harm,
        affliction: impl Fn(&Piece) -> Option<Affliction>,
        change: impl Fn(Option<Affliction>) -> Change,
    ) {
        let Some(was) = self.game.unit(unit).and_then(affliction) else { return };
        self.note(change((was.turns > 1).then(|| Affliction { turns: was.turns - 1, ..was })));
        self.hurt(unit, was.by, harm, was.damage);
    }
}
