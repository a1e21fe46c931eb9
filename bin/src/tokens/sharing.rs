//! The facts that the shards of one bucket have in common.
//!
//! Each goes to the bucket, and from there into each follower's file. So does one of the operator's
//! tokens, which is held only in memory: each folder also has an operator's token of its own, since
//! a hash is of no use to `holdfast send`.

use std::collections::HashSet;
use std::io;
use std::sync::Arc;

use holdfast_world::World;

use super::{Fact, Pass, Tokens};
use crate::shard::Backing;

impl Tokens {
    /// Goes by facts that have come from the bucket.
    pub fn take_in(&self, facts: &[Fact]) -> io::Result<()> {
        self.store(&Vec::from_iter(facts.iter().filter(|fact| !fact.is_operators()).cloned()))?;
        let operators = facts.iter().filter_map(|fact| match fact {
            Fact::Pass(pass) if fact.is_operators() => Some(Arc::new(pass.clone())),
            _ => None,
        });
        let mut book = self.book_mut();
        book.shared = book.shared.take().into_iter().chain(operators).max_by_key(|pass| pass.seq);
        Ok(())
    }

    /// Gives `backing`, which has the facts `known`, those that it lacks and all that are recorded
    /// from now on.
    pub fn share(
        &self,
        backing: Arc<dyn Backing>,
        known: &[Fact],
        world: &World,
    ) -> io::Result<()> {
        self.take_in(known)?;
        self.admit_operator(world)?;
        let (known, book) = (HashSet::<_>::from_iter(known), self.book());
        let is_lacking = |fact: &&Fact| !fact.is_operators() && !known.contains(*fact);
        let mut lacking = Vec::from_iter(book.facts.iter().filter(is_lacking).cloned());
        // The shared token gives way if it is revoked, or was made here and has left its file.
        let stands = book.shared.as_ref().is_some_and(|shared| {
            let is_replaced = book.passes.contains_key(&shared.hash)
                && book.operator.as_ref() != Some(&shared.hash);
            shared.holder(world).is_some() && !is_replaced
        });
        let own = book.operator.clone().filter(|_| !stands);
        lacking.extend(own.map(|hash| Fact::Pass(Pass::operators(hash, world.seq()))));
        drop(book);
        self.backing.get_or_init(|| backing);
        self.back(&lacking)
    }

    /// Waits until the bucket has `facts`, if there is one.
    pub(super) fn back(&self, facts: &[Fact]) -> io::Result<()> {
        let Some(backing) = self.backing.get().filter(|_| !facts.is_empty()) else {
            return Ok(());
        };
        backing.hold_facts(facts).map_err(|cause| {
            tracing::warn!("a token did not reach the bucket: {cause}");
            io::Error::other("the token did not reach the bucket")
        })?;
        self.take_in(facts)
    }
}
