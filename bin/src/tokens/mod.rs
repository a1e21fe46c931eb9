//! Who may speak for whom, and who may come in.
//!
//! A token or an invitation is random and is shown once. `DIR/tokens` holds [`facts`] about its
//! hash; the world says from which record on a holder's tokens are good. Only the process that has
//! the world open for writing may open its tokens.

mod book;
mod facts;
mod files;
pub(crate) mod invitations;
mod sharing;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{
    Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard,
};

use chrono::{DateTime, SubsecRound, Utc};
use holdfast_world::text::{Name, quoted};
use holdfast_world::{LordId, Refusal, Reply, ShardEffect, World};
use serde::Serialize;

use self::book::Book;
pub(crate) use self::facts::{Fact, Joining, Pass, id_of};
use self::facts::{is_id_of, lord_once_named};
pub(crate) use self::files::{copy, operator_token, read};
use crate::shard::{Backing, Outcome};

/// An operator's own choice of token must be at least this long.
const SHORTEST: usize = 32;
/// The most characters in a token's label or an invitation's note.
const LONGEST_LABEL: usize = 60;

/// The tokens and invitations of one world.
#[derive(Debug)]
pub(crate) struct Tokens {
    folder: PathBuf,
    book: RwLock<Book>,
    /// Taken to write the files, so that nobody who signs in waits for the disk.
    writing: Mutex<()>,
    /// What must have each new fact before anyone is told of it.
    backing: OnceLock<Arc<dyn Backing>>,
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

impl Tokens {
    pub fn open(folder: &Path) -> io::Result<Tokens> {
        let mut book = Book::default();
        files::mend(folder)?.into_iter().for_each(|fact| book.enter(fact));
        Ok(Tokens {
            folder: folder.to_owned(),
            book: RwLock::new(book),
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
        let known = self.book().passes.get(&hash(&token)).cloned();
        let (token, seq) = match known {
            None => (token, world.seq()),
            Some(pass) if pass.holder(world) == Some(None) => (token, pass.seq),
            Some(_) => (random()?, world.seq()),
        };
        self.store(&[Fact::Pass(Pass::operators(hash(&token), seq))])?;
        self.replace_operators(&token, seq)?;
        Ok(token)
    }

    /// What `token` stands for, revoked or not.
    pub fn find(&self, token: &str) -> Option<Arc<Pass>> {
        let (hash, book) = (hash(token), self.book());
        let own = book.passes.get(&hash);
        let own = own.filter(|pass| pass.lord.is_some() || book.operator.as_ref() == Some(&hash));
        book.shared.as_ref().filter(|shared| shared.hash == hash).or(own).cloned()
    }

    /// Whether `pass` has been revoked by itself, as opposed to with all of its holder's.
    pub fn is_revoked(&self, pass: &Pass) -> bool {
        self.book().revoked.contains(&pass.hash)
    }

    /// The holder of `pass` in `world`, unless it has been revoked in either way.
    pub fn holder(&self, pass: &Pass, world: &World) -> Option<Option<LordId>> {
        pass.holder(world).filter(|_| !self.is_revoked(pass))
    }

    /// A lord's good tokens, oldest first.
    pub fn held_by(&self, lord: LordId, world: &World) -> Vec<Arc<Pass>> {
        let mut passes = self.ever_held_by(lord, world);
        passes.retain(|pass| self.holder(pass, world).is_some());
        passes.sort_by_key(|pass| (pass.made, pass.seq));
        passes
    }

    /// The token of `lord` that has this `id`, revoked or not.
    pub fn with_id(&self, lord: LordId, id: &str, world: &World) -> Option<Arc<Pass>> {
        self.ever_held_by(lord, world).into_iter().find(|pass| is_id_of(id, &pass.hash))
    }

    pub fn revoke(&self, pass: &Pass) -> io::Result<()> {
        self.record(&[Fact::Revoked(pass.hash.clone())])
    }

    /// Makes a token for `lord`, which any revocation of theirs after record `seq` voids.
    pub fn issue(&self, lord: Name, seq: u64, label: Option<String>) -> io::Result<String> {
        let token = random()?;
        let pass = Pass { label, ..new_pass(&token, Some(lord), seq) };
        self.record(&[Fact::Pass(pass)]).map(|()| token)
    }

    /// The replies to `outcomes`, once the tokens that they carry are durable. If there are any,
    /// this waits for the disk.
    pub fn answer(&self, outcomes: Vec<Outcome>) -> Vec<Answer> {
        let wanted: Vec<_> = outcomes.iter().map(wanted).collect();
        let issued = self.issue_all(wanted.iter().flatten().cloned());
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

    fn issue_all(
        &self,
        wanted: impl Iterator<Item = (Option<Name>, u64)>,
    ) -> io::Result<Vec<String>> {
        let (mut tokens, mut facts, mut operators) = (Vec::new(), Vec::new(), None);
        for (lord, seq) in wanted {
            let token = random()?;
            if lord.is_none() {
                operators = Some((token.clone(), seq));
            }
            facts.push(Fact::Pass(new_pass(&token, lord, seq)));
            tokens.push(token);
        }
        self.store(&facts)?;
        if let Some((token, seq)) = operators {
            self.replace_operators(&token, seq)?;
        }
        self.back(&facts).map(|()| tokens)
    }

    fn ever_held_by(&self, lord: LordId, world: &World) -> Vec<Arc<Pass>> {
        let is_theirs = |name: &Name| lord_once_named(world, name) == Some(lord);
        let book = self.book();
        book.passes.values().filter(|it| it.lord.as_ref().is_some_and(is_theirs)).cloned().collect()
    }

    /// Makes `facts` durable, here and in the bucket.
    fn record(&self, facts: &[Fact]) -> io::Result<()> {
        self.store(facts).and_then(|()| self.back(facts))
    }

    /// Makes `facts` durable in this folder, and then goes by them.
    fn store(&self, facts: &[Fact]) -> io::Result<()> {
        let _writing = self.writing();
        let is_new = |fact: &&Fact| match fact {
            Fact::Pass(pass) => !self.book().passes.contains_key(&pass.hash),
            fact => !self.book().facts.contains(*fact),
        };
        let new = Vec::from_iter(facts.iter().filter(is_new).cloned());
        files::append(&self.folder, &new)?;
        new.into_iter().for_each(|fact| self.book_mut().enter(fact));
        Ok(())
    }

    /// Makes `token`, whose pass is stored, the operator's, unless they have a later one: two
    /// replacements may get here in either order.
    fn replace_operators(&self, token: &str, seq: u64) -> io::Result<()> {
        let _writing = self.writing();
        let since = {
            let book = self.book();
            book.operator.as_ref().map_or(0, |hash| book.passes[hash].seq)
        };
        if seq >= since {
            files::write_operator_token(&self.folder, token)?;
            self.book_mut().operator = Some(hash(token));
        }
        Ok(())
    }

    fn writing(&self) -> MutexGuard<'_, ()> {
        self.writing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn book(&self) -> RwLockReadGuard<'_, Book> {
        self.book.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn book_mut(&self) -> RwLockWriteGuard<'_, Book> {
        self.book.write().unwrap_or_else(PoisonError::into_inner)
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

/// The `field` that labels a token or an invitation, as it is stored. A blank one is none.
pub(crate) fn label(field: &str, text: Option<String>) -> Result<Option<String>, Refusal> {
    let text = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
    match text {
        Some(text) if text.chars().count() > LONGEST_LABEL || text.contains(char::is_control) => {
            Err(Refusal::invalid(format!(
                "{field}: {} must be one line of {LONGEST_LABEL} characters at most",
                quoted(text)
            )))
        }
        text => Ok(text.map(String::from)),
    }
}

fn new_pass(token: &str, lord: Option<Name>, seq: u64) -> Pass {
    Pass { hash: hash(token), lord, seq, label: None, made: Some(now()) }
}

/// The real time, as exactly as it is shown.
pub(crate) fn now() -> DateTime<Utc> {
    Utc::now().trunc_subsecs(3)
}

/// A new secret.
pub(crate) fn random() -> io::Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| io::Error::other(format!("no randomness: {error}")))?;
    Ok(blake3::Hash::from_bytes(bytes).to_string())
}

/// A secret has too many bits to be guessed, so a fast hash with no salt is enough.
pub(crate) fn hash(secret: &str) -> String {
    blake3::hash(secret.as_bytes()).to_hex().to_string()
}
