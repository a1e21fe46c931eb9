//! No run of orders within one instant gains goods or Renown for the colluders, or costs a victim
//! more than one blow for each army.
//!
//! What a first blow brings is theirs to keep, and so is the Renown for one match between them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::COLLUDERS;
use super::table::{Table, word};
use crate::soak::{Result, insist};

pub(super) fn check(before: &Table, orders: &[Value]) -> Result<bool> {
    let mut after = before.fork();
    orders.iter().for_each(|order| drop(after.send(order)));
    check_blows(&after)?;
    let reports = after.records.iter().flat_map(|record| record.battles()).map(|b| b.report());
    let reports = Vec::from_iter(reports);
    check_renown(before, &after, &reports)?;
    check_goods(before, &after, &reports)?;
    Ok(!after.records.is_empty())
}

fn is_colluder(lord: &Value) -> bool {
    COLLUDERS.contains(&word(lord))
}

/// Follows the men who have struck a victim through every army, village and fort that they join.
fn check_blows(after: &Table) -> Result {
    let mut struck: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for record in json!(after.records).as_array().into_iter().flatten() {
        for logged in record["events"].as_array().into_iter().flatten() {
            let fought = &logged["event"]["battles"]["fought"];
            let (attacker, defender) = (&fought["attacker"], &fought["defender"]);
            if is_colluder(&attacker["lord"][1])
                && !is_colluder(&defender["lord"][1])
                && fought["occasion"] != "skirmish"
            {
                let victims = struck.entry(id(&attacker["body"][0])).or_default();
                insist(victims.insert(id(&defender["body"][0])), || {
                    let [men, victim] = [attacker, defender].map(|side| word(&side["body"][1]));
                    format!("the men of {men} strike {victim} twice in one instant")
                })?;
            } else if let Some((from, to, are_all)) = passage(&logged["event"]) {
                let victims = struck.get(&id(from)).cloned().unwrap_or_default();
                let theirs = struck.entry(id(to)).or_default();
                theirs.retain(|_| !are_all);
                theirs.extend(victims);
            }
        }
    }
    Ok(())
}

/// Where an event moves men from and to, and whether they are then all who are there.
fn passage(event: &Value) -> Option<(&Value, &Value, bool)> {
    let kinds = [
        ("march", "mustered", "home", "army", true),
        ("war", "split", "from", "army", true),
        ("march", "disbanded", "army", "into", false),
        ("forts", "manned", "army", "fort", false),
        ("forts", "withdrawn", "fort", "army", false),
    ];
    kinds.into_iter().find_map(|(subject, kind, from, to, are_all)| {
        let data = event[subject].get(kind)?;
        Some((&data[from], &data[to], are_all))
    })
}

/// An id such as `army/3`, which may be tagged with its kind.
fn id(value: &Value) -> String {
    word(value.as_object().and_then(|tagged| tagged.values().next()).unwrap_or(value)).to_owned()
}

fn check_renown(before: &Table, after: &Table, reports: &[Value]) -> Result {
    let (mut earned, mut match_winners) = (0, BTreeSet::new());
    for report in reports {
        for side in ["attacker", "defender"].map(|side| &report[side]) {
            let renown =
                side["renown"].as_i64().filter(|_| is_colluder(&side["lord"])).unwrap_or(0);
            let is_due = report["occasion"] != "skirmish"
                || (report["moves"].as_u64() > Some(1)
                    && renown > 0
                    && match_winners.insert(word(&side["lord"])));
            earned += if is_due { renown } else { 0 };
        }
    }
    let renown = |table: &Table| -> i64 {
        COLLUDERS.iter().filter_map(|lord| table.get(&["lords", lord, "renown"]).as_i64()).sum()
    };
    let gained = renown(after) - renown(before);
    insist(gained <= earned, || {
        format!("the colluders gain {gained} Renown in one instant, and earn {earned} of it")
    })
}

fn check_goods(before: &Table, after: &Table, reports: &[Value]) -> Result {
    let villages =
        |table: &Table| COLLUDERS.map(|lord| table.names(&["villages"], Some(("lords", lord))));
    // A report has neither the stores of a new village nor the loot that a defender picks up.
    let is_unreported =
        |report: &Value| report["occasion"] == "field" && report["winner"] == "defender";
    if villages(before) != villages(after) || reports.iter().any(is_unreported) {
        return Ok(());
    }
    let prices = before.get(&["rules", "market", "prices"]);
    let worth = |goods: &Value| -> f64 {
        let goods = goods.as_object().into_iter().flatten();
        goods.map(|(good, n)| number(n) * prices[good].as_f64().unwrap_or(1.0)).sum()
    };
    let taken = reports.iter().filter(|report| !is_colluder(&report["defender"]["lord"]));
    let loot: f64 = taken.map(|report| worth(&report["loot"])).sum();
    let gained = wealth(after, &worth) - wealth(before, &worth);
    insist(gained < loot + 0.001, || {
        format!("the colluders gain goods worth {gained} in one instant, and loot {loot} of it")
    })
}

/// All that the colluders hold, or have put by and could get back, at the market's prices.
fn wealth(table: &Table, worth: &dyn Fn(&Value) -> f64) -> f64 {
    let mut sum = 0.0;
    for name in COLLUDERS {
        let lord = table.get(&["lords", name]);
        sum += number(&lord["gold"]);
        sum += each(&lord["carts"]).map(|cart| worth(&cart["goods"])).sum::<f64>();
        let offers = lord["offers_made"].as_object().into_iter().flatten();
        sum += offers.map(|(_, offer)| number(&offer["pay"])).sum::<f64>();
        for army in each(&lord["armies"]) {
            sum += worth(&table.get(&["armies", word(army), "loot"]));
        }
        for village in each(&lord["villages"]) {
            let village = table.get(&["villages", word(village)]);
            sum += worth(&village["stores"]);
            sum += each(&village["jobs"]).map(|job| worth(&job["refund"])).sum::<f64>();
        }
        for played in each(&lord["matches"]) {
            let played = table.get(&["matches", word(played)]);
            if played["attacker"] == name {
                sum += number(&played["stakes"][0]);
            } else if played["status"] == "playing" {
                sum += number(&played["stakes"][1]);
            }
        }
    }
    sum
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(0.0)
}
