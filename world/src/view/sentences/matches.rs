//! Sentences about matches.

use holdfast_battle::skirmish::Move;

use crate::model::Cast;
use crate::model::matches::{self, Terms};

impl matches::Timer {
    pub fn tell(&self, cast: &Cast) -> String {
        match self {
            Self::Deadline(id) => format!("Time is up in {}", cast.name(id)),
            Self::MinePays(mine) => format!("{} pays", cast.name(mine)),
        }
    }
}

impl matches::Event {
    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Self::Offered { id, terms: Terms { lords, stakes, mine, .. } } => {
                let name = cast.name(id);
                let prize = mine.map_or(format!("{} gold", stakes[0]), |m| cast.name(m).into());
                let [challenger, challenged] = lords.map(|lord| cast.name(lord));
                format!("{challenger} challenges {challenged} to a skirmish for {prize}: {name}")
            }
            Self::Begun { id, .. } => format!("{} begins", cast.name(id)),
            Self::Moved { id, lord, by_computer: true, steps } => {
                let (lord, name) = (cast.name(lord), cast.name(id));
                format!("The computer makes {} of {lord}'s moves in {name}", steps.len())
            }
            Self::Moved { id, lord, steps, .. } => {
                let does = match steps.first().map(|step| &step.play) {
                    Some(Move::EndTurn) => "ends their turn",
                    Some(Move::Resign { .. }) => "resigns",
                    _ => "moves",
                };
                format!("{} {does} in {}", cast.name(lord), cast.name(id))
            }
            Self::Closed { id, reason } => {
                let fate = match reason.as_str() {
                    "over" => "is over".into(),
                    "unanswered" => "goes unanswered, stakes returned".into(),
                    _ => format!("is {}, stakes returned", reason.words()),
                };
                format!("{} {fate}", cast.name(id))
            }
            Self::MineHeld { mine, holder, .. } => {
                format!("{} holds {}", cast.name(holder), cast.name(mine))
            }
        })
    }
}
