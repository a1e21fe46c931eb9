//! Rules and set-ups, read from the default rules and the files in `tests/cases`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use holdfast_battle::castle::{Attacker, DEFAULT_RULES, Defender, Rules, Setup, Troops};
use holdfast_battle::{Invalid, Key};
use toml::{Table, Value};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cases");

fn read(path: &str) -> Table {
    std::fs::read_to_string(format!("{CASES}/{path}.toml")).unwrap().parse().unwrap()
}

fn merge(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(base)), Value::Table(changes)) => merge(base, changes),
            (_, change) => drop(base.insert(key, change)),
        }
    }
}

/// The default rules, with the units that the cases are pinned to.
static PINNED: LazyLock<Table> = LazyLock::new(|| {
    let mut all = DEFAULT_RULES.parse().unwrap();
    merge(&mut all, read("stats"));
    all
});

/// The pinned rules, with each of `changes` merged in as TOML.
pub fn rules_with(changes: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Rules, Invalid> {
    let mut all = PINNED.clone();
    changes.into_iter().for_each(|change| merge(&mut all, change.as_ref().parse().unwrap()));
    let units = all["units"].as_table().unwrap().iter();
    let units: BTreeMap<_, _> = units
        .map(|(name, unit)| (Key::new(name), unit["castle"].clone().try_into().unwrap()))
        .collect();
    let mut take = |key| all.remove(key).unwrap();
    let (tuning, pieces, layouts) = (take("castle"), take("pieces"), take("layouts"));
    let (pieces, layouts) = (pieces.try_into().unwrap(), layouts.try_into().unwrap());
    Rules::new(tuning.try_into().unwrap(), units, pieces, layouts)
}

/// The set-up in `tests/cases/castle/NAME.toml`.
pub fn case(name: &str) -> Setup {
    let mut file = read(&format!("castle/{name}"));
    file.retain(|key, _| ["size", "pieces", "defender", "attacker"].contains(&key));
    file.try_into().unwrap()
}

/// An army in the default formation against a garrison at the posts of a ready-made layout.
pub fn assault(
    rules: &Rules,
    layout: &str,
    garrison: &[(&str, u64)],
    army: &[(&str, u64)],
) -> Setup {
    let layout = rules.layout(&layout.into()).unwrap();
    let troops = layout.station(rules, garrison.iter().map(|&(unit, men)| (unit.into(), men)));
    let defender = Defender { troops, ..Defender::default() };
    let troops = army.iter().map(|&(unit, men)| Troops::new(unit, men)).collect();
    let attacker = Attacker { troops, ..Attacker::default() };
    Setup { size: layout.size, pieces: layout.pieces.clone(), defender, attacker }
}
