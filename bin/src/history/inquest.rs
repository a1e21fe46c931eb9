//! What decided a battle, found by fighting it again with one thing changed at a time.

use std::fmt;

use holdfast_battle::{Side, skirmish};
use holdfast_world::battles::{Outcome, Setup};
use holdfast_world::{LordId, Name, Path, Ruleset};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, History, Result};
use crate::fight::Odds;

/// A battle is fought again until about this many men have fought, within these bounds. The count
/// follows from the battle alone, so the answer is the same on any machine.
const MEN_FOUGHT: u64 = 30_000;
const RUNS: std::ops::RangeInclusive<u64> = 8..=100;
/// A change is tried over this share of those runs.
const TRIAL_SHARE: u64 = 4;
/// A skirmish has no men, and takes as long as a castle battle of this many.
const SKIRMISH_MEN: u64 = 1500;
/// A change mattered if it takes this much off the winner's share of the wins.
const DECISIVE: f64 = 0.2;
const MOST_FACTORS: usize = 3;
/// The sizes at which the loser's side is tried, in percent.
const REINFORCEMENTS: [u32; 5] = [125, 150, 200, 300, 500];

/// Why a battle went as it did.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Inquest {
    /// The side that won.
    pub winner: Side,
    /// How, in its engine's word.
    pub ending: String,
    /// How many times it was fought again, with the seeds 1, 2, 3 and so on.
    pub runs: u64,
    /// The share of those that the same side won, from 0 to 1.
    pub win_rate: f64,
    /// The range that holds the true share with 95% confidence.
    pub win_rate_95: [f64; 2],
    /// What mattered, the weightiest first.
    pub factors: Vec<Factor>,
    /// How the battle that was fought again differs from the real one, if it does.
    #[schema(required)]
    pub caveat: Option<String>,
}

/// One thing that decided a battle.
#[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = BattleFactor)]
#[non_exhaustive]
pub struct Factor {
    /// The sort of thing, such as `unit`, `piece`, `terrain`, `numbers` or `dice`.
    pub kind: String,
    /// It as a sentence.
    pub text: String,
    /// The winner's share of the wins with that one thing changed, if it was tried.
    #[schema(required)]
    pub win_rate: Option<f64>,
}

impl History {
    /// What decided battle `number`, under the rules that it was fought by.
    pub fn inquest(&self, number: u64) -> Result<Inquest> {
        self.inquest_for(number, None)
    }

    /// The same, if `path` is that of a whole battle, from what `viewer` may know. They must have
    /// fought it.
    pub(super) fn inquest_at(
        &self,
        path: &Path,
        viewer: Option<LordId>,
    ) -> Result<Option<Inquest>> {
        let number = match path.parts() {
            [top, number] if Name::same(top, "battles") => number.parse().ok(),
            _ => None,
        };
        match number.map(|number| self.inquest_for(number, viewer)).transpose() {
            // The rest of the answer stands, even if this build refuses the set-up.
            Err(Error::Invalid(_)) => Ok(None),
            inquest => inquest,
        }
    }

    fn inquest_for(&self, number: u64, viewer: Option<LordId>) -> Result<Inquest> {
        let (record, battle) = self.battle_numbered(&number.to_string())?;
        let (rules, summary) = (self.world_at(record.seq())?.rules().clone(), battle.summary());
        let (setup, winner) = (battle.setup_known_to(viewer, &rules), battle.winner());
        let men = summary.sides.iter().flat_map(|side| &side.troops).map(|(_, men)| men).sum();
        let (men, caveat) = match &setup {
            Setup::Skirmish(_) => {
                (SKIRMISH_MEN, Some("the computer plays both sides, on other maps"))
            }
            Setup::Castle(_) if viewer.is_some() => {
                (men, Some("the other side has no bonuses, nor any trap that did not spring"))
            }
            _ => (men, None),
        };
        let runs = (MEN_FOUGHT / men.max(1)).clamp(*RUNS.start(), *RUNS.end());
        let refused = |why| Error::Invalid(format!("this build cannot fight it again: {why}"));
        let odds = Odds::of(&setup, &rules, 1, runs).map_err(refused)?;
        let [low, high] = odds.win_rate_95;
        let win_rate = share(winner, odds.win_rate);
        let [won, lost] = [winner, winner.other()].map(|side| &summary.sides[side.index()].troops);
        let factors = match battle.outcome() {
            _ if lost.is_empty() && !won.is_empty() => {
                vec![Factor::untried("numbers", format!("The {} had no men.", winner.other()))]
            }
            Outcome::Skirmish(outcome) => of_skirmish(&outcome),
            _ => {
                Trial { rules: &rules, winner, runs: runs / TRIAL_SHARE }.factors(&setup, win_rate)
            }
        };
        Ok(Inquest {
            winner,
            ending: summary.ending.to_string(),
            runs,
            win_rate,
            win_rate_95: winner.pick([low, high], [high, low]).map(|end| share(winner, end)),
            factors,
            caveat: caveat.map(String::from),
        })
    }
}

