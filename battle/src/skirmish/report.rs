//! A match in words.

use std::fmt::Write;

use super::{Arrival, Change, Ending, Harm, Match, Outcome, Replay, Source, Step, UnitId};
use crate::{Key, Side};

impl Replay {
    /// The match, told for people: the result, the tallies and the turns that mattered.
    pub fn report(&self) -> String {
        let Outcome { winner, ending, turns, .. } = self.outcome;
        let mut text = format!("The {winner} wins on turn {turns}: {}.\n\n", ending.told());
        for (side, tally) in Side::BOTH.iter().zip([&self.outcome.attacker, &self.outcome.defender])
        {
            let _ = writeln!(
                text,
                "{side}: {} units left, {} lost, {} recruited; earned ${}; built {}, burned {}",
                tally.units, tally.lost, tally.recruited, tally.earned, tally.built, tally.burned
            );
        }
        text.push('\n');
        let mut game = self.start.clone();
        for change in self.steps.iter().flat_map(|step| &step.changes) {
            if let Some(line) = game.tell(change).filter(|_| is_notable(change)) {
                let _ = writeln!(text, "turn {:>2}  {line}", game.turn);
            }
            game.fold(change);
        }
        text
    }
}

fn is_notable(change: &Change) -> bool {
    use Change::*;
    matches!(change, Fell { .. } | Promoted { .. } | Built { .. } | Burned { .. } | Ended { .. })
        || matches!(change, Joined { how: Arrival::Revived | Arrival::Summoned, .. })
}

impl Ending {
    /// How the match was won, as a clause.
    pub fn told(self) -> &'static str {
        match self {
            Ending::CastleTaken => "the castle is taken",
            Ending::WipedOut => "the other army is wiped out",
            Ending::TimeUp => "the turns ran out, and it is worth more",
            Ending::Resigned => "the other side resigned",
        }
    }
}

impl Match {
    /// A line for each thing that happens when `step` is applied to this match.
    pub fn describe(&self, step: &Step) -> Vec<String> {
        let mut game = self.clone();
        let tell = |change| {
            let line = game.tell(change);
            game.fold(change);
            line
        };
        step.changes.iter().filter_map(tell).collect()
    }

    fn name(&self, unit: UnitId) -> String {
        let piece = self.unit(unit).or_else(|| self.fallen.iter().find(|body| body.id == unit));
        piece.map_or(format!("unit {unit}"), |piece| {
            format!("the {}'s {} {unit}", piece.side, words(&piece.kind))
        })
    }

    fn tell(&self, change: &Change) -> Option<String> {
        let (unit, what) = match change {
            Change::Walked { unit, path } => (unit, format!("walks to {}", path.last()?)),
            Change::Acted { unit, ability: None, at, .. } => (unit, format!("attacks {at}")),
            Change::Acted { unit, ability: Some(ability), at, .. } => {
                (unit, format!("uses {} on {at}", words(ability)))
            }
            Change::Missed { unit } => (unit, "is saved by the trees".into()),
            Change::Hurt { unit, harm, damage, hp, .. } => {
                (unit, format!("takes {damage}{}, {hp} left", harm.told()))
            }
            Change::Healed { unit, amount, hp } => (unit, format!("is healed {amount}, to {hp}")),
            Change::Bleeding { unit, now: Some(_) } => (unit, "is bleeding".into()),
            Change::Poison { unit, now: Some(_) } => (unit, "is poisoned".into()),
            Change::Taunted { unit, .. } => (unit, "is taunted".into()),
            Change::Fell { unit } => (unit, "falls".into()),
            Change::Promoted { unit, stars, .. } => (unit, format!("earns star {stars}")),
            Change::Burned { at, by } => {
                (by, format!("burns the {}", words(&self.structure_at(*at)?.kind)))
            }
            _ => return tell_of_side(change),
        };
        Some(format!("{} {what}", self.name(*unit)))
    }
}

fn tell_of_side(change: &Change) -> Option<String> {
    let (side, what) = match change {
        Change::Earned { side, source, amount, .. } => {
            let source = match source {
                Source::Income => "income",
                Source::Bounty => "bounty",
                Source::Plunder => "plunder",
            };
            (*side, format!("gets ${amount} in {source}"))
        }
        Change::Joined { piece, how } => {
            let verb = match how {
                Arrival::Recruited => "recruits",
                Arrival::Summoned => "summons",
                Arrival::Revived => "revives",
            };
            (piece.side, format!("{verb} {} {} at {}", words(&piece.kind), piece.id, piece.at))
        }
        Change::Built { structure } => {
            (structure.side, format!("builds its {} at {}", words(&structure.kind), structure.at))
        }
        Change::TurnBegan { side, turn } => (*side, format!("begins turn {turn}")),
        Change::Ended { winner, ending } => (*winner, format!("wins: {}", ending.told())),
        _ => return None,
    };
    Some(format!("the {side} {what}"))
}

impl Harm {
    fn told(self) -> &'static str {
        match self {
            Harm::Hit => "",
            Harm::Critical => " from a critical hit",
            Harm::Splash => " from the blast",
            Harm::Bleeding => " from bleeding",
            Harm::Poison => " from poison",
        }
    }
}

fn words(key: &Key) -> String {
    key.replace('_', " ")
}
