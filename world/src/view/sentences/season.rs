//! Sentences about the season, leave and new names.

use crate::model::season::{self, Contender, Ending, Outcome};
use crate::model::{Cast, leave, renaming};
use crate::prelude::*;
use crate::ruleset::{Contenders, Goal, SeasonRules, Victory};

fn called(who: Subject, name: &str) -> String {
    if matches!(who, Subject::House(_)) { format!("the house {name}") } else { name.to_owned() }
}

impl SeasonRules {
    /// How a season with this `goal` is won, in a sentence with no full stop.
    pub fn tell(&self, goal: Option<Goal>, has_last_day: bool) -> String {
        let who = match self.contenders {
            Contenders::Lords => "lord",
            Contenders::Houses => "house",
        };
        let measure = match self.victory {
            Victory::Renown => "Renown",
            Victory::Villages => "villages",
        };
        let goal = match goal {
            None => return format!("The {who} with the most {measure} at the end wins"),
            Some(Goal::Renown(renown)) => format!("{renown} Renown"),
            Some(Goal::Share(share)) => {
                format!("{}% of the villages", Fixed::from_millionths(share.millionths() * 100))
            }
        };
        let held =
            if self.hold > Span::ZERO { format!(" for {}", self.hold) } else { String::new() };
        let failing = has_last_day.then_some(", or else the one with the most at the end");
        format!("The first {who} to hold {goal}{held} wins{}", failing.unwrap_or_default())
    }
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
            Self::Scheduled { ends: Some(ends) } => {
                format!("The season will end at {}", ends.spoken())
            }
            Self::Scheduled { ends: None } => "The season no longer has a last day".into(),
            Self::Claimed { who, wins_at } => {
                format!(
                    "The goal is reached: {} wins by holding it until {}",
                    contender(who),
                    wins_at.spoken()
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
            Self::Extended { ends } => format!("The season is extended to {}", ends.spoken()),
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
                format!(
                    "{} gives notice of leave from {} to {}",
                    cast.name(lord),
                    begins.spoken(),
                    until.spoken()
                )
            }
            Self::PutOff { lord } => {
                format!("The leave of {} is put off until they are at peace", cast.name(lord))
            }
            Self::CalledOff { lord, reason } => {
                format!("The leave of {} is off: {}", cast.name(lord), reason.words())
            }
            Self::Begun { lord, until, .. } => {
                format!("{} goes on leave until {}", cast.name(lord), until.spoken())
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
