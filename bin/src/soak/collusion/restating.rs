//! A world that is written out as a scenario, without its derived timers, carries on as the original
//! does.

use std::collections::BTreeSet;

use holdfast_battle::Dice;
use holdfast_world::{Founding, Game, Span, text};
use serde_json::Value;

use super::Probe;
use super::table::{Table, difference};
use crate::soak::{Fault, Result};

const SUPPLY: &str = "supply/";

/// The timers that follow from the rest of the state, by how their keys begin.
const DERIVED: [&str; 11] = [
    SUPPLY,
    "buildings/restored",
    "carts/arrives",
    "lords/protection_ends",
    "march/leg_ends",
    "march/rested",
    "siege/assault",
    "upkeep/runs_out",
    "war/occupies",
    "works/done",
    "accounts/review",
];

pub(super) fn draw(table: &Table, dice: &mut Dice) -> Probe {
    let drops_all = dice.below(2) == 0;
    let dropped = DERIVED.into_iter().filter(|_| drops_all || dice.below(2) == 0).collect();
    Probe::Restating { dropped, span: table.rule("time/turn").times(dice.between(1, 8)) }
}

pub(super) fn check(table: &Table, dropped: &[&str], span: Span) -> Result<bool> {
    let (world, now) = (table.game.world(), table.game.now());
    let mut keys = world.excerpt(now, &world.subjects().collect::<BTreeSet<_>>())?;
    let seed = text::take(&mut keys, "seed").and_then(|seed| seed.as_u64()).unwrap_or(1);
    if let Some(Value::Object(timers)) = keys["state"].get_mut("timers") {
        // Which of two things in one millisecond comes first is known only from their timers.
        let is_tied = |key: &str, due: &Value| {
            let mut others = timers.iter().filter(|(other, time)| *other != key && *time == due);
            others.any(|(other, _)| !(key.starts_with(SUPPLY) && other.starts_with(SUPPLY)))
        };
        let is_dropped = |key: &str| dropped.iter().any(|kind| key.starts_with(kind));
        let kept = timers.iter().filter(|(key, due)| !is_dropped(key) || is_tied(key, due));
        *timers = kept.map(|(key, due)| (key.clone(), due.clone())).collect();
    }
    let founding = Founding::stated(seed, world.rules().clone(), &keys);
    let game = Game::found(&founding, &mut Vec::new()).map_err(|invalid| {
        Fault(format!("without its derived timers, the world is refused: {invalid}"))
    })?;
    let [original, restated] =
        [table.fork(), Table { game, records: Vec::new() }].map(|mut table| {
            table.wait_until(now + span);
            let mut seen = table.get(&[]);
            // Battles are numbered afresh, and no order has been given yet.
            for lord in
                seen["lords"].as_object_mut().into_iter().flat_map(|lords| lords.values_mut())
            {
                text::take(lord, "reports");
                text::take(lord, "last_order");
            }
            seen
        });
    match difference(&original, &restated) {
        Some(difference) => Err(Fault(format!(
            "a world and its scenario without derived timers differ after {span}: {difference}"
        ))),
        None => Ok(true),
    }
}
