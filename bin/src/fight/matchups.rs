//! Each unit against each at equal cost, in each engine.

use std::collections::BTreeMap;
use std::fmt;

use holdfast_battle::{Invalid, Key, Side};
use holdfast_world::battles::Engine;
use holdfast_world::{Bout, Contender, Ruleset};
use rayon::prelude::*;
use serde::Serialize;

use crate::table::aligned;

/// How the battles are set up.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Method {
    /// The least and the most gold that a side spends. The runs are spread evenly between them.
    pub budget: [u64; 2],
    /// The days of upkeep in the second reckoning.
    pub days: u32,
    /// The battles that each unit fights as the attacker of each other, in each engine.
    pub runs: u32,
    /// The seed of the first run.
    pub seed: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Matchups {
    edition: u32,
    #[serde(flatten)]
    method: Method,
    units: Vec<Contender>,
    /// Why each soldier that is not among `units` is not.
    left_out: Vec<String>,
    price_alone: Reckoning,
    with_upkeep: Reckoning,
}

/// The share of its battles that each unit won, attacking and defending together.
#[derive(Debug, Serialize)]
struct Reckoning {
    /// The mean over the engines that it fights in.
    overall: BTreeMap<Key, f64>,
    engines: BTreeMap<Engine, BTreeMap<Key, Wins>>,
}

#[derive(Debug, Serialize)]
struct Wins {
    /// The mean of `against`.
    overall: f64,
    against: BTreeMap<Key, f64>,
}

impl Matchups {
    /// Fights the `named` units, or with none all soldiers whose cost can be reckoned, on every
    /// core. `fought` is told of each pairing that is done, with how many there are.
    pub fn of(
        rules: &Ruleset,
        named: &[Key],
        method: Method,
        fought: &(dyn Fn(u64) + Sync),
    ) -> Result<Matchups, Invalid> {
        let (mut units, mut left_out) = (Vec::new(), Vec::new());
        for name in if named.is_empty() { Contender::soldiers(rules) } else { named.to_vec() } {
            match Contender::new(rules, &name) {
                Ok(unit) if units.contains(&unit) => {}
                Ok(unit) => units.push(unit),
                Err(fault) if named.is_empty() => left_out.push(fault.message),
                Err(fault) => return Err(Invalid::new("--units", fault.message)),
            }
        }
        if units.len() < 2 {
            let why: String = left_out.iter().map(|why| format!("; {why}")).collect();
            return Err(Invalid::new("", format!("it takes two units to compare{why}")));
        }
        units.sort_by(|a, b| a.price.total_cmp(&b.price));
        let pairings = (2 * Bout::ENGINES.len() * units.len() * (units.len() - 1) / 2) as u64;
        let reckon = |days| Reckoning::of(rules, &units, method, days, &|| fought(pairings));
        let (price_alone, with_upkeep) = (reckon(0)?, reckon(method.days)?);
        Ok(Matchups { edition: rules.edition(), method, units, left_out, price_alone, with_upkeep })
    }
}

impl Reckoning {
    fn of(
        rules: &Ruleset,
        units: &[Contender],
        method: Method,
        days: u32,
        fought: &(dyn Fn() + Sync),
    ) -> Result<Reckoning, Invalid> {
        let pairs = (0..units.len()).flat_map(|a| (0..a).map(move |b| [&units[a], &units[b]]));
        let pairings: Vec<_> = pairs.flat_map(|pair| Bout::ENGINES.map(|e| (e, pair))).collect();
        let shares = pairings.par_iter().map(|&(engine, pair)| {
            share_won(rules, engine, pair, method, days).inspect(|_| fought())
        });
        let mut against = BTreeMap::<Engine, BTreeMap<Key, BTreeMap<Key, f64>>>::new();
        for (share, (engine, [a, b])) in shares.collect::<Vec<_>>().into_iter().zip(&pairings) {
            let Some(share) = share? else { continue };
            for (unit, foe, share) in [(a, b, share), (b, a, 1.0 - share)] {
                let foes = against.entry(*engine).or_default().entry(unit.unit.clone());
                foes.or_default().insert(foe.unit.clone(), rounded(share));
            }
        }
        let wins = |(unit, against): (Key, BTreeMap<Key, f64>)| {
            (unit, Wins { overall: mean(against.values().copied()), against })
        };
        let engines: BTreeMap<Engine, BTreeMap<Key, Wins>> = (against.into_iter())
            .map(|(engine, units)| (engine, units.into_iter().map(wins).collect()))
            .collect();
        let overall = units.iter().map(|Contender { unit, .. }| {
            let shares = engines.values().filter_map(|units| Some(units.get(unit)?.overall));
            (unit.clone(), mean(shares))
        });
        Ok(Reckoning { overall: overall.collect(), engines })
    }

