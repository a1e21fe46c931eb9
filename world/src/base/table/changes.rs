//! What differs between two tables, found without visiting the rows that they share.

use triomphe::Arc;

use super::{Node, Numbered, Rows, Table};

impl<K: Numbered, V: Clone + 'static> Table<K, V> {
    /// Calls `each` with the key, the old row and the new one, for every row that has been added,
    /// removed or written to since this table and `old` were one.
    pub fn changes_since(&self, old: &Self, mut each: impl FnMut(K, Option<&V>, Option<&V>)) {
        compare(&old.root, &self.root, &mut |was, is| {
            for (key, row) in Rows(vec![std::slice::from_ref(is).iter()]) {
                let before = old.get(key);
                if before.is_none_or(|before| !std::ptr::eq(before, row)) {
                    each(key, before, Some(row));
                }
            }
            let before = Rows(vec![std::slice::from_ref(was).iter()]);
            before
                .filter(|(key, _)| !self.contains(*key))
                .for_each(|(key, row)| each(key, Some(row), None));
        });
    }
}

/// Calls `differ` with each pair of nodes that stand in one place, and are neither the same nor
/// forks on the same digit.
fn compare<K, V>(
    was: &Node<K, V>,
    is: &Node<K, V>,
    differ: &mut impl FnMut(&Node<K, V>, &Node<K, V>),
) {
    match (was, is) {
        (Node::Empty, Node::Empty) => {}
        (Node::Row(was), Node::Row(is)) if Arc::ptr_eq(was, is) => {}
        (Node::Fork { shift, slots: was }, Node::Fork { shift: same, slots: is })
            if shift == same =>
        {
            if !Arc::ptr_eq(was, is) {
                was.iter().zip(is.iter()).for_each(|(was, is)| compare(was, is, differ));
            }
        }
        _ => differ(was, is),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use holdfast_battle::Dice;

    use super::*;

    #[test]
    fn the_changes_are_just_the_rows_that_were_written() {
        let (mut dice, mut table) = (Dice::new(1), Table::<u128, u64>::default());
        for round in 0..300 {
            let (old, mut written) = (table.clone(), BTreeMap::new());
            for _ in 0..dice.below(8) {
                let key = u128::from(dice.below(20)) << (4 * dice.below(3));
                match dice.below(2) {
                    0 => table.insert(key, round),
                    _ => _ = table.remove(key),
                }
                written.insert(key, (old.get(key).copied(), table.get(key).copied()));
            }
            written.retain(|_, rows| *rows != (None, None));
            let mut found = Vec::new();
            table
                .changes_since(&old, |key, was, is| found.push((key, (was.copied(), is.copied()))));
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(written));
        }
    }
}
