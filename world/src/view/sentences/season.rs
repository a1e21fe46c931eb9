//! Sentences about the season, leave and new names.

use crate::model::season::{self, Contender, Ending, Outcome};
use crate::model::{Cast, leave, renaming};
use crate::prelude::*;

fn called(who: Subject, name: &str) -> String {
    if matches!(who, Subject::House(_)) { format!("the house {name}") } else { name.to_owned() }
}

impl Outcome {
    /// Who has won, as the end of a sentence.
    pub fn tell<'a>(&self, name: impl FnOnce(Subject) -> &'a str) -> String {
        let Some(Contender { who, renown, villages, .. }) = self.winner else {
            return "nobody wins".into();
        };
        let (who, plural) = (called(who, name(who)), if villages == 1 { "" } else { "s" });
        format!("{who} wins, with {renown} Renown and {villages} village{plural}")
    }
}

impl season::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        let contender = |who: &Subject| called(*who, cast.name(*who));
        Some(match self {
            Self::Scheduled { ends: Some(ends) } => format!("The season will end at {ends}"),
            Self::Scheduled { ends: None } => "The season no longer has a last day".into(),
            Self::Claimed { who, wins_at } => {
                format!(
                    "The goal is reached: {} wins by holding it until {wins_at}",
                    contender(who)
                )
            }
            Self::ClaimLapsed { who } if cast.find(*who).is_none() => {
                "The house that held the goal is no more".into()
            }
            Self::ClaimLapsed { who } => {
                format!("The goal is no longer held by {}", contender(who))
            }
            Self::Ended(outcome) => {
                let how = match outcome.reason {
                    Ending::Time => "The season is over",
                    Ending::Goal => "The goal has been held, and the season is over",
                    Ending::Operator => "The operator ends the season",
                };
                format!("{how}: {}", outcome.tell(|who| cast.name(who)))
            }
            Self::Extended { ends } => format!("The season is extended to {ends}"),
            Self::GoalWaived { waived: true } => "Only time can end the season now".into(),
            Self::GoalWaived { waived: false } => return None,
        })
    }
}

impl season::Timer {
    pub fn tell(&self, _: &Cast) -> String {
        match self {
            Self::Ends => "The season's time is up".into(),
            Self::Count => "The contenders are counted".into(),
            Self::Held => "The goal has been held for long enough".into(),
        }
    }
}

impl leave::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Announced { lord, begins, until } => {
                format!("{} gives notice of leave from {begins} to {until}", cast.name(lord))
            }
            Self::PutOff { lord } => {
                format!("The leave of {} is put off until they are at peace", cast.name(lord))
            }
            Self::CalledOff { lord, reason } => {
                format!("The leave of {} is off: {}", cast.name(lord), reason.replace('_', " "))
            }
            Self::Begun { lord, until, .. } => {
                format!("{} goes on leave until {until}", cast.name(lord))
            }
            Self::Ended { lord, .. } => format!("{} is back from leave", cast.name(lord)),
        })
    }
}

impl leave::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::Begins(lord) => format!("The leave of {} falls due", cast.name(lord)),
            Self::Ends(lord) => format!("The leave of {} runs out", cast.name(lord)),
        }
    }
}

impl renaming::Event {
    pub fn tell(&self, _: &Cast) -> Option<String> {
        let Self::Renamed { subject, from, to } = self;
        let what = match subject {
            Subject::Village(_) => "village",
            Subject::House(_) => "house",
            _ => "lord",
        };
        Some(format!("The {what} {from} is now called {to}"))
    }
}
