//! A battle told for people.

use std::fmt::{self, Formatter};

use super::{Attack, Cause, Check, Condition, Ending, Event, Modifier, Replay};
use crate::{Fixed, Side};

impl Replay {
    /// The battle round by round, with every modifier and roll.
    pub fn report(&self) -> String {
        Report(self).to_string()
    }
}

struct Report<'a>(&'a Replay);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Replay { terrain, weather, river, .. } = self.0;
        let river = if *river { ", across a river" } else { "" };
        writeln!(f, "Field battle: {terrain}, {weather}{river}")?;
        Side::BOTH.into_iter().try_for_each(|side| self.lineup(f, side))?;
        self.0.events.iter().try_for_each(|event| self.event(f, event))?;
        self.result(f)
    }
}

impl Report<'_> {
    /// A company's place and unit: `1A knight`.
    fn company(&self, side: Side, place: u32) -> String {
        match self.0.lineup(side).companies.get(place as usize) {
            Some(it) => format!("{}{} {}", it.regiment + 1, it.slot, it.unit.escape_debug()),
            None => format!("company {place}"),
        }
    }

    fn lineup(&self, f: &mut Formatter<'_>, side: Side) -> fmt::Result {
        let lineup = self.0.lineup(side);
        let men: u64 = lineup.companies.iter().map(|it| u64::from(it.men)).sum();
        write!(f, "\nThe {side}'s {}: {men} men, C&C {}", lineup.formation, lineup.command)?;
        if lineup.fortification > 0 {
            write!(f, ", fortification {}", lineup.fortification)?;
        }
        writeln!(f, "{}", if lineup.cornered { ", nowhere to flee" } else { "" })?;
        if let Some((name, standing)) = &lineup.leader {
            let name = if name.is_empty() { "a leader" } else { name };
            let name = name.replace(char::is_control, " ");
            writeln!(f, "  Led by {name} ({}, rally points {})", standing.level, standing.rally)?;
        }
        for (place, it) in (0..).zip(&lineup.companies) {
            let name = self.company(side, place);
            write!(f, "  {name:<16} {:>3} men, {}, morale {}", it.men, it.level, it.morale)?;
            let regiment = lineup.regiments.get(it.regiment as usize).into_iter().flatten();
            regiment.chain(&it.promotions).try_for_each(|name| write!(f, ", {name}"))?;
            let past_command = it.condition == Condition::Disrupted;
            writeln!(f, "{}", if past_command { ", disrupted (past C&C)" } else { "" })?;
        }
        Ok(())
    }

    fn event(&self, f: &mut Formatter<'_>, event: &Event) -> fmt::Result {
        match *event {
            Event::Round { number } => writeln!(f, "\nRound {number}"),
            Event::Tier { initiative } => writeln!(f, "  Initiative {initiative}"),
            Event::Rally { side, company, boost, morale, roll, rallied } => {
                let name = self.company(side, company);
                let result = if rallied { "ready again" } else { "fails" };
                write!(f, "  Rally of the {side}'s {name}: morale +{boost}, ")?;
                writeln!(f, "rolls {roll} against {morale}, {result}")
            }
            Event::Attack(ref attack) => self.attack(f, attack),
            Event::Left { side, company, condition, men } => {
                write!(f, "    The {side}'s {} ", self.company(side, company))?;
                match condition {
                    Condition::Fled => writeln!(f, "flees with {men} men"),
                    Condition::Captured => writeln!(f, "cannot flee: {men} men are captured"),
                    _ => writeln!(f, "is destroyed"),
                }
            }
        }
    }

    fn attack(&self, f: &mut Formatter<'_>, attack: &Attack) -> fmt::Result {
        let Attack { side, killed, captured, men, morale, condition, .. } = *attack;
        let striker = self.company(side, attack.striker);
        let target = self.company(side.other(), attack.target);
        write!(f, "    The {side}'s {striker} strikes {target}: ")?;
        write!(f, "{killed} killed, {captured} captured; ")?;
        writeln!(f, "{men} left, morale {morale}, {condition}")?;
        write!(f, "      damage {} x {} men", attack.damage, attack.striker_men)?;
        factor(f, &attack.attack)?;
        write!(f, " against armour {} x {} men", attack.armour, attack.target_men)?;
        factor(f, &attack.defence)?;
        let slight = if attack.slight { ", from too few to shake them" } else { "" };
        writeln!(f, ": {} hp{slight}", attack.hp)?;
        attack.check.map_or(Ok(()), |made| check(f, made))
    }

    fn result(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let outcome = &self.0.outcome;
        write!(f, "\nThe {} wins", outcome.winner)?;
        match outcome.ending {
            Ending::Broken => writeln!(f, ": the line broke in round {}.", outcome.rounds),
            Ending::TimeUp => writeln!(f, " when round {} ends.", outcome.rounds),
            Ending::Unopposed => writeln!(f, " unopposed."),
        }?;
        Side::BOTH.into_iter().try_for_each(|side| {
            let it = outcome.side(side);
            let (lost, killed, captured) = (it.lost, it.killed, it.captured);
            writeln!(f, "The {side} lost {lost}: {killed} killed, {captured} captured.")
        })
    }
}

fn factor(f: &mut Formatter<'_>, modifiers: &[Modifier]) -> fmt::Result {
    if modifiers.is_empty() {
        return Ok(());
    }
    let sum: Fixed = modifiers.iter().map(|modifier| modifier.amount).sum();
    let terms = modifiers.iter().map(|Modifier { source, amount }| {
        let percent = Fixed::from_millionths(amount.millionths().saturating_mul(100));
        format!("{source} {percent:+}%")
    });
    let terms = terms.collect::<Vec<_>>().join(", ");
    write!(f, " x {} ({terms})", (Fixed::ONE + sum).max(Fixed::ZERO))
}

fn check(f: &mut Formatter<'_>, Check { cause, roll, morale, free_pass }: Check) -> fmt::Result {
    let cause = match cause {
        Cause::Charge => "charged",
        Cause::Shaken => "already shaken",
        Cause::AttackedAgain => "attacked again",
        Cause::HeavyLosses => "heavy losses",
    };
    let result = match (roll > morale, free_pass) {
        (false, _) => "holds",
        (true, true) => "holds on its free pass",
        (true, false) => "fails",
    };
    writeln!(f, "      morale check ({cause}): rolls {roll} against {morale}, {result}")
}