/// The share of the wins that falls to `side`, given the attacker's.
fn share(side: Side, attackers: f64) -> f64 {
    (side.pick(attackers, 1.0 - attackers) * 1e4).round() / 1e4
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

impl Factor {
    fn untried(kind: &str, text: String) -> Factor {
        Factor { kind: kind.into(), text, win_rate: None }
    }
}

struct Trial<'a> {
    rules: &'a Ruleset,
    winner: Side,
    runs: u64,
}

impl Trial<'_> {
    fn factors(&self, setup: &Setup, win_rate: f64) -> Vec<Factor> {
        if win_rate < 0.5 {
            let text =
                format!("The dice did: the {} was the likelier to win.", self.winner.other());
            return vec![Factor::untried("dice", text)];
        }
        // Each change is held against the same few seeds.
        let usual = self.win_rate(setup).unwrap_or(win_rate);
        let what_ifs = setup.what_ifs(self.winner, self.rules).into_iter();
        let mut tried: Vec<_> =
            what_ifs.filter_map(|it| Some((self.win_rate(&it.setup)?, it))).collect();
        tried.retain(|(rate, _)| *rate <= usual.min(win_rate) - DECISIVE);
        tried.sort_by(|a, b| a.0.total_cmp(&b.0));
        let decisive = tried.into_iter().take(MOST_FACTORS);
        let decisive = decisive.map(|(rate, it)| self.factor(it.kind, &it.text, rate));
        decisive.chain(self.numbers(setup)).collect()
    }

    /// How many more men the loser needed to be the likelier to win.
    fn numbers(&self, setup: &Setup) -> Option<Factor> {
        let (loser, mut largest) = (self.winner.other(), None);
        for size in REINFORCEMENTS {
            let larger = setup.reinforced(loser, size, self.rules);
            let Some(rate) = larger.and_then(|larger| self.win_rate(&larger)) else { continue };
            let with = if rate < 0.5 { "With" } else { "Even with" };
            let change = format!("{with} {} times the {loser}'s men", f64::from(size) / 100.0);
            largest = Some(self.factor("numbers", &change, rate));
            if rate < 0.5 {
                break;
            }
        }
        largest
    }

    /// The winner's share of the wins in `setup`, unless its engine refuses it.
    fn win_rate(&self, setup: &Setup) -> Option<f64> {
        Some(share(self.winner, Odds::of(setup, self.rules, 1, self.runs).ok()?.win_rate))
    }

    fn factor(&self, kind: &str, change: &str, rate: f64) -> Factor {
        let text = format!("{change}, the {} wins {}.", self.winner, percent(rate));
        Factor { kind: kind.into(), text, win_rate: Some(rate) }
    }
}

/// A skirmish is decided by its moves, so these are what the moves came to.
fn of_skirmish(outcome: &skirmish::Outcome) -> Vec<Factor> {
    let (winner, both) = (outcome.winner, [&outcome.attacker, &outcome.defender]);
    let (won, lost) = (both[winner.index()], both[winner.other().index()]);
    let leads = [
        ("kills", "killed more", lost.lost, won.lost),
        ("income", "earned more gold", won.earned, lost.earned),
        ("recruits", "recruited more", won.recruited, lost.recruited),
    ];
    let factor = |(kind, did, own, theirs): (&str, &str, u32, u32)| {
        let text = format!("The {winner} {did}: {own} against {theirs}.");
        (own > theirs).then(|| Factor::untried(kind, text))
    };
    leads.into_iter().filter_map(factor).collect()
}

impl fmt::Display for Inquest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inquest { winner, runs, .. } = self;
        let (rate, [low, high]) = (percent(self.win_rate), self.win_rate_95.map(percent));
        let ending = match self.ending.replace('_', " ") {
            did if matches!(&*did, "surrendered" | "resigned") => {
                format!("the {} {did}", winner.other())
            }
            was if matches!(&*was, "routed" | "broken" | "wiped out") => {
                format!("the {} was {was}", winner.other())
            }
            ending => ending,
        };
        writeln!(
            f,
            "The {winner} won ({ending}), and wins {rate} of {runs} battles with other dice (95% sure: {low} to {high})."
        )?;
        self.caveat.iter().try_for_each(|caveat| writeln!(f, "In those, {caveat}."))?;
        if !self.factors.is_empty() {
            writeln!(f, "What decided it:")?;
        }
        self.factors.iter().try_for_each(|factor| writeln!(f, "  {}", factor.text))
    }
}
