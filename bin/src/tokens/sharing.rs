//! The tokens that the shards of one bucket have in common.
//!
//! Every lord's hash goes to the bucket, and from there into each follower's file. So does one of
//! the operator's, which is held only in memory: each folder also has an operator's token of its
//! own, since a hash is of no use to `holdfast send`.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, PoisonError};

use holdfast_world::World;

use super::{Pass, Tokens, files};
use crate::shard::Backing;

impl Tokens {
    /// Honours passes that have come from the bucket.
    pub fn take_in(&self, passes: &[Pass]) -> io::Result<()> {
        let is_new =
            |pass: &&Pass| pass.lord.is_some() && !self.held().passes.contains_key(&pass.hash);
        let lords = Vec::from_iter(passes.iter().filter(is_new).cloned());
        files::append(&self.folder, &lords)?;
        let mut held = self.held.write().unwrap_or_else(PoisonError::into_inner);
        held.passes.extend(lords.into_iter().map(|pass| (pass.hash, pass)));
        let operators = held.shared.iter().chain(passes.iter().filter(|pass| pass.lord.is_none()));
        held.shared = operators.max_by_key(|pass| pass.seq).cloned();
        Ok(())
    }

    /// Gives `backing`, which has the passes `known`, those that it lacks and all that are issued
    /// from now on.
    pub fn share(
        &self,
        backing: Arc<dyn Backing>,
        known: &[Pass],
        world: &World,
    ) -> io::Result<()> {
        self.take_in(known)?;
        self.admit_operator(world)?;
        let known = HashSet::<_>::from_iter(known.iter().map(|pass| pass.hash));
        let held = self.held();
        let is_lacking = |pass: &&Pass| pass.lord.is_some() && !known.contains(&pass.hash);
        let mut lacking = Vec::from_iter(held.passes.values().filter(is_lacking).cloned());
        // The shared token gives way if it is revoked, or was made here and has left its file.
        let stands = held.shared.as_ref().is_some_and(|shared| {
            let is_replaced =
                held.passes.contains_key(&shared.hash) && held.operator != Some(shared.hash);
            shared.holder(world).is_some() && !is_replaced
        });
        let own = held.operator.filter(|_| !stands);
        lacking.extend(own.map(|hash| Pass { hash, lord: None, seq: world.seq() }));
        drop(held);
        self.backing.get_or_init(|| backing);
        self.back(&lacking)
    }

    /// Waits until the bucket has `passes`, if there is one.
    pub(super) fn back(&self, passes: &[Pass]) -> io::Result<()> {
        let Some(backing) = self.backing.get().filter(|_| !passes.is_empty()) else {
            return Ok(());
        };
        backing.hold_passes(passes).map_err(|cause| {
            tracing::warn!("a token did not reach the bucket: {cause}");
            io::Error::other("the token did not reach the bucket")
        })?;
        self.take_in(passes)
    }
}
