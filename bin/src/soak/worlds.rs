//! The world that a seed starts from.

use holdfast_battle::Dice;
use holdfast_world::{Founding, Ruleset};
use serde_json::{Map, Value, json};

use super::orders::Lore;

pub(super) const TERRAINS: [&str; 8] =
    ["plains", "plains", "plains", "forest", "highlands", "swamp", "waste", "cave"];
pub(super) const FORCES: [&str; 10] = [
    "production",
    "upkeep",
    "supply",
    "weather",
    "raiders",
    "realm_events",
    "regrowth",
    "protection",
    "leaders",
    "bots",
];

/// A generated world of bots, or else a cramped one in which well-armed lords must meet.
pub(super) fn founding(seed: u64, rules: &Ruleset, dice: &mut Dice) -> Founding {
    // With short turns and months, more happens in the few days that a seed lasts.
    let quick = json!({ "time": { "turn": "7m", "month": "50m" } });
    let quickened = (dice.below(2) == 0).then(|| rules.merged(&quick).ok());
    let rules = quickened.flatten().unwrap_or_else(|| rules.clone());
    if dice.below(3) == 0 {
        return Founding::generated(seed, rules, dice.between(1, 3) as u32);
    }
    let lore = Lore::of(&rules);
    let (provinces, lords) = (dice.between(2, 6), dice.between(2, 4));
    let forces: Vec<_> = FORCES.into_iter().filter(|_| dice.below(2) == 0).collect();
    let mut world = json!({ "forces": forces });
    for number in 0..provinces {
        let mut province = json!({ "terrain": dice.pick(&TERRAINS), "snow": dice.below(8) == 0 });
        for _ in 0..number.min(2) {
            let border = ["links", "roads", "rivers"][dice.below(3) as usize];
            province[border] = json!([format!("P{}", dice.below(number))]);
        }
        world["provinces"][format!("P{number}")] = province;
    }
    for number in 0..lords + dice.below(3) {
        let (lord, province) =
            (format!("lord{}", number % lords), format!("P{}", dice.below(provinces)));
        let mut troops = some_of(lore.keys("units"), 4, 40, dice);
        troops["captain"] = dice.between(1, 4).into();
        world["lords"][&lord] = json!({ "gold": dice.below(50_000), "renown": dice.below(3000) });
        world["provinces"][&province]["owner"] = lord.as_str().into();
        world["villages"][format!("V{number}")] = json!({
            "lord": lord, "province": province, "troops": troops,
            "stores": some_of(lore.keys("goods"), 12, 9000, dice),
        });
        if dice.below(2) == 0 {
            let village = &mut world["villages"][format!("V{number}")];
            village["companies"] =
                json!([{ "unit": "swordsman", "men": 30, "xp": dice.below(60) }]);
            village["buildings"] = json!({ "market": 1 });
        }
    }
    for number in 0..dice.below(4) {
        let (kind, province) =
            (dice.pick(lore.keys("sites")), format!("P{}", dice.below(provinces)));
        world["sites"][format!("S{number}")] = json!({ "kind": kind, "province": province });
    }
    if dice.below(2) == 0 {
        let (kind, troops) = (dice.pick(lore.keys("kinds")), json!({ "archer": dice.below(20) }));
        world["forts"]["F0"] =
            json!({ "lord": "lord0", "province": "P1", "kind": kind, "troops": troops });
    }
    Founding::stated(seed, rules, &world)
}

/// Up to `kinds` of `keys`, with up to `most` of each.
fn some_of(keys: &[String], kinds: u64, most: u64, dice: &mut Dice) -> Value {
    let amounts =
        (0..kinds).filter_map(|_| Some((dice.pick(keys)?.clone(), dice.between(1, most).into())));
    amounts.collect::<Map<_, _>>().into()
}
