//! The `[season]` and `[leave]` tables.

use super::Ruleset;
use crate::prelude::*;

/// The `[season]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SeasonRules {
    pub length: Span,
    pub victory: Victory,
    pub contenders: Contenders,
    goal_renown: Amount,
    goal_share: Fixed,
    pub hold: Span,
    pub closing: Fixed,
}

/// What a season's winner has the most of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Victory {
    Renown,
    Villages,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Contenders {
    Lords,
    Houses,
}

/// What wins a season before its time is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Renown(u64),
    Share(Fixed),
}

/// The `[leave]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LeaveRules {
    pub notice: Span,
    pub least: Span,
    pub most: Span,
    pub between: Span,
}

impl SeasonRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("goal_share", self.goal_share, Fixed::ZERO..=Fixed::ONE)?;
        within("closing", self.closing, Fixed::ZERO..=Fixed::ONE)?;
        let (key, victory) = match self.victory {
            Victory::Renown if self.goal_share > Fixed::ZERO => ("goal_share", "villages"),
            Victory::Villages if self.goal_renown.0 > 0 => ("goal_renown", "renown"),
            _ => return Ok(()),
        };
        Err(Invalid::new(key, format!("this needs victory = {victory:?}; otherwise give 0")))
    }

    pub fn goal(&self) -> Option<Goal> {
        match self.victory {
            Victory::Renown => (self.goal_renown.0 > 0).then_some(Goal::Renown(self.goal_renown.0)),
            Victory::Villages => {
                (self.goal_share > Fixed::ZERO).then_some(Goal::Share(self.goal_share))
            }
        }
    }
}

impl LeaveRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("least", self.least, Span::SECOND..=Span::LONGEST)?;
        if self.most > Span::ZERO && self.most < self.least {
            let message =
                format!("give at least {}, which is the least, or 0 for no leave", self.least);
            return Err(Invalid::new("most", message));
        }
        Ok(())
    }
}
