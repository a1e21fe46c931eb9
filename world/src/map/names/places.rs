//! Names for provinces, villages and sites, no two alike.

use holdfast_battle::Dice;

use super::spelled;
use super::words::{FAMILIES, QUALIFIERS, STEMS, VILLAGE_ENDINGS, Words, endings};
use crate::base::Name;
use crate::map::Terrain;

/// Deals out the place names of one map, the shortest first.
pub(in crate::map) struct PlaceNames {
    provinces: [Deck; Terrain::ALL.len()],
    villages: Deck,
    /// The words to put before and after a name to make another of it. One of each pair is empty.
    variations: Vec<(&'static str, &'static str)>,
}

/// Every stem with every ending of one list, shuffled.
struct Deck {
    compounds: Vec<(&'static str, &'static str)>,
    dealt: usize,
}

impl PlaceNames {
    pub fn new(dice: &mut Dice) -> PlaceNames {
        let qualified = QUALIFIERS.iter().map(|word| (word, ""));
        let mut variations: Vec<_> =
            qualified.chain(FAMILIES.iter().map(|word| ("", word))).collect();
        dice.shuffle(&mut variations);
        let provinces = Terrain::ALL.map(|terrain| Deck::new(endings(terrain), dice));
        PlaceNames { provinces, villages: Deck::new(VILLAGE_ENDINGS, dice), variations }
    }

    /// A name that suits the terrain: Ashwood, Reedmire.
    pub fn province(&mut self, terrain: Terrain) -> Name {
        self.provinces[terrain as usize].deal(&self.variations)
    }

    pub fn village(&mut self) -> Name {
        self.villages.deal(&self.variations)
    }

    /// The name of the one site in `province`: Ashwood Den. `kind` must be in no word list.
    pub fn site(province: &Name, kind: &str) -> Name {
        spelled(&format!("{province} {kind}"))
    }
}

impl Deck {
    fn new(endings: Words, dice: &mut Dice) -> Deck {
        let endings: Vec<_> = endings.iter().collect();
        let pairs = STEMS.iter().flat_map(|stem| endings.iter().map(move |&ending| (stem, ending)));
        let mut compounds: Vec<_> =
            pairs.filter(|(stem, ending)| joins_well(stem, ending)).collect();
        dice.shuffle(&mut compounds);
        Deck { compounds, dealt: 0 }
    }

    /// Goes through the compounds once bare, then once for each variation, and then with numbers.
    fn deal(&mut self, variations: &[(&str, &str)]) -> Name {
        let (round, card) = (self.dealt / self.compounds.len(), self.dealt % self.compounds.len());
        self.dealt += 1;
        let (stem, ending) = self.compounds[card];
        spelled(&match variations[(round + card) % variations.len()] {
            _ if round == 0 => format!("{stem}{ending}"),
            _ if round > variations.len() => {
                format!("{stem}{ending} {}", round - variations.len() + 1)
            }
            (qualifier, "") => format!("{qualifier} {stem}{ending}"),
            (_, family) => format!("{stem}{ending} {family}"),
        })
    }
}

/// A letter doubled across the join, as in Ashhill, reads badly.
fn joins_well(stem: &str, ending: &str) -> bool {
    stem.bytes().next_back() != ending.bytes().next()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_compound_can_be_made_in_two_ways() {
        let names = PlaceNames::new(&mut Dice::new(1));
        let decks = names.provinces.iter().chain([&names.villages]);
        let mut seen = BTreeSet::new();
        for (stem, ending) in decks.flat_map(|deck| &deck.compounds) {
            assert!(seen.insert(format!("{stem}{ending}").to_lowercase()), "{stem}{ending}");
        }
        for word in QUALIFIERS
            .iter()
            .chain(FAMILIES.iter())
            .chain(["Den", "Camp", "Hideout", "Castle", "Mine"])
        {
            assert!(seen.insert(word.to_lowercase()), "{word}");
        }
    }

    #[test]
    fn a_deck_never_repeats_however_long_it_is_dealt() {
        let variations = PlaceNames::new(&mut Dice::new(1)).variations;
        let mut deck = Deck { compounds: vec![("Sparrow", "borough"), ("Oak", "ham")], dealt: 0 };
        let names: BTreeSet<_> =
            (0..1000).map(|_| PlaceNames::site(&deck.deal(&variations), "Hideout")).collect();
        assert_eq!(names.len(), 1000);
    }
}
