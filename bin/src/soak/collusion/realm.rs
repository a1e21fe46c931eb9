//! The small realm in which the colluders start, with armies already at their victims' gates.

use holdfast_battle::Dice;
use holdfast_world::{Ruleset, WorldTime};
use serde_json::{Value, json};

use super::{COLLUDERS, Transcript, VICTIMS};
use crate::soak::worlds::{FORCES, TERRAINS};

/// Each lord has one, and the rest are nobody's or hold forts.
const PROVINCES: u64 = 6;

pub(super) fn draw(seed: u64, rules: &Ruleset, dice: &mut Dice) -> Transcript {
    let forces = FORCES.into_iter().filter(|force| *force != "bots" && dice.below(4) > 0);
    let mut world = json!({ "forces": Vec::from_iter(forces) });
    for number in 0..PROVINCES {
        let links = [format!("P{}", (number + 1) % PROVINCES)];
        let mut province = json!({ "terrain": dice.pick(&TERRAINS), "links": links });
        if number > 1 && dice.below(2) == 0 {
            province["roads"] = json!([format!("P{}", dice.below(number - 1))]);
        }
        world["provinces"][format!("P{number}")] = province;
    }
    for (number, lord) in COLLUDERS.into_iter().chain(VICTIMS).enumerate() {
        let (province, is_victim) = (format!("P{number}"), VICTIMS.contains(&lord));
        let protected = if dice.below(5) == 0 { dice.between(1, 20_000_000) } else { 0 };
        world["lords"][lord] =
            json!({ "gold": dice.below(3000), "renown": dice.below(3000), "protected": protected });
        world["provinces"][&province]["owner"] = lord.into();
        let troops = garrison(if is_victim { 6 } else { 40 }, dice);
        world["villages"][format!("V{number}")] = village(lord, &province, troops, dice);
    }
    if dice.below(4) == 0 {
        world["villages"]["Outpost"] = village("ann", "P2", garrison(8, dice), dice);
    }
    for (name, kind) in [("Den", "wolf_den"), ("Camp", "bandit_camp"), ("Mine", "gold_mine")] {
        let province = format!("P{}", dice.below(PROVINCES));
        world["sites"][name] = json!({ "kind": kind, "province": province });
    }
    if dice.below(2) == 0 {
        world["sites"]["Mine"]["holder"] = json!(dice.pick(&["ben", "cat"]));
    }
    for (name, lord, province) in [("Tower", "cat", "P4"), ("Gate", "ben", "P5")] {
        if dice.below(2) == 0 {
            let troops = json!({ "militia": dice.below(12) });
            world["provinces"][province]["owner"] = lord.into();
            world["forts"][name] =
                json!({ "lord": lord, "province": province, "kind": "stockade", "troops": troops });
        }
    }
    let gates = format!("P{}", dice.between(2, PROVINCES - 1));
    for number in 0..dice.between(1, 4) {
        let troops = match dice.below(3) {
            0 => json!({ "captain": 1 }),
            1 => json!({ "ranger": dice.between(1, 12), "warden": 2 }),
            _ => json!({ "militia": dice.between(1, 12), "swordsman": 4, "captain": 3 }),
        };
        world["armies"][format!("A{number}")] =
            json!({ "lord": "ann", "province": gates, "troops": troops });
    }
    Transcript { seed, rules: lean(rules, dice), world, orders: Vec::new(), end: WorldTime::ZERO }
}

fn garrison(most: u64, dice: &mut Dice) -> Value {
    json!({
        "militia": dice.below(most),
        "swordsman": dice.below(most),
        "ranger": dice.below(most),
        "warden": most / 8 + 1, "captain": dice.between(1, most / 3),
        "scout": 2,
    })
}

fn village(lord: &str, province: &str, troops: Value, dice: &mut Dice) -> Value {
    let stores = json!({ "wood": dice.below(2000), "bread": dice.below(200), "iron": 100 });
    json!({
        "lord": lord,
        "province": province,
        "troops": troops,
        "stores": stores,
        "buildings": { "market": 1 },
    })
}

/// Half of all seeds have barren land and short months, so that small armies and garrisons starve,
/// and leave so short that it comes and goes among the other tricks.
fn lean(rules: &Ruleset, dice: &mut Dice) -> Ruleset {
    let baseline = Value::from_iter(TERRAINS.map(|terrain| (terrain, dice.between(1, 4))));
    let lean = json!({
        "supply": { "baseline": baseline },
        "time": { "month": "50m" },
        "leave": { "notice": "40m", "least": "2h", "most": "4h", "between": "1h" },
    });
    let merged = (dice.below(2) == 0).then(|| rules.merged(&lean).ok());
    merged.flatten().unwrap_or_else(|| rules.clone())
}
