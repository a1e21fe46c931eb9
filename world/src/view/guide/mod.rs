//! What a player is told that is neither state nor news: the rule book, the next step, and what
//! calls for their attention.

mod alerts;
mod rulebook;
mod steps;
pub(crate) mod wording;

pub use self::rulebook::Rulebook;
use super::View;
use crate::prelude::*;

/// What a lord is playing for, and what they should look to now.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Counsel {
    /// What the game is for.
    goal: String,
    /// A newcomer's way to their first raid, in order; empty once that is behind them.
    steps: Vec<steps::Step>,
    /// The most pressing first.
    alerts: Vec<alerts::Alert>,
    /// The number of the lord's latest battle, or 0.
    latest_battle: u64,
}

/// A subject, as the first two parts of its path.
#[derive(Clone, Debug, Serialize, ToSchema)]
struct Whereabouts {
    collection: &'static str,
    name: String,
}

impl View<'_> {
    /// Counsel for `lord`, from what they can see. Of their battles, it tells of those after the
    /// one numbered `battles_after`.
    #[doc(hidden)]
    pub fn counsel(&self, lord: LordId, battles_after: u64) -> Counsel {
        let view = self.seen_by(Some(lord));
        Counsel {
            goal: rulebook::goal(self.world),
            steps: steps::of(&view, lord),
            alerts: alerts::of(&view, lord, battles_after),
            latest_battle: self.world.lords[lord].reports.front().copied().unwrap_or(0),
        }
    }

    /// What the viewer calls a subject that exists.
    fn called(&self, subject: impl Into<Subject>) -> String {
        self.label(subject.into()).unwrap_or_default().into_owned()
    }

    fn whereabouts(&self, subject: impl Into<Subject>) -> Whereabouts {
        let subject = subject.into();
        Whereabouts { collection: subject.collection(), name: self.called(subject) }
    }
}
