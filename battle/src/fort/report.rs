//! A battle told for people.

use super::{Combatant, Condition, Ending, Event, Modifiers, Replay, Stats};
use crate::Side;

impl Replay {
    /// The battle round by round, with every roll and what was added to it.
    pub fn report(&self) -> String {
        let seed = self.seed.map(|seed| format!(", seed {seed}"));
        let mut lines = vec![format!("Fort battle{}", seed.unwrap_or_default())];
        lines.extend(self.units.iter().map(|unit| format!("  {}", introduce(unit))));
        lines.extend(self.events.iter().map(|event| self.tell(event)));
        lines.push(self.verdict());
        for side in Side::BOTH {
            let losses = self.outcome.side(side);
            let (killed, captured) = (losses.killed, losses.captured);
            lines.push(format!("  {side}: {killed} killed, {captured} captured"));
        }
        match self.outcome.fort {
            Some(fort) if fort.destroyed => lines.push("  fort: destroyed".into()),
            Some(fort) => lines.push(format!("  fort: Toughness {} left", fort.toughness)),
            None => {}
        }
        lines.join("\n") + "\n"
    }

    fn tell(&self, event: &Event) -> String {
        let who = |unit: u32| self.units.get(unit as usize).map(name).unwrap_or_default();
        match *event {
            Event::Starved { unit, months, morale } => {
                let months = counted(months, "month");
                format!("  {} has been cut off for {months}: Morale {morale}", who(unit))
            }
            Event::Round { number } => format!("Round {number}"),
            Event::Advanced { unit, target, range } => {
                format!("  {} advances on {}, whose Range is now {range}", who(unit), who(target))
            }
            Event::Rested { unit, rounds_left: 0 } => format!("  {} rests and is fresh", who(unit)),
            Event::Rested { unit, rounds_left } => {
                format!("  {} rests, {} to go", who(unit), counted(rounds_left, "round"))
            }
            Event::Attacked { unit, target, roll, modifiers, over, hit } => {
                let (sum, result) = (sum(roll, modifiers), if hit { "hit" } else { "miss" });
                format!(
                    "  {} attacks {}: {sum}, needs over {over}: {result}",
                    who(unit),
                    who(target)
                )
            }
            Event::Hurt { damage, toughness, morale, men, .. } => {
                format!(
                    "    {damage} damage leaves Toughness {toughness}, Morale {morale}, men {men}"
                )
            }
            Event::FortHit { damage, toughness, morale, .. } => {
                format!(
                    "    {damage} damage leaves the fort Toughness {toughness}, Morale {morale}"
                )
            }
            Event::ForcedRout { unit, target, roll, over, routed } => format!(
                "  {} tries to rout {}: rolls {roll}, needs over {over}: {}",
                who(unit),
                who(target),
                if routed { "it breaks" } else { "it holds" }
            ),
            Event::Pressed { unit, morale } => {
                format!("  {} is pressed past its endurance: Morale {morale}", who(unit))
            }
            Event::FortDestroyed { unit } => format!("  the fort of {} is destroyed", who(unit)),
            Event::Left { unit, condition } => format!("  {} {}", who(unit), fate(condition)),
        }
    }

    fn verdict(&self) -> String {
        let loser = self.outcome.winner.other();
        let why = match self.outcome.ending {
            Ending::Surrendered => "the garrison surrendered".into(),
            Ending::Routed => format!("the {loser} was routed"),
            Ending::WipedOut => format!("the {loser} was wiped out"),
            Ending::TimeUp => "time ran out".into(),
            Ending::Undefended => "nobody held the fort".into(),
        };
        let rounds = counted(self.outcome.rounds, "round");
        format!("The {} wins after {rounds}: {why}.", self.outcome.winner)
    }
}

fn name(unit: &Combatant) -> String {
    match &unit.unit {
        Some(kind) => format!("{} {} ({kind})", unit.side, unit.number),
        None => format!("{} {}", unit.side, unit.number),
    }
}

fn introduce(unit: &Combatant) -> String {
    let mut line = format!("{}: men {}, {}", name(unit), unit.men, five(&unit.stats));
    if let Some(formation) = &unit.formation {
        line += &format!(", in {formation}");
    }
    if let Some(fort) = &unit.fort {
        line += &format!("\n    in its fort: {}", five(fort));
    }
    line
}

fn five(stats: &Stats) -> String {
    let Stats { strength, toughness, speed, morale, range } = stats;
    format!(
        "Strength {strength}, Toughness {toughness}, Speed {speed}, Morale {morale}, Range {range}"
    )
}

fn sum(roll: u32, modifiers: Modifiers) -> String {
    let terms: String = [
        (modifiers.range, "range"),
        (modifiers.fatigue, "fatigue"),
        (modifiers.formation, "formation"),
        (modifiers.target_formation, "target's formation"),
    ]
    .iter()
    .filter(|(points, _)| *points != 0)
    .map(|(points, reason)| format!(" {points:+} {reason}"))
    .collect();
    if terms.is_empty() {
        format!("rolls {roll}")
    } else {
        format!("rolls {roll}{terms} = {}", roll as i32 + modifiers.total())
    }
}

fn fate(condition: Condition) -> &'static str {
    match condition {
        Condition::Standing => "stands",
        Condition::Routed => "routs",
        Condition::Surrendered => "surrenders",
        Condition::Destroyed => "is destroyed",
    }
}

fn counted(count: u32, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
