//! The window of order ids, which makes sending an order again safe.

use imbl::Vector;
use siphasher::sip128::SipHasher13;

use crate::model::Refusal;
use crate::model::log::order::{LoggedOrder, Ticket};
use crate::model::log::reply::{Answer, Detail, Reply};
use crate::prelude::*;

/// How many of each sender's latest order ids are remembered.
pub const ID_WINDOW: usize = 10_000;

/// The most of a message, and of a list of names, that an abridged reply keeps.
const KEPT_BYTES: usize = 160;
const KEPT_NAMES: usize = 4;

/// The first reply to each remembered id. It is rebuilt from records, and is outside the digest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Receipts(Table<Option<LordId>, Window>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Window {
    by_id: Table<u128, Receipt>,
    #[serde(with = "crate::base::listed")]
    oldest_first: Vector<u128>,
}

/// What an id is kept as. It is too wide for two of one sender's to share.
fn hash(id: &str) -> u128 {
    SipHasher13::new().hash(id.as_bytes()).as_u128()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Receipt {
    fingerprint: u64,
    seq: u64,
    time: WorldTime,
    answer: Answer,
}

impl Receipts {
    pub fn remember(&mut self, order: &LoggedOrder, seq: u64, time: WorldTime, answer: &Answer) {
        let Some(Ticket { id, fingerprint }) = &order.ticket else { return };
        let (window, id) = (self.0.or_default(order.by), hash(id));
        let receipt = Receipt { fingerprint: *fingerprint, seq, time, answer: answer.clone() };
        window.by_id.insert(id, receipt);
        window.oldest_first.push_back(id);
        if window.oldest_first.len() > ID_WINDOW
            && let Some(forgotten) = window.oldest_first.pop_front()
        {
            window.by_id.remove(forgotten);
        }
    }

    /// Abridges every reply that it holds.
    pub fn abridge(&mut self) {
        for (sender, window) in self.0.clone().iter() {
            let long = window.by_id.iter().filter_map(|(id, it)| Some((id, it.answer.abridged()?)));
            for (id, answer) in long {
                self.0.or_default(sender).by_id.update(id, |receipt| receipt.answer = answer);
            }
        }
    }

    /// The reply for an order whose id `sender` has used before.
    pub fn repeat(&self, sender: Option<LordId>, ticket: &Ticket) -> Option<Reply> {
        let first = self.0.get(sender)?.by_id.get(hash(&ticket.id))?;
        Some(if first.fingerprint == ticket.fingerprint {
            Reply::logged(first.seq, first.time, first.answer.clone())
        } else {
            let (id, seq) = (&ticket.id, first.seq);
            let message = format!("the id {id:?} was used for another order (record {seq})");
            Refusal::new("id_reused", message).into()
        })
    }
}

impl Answer {
    /// What is kept of it when the log has the rest, unless it is short enough to keep whole.
    pub(crate) fn abridged(&self) -> Option<Answer> {
        match self {
            Answer::Refused(refusal) => refusal.cut_to(KEPT_BYTES).map(Answer::Refused),
            Answer::Accepted(details) => {
                let is_long =
                    |it: &Detail| matches!(it, Detail::Names(names) if names.len() > KEPT_NAMES);
                let short = details.iter().filter(|(_, detail)| !is_long(detail));
                (short.clone().count() < details.len())
                    .then(|| Answer::Accepted(short.cloned().collect()))
            }
        }
    }
}
