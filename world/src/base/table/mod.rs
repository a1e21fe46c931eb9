//! An ordered table that is cloned in constant time.
//!
//! It is a trie over the digits of each key's number, with a fork only where keys differ. Finding
//! a row compares nothing on the way and reads one cache line at each fork, and deciding a record
//! is mostly finding rows.

mod changes;

use std::any::TypeId;
use std::fmt;
use std::ops::Index;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use triomphe::Arc;

use super::collections::each_entry;
use super::trace::{self, Access, Row};

const DIGIT_BITS: u32 = 4;
const SLOTS: usize = 1 << DIGIT_BITS;

/// A key with a number of its own. Rows are kept in the order of those numbers.
pub(crate) trait Numbered: Copy + Eq + 'static {
    fn number(self) -> u128;
}

impl Numbered for u128 {
    fn number(self) -> u128 {
        self
    }
}

impl<K: Numbered> Numbered for Option<K> {
    fn number(self) -> u128 {
        self.map_or(0, |key| key.number() + 1)
    }
}

/// The number of a key that is one of an enum's variants, with up to 96 bits of its own.
pub(crate) fn of_variant(variant: u8, own: u128) -> u128 {
    u128::from(variant) << 96 | own
}

/// Rows by key. Clones share their rows until one is changed, which is what lets a snapshot be
/// written, or a view be served, while the world moves on.
#[derive(Clone)]
pub(crate) struct Table<K, V> {
    root: Node<K, V>,
    len: usize,
}

#[derive(Clone, Default)]
enum Node<K, V> {
    #[default]
    Empty,
    Row(Arc<(K, V)>),
    /// At least two slots are filled. The keys in them agree above the digit at `shift`.
    Fork {
        shift: u32,
        slots: Arc<[Node<K, V>; SLOTS]>,
    },
}

fn digit(number: u128, shift: u32) -> usize {
    (number >> (shift % u128::BITS)) as usize % SLOTS
}

/// The shift of the highest digit in which two numbers differ; 0 if there is none.
fn parting(a: u128, b: u128) -> u32 {
    (a ^ b).checked_ilog2().unwrap_or(0) / DIGIT_BITS * DIGIT_BITS
}

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Table { root: Node::Empty, len: 0 }
    }
}

/// What a trace may note of a table.
#[derive(Clone, Copy, Hash)]
enum Part {
    Row(u128),
    /// Whether a row is there.
    Presence(u128),
    /// The rows whose numbers differ only in the last 32 bits.
    Family(u128),
    Whole,
}

impl<K: Numbered, V: Clone + 'static> Table<K, V> {
    #[inline(always)]
    fn note<const N: usize>(access: Access, parts: impl FnOnce() -> [Part; N]) {
        trace::note(access, || parts().map(|part| Row::at((TypeId::of::<Self>(), part))));
    }

    #[inline(always)]
    fn note_change(number: u128) {
        Self::note(Access::Write, || [Part::Row(number), Part::Family(number >> 32), Part::Whole]);
    }

    pub fn get(&self, key: K) -> Option<&V> {
        Self::note(Access::Read, || [Part::Row(key.number())]);
        self.find(key)
    }

    /// A row, to read only what never changes while it is there, such as a name.
    pub fn get_fixed(&self, key: K) -> Option<&V> {
        Self::note(Access::Read, || [Part::Presence(key.number())]);
        self.find(key)
    }

    fn find(&self, key: K) -> Option<&V> {
        let (number, mut node) = (key.number(), &self.root);
        loop {
            match node {
                Node::Fork { shift, slots } => node = &slots[digit(number, *shift)],
                Node::Row(row) => return (row.0 == key).then_some(&row.1),
                Node::Empty => return None,
            }
        }
    }

    pub fn get_mut(&mut self, key: K) -> Option<&mut V> {
        Self::note_change(key.number());
        match self.root.own_down_to(key.number(), 0) {
            Node::Row(row) if row.0 == key => Some(&mut Arc::make_mut(row).1),
            _ => None,
        }
    }

    /// Changes a row, if it is there.
    pub fn update(&mut self, key: K, change: impl FnOnce(&mut V)) {
        if let Some(row) = self.get_mut(key) {
            change(row);
        }
    }

    /// The row to change, added first if it is absent.
    pub fn or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        if !self.contains(key) {
            self.insert(key, V::default());
        }
        self.get_mut(key).expect("the row is there")
    }

    pub fn contains(&self, key: K) -> bool {
        self.get_fixed(key).is_some()
    }

    pub fn insert(&mut self, key: K, row: V) {
        let (number, row) = (key.number(), Node::Row(Arc::new((key, row))));
        let nearest = self.root.nearest(number).unwrap_or(number);
        let shift = parting(number, nearest);
        if self.len == 0 || nearest != number {
            Self::note(Access::Write, || [Part::Presence(number)]);
            self.len += 1;
        }
        Self::note_change(number);
        match self.root.own_down_to(number, shift) {
            node if nearest == number || matches!(node, Node::Empty) => *node = row,
            node => {
                let mut slots = [const { Node::Empty }; SLOTS];
                slots[digit(nearest, shift)] = std::mem::take(node);
                slots[digit(number, shift)] = row;
                *node = Node::Fork { shift, slots: Arc::new(slots) };
            }
        }
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        let row = self.contains(key).then(|| self.root.remove(key.number()))??;
        Self::note(Access::Write, || [Part::Presence(key.number())]);
        Self::note_change(key.number());
        self.len -= 1;
        Some(Arc::unwrap_or_clone(row).1)
    }

    pub fn len(&self) -> usize {
        Self::note(Access::Read, || [Part::Whole]);
        self.len
    }

    pub fn first(&self) -> Option<(K, &V)> {
        Self::note(Access::Read, || [Part::Whole]);
        self.root.first().map(|(key, row)| (*key, row))
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.iter().map(|(key, _)| key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        Self::note(Access::Read, || [Part::Whole]);
        Rows(vec![std::slice::from_ref(&self.root).iter()])
    }

    /// The rows from `first` on.
    pub fn iter_from(&self, first: K) -> impl Iterator<Item = (K, &V)> {
        Self::note(Access::Read, || [Part::Whole]);
        self.rows_from(first)
    }

    /// The rows from `first` on whose numbers differ from its own only in the last 32 bits.
    pub fn family_from(&self, first: K) -> impl Iterator<Item = (K, &V)> {
        let family = first.number() >> 32;
        Self::note(Access::Read, || [Part::Family(family)]);
        self.rows_from(first).take_while(move |(key, _)| key.number() >> 32 == family)
    }

    fn rows_from(&self, first: K) -> Rows<'_, K, V> {
        let number = first.number();
        let nearest = self.root.nearest(number).unwrap_or(number);
        let (mut ahead, mut node) = (Vec::with_capacity(8), &self.root);
        while let Node::Fork { shift, slots } = node
            && *shift >= parting(number, nearest)
        {
            let slot = digit(number, *shift);
            ahead.push(slots[slot + 1..].iter());
            node = &slots[slot];
        }
        // Any rows under `node` are all on one side of `first`.
        ahead.extend((nearest >= number).then(|| std::slice::from_ref(node).iter()));
        Rows(ahead)
    }
}

