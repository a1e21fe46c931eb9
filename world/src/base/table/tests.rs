//! A table against a plain map.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Few enough that they recur, and differing in low, middle and top digits.
fn keys() -> impl Strategy<Value = u128> {
    (0..20u128, 0..3u128, 0..3u128).prop_map(|(low, middle, top)| top << 126 | middle << 63 | low)
}

fn rows(table: &Table<u128, u8>) -> Vec<(u128, u8)> {
    table.iter().map(|(key, row)| (key, *row)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_answers_as_a_plain_map_does_and_leaves_its_clones_alone(
        steps in prop::collection::vec((0..4, keys(), keys(), any::<u8>()), 0..120),
    ) {
        let (mut table, mut plain, mut clones) = (Table::default(), BTreeMap::new(), Vec::new());
        for (step, key, asked, value) in steps {
            match step {
                0 => {
                    table.insert(key, value);
                    plain.insert(key, value);
                }
                1 => prop_assert_eq!(table.remove(key), plain.remove(&key)),
                2 => (*table.or_default(key), *plain.entry(key).or_default()) = (value, value),
                _ => clones.push((table.clone(), plain.clone())),
            }
            prop_assert_eq!((table.len(), table.get(asked)), (plain.len(), plain.get(&asked)));
            prop_assert_eq!(table.first(), plain.first_key_value().map(|(k, row)| (*k, row)));
            let from = plain.range(asked..).map(|(key, row)| (*key, row));
            prop_assert!(table.iter_from(asked).eq(from));
        }
        for (table, plain) in clones.into_iter().chain([(table, plain)]) {
            prop_assert_eq!(rows(&table), Vec::from_iter(plain));
        }
    }
}
