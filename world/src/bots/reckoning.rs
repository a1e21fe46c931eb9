//! How strong a bot takes troops and castles to be.

use holdfast_battle::castle::{self, PieceKind, Role};

use super::Bot;
use super::known::Foe;
use crate::model::scouting::Report;
use crate::prelude::*;
use crate::ruleset::Reckoning;

/// A garrison of fewer men than this says little of what its lord's armies are made of.
const FAIR_SAMPLE: u64 = 20;

/// What toughness and harm are counted in parts of, so that a weak unit's are not rounded away.
const PARTS: u64 = 1000;

impl Bot<'_> {
    pub(super) fn strength(&self, men: &Counts) -> u64 {
        match self.style.reckons {
            Reckoning::Renown => self.rules.worth(men),
            Reckoning::Might => self.might(men),
        }
    }

    /// The root of the damage that `men` can take times the damage that they deal in a second.
    /// Where all can strike at once, the side with more of it wins. Engines strike no men.
    pub(super) fn might(&self, men: &Counts) -> u64 {
        let (mut toughness, mut harm) = (0_u64, 0_u64);
        for (unit, count) in men.iter() {
            let stats = self.rules.castle.unit(unit);
            let Some(stats) = stats.filter(|stats| stats.role != Role::Siege) else { continue };
            let each = parts(stats.hp, Fixed::ONE - stats.armour);
            toughness = toughness.saturating_add(each.saturating_mul(count));
            harm = harm.saturating_add(self.harm(stats).saturating_mul(count));
        }
        (u128::from(toughness) * u128::from(harm)).isqrt() as u64 / PARTS
    }

    /// The damage that a unit deals in a second, in parts, with credit for its range.
    pub(super) fn harm(&self, stats: &castle::Unit) -> u64 {
        let bare = parts(stats.attack, stats.seconds);
        bare.saturating_add(self.style.range_worth.floor_of(stats.range.floor_of(bare)))
    }

    /// The strength of a scouted garrison in its castle.
    pub(super) fn defence(&self, report: &Report) -> u64 {
        let hp = self.pieces(report).map(|piece| match piece.kind {
            PieceKind::Keep => 0,
            PieceKind::Moat => u64::from(self.style.moat_hp),
            _ => u64::from(piece.hp),
        });
        self.strength(&report.troops).saturating_add(self.style.wall_worth.floor_of(hp.sum()))
    }

    /// The men that it wants for filling a scouted castle's moat.
    pub(super) fn fillers_for(&self, report: &Report) -> u64 {
        let has_a_moat = self.pieces(report).any(|piece| piece.kind == PieceKind::Moat);
        if has_a_moat { self.style.moat_fillers.into() } else { 0 }
    }

    fn pieces(&self, report: &Report) -> impl Iterator<Item = &castle::Piece> {
        report.pieces.iter().filter_map(|placed| self.rules.castle.piece(&placed.kind))
    }

    /// The strength of the `camps` before a place. A cautious bot must have counted them. Any
    /// other takes them for a new lord's troops.
    pub(super) fn besiegers<'f>(
        &self,
        camps: impl Iterator<Item = Foe<'f>>,
        own: &Counts,
    ) -> Option<u64> {
        if !self.style.cautious {
            return Some(self.strength(&self.rules.start.troops));
        }
        camps.filter_map(|foe| self.size_up(foe, own)).reduce(u64::saturating_add)
    }

    /// As many of `troops` as it would send against those `camps`, if they are enough.
    pub(super) fn relief<'f>(
        &self,
        camps: impl Iterator<Item = Foe<'f>>,
        troops: &Counts,
    ) -> Option<Counts> {
        let needed = self.style.relief_margin.ceil_of(self.besiegers(camps, troops)?);
        let strength = self.strength(troops);
        (strength >= needed).then(|| self.cut_down(troops, strength, self.plenty(needed)))
    }

    /// Only a foe's numbers are seen. They are taken to be like the men that scouts last found in
    /// their lord's villages, or else like the bot's `own`.
    fn size_up(&self, foe: Foe, own: &Counts) -> Option<u64> {
        let mut scouted = foe.lord().into_iter().flat_map(|lord| self.known.garrisons_of(lord));
        let sample = scouted.find(|men| men.total() >= FAIR_SAMPLE);
        let own = if own.total() >= FAIR_SAMPLE { own } else { &self.rules.start.troops };
        let sample = sample.unwrap_or(own);
        Some(scaled(self.strength(sample), foe.men()?, sample.total()))
    }

    /// `troops`, who come to `has` by some measure, cut down to `wanted`. Their commanders all go.
    pub(super) fn cut_down(&self, troops: &Counts, has: u64, wanted: u64) -> Counts {
        let goes = |unit: &Key| wanted >= has || self.rules.is_commander(unit);
        troops.map(|unit, men| if goes(unit) { men } else { men - scaled(men, has - wanted, has) })
    }

    /// The most that it sends where so much is `needed`.
    pub(super) fn plenty(&self, needed: u64) -> u64 {
        match self.style.overkill {
            Fixed::ZERO => u64::MAX,
            overkill => overkill.ceil_of(needed).max(1),
        }
    }
}

/// `amount` times `by` over `over`, rounded down. Dividing by 0 is dividing by 1.
pub(super) fn scaled(amount: u64, by: u64, over: u64) -> u64 {
    let exact = u128::from(amount) * u128::from(by) / u128::from(over.max(1));
    exact.try_into().unwrap_or(u64::MAX)
}

fn parts(amount: Fixed, over: Fixed) -> u64 {
    let [amount, over] = [amount, over].map(|number| number.millionths().max(0) as u64);
    scaled(amount, PARTS, over)
}
