//! Seeded dice.
//!
//! Only raw words are drawn from ChaCha. Ranges and shuffles are mapped here, because a library's
//! mapping may change between versions and would reroll every stored battle.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::Fixed;

/// One stream of random numbers, the same on every machine.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The stream whose ChaCha8 key is `seed`, little-endian, followed by zeros.
    pub fn new(seed: u64) -> Dice {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Dice(ChaCha8Rng::from_seed(key))
    }

    /// The seed of the stream for one `purpose`, at one `time`, among the `names` involved.
    ///
    /// It has 53 bits, so that it survives TOML and JavaScript.
    pub fn derive_seed(seed: u64, purpose: &str, time: u64, names: &[&str]) -> u64 {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&seed.to_le_bytes()).update(&time.to_le_bytes());
        for part in std::iter::once(&purpose).chain(names) {
            hasher.update(&(part.len() as u32).to_le_bytes()).update(part.as_bytes());
        }
        let mut word = [0; 8];
        word.copy_from_slice(&hasher.finalize().as_bytes()[..8]);
        u64::from_le_bytes(word) >> 11
    }

    /// The next raw word.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number from 0 to `bound - 1`, or 0 if `bound` is 0. It always takes one word; the bias is
    /// under `bound` in 2^64.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(bound)) >> 64) as u64
    }

    /// A number from `low` to `high`, both included; `low` if `high` is less.
    pub fn between(&mut self, low: u64, high: u64) -> u64 {
        low + self.below(high.saturating_sub(low).saturating_add(1))
    }

    /// A roll from 1 to 100.
    pub fn d100(&mut self) -> u32 {
        self.between(1, 100) as u32
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: Fixed) -> bool {
        (self.below(Fixed::SCALE as u64) as i64) < probability.millionths()
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }

    /// Puts `items` in a random order (Fisher-Yates, from the end).
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The published ChaCha8 keystream for a zero key and nonce begins
    /// `3e00ef2f895f40d6 7f5bb8e81f09a5a1 2c840ec3ce9a7f3b`: as fractions of 2^64, 0.8369, 0.6314
    /// and 0.2324.
    #[test]
    fn words_are_the_published_keystream() {
        let mut dice = Dice::new(0);
        let words = [dice.word(), dice.word(), dice.word()].map(u64::swap_bytes);
        assert_eq!(words, [0x3e00ef2f895f40d6, 0x7f5bb8e81f09a5a1, 0x2c840ec3ce9a7f3b]);
    }

    #[test]
    fn ranges_and_shuffles_scale_those_words() {
        let mut dice = Dice::new(0);
        assert_eq!([dice.d100(), dice.d100(), dice.d100()], [84, 64, 24]);

        // Swaps 3 with 3, 2 with 1, then 1 with 0.
        let mut items = ['a', 'b', 'c', 'd'];
        Dice::new(0).shuffle(&mut items);
        assert_eq!(items, ['c', 'a', 'b', 'd']);
    }

    #[test]
    fn names_do_not_run_together() {
        let seed = |names| Dice::derive_seed(1, "battle", 0, names);
        assert_ne!(seed(&["ab", "c"]), seed(&["a", "bc"]));
    }
}
