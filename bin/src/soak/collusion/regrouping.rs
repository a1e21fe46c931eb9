//! Splitting and merging never make anything happen sooner.
//!
//! Each army is hurried in every way, on copies of the world from before and after the regrouping.

use holdfast_world::{Path, Span};
use serde_json::{Value, json};

use super::table::{Table, word};
use crate::soak::{Result, insist};

/// How soon an army can do something, in any measure by which less is sooner, if it can at all.
type Haste = fn(Table, &Army) -> Option<u64>;

/// With each, whether it waits for the last of the men. A province is taken by the first.
const HASTES: [(&str, Haste, bool); 5] = [
    ("assaults", assault, true),
    ("raids", raid, true),
    ("makes a forced march", forced_march, true),
    ("digs in", dig_in, true),
    ("takes its province", occupy, false),
];

struct Army<'a> {
    lord: &'a Value,
    name: &'a str,
    province: &'a str,
}

impl Army<'_> {
    fn order(&self, command: &str, mut fields: Value) -> Value {
        fields["by"] = self.lord.clone();
        fields["command"] = command.into();
        fields["army"] = self.name.into();
        fields
    }

    /// The first place in its province against which the order would be accepted.
    fn against(&self, table: &Table, command: &str, fields: &Value) -> Option<Value> {
        let places = table.names(&["villages", "sites"], Some(("provinces", self.province)));
        let mut orders = places.into_iter().map(|place| {
            let mut order = self.order(command, fields.clone());
            order["target"] = place.into();
            order
        });
        orders.find(|order| table.preview(order)["ok"] == true)
    }
}

pub(super) fn check(before: &Table, order: &Value) -> Result<bool> {
    let mut after = before.fork();
    if after.send(order)["ok"] != true || after.has_fought() {
        return Ok(false);
    }
    let (first, is_merge) = (word(&order["army"]), order["command"] == "merge");
    let province = before.get(&["armies", first, "province"]);
    let mut new = after.names(&["armies"], None);
    let old = if is_merge { vec![first, word(&order["into"])] } else { vec![first] };
    let others = before.names(&["armies"], None);
    new.retain(|name| old.contains(&name.as_str()) || !others.contains(name));
    let army = |name| Army { lord: &order["by"], name, province: word(&province) };
    for (does, haste, waits_for_all) in HASTES {
        let apart = old.iter().filter_map(|name| haste(before.fork(), &army(*name)));
        let Some(due) = (if waits_for_all { apart.max() } else { apart.min() }) else { continue };
        for name in &new {
            insist(haste(after.fork(), &army(name.as_str())).is_none_or(|now| now >= due), || {
                format!("{name} {does} sooner for the {}", word(&order["command"]))
            })?;
        }
    }
    let lost_before: u64 = old.iter().map(|name| morale_lost(before, name)).sum();
    let lost_after: u64 = new.iter().map(|name| morale_lost(&after, name)).sum();
    let are_all_out =
        men(before, old.iter().copied()) == men(&after, new.iter().map(String::as_str));
    insist(!are_all_out || lost_after >= lost_before, || {
        format!("the men of {first} get their morale back sooner")
    })?;
    Ok(true)
}

/// Gives an order, if it is carried out with no battle on the way.
fn peacefully(table: &mut Table, order: &Value) -> Option<()> {
    let reply = table.send(order);
    (reply["ok"] == true && reply["disobeyed"].is_null() && !table.has_fought()).then_some(())
}

fn assault(mut table: Table, army: &Army) -> Option<u64> {
    if table.get(&["armies", army.name, "errand"]) != "siege" {
        let siege = army.against(&table, "siege", &json!({ "hold": true }))?;
        peacefully(&mut table, &siege)?;
    }
    table.preview(&army.order("assault", json!({})))["done"].as_u64()
}

fn raid(mut table: Table, army: &Army) -> Option<u64> {
    let raid = army.against(&table, "raid", &json!({}))?;
    if peacefully(&mut table, &raid).is_some() {
        return Some(1);
    }
    let mut battles = table.records.iter().flat_map(|record| record.battles());
    battles.any(|battle| battle.report()["occasion"] == "raid").then_some(0)
}

fn forced_march(mut table: Table, army: &Army) -> Option<u64> {
    let next = table.get(&["provinces", army.province, "links", "0"]);
    peacefully(&mut table, &army.order("march", json!({ "to": next })))?;
    let reply = table.preview(&army.order("forced_march", json!({})));
    (reply["ok"] == true).then_some(0).or((reply["code"] == "too_soon").then_some(1))
}

/// The levels that it lacks, summed over the quarters of the next turn.
fn dig_in(table: Table, army: &Army) -> Option<u64> {
    let quarter = Span::from_millis(table.rule("time/turn").millis() / 4);
    let path = Path::from_iter(["armies", army.name, "fortification"]);
    let level = |quarters| {
        let view = table.game.world().view(table.game.now() + quarter.times(quarters));
        Some(u64::from(u32::MAX) - view.get(&path).ok()?.as_u64()?)
    };
    (0..4).map(level).sum()
}

fn occupy(mut table: Table, army: &Army) -> Option<u64> {
    let owner = |table: &Table| table.get(&["provinces", army.province, "owner"]);
    let was = owner(&table);
    peacefully(&mut table, &army.order("march", json!({ "to": army.province })))?;
    if owner(&table) != was {
        return Some(table.game.now().millis());
    }
    table.get(&["armies", army.name, "takes_province"]).as_u64()
}

fn morale_lost(table: &Table, army: &str) -> u64 {
    let companies = table.get(&["armies", army, "companies"]);
    let lost = |company: &Value| Some(company["men"].as_u64()? * company["morale_lost"].as_u64()?);
    companies.as_array().into_iter().flatten().filter_map(lost).sum()
}

fn men<'a>(table: &Table, armies: impl Iterator<Item = &'a str>) -> u64 {
    armies.filter_map(|army| table.get(&["armies", army, "men"]).as_u64()).sum()
}
