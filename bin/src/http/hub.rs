//! Getting each commit's news to the lords who hear it, without waking those who do not.
//!
//! What is said to a lord goes to the inbox of each of their streams. What everyone is told is put
//! into words once, and kept in one list. Both are short: a stream that finds a gap in either reads
//! that stretch from the log.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use holdfast_world::{LordId, Record, Subject};
use tokio::sync::Notify;

use super::api::locked;
use super::events::{Telling, frame};
use crate::shard::{Commits, Gap};

/// The most that one inbox holds, and the public list, in bytes.
const INBOX_BYTES: usize = 64 << 10;
const PUBLIC_BYTES: usize = 512 << 10;
/// Public news wakes this many streams at a time, with this pause after each lot, so what it costs
/// the shard in a second has a bound however many listen.
const LOT: usize = 50;
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Hub {
    state: Mutex<State>,
    has_public_news: Notify,
}

#[derive(Default)]
struct State {
    /// The last record that has been dealt with.
    seq: u64,
    /// Records up to this one may have passed the hub by.
    missed: u64,
    is_over: bool,
    public: Frames,
    inboxes: HashMap<LordId, Vec<Inbox>>,
}

struct Inbox {
    telling: Telling,
    bell: Arc<Notify>,
    frames: Frames,
}

/// All the frames of some kind that come after a record.
#[derive(Default)]
struct Frames {
    after: u64,
    list: VecDeque<(u64, Arc<str>)>,
    bytes: usize,
}

impl Frames {
    fn add(&mut self, seq: u64, frame: Arc<str>, most: usize) {
        self.bytes += frame.len();
        self.list.push_back((seq, frame));
        while self.bytes > most
            && let Some((seq, oldest)) = self.list.pop_front()
        {
            (self.after, self.bytes) = (seq, self.bytes - oldest.len());
        }
    }

    fn following(&self, done: u64) -> impl Iterator<Item = (u64, Arc<str>)> {
        self.list.range(self.list.partition_point(|(seq, _)| *seq <= done)..).cloned()
    }
}

/// One stream's inbox, which is kept until this is dropped.
pub(super) struct Subscription {
    hub: Arc<Hub>,
    lord: LordId,
    /// Rung when there may be something to [`take`](Subscription::take).
    pub bell: Arc<Notify>,
}

/// What follows a record.
pub(super) enum Taken {
    /// These, which may be none, and nothing more up to that record.
    Frames(String, u64),
    /// What the log has, up to that record.
    Behind(u64),
    /// Nothing ever: the shard has stopped.
    Over,
}

impl Hub {
    pub fn begin_after(&self, seq: u64) {
        let mut state = locked(&self.state);
        (state.seq, state.missed) = (seq, seq);
    }

    pub fn subscribe(self: &Arc<Self>, lord: LordId, telling: Telling) -> Subscription {
        let (mut state, bell) = (locked(&self.state), Arc::new(Notify::new()));
        let frames = Frames { after: state.seq, ..Frames::default() };
        state.inboxes.entry(lord).or_default().push(Inbox { telling, bell: bell.clone(), frames });
        Subscription { hub: self.clone(), lord, bell }
    }

    /// Has each of a lord's streams look at whether its token is still good.
    pub fn ring(&self, lord: LordId) {
        locked(&self.state).ring(lord);
    }

    /// Hands out the news of each commit, until the shard stops.
    pub fn follow(&self, mut commits: Commits) {
        loop {
            match commits.blocking_recv() {
                Ok(records) => records.iter().for_each(|record| self.post(record)),
                Err(Gap::Lagged) => {}
                Err(Gap::Stopped) => break,
            }
        }
        let mut state = locked(&self.state);
        state.is_over = true;
        state.ring_all();
    }

    pub async fn spread_public_news(self: Arc<Self>) {
        loop {
            self.has_public_news.notified().await;
            let bells: Vec<Arc<Notify>> = (locked(&self.state).inboxes.values().flatten())
                .filter(|inbox| !inbox.telling.own)
                .map(|inbox| inbox.bell.clone())
                .collect();
            for lot in bells.chunks(LOT) {
                lot.iter().for_each(|bell| bell.notify_one());
                tokio::time::sleep(PAUSE).await;
            }
        }
    }

    fn post(&self, record: &Record) {
        let (mut state, seq) = (locked(&self.state), record.seq());
        if seq <= state.seq {
            return;
        } else if seq > state.seq + 1 {
            state.missed = seq - 1;
            state.ring_all();
        }
        state.seq = seq;
        if state.inboxes.is_empty() {
            state.missed = seq;
            return;
        }
        let hearers = record.hearers();
        if hearers.everyone
            && let Some(told) = record.public_bulletin()
        {
            state.public.add(seq, frame(seq, &told).into(), PUBLIC_BYTES);
            self.has_public_news.notify_one();
        }
        let sender = hearers.sender.filter(|sender| !hearers.lords.contains(sender));
        for lord in hearers.lords.iter().copied().chain(sender) {
            // Whichever of their streams are alike share one frame.
            let mut frames: [Option<Option<Arc<str>>>; 2] = Default::default();
            for inbox in state.inboxes.get_mut(&lord).into_iter().flatten() {
                let telling = inbox.telling;
                if telling.brief && Some(lord) == sender {
                    continue;
                }
                let tell = || telling.frame(record).map(Arc::from);
                if let Some(frame) = frames[usize::from(telling.brief)].get_or_insert_with(tell) {
                    inbox.frames.add(seq, frame.clone(), INBOX_BYTES);
                    inbox.bell.notify_one();
                }
            }
        }
        // The operator may have revoked the token of a lord whom the order names.
        if hearers.sender.is_none() && record.cause().is_none() {
            for (subject, _) in record.subjects() {
                if let Subject::Lord(lord) = subject {
                    state.ring(lord);
                }
            }
        }
    }
}

impl State {
    fn ring(&self, lord: LordId) {
        self.inboxes.get(&lord).into_iter().flatten().for_each(|inbox| inbox.bell.notify_one());
    }

    fn ring_all(&self) {
        self.inboxes.values().flatten().for_each(|inbox| inbox.bell.notify_one());
    }
}

impl Subscription {
    /// What follows record `done`.
    pub fn take(&self, done: u64) -> Taken {
        let mut guard = locked(&self.hub.state);
        let State { seq, missed, is_over, public, inboxes } = &mut *guard;
        let mut own = inboxes.get_mut(&self.lord).into_iter().flatten();
        let inbox =
            own.find(|it| Arc::ptr_eq(&it.bell, &self.bell)).expect("it is kept until dropped");
        let public = Some(&*public).filter(|_| !inbox.telling.own);
        let whole_after = inbox.frames.after.max(*missed).max(public.map_or(0, |it| it.after));
        if done < whole_after {
            return Taken::Behind(*seq);
        }
        let mut frames = BTreeMap::from_iter(public.into_iter().flat_map(|it| it.following(done)));
        // A lord's own frame of a record has the public part too.
        frames.extend(inbox.frames.following(done));
        inbox.frames = Frames { after: *seq, ..Frames::default() };
        let (through, is_over) = (done.max(*seq), *is_over);
        drop(guard);
        if frames.is_empty() && is_over {
            return Taken::Over;
        }
        Taken::Frames(frames.values().map(|frame| &**frame).collect(), through)
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let inboxes = &mut locked(&self.hub.state).inboxes;
        if let Some(own) = inboxes.get_mut(&self.lord) {
            own.retain(|inbox| !Arc::ptr_eq(&inbox.bell, &self.bell));
            if own.is_empty() {
                inboxes.remove(&self.lord);
            }
        }
    }
}
