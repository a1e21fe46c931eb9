//! The topics under which news is found by who hears it.

use holdfast_world::{LordId, Record};

use super::{ChangeKinds, Topic};

const NEWS: u8 = 1;
const HEADLINE: u8 = 2;
const ORDER: u8 = 4;

/// A kind of record that somebody hears of. A headline is one with a battle or other great news.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Heard {
    /// It has something for this lord in particular.
    News(LordId),
    Headline(LordId),
    /// It is this lord's order.
    Order(LordId),
    /// It has something for the whole realm.
    PublicNews,
    PublicHeadline,
    /// It has something for any lord.
    AnyNews,
    AnyHeadline,
}

impl Heard {
    /// What such records are indexed under.
    pub fn key(self) -> (Topic, ChangeKinds) {
        let (topic, kind) = match self {
            Heard::News(lord) => (of_lord(lord), NEWS),
            Heard::Headline(lord) => (of_lord(lord), HEADLINE),
            Heard::Order(lord) => (of_lord(lord), ORDER),
            Heard::PublicNews => (public(), NEWS),
            Heard::PublicHeadline => (public(), HEADLINE),
            Heard::AnyNews => (any(), NEWS),
            Heard::AnyHeadline => (any(), HEADLINE),
        };
        (topic, ChangeKinds(kind))
    }
}

/// Calls `enter` with each topic of who hears `record`.
pub(super) fn topics(record: &Record, mut enter: impl FnMut(Topic, ChangeKinds)) {
    let hearers = record.hearers();
    let kinds = if record.great_news().is_empty() { NEWS } else { NEWS | HEADLINE };
    for &lord in &hearers.lords {
        enter(
            of_lord(lord),
            ChangeKinds(kinds | if hearers.sender == Some(lord) { ORDER } else { 0 }),
        );
    }
    if let Some(sender) = hearers.sender.filter(|sender| !hearers.lords.contains(sender)) {
        enter(of_lord(sender), ChangeKinds(ORDER));
    }
    if hearers.everyone {
        enter(public(), ChangeKinds(kinds));
    }
    if hearers.everyone || !hearers.lords.is_empty() {
        enter(any(), ChangeKinds(kinds));
    }
}

fn of_lord(lord: LordId) -> Topic {
    Topic::hashed(format!("/to/{lord:?}").bytes())
}

fn public() -> Topic {
    Topic::hashed("/to/all".bytes())
}

fn any() -> Topic {
    Topic::hashed("/to/any".bytes())
}
