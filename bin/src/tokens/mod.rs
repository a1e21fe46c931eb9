//! Who may speak for whom.
//!
//! A token is random and is shown once. `DIR/tokens` holds its hash, its holder and the record that
//! issued it; the world says from which record on a holder's tokens are good. Only the process that
//! has the world open for writing may open its tokens.

mod files;
mod sharing;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use blake3::Hash;
use holdfast_world::text::Name;
use holdfast_world::{LordId, Reply, ShardEffect, Subject, World};
use serde::{Deserialize, Serialize};

pub(crate) use self::files::{copy, operator_token};
use crate::shard::{Backing, Outcome};

/// An operator's own choice of token must be at least this long.
const SHORTEST: usize = 32;

/// The tokens of one world.
#[derive(Debug)]
pub(crate) struct Tokens {
    folder: PathBuf,
    held: RwLock<Held>,
    /// Taken to write the files, so that nobody who signs in waits for the disk.
    writing: Mutex<()>,
    /// What must have each new hash before its token is given out.
    backing: OnceLock<Arc<dyn Backing>>,
}

#[derive(Debug, Default)]
struct Held {
    passes: HashMap<Hash, Pass>,
    /// Of the operator's tokens, only the one in their file counts.
    operator: Option<Hash>,
    /// And so does this, which the shards of one bucket share.
    shared: Option<Pass>,
}

/// What a token stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "files::Line", try_from = "files::Line")]
pub(crate) struct Pass {
    pub hash: Hash,
    /// With none, the operator.
    pub lord: Option<Name>,
    /// The record that issued it.
    pub seq: u64,
}

/// A reply, with the token that its order issued.
#[derive(Debug, Serialize)]
pub(crate) struct Answer {
    #[serde(flatten)]
    pub reply: Reply,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token_error: Option<String>,
}

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Answer {
        Answer { reply, token: None, token_error: None }
    }
}

impl Pass {
    /// Its holder in `world`, unless it has been revoked. The operator is `Some(None)`.
    pub fn holder(&self, world: &World) -> Option<Option<LordId>> {
        let lord = match self.lord.as_ref().map(|name| world.subject("lords", name)) {
            None => None,
            Some(Some(Subject::Lord(lord))) => Some(lord),
            Some(_) => return None,
        };
        world.honours_token(lord, self.seq).then_some(lord)
    }
}

impl Tokens {
    pub fn open(folder: &Path) -> io::Result<Tokens> {
        let passes = files::read(folder)?.into_iter().map(|pass| (pass.hash, pass)).collect();
        let held = RwLock::new(Held { passes, ..Held::default() });
        Ok(Tokens {
            folder: folder.to_owned(),
            held,
            writing: Mutex::new(()),
            backing: OnceLock::new(),
        })
    }

    /// Lets the operator in, and returns their token: the one in their file, or a new one if that
    /// is missing or revoked.
    pub fn admit_operator(&self, world: &World) -> io::Result<String> {
        let token = match operator_token(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => random()?,
            token => token?,
        };
        if token.len() < SHORTEST
            || !token.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_".contains(&b))
        {
            let cause = format!(
                "a token is {SHORTEST} or more letters, digits, - and _; delete the file to get a new one"
            );
            return Err(files::at(&files::operator_path(&self.folder), io::Error::other(cause)));
        }
        let known = self.held().passes.get(&hash(&token)).cloned();
        let is_void = known.is_some_and(|pass| pass.holder(world) != Some(None));
        let token = if is_void { random()? } else { token };
        self.store(&[(token.clone(), None, world.seq())])?;
        Ok(token)
    }

    /// What `token` stands for, revoked or not.
    pub fn find(&self, token: &str) -> Option<Pass> {
        let (hash, held) = (hash(token), self.held());
        let own = held.passes.get(&hash);
        let own = own.filter(|pass| pass.lord.is_some() || held.operator == Some(hash));
        held.shared.as_ref().filter(|shared| shared.hash == hash).or(own).cloned()
    }

    /// The replies to `outcomes`, once the tokens that they carry are durable. If there are any,
    /// this waits for the disk.
    pub fn answer(&self, outcomes: Vec<Outcome>) -> Vec<Answer> {
        let wanted: Vec<_> = outcomes.iter().map(wanted).collect();
        let issued = self.issue(wanted.iter().flatten().cloned());
        let mut issued = issued.map(Vec::into_iter).inspect_err(|error| tracing::error!("{error}"));
        let answers = outcomes.into_iter().zip(wanted).map(|(outcome, wanted)| {
            let mut answer = Answer::from(outcome.reply);
            match (&mut issued, wanted) {
                (_, None) => {}
                (Ok(tokens), _) => answer.token = tokens.next(),
                (Err(error), _) => {
                    let advice = "the order stands, so ask for a new token once that is mended";
                    answer.token_error = Some(format!("{error}; {advice}"));
                }
            }
            answer
        });
        answers.collect()
    }

    fn issue(&self, wanted: impl Iterator<Item = (Option<Name>, u64)>) -> io::Result<Vec<String>> {
        let new = wanted.map(|(lord, seq)| Ok((random()?, lord, seq)));
        let new = new.collect::<io::Result<Vec<_>>>()?;
        if !new.is_empty() {
            self.store(&new)?;
            self.back(&Vec::from_iter(new.iter().map(pass_of)))?;
        }
        Ok(new.into_iter().map(|(token, ..)| token).collect())
    }

    /// Makes each token, with its holder and its record, durable and then good.
    fn store(&self, tokens: &[(String, Option<Name>, u64)]) -> io::Result<()> {
        let _writing = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let passes = tokens.iter().map(pass_of);
        let unknown: Vec<_> =
            passes.filter(|pass| !self.held().passes.contains_key(&pass.hash)).collect();
        files::append(&self.folder, &unknown)?;
        // Two replacements may get here in either order.
        let since = {
            let held = self.held();
            held.operator.map_or(0, |hash| held.passes[&hash].seq)
        };
        let operator = tokens.iter().rfind(|(_, lord, seq)| lord.is_none() && *seq >= since);
        if let Some((token, ..)) = operator {
            files::write_operator_token(&self.folder, token)?;
        }
        let mut held = self.held.write().unwrap_or_else(PoisonError::into_inner);
        held.passes.extend(unknown.into_iter().map(|pass| (pass.hash, pass)));
        held.operator = operator.map(|(token, ..)| hash(token)).or(held.operator);
        Ok(())
    }

    fn held(&self) -> std::sync::RwLockReadGuard<'_, Held> {
        self.held.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The holder and the record of the token that an order asks for.
pub(crate) fn wanted(outcome: &Outcome) -> Option<(Option<Name>, u64)> {
    let lord = outcome.effects.iter().find_map(|effect| match effect {
        ShardEffect::IssueToken(lord) => Some(Some(lord.clone())),
        ShardEffect::ReplaceOperatorToken => Some(None),
        _ => None,
    });
    lord.zip(outcome.reply.seq())
}

fn pass_of((token, lord, seq): &(String, Option<Name>, u64)) -> Pass {
    Pass { hash: hash(token), lord: lord.clone(), seq: *seq }
}

fn random() -> io::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| io::Error::other(format!("no randomness: {error}")))?;
    Ok(Hash::from_bytes(bytes).to_hex().to_string())
}

/// A token has too many bits to be guessed, so a fast hash with no salt is enough.
fn hash(token: &str) -> Hash {
    blake3::hash(token.as_bytes())
}
