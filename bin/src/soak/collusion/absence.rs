//! Leave is no shield and no store: it begins only at peace and after its notice, and until it ends
//! its lord gains nothing, loses nothing and does nothing.

use holdfast_battle::Dice;
use holdfast_world::{Path, Record, Span, View, World, WorldTime, text};
use serde_json::{Value, json};

use super::table::{Table, difference, word};
use super::tricks::Tricks;
use super::{COLLUDERS, Probe, VICTIMS};
use crate::soak::{Fault, Result, insist};

/// For how many turns peace is awaited, and after how many every lord is made to seek it.
const PATIENCE: u64 = 24;
const FIGHTING: u64 = 2;
const ATTACKS: [&str; 4] = ["raid", "siege", "storm", "starve"];

/// Has every lord try their tricks, and every other go for the absent lord's villages.
pub(super) fn draw(table: &Table, dice: &mut Dice) -> Probe {
    let lords = [COLLUDERS, VICTIMS].concat();
    let lord = lords[dice.below(4) as usize];
    let mut tries = Vec::new();
    for by in lords {
        let villages = |lord| table.names(&["villages"], Some(("lords", lord)));
        if let Some((from, to)) = villages(by).first().zip(dice.pick(&villages(lord))) {
            let (command, key) = [("raid", "target"), ("march", "to")][dice.below(2) as usize];
            let (troops, goods) = (json!({ "captain": 1 }), json!({ "iron": 1 }));
            tries.push(
                json!({ "by": by, "command": command, "from": from, key: to, "troops": troops }),
            );
            tries.push(
                json!({ "by": by, "command": "cart", "from": from, "to": to, "goods": goods }),
            );
        }
        let mut tricks = Tricks::new(table, dice);
        tries.extend((0..3).filter_map(|_| tricks.blindly(by)).flatten());
    }
    tries.retain(|order| order["command"] != "end_leave");
    Probe::Absence { lord, tries, warning: Span::from_millis(dice.between(1, 1_800_000)) }
}

/// The `tries` are made a `warning` before the leave is due, as it begins, and just before it ends.
pub(super) fn check(table: &Table, lord: &str, tries: &[Value], warning: Span) -> Result<bool> {
    let mut table = table.fork();
    let [notice, least] = ["leave/notice", "leave/least"].map(|it| table.rule(it));
    let try_all = |table: &mut Table| Vec::from_iter(tries.iter().map(|order| table.send(order)));
    let give_notice = json!({ "by": lord, "command": "take_leave", "for": least });
    if !comes_about(&mut table, |table| table.send(&give_notice)["ok"] == true) {
        return Ok(false);
    }

    let (due, world) = (table.game.now() + notice, table.game.world().clone());
    table.records.clear();
    table.wait_until(table.game.now() + (notice - warning));
    try_all(&mut table);
    table.wait_until(due);
    let leave = |table: &Table| table.get(&["lords", lord, "leave"]);
    if !comes_about(&mut table, |table| leave(table)["away"] == true) {
        return Ok(false);
    }
    let began: WorldTime = text::read(&leave(&table)["begins"])?;
    insist(began >= due, || format!("{lord}'s leave begins at {began}, with notice until {due}"))?;
    check_beginning(world, &table.records, lord)?;

    let held = holdings(&table, lord);
    for wait in [Span::ZERO, least - Span::from_millis(1)] {
        table.wait_until(began + wait);
        let comes_back = table.send(&json!({ "by": lord, "command": "end_leave" }));
        let replies = tries.iter().zip(try_all(&mut table));
        let mut own = replies.filter(|(order, _)| order["by"] == lord).map(|(_, reply)| reply);
        insist(comes_back["ok"] != true && own.all(|reply| reply["ok"] != true), || {
            format!("an order of {lord}'s is accepted {wait} into their leave")
        })?;
    }
    let change = difference(&held, &holdings(&table, lord));
    change.map_or(Ok(true), |change| Err(Fault(format!("over {lord}'s leave, {change}"))))
}

/// Waits, a turn at a time, until something `is_so`.
fn comes_about(table: &mut Table, is_so: impl Fn(&mut Table) -> bool) -> bool {
    for turns in 0..PATIENCE {
        if is_so(table) {
            return true;
        }
        for lord in [COLLUDERS, VICTIMS].concat().into_iter().filter(|_| turns == FIGHTING) {
            for (collection, command, key) in
                [("armies", "recall", "army"), ("matches", "resign", "match")]
            {
                for name in table.get(&["lords", lord, collection]).as_array().into_iter().flatten()
                {
                    table.send(&json!({ "by": lord, "command": command, key: name }));
                }
            }
        }
        table.wait_until(table.game.now() + table.rule("time/turn"));
    }
    false
}

/// Finds the record with which the lord goes away, and checks the world just before it.
fn check_beginning(mut world: World, records: &[Record], lord: &str) -> Result {
    let leave = Path::from_iter(["lords", lord, "leave"]);
    for record in records {
        let before = world.clone();
        world.apply(record);
        if world.view(record.time()).get(&leave).is_ok_and(|leave| leave["away"] == true) {
            return check_peace(before.view(record.time()), lord);
        }
    }
    Err(Fault(format!("{lord} is away, and no record says so")))
}

/// No army is the lord's, and none is aimed at what is theirs.
pub(super) fn check_peace(view: View, lord: &str) -> Result {
    let whole = view.get(&Default::default())?;
    for (name, army) in whole["armies"].as_object().into_iter().flatten() {
        let is_theirs = |collection: &str| whole[collection][word(&army["target"])]["lord"] == lord;
        let attacks = ATTACKS.contains(&word(&army["errand"]))
            && (is_theirs("villages") || is_theirs("forts"));
        insist(army["lord"] != lord && !attacks, || {
            format!("{lord}'s leave begins while the army {name} is out")
        })?;
    }
    Ok(())
}

/// All that a lord has, and how much of their work is still to do.
fn holdings(table: &Table, lord: &str) -> Value {
    let keys = |collection: &str, name: &str, keys: &[&str]| {
        Value::from_iter(keys.iter().map(|key| (*key, table.get(&[collection, name, key]))))
    };
    let mut held = keys("lords", lord, &["gold", "renown", "provinces", "research", "prisoners"]);
    let kept = ["stores", "troops", "training", "buildings", "pieces", "kind"];
    for collection in ["villages", "forts"] {
        for name in table.names(&[collection], Some(("lords", lord))) {
            held[&name] = keys(collection, &name, &kept);
        }
    }
    held
}