impl<K: Numbered, V: Clone> Node<K, V> {
    fn is_filled(&self) -> bool {
        !matches!(self, Node::Empty)
    }

    fn first(&self) -> Option<&(K, V)> {
        match self {
            Node::Fork { slots, .. } => slots.iter().find(|slot| slot.is_filled())?.first(),
            Node::Row(row) => Some(row),
            Node::Empty => None,
        }
    }

    /// The number of a key that has as many leading digits in common with `number` as any has.
    fn nearest(&self, number: u128) -> Option<u128> {
        let mut node = self;
        while let Node::Fork { shift, slots } = node
            && slots[digit(number, *shift)].is_filled()
        {
            node = &slots[digit(number, *shift)];
        }
        node.first().map(|(key, _)| key.number())
    }

    /// Follows `number` through the forks at `lowest` and above, copying those that are shared.
    fn own_down_to(&mut self, number: u128, lowest: u32) -> &mut Node<K, V> {
        let mut node = self;
        while matches!(node, Node::Fork { shift, .. } if *shift >= lowest) {
            let Node::Fork { shift, slots } = node else { unreachable!() };
            node = &mut Arc::make_mut(slots)[digit(number, *shift)];
        }
        node
    }

    /// Takes out the row that `number` leads to.
    fn remove(&mut self, number: u128) -> Option<Arc<(K, V)>> {
        let Node::Fork { shift, slots } = self else {
            return if let Node::Row(row) = std::mem::take(self) { Some(row) } else { None };
        };
        let (slots, slot) = (Arc::make_mut(slots), digit(number, *shift));
        let row = slots[slot].remove(number);
        if !slots[slot].is_filled() {
            let mut filled = slots.iter_mut().filter(|slot| slot.is_filled());
            if let (Some(only), None) = (filled.next(), filled.next()) {
                *self = std::mem::take(only);
            }
        }
        row
    }
}

/// The slots still to visit at each fork, outermost first.
struct Rows<'a, K, V>(Vec<std::slice::Iter<'a, Node<K, V>>>);

impl<'a, K: Copy, V> Iterator for Rows<'a, K, V> {
    type Item = (K, &'a V);

    fn next(&mut self) -> Option<(K, &'a V)> {
        loop {
            match self.0.last_mut()?.next() {
                Some(Node::Row(row)) => return Some((row.0, &row.1)),
                Some(Node::Fork { slots, .. }) => self.0.push(slots.iter()),
                Some(Node::Empty) => {}
                None => drop(self.0.pop()),
            }
        }
    }
}

/// For keys that the state itself vouches for, such as a village's lord.
impl<K: Numbered + fmt::Debug, V: Clone + 'static> Index<K> for Table<K, V> {
    type Output = V;

    #[track_caller]
    fn index(&self, key: K) -> &V {
        match self.get(key) {
            Some(row) => row,
            None => panic!("the world has no {key:?}"),
        }
    }
}

impl<K: Numbered + fmt::Debug, V: Clone + fmt::Debug + 'static> fmt::Debug for Table<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<K: Numbered + Serialize, V: Clone + Serialize + 'static> Serialize for Table<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.len))?;
        self.iter().try_for_each(|(key, row)| map.serialize_entry(&key, row))?;
        map.end()
    }
}

impl<'de, K, V> Deserialize<'de> for Table<K, V>
where
    K: Numbered + Deserialize<'de>,
    V: Clone + Deserialize<'de> + 'static,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Table::default();
        each_entry(deserializer, |key, row| table.insert(key, row))?;
        Ok(table)
    }
}

#[cfg(test)]
mod tests;
