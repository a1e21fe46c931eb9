//! Names for lords and leaders.

use holdfast_battle::Dice;

use super::spelled;
use super::words::{EPITHETS, FAMILIES, GIVEN_ENDS, GIVEN_STARTS, PEOPLES};
use crate::base::Name;

/// The name of lord number `index` in the world of that seed. No two indexes share a name.
///
/// The first thousand or so are one word, which is easy to type. Later ones have a surname, and
/// those past a hundred thousand or so a number too.
pub fn lord_name(seed: u64, index: u32) -> Name {
    let mut dice = Dice::new(Dice::derive_seed(seed, "lord names", 0, &[]));
    let [starts, ends, families] =
        [GIVEN_STARTS, GIVEN_ENDS, FAMILIES].map(|list| list.shuffled(&mut dice));
    let given_names = starts.len() * ends.len();
    let (round, given) = (index as usize / given_names, index as usize % given_names);
    // Every part changes from one index to the next, so that neighbours do not sound alike.
    let start = given % starts.len();
    let (start, end) = (starts[start], ends[(given / starts.len() + start) % ends.len()]);
    let family = families[(round + given) % families.len()];
    spelled(&match round {
        0 => format!("{start}{end}"),
        _ if round <= families.len() => format!("{start}{end} {family}"),
        _ => format!("{start}{end} {family} {}", round.div_ceil(families.len())),
    })
}

/// A name for a leader, which need not be unique. The leaders of one `faction` are of one people.
pub fn leader_name(dice: &mut Dice, faction: u64) -> Name {
    let given = PEOPLES[(faction % PEOPLES.len() as u64) as usize].pick(dice);
    spelled(&match dice.below(2) {
        0 => format!("{given} the {}", EPITHETS.pick(dice)),
        _ => format!("{given} {}", FAMILIES.pick(dice)),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn lords_never_share_a_name() {
        let given_names = (GIVEN_STARTS.iter().count() * GIVEN_ENDS.iter().count()) as u32;
        let every_given_name = 0..given_names + 50;
        let one_given_name_with_every_surname = (2..350).map(|round| round * given_names);
        let mut seen = BTreeSet::new();
        for index in every_given_name.chain(one_given_name_with_every_surname).chain([u32::MAX]) {
            let name = lord_name(7, index);
            assert!(seen.insert(name.to_lowercase()), "{name} comes again at {index}");
        }
    }

    #[test]
    fn lords_names_follow_the_seed() {
        let first_ten = |seed| (0..10).map(|index| lord_name(seed, index)).collect::<Vec<_>>();
        assert_eq!(first_ten(1), first_ten(1));
        assert_ne!(first_ten(1), first_ten(2));
    }

    #[test]
    fn a_factions_leaders_are_of_one_people() {
        let mut dice = Dice::new(3);
        for (faction, people) in [(0, 0), (5, 1), (u64::MAX, 3)] {
            for _ in 0..20 {
                let name = leader_name(&mut dice, faction);
                assert!(
                    PEOPLES[people].iter().any(|given| name.starts_with(&format!("{given} "))),
                    "{name}"
                );
            }
        }
    }
}
