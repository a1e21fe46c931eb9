//! A name as big-endian words of eight bytes, ready to be hashed.

/// Nearly every name has one word or two, and which of the two is unpredictable.
#[derive(Clone, Debug, PartialEq)]
pub struct Spelling {
    first: u64,
    second: Option<u64>,
    rest: Box<[u64]>,
}

impl Spelling {
    pub(super) fn of(name: &str) -> Spelling {
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let mut words = name.as_bytes().chunks(8).map(word);
        Spelling { first: words.next().unwrap_or(0), second: words.next(), rest: words.collect() }
    }

    /// Stirs each word in turn into `state`.
    pub fn fold(&self, state: u64, stir: impl Fn(u64, u64) -> u64) -> u64 {
        let once = stir(state, self.first);
        let twice = stir(once, self.second.unwrap_or(0));
        let state = std::hint::select_unpredictable(self.second.is_some(), twice, once);
        self.rest.iter().fold(state, |state, &word| stir(state, word))
    }
}