    fn in_engine(&self, engine: Engine, unit: &Key) -> Option<&Wins> {
        self.engines.get(&engine)?.get(unit)
    }
}

/// The share that the first of `pair` wins, if both fight in `engine`. Each run is fought twice,
/// with the sides changed, so that no ground's bias counts.
fn share_won(
    rules: &Ruleset,
    engine: Engine,
    [first, second]: [&Contender; 2],
    Method { budget: [least, most], runs, seed, .. }: Method,
    days: u32,
) -> Result<Option<f64>, Invalid> {
    let mut won = 0;
    for run in 0..runs {
        let along = (f64::from(run) + 0.5) / f64::from(runs);
        let budget = least as f64 + (most - least) as f64 * along;
        for (units, side) in [([first, second], Side::Attacker), ([second, first], Side::Defender)]
        {
            let bout = Bout { units, days, budget, turn: run as usize };
            let Some(setup) = bout.setup(rules, engine) else { return Ok(None) };
            won += u32::from(setup.fight(rules, seed.wrapping_add(run.into()))?.winner() == side);
        }
    }
    Ok(Some(f64::from(won) / f64::from(2 * runs)))
}

fn mean(shares: impl Iterator<Item = f64>) -> f64 {
    let shares: Vec<f64> = shares.collect();
    rounded(shares.iter().sum::<f64>() / shares.len() as f64)
}

fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.0}%", share * 100.0))
}

impl Matchups {
    /// A row for each unit: its cost, and what it won in each engine.
    fn summary(&self, reckoning: &Reckoning, days: u32) -> String {
        let engines = Bout::ENGINES.map(Engine::name);
        let heading = ["", "cost"].iter().chain(&engines).chain(&["overall"]);
        let mut rows = vec![heading.map(ToString::to_string).collect()];
        for contender @ Contender { unit, .. } in &self.units {
            let mut row = vec![unit.to_string(), rounded(contender.cost(days)).to_string()];
            let wins = Bout::ENGINES.map(|engine| reckoning.in_engine(engine, unit));
            row.extend(wins.map(|wins| percent(wins.map(|wins| wins.overall))));
            row.push(percent(Some(reckoning.overall[unit])));
            rows.push(row);
        }
        aligned(&rows, |column| column == 0)
    }

    /// What the unit of each row won against that of each column.
    fn grid(&self, reckoning: &Reckoning, engine: Engine) -> String {
        let names = || self.units.iter().map(|contender| &contender.unit);
        let heading = std::iter::once(engine.to_string()).chain(names().map(Key::to_string));
        let mut rows = vec![heading.collect()];
        for unit in names() {
            let wins = reckoning.in_engine(engine, unit);
            let cells =
                names().map(|foe| percent(wins.and_then(|it| it.against.get(foe).copied())));
            rows.push(std::iter::once(unit.to_string()).chain(cells).collect());
        }
        aligned(&rows, |column| column == 0)
    }
}

impl fmt::Display for Matchups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Method { budget: [least, most], days, runs, .. } = self.method;
        let upkeep = format!("With {days} day{} of upkeep", if days == 1 { "" } else { "s" });
        let reckonings =
            [("On price alone", &self.price_alone, 0), (&upkeep, &self.with_upkeep, days)];
        for (title, reckoning, _) in reckonings {
            writeln!(f, "{title}, each row's wins against each column:\n")?;
            for engine in Bout::ENGINES {
                writeln!(f, "{}", self.grid(reckoning, engine))?;
            }
        }
        for (title, reckoning, days) in reckonings {
            writeln!(
                f,
                "{title}, wins against all the others:\n{}",
                self.summary(reckoning, days)
            )?;
        }
        writeln!(
            f,
            "Edition {}. Cost is gold, with goods at the market's prices; buildings, research and\n\
             time to train are not counted. Both sides spend the same, from {least} to {most} gold, and\n\
             have a commander free. In each engine, each unit attacks each other {runs} times: at a new\n\
             lord's castle and a siege camp; on the four terrains; in the open and at the weakest fort.",
            self.edition
        )?;
        self.left_out.iter().try_for_each(|why| writeln!(f, "Left out: {why}."))
    }
}
