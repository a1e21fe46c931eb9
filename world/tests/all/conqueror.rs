//! A player with one idea: farm, recruit one unit, and besiege the nearest village.

use holdfast_world::{Game, Order, Record};
use serde_json::{Value, json};

pub const LORD: &str = "conqueror";

pub struct Conqueror {
    pub unit: String,
    /// It marches from a village that has this much gold's worth of its unit.
    pub host: u64,
}

/// What the operator sees at `path`. The script reads only its own affairs and what is public.
pub fn get(game: &Game, path: &str) -> Value {
    game.world().view(game.now()).get(&path.parse().unwrap()).unwrap()
}

pub fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().unwrap().iter()
}

fn each(game: &Game, collection: &str, key: &str) -> Vec<(String, Value)> {
    let names = game.world().view(game.now()).keys(&collection.parse().unwrap()).unwrap();
    let entry = |name| (get(game, &format!("{collection}/{name}/{key}")), name);
    names.into_iter().map(entry).map(|(value, name)| (name, value)).collect()
}

fn send(game: &mut Game, log: &mut Vec<Record>, mut order: Value) -> bool {
    order["by"] = LORD.into();
    game.send(&Order::from_json(order).unwrap(), log).is_ok()
}

impl Conqueror {
    pub fn join(game: &mut Game, log: &mut Vec<Record>) {
        let order = Order::from_json(json!({ "command": "join", "lord": LORD })).unwrap();
        assert!(game.send(&order, log).is_ok());
    }

    /// Takes one turn. `rules` are the world's.
    pub fn play(&self, game: &mut Game, rules: &Value, log: &mut Vec<Record>) {
        let villages = get(game, &format!("lords/{LORD}/villages"));
        let villages = villages.as_array().unwrap();
        if villages.is_empty() {
            send(game, log, json!({ "command": "resettle" }));
        }
        let recruit = &rules["units"][&self.unit]["recruit"];
        let price = entries(&recruit["cost"]).map(|(good, amount)| {
            amount.as_u64().unwrap()
                * rules["market"]["prices"][good].as_f64().unwrap_or(1.0) as u64
        });
        let price: u64 = price.sum();
        for village in villages.iter().map(|name| name.as_str().unwrap()) {
            self.manage(game, log, village, recruit, price);
            self.march(game, log, village, price);
        }
    }

    fn manage(
        &self,
        game: &mut Game,
        log: &mut Vec<Record>,
        village: &str,
        recruit: &Value,
        price: u64,
    ) {
        let read = |game: &Game, key: &str| get(game, &format!("villages/{village}/{key}"));
        let jobs = read(game, "jobs");
        let is_idle = |queue| jobs.as_array().unwrap().iter().all(|job| job["queue"] != queue);
        let bread = read(game, "rates/bread").as_i64().unwrap();
        if is_idle("building") {
            let needs = recruit["needs"].as_array().into_iter().flatten().filter_map(Value::as_str);
            let wanted = needs.chain((bread < 100).then_some("farm")).chain(["cottages"]);
            for building in wanted {
                let order = json!({ "command": "build", "village": village, "building": building });
                if send(game, log, order) {
                    break;
                }
            }
        }
        if is_idle("training") {
            let gold = get(game, &format!("lords/{LORD}/gold")).as_u64().unwrap();
            let troops = match read(game, "troops/captain").as_u64().unwrap() {
                0 | 1 => json!({ "captain": 1 }),
                _ if bread > 0 => {
                    json!({ &self.unit: (gold.saturating_sub(100) / price).min(120) })
                }
                _ => return,
            };
            send(game, log, json!({ "command": "recruit", "village": village, "troops": troops }));
        }
    }

    fn march(&self, game: &mut Game, log: &mut Vec<Record>, from: &str, price: u64) {
        let troops = get(game, &format!("villages/{from}/troops"));
        if troops[&self.unit].as_u64().unwrap_or(0) * price < self.host {
            return;
        }
        let place = |village: &str| {
            let province = get(game, &format!("villages/{village}/province"));
            let province = province.as_str().unwrap();
            ["x", "y"]
                .map(|axis| get(game, &format!("provinces/{province}/{axis}")).as_i64().unwrap())
        };
        let [x, y] = place(from);
        let mut targets = each(game, "villages", "lord");
        targets.retain(|(_, lord)| lord != LORD);
        targets.sort_by_cached_key(|(village, _)| {
            let [across, down] = place(village);
            (across - x).pow(2) + (down - y).pow(2)
        });
        // The nearest may be protected.
        targets.iter().take(4).any(|(target, _)| {
            let order = json!({
                "command": "siege", "from": from, "target": target, "troops": troops,
                "goal": "capture",
            });
            send(game, log, order)
        });
    }
}
