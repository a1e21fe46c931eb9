//! The facts, arranged for looking up.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::facts::{Fact, Invitation, Joining, Pass};

#[derive(Debug, Default)]
pub(super) struct Book {
    pub facts: HashSet<Fact>,
    /// These three are by hash.
    pub passes: HashMap<String, Arc<Pass>>,
    pub invitations: HashMap<String, Invitation>,
    pub revoked: HashSet<String>,
    /// The claims that are not known to have become uses, by key.
    pub claims: HashMap<String, Joining>,
    /// By the invitation's hash, and then by key.
    pub uses: HashMap<String, HashMap<String, Joining>>,
    /// Of the operator's tokens, only the one in their file counts.
    pub operator: Option<String>,
    /// And so does this, which the shards of one bucket share.
    pub shared: Option<Arc<Pass>>,
}

impl Book {
    pub fn enter(&mut self, fact: Fact) {
        match fact.clone() {
            Fact::Pass(pass) => _ = self.passes.insert(pass.hash.clone(), Arc::new(pass)),
            Fact::Invitation(it) => _ = self.invitations.insert(it.hash.clone(), it),
            Fact::Revoked(hash) => _ = self.revoked.insert(hash),
            Fact::Claim(claim) if self.use_of(&claim).is_some() => {}
            Fact::Claim(claim) => _ = self.claims.insert(claim.key.clone(), claim),
            Fact::Use(used) => {
                self.claims.remove(&used.key);
                self.uses
                    .entry(used.invitation.clone())
                    .or_default()
                    .insert(used.key.clone(), used);
            }
        }
        self.facts.insert(fact);
    }

    /// The use that `claim` is known to have become.
    pub fn use_of(&self, claim: &Joining) -> Option<&Joining> {
        self.uses.get(&claim.invitation)?.get(&claim.key)
    }
}
