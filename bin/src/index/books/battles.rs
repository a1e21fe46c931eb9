//! The battles of one book, in two parts: what filters and most totals need, and the rest.

use holdfast_battle::{Key, Side};
use holdfast_world::battles::Engine;
use holdfast_world::{Name, Summary};
use serde::{Deserialize, Serialize};

use super::columns::{Dictionary, Place, columns};

columns! {
    /// A battle in numbers. Each pair is the attacker's and the defender's.
    Scores of Score {
        records_on: u64,
        millis_on: u64,
        engine: Engine,
        occasion: u32,
        winner: Side,
        lords: [u32; 2],
        men: [u64; 2],
        lost: [u64; 2],
        renown: [i64; 2],
        loot: u64,
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Battles {
    /// The number of the first. The rest follow without a gap.
    first: u64,
    pub lords: Dictionary<Name>,
    pub occasions: Dictionary<Key>,
    scores: Scores,
    latest: Place,
}

impl Battles {
    pub(super) fn add(&mut self, seq: u64, battle: &Summary) {
        if self.scores.rows == 0 {
            self.first = battle.number;
        }
        let step = self.latest.step_to(Place { seq, millis: battle.time.millis() });
        let total = |counts: &[(Key, u64)]| counts.iter().map(|(_, amount)| amount).sum::<u64>();
        let sides = battle.sides.each_ref();
        let score = Score {
            records_on: step.seq,
            millis_on: step.millis,
            engine: battle.engine,
            occasion: self.occasions.add(&battle.occasion),
            winner: battle.winner,
            lords: sides.map(|side| self.lords.add(&side.lord)),
            men: sides.map(|side| total(&side.troops)),
            lost: sides.map(|side| total(&side.lost)),
            renown: sides.map(|side| side.renown),
            loot: total(&battle.loot),
        };
        self.scores.push(score);
    }

    /// Each with its number and its place in the log.
    pub fn iter(&self) -> impl Iterator<Item = (u64, Place, Score)> {
        let mut place = Place::default();
        let numbered = (self.first..).zip(self.scores.iter());
        numbered.map(move |(number, it)| (number, place.step_by(it.records_on, it.millis_on), it))
    }
}

columns! {
    Details of Detail {
        place: u32,
        ending: u32,
        names: [u32; 2],
        /// How many amounts it has of each side's troops, each side's losses, and loot.
        lengths: [u32; 5],
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Musters {
    names: Dictionary<Name>,
    words: Dictionary<Key>,
    details: Details,
    items: Vec<u32>,
    amounts: Vec<u64>,
}

/// What [`Battles`] leaves out of one battle.
pub(crate) struct Particulars<'a> {
    musters: &'a Musters,
    detail: Detail,
    /// Where its amounts begin.
    start: usize,
}

impl Musters {
    pub(super) fn add(&mut self, battle: &Summary) {
        let [attacker, defender] = &battle.sides;
        let lists =
            [&attacker.troops, &defender.troops, &attacker.lost, &defender.lost, &battle.loot];
        for (item, amount) in lists.into_iter().flatten() {
            self.items.push(self.words.add(item));
            self.amounts.push(*amount);
        }
        let detail = Detail {
            place: self.names.add(&battle.place),
            ending: self.words.add(&battle.ending),
            names: [attacker, defender].map(|side| self.names.add(&side.name)),
            lengths: lists.map(|list| list.len() as u32),
        };
        self.details.push(detail);
    }

    pub fn iter(&self) -> impl Iterator<Item = Particulars<'_>> {
        self.details.iter().scan(0, |next, detail| {
            let start = *next;
            *next += detail.lengths.iter().sum::<u32>() as usize;
            Some(Particulars { musters: self, detail, start })
        })
    }
}

impl<'a> Particulars<'a> {
    pub fn place(&self) -> &'a Name {
        &self.musters.names[self.detail.place]
    }

    pub fn ending(&self) -> &'a Key {
        &self.musters.words[self.detail.ending]
    }

    pub fn name(&self, side: Side) -> &'a Name {
        &self.musters.names[self.detail.names[side.index()]]
    }

    pub fn troops(&self, side: Side) -> impl Iterator<Item = (&'a Key, u64)> + use<'a> {
        self.list(side.index())
    }

    pub fn lost(&self, side: Side) -> impl Iterator<Item = (&'a Key, u64)> + use<'a> {
        self.list(2 + side.index())
    }

    pub fn loot(&self) -> impl Iterator<Item = (&'a Key, u64)> + use<'a> {
        self.list(4)
    }

    fn list(&self, number: usize) -> impl Iterator<Item = (&'a Key, u64)> + use<'a> {
        let (musters, lengths) = (self.musters, self.detail.lengths);
        let start = self.start + lengths[..number].iter().sum::<u32>() as usize;
        let places = start..start + lengths[number] as usize;
        places.map(move |place| (&musters.words[musters.items[place]], musters.amounts[place]))
    }
}
