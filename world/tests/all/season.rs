//! A season of bots: the war must neither die out nor run away.
//!
//! These are slow, so they are ignored. They print their figures:
//! `cargo test --release -p holdfast-world --test all season -- --ignored --nocapture`.
//! `SEASON_SEED` picks another world, and `SEASON_RULES` a TOML file to merge over the rules.

use std::collections::BTreeMap;

use holdfast_world::battles::Engine;
use holdfast_world::{Founding, Game, Record, Ruleset, Span, WorldTime};
use serde_json::Value;

const DAYS: u64 = 90;
const STRETCH: u64 = 10;

/// What ten days came to. The world is looked over at the end of each day.
#[derive(Default)]
struct Stretch {
    battles: Vec<u64>,
    largest_side: u64,
    largest_garrison: u64,
    median_garrison: u64,
    villages: u64,
    most_held: u64,
    landless: u64,
    median_gold: u64,
    /// In hundredths of its room.
    fullest_store: u64,
}

/// What the whole season came to, counted by name.
#[derive(Default)]
struct Tallies {
    orders: BTreeMap<&'static str, u64>,
    refusals: BTreeMap<String, u64>,
    /// Battles fought and won by the attacker, by occasion.
    occasions: BTreeMap<String, [u64; 2]>,
    records: u64,
}

#[expect(
    clippy::disallowed_methods,
    reason = "it picks the world to play, and decides nothing in it"
)]
fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

fn rules() -> Ruleset {
    let Some(file) = setting("SEASON_RULES") else { return Ruleset::default() };
    let overlay = toml::from_str(&std::fs::read_to_string(file).unwrap()).unwrap();
    Ruleset::default().merged(&overlay).unwrap()
}

fn numbers(table: &Value) -> impl Iterator<Item = u64> {
    table.as_object().into_iter().flat_map(|table| table.values()).filter_map(Value::as_u64)
}

fn median(mut values: Vec<u64>) -> u64 {
    values.sort_unstable();
    values[values.len() / 2]
}

impl Stretch {
    fn look_over(&mut self, game: &Game) {
        let view = game.world().view(game.now());
        let [villages, lords] = ["villages", "lords"].map(|all| view.get(&all.parse().unwrap()));
        let (villages, lords) = (villages.unwrap(), lords.unwrap());
        let (villages, lords) = (villages.as_object().unwrap(), lords.as_object().unwrap());
        let garrisons: Vec<u64> = villages.values().map(|v| numbers(&v["troops"]).sum()).collect();
        for village in villages.values() {
            for (good, held) in village["stores"].as_object().unwrap() {
                let fill = held.as_u64().unwrap() * 100 / village["room"][good].as_u64().unwrap();
                self.fullest_store = self.fullest_store.max(fill);
            }
        }
        let held = lords.values().map(|lord| lord["villages"].as_array().unwrap().len() as u64);
        self.landless = held.clone().filter(|held| *held == 0).count() as u64;
        self.most_held = held.fold(self.most_held, u64::max);
        self.villages = villages.len() as u64;
        self.largest_garrison = garrisons.iter().copied().fold(self.largest_garrison, u64::max);
        self.median_garrison = median(garrisons);
        self.median_gold = median(lords.values().filter_map(|l| l["gold"].as_u64()).collect());
    }
}

impl Tallies {
    fn count(&mut self, record: &Record, stretch: &mut Stretch) {
        self.records += 1;
        if let Some((Ok(order), reply)) = record.order().zip(record.reply()) {
            let command = order.command().name();
            *self.orders.entry(command).or_default() += 1;
            if let Some(refusal) = reply.refusal() {
                *self.refusals.entry(format!("{command} {}", refusal.code())).or_default() += 1;
            }
        }
        for report in record.battles().map(|battle| battle.report()) {
            let sides = ["attacker", "defender"].map(|side| &report[side]);
            let men = sides.map(|side| numbers(&side["troops"]).sum());
            stretch.largest_side = men.into_iter().fold(stretch.largest_side, u64::max);
            let [by, on] = sides.map(|side| if side["lord"].is_null() { "wild" } else { "lord" });
            let occasion = format!("{} {by}-{on}", report["occasion"].as_str().unwrap());
            let [fought, won] = self.occasions.entry(occasion).or_default();
            *fought += 1;
            *won += u64::from(report["winner"] == "attacker");
        }
    }
}

fn play(lords: u32) -> (Vec<Stretch>, Tallies) {
    let seed = setting("SEASON_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut log, mut tallies, mut stretches) = (Vec::new(), Tallies::default(), Vec::new());
    let mut game = Game::found(&Founding::generated(seed, rules(), lords), &mut log).unwrap();
    let battles = |game: &Game| Engine::ALL.iter().map(|e| game.world().battles_by(*e)).collect();
    for first_day in (0..DAYS).step_by(STRETCH as usize) {
        let (mut stretch, before): (_, Vec<u64>) = (Stretch::default(), battles(&game));
        for day in first_day + 1..=first_day + STRETCH {
            game.advance(WorldTime::ZERO + Span::DAY.times(day), &mut log);
            log.drain(..).for_each(|record| tallies.count(&record, &mut stretch));
            stretch.look_over(&game);
        }
        game.world().check_invariants().unwrap();
        stretch.battles = battles(&game).iter().zip(before).map(|(now, was)| now - was).collect();
        stretches.push(stretch);
    }
    (stretches, tallies)
}

fn print(lords: u32, stretches: &[Stretch], tallies: &Tallies) {
    let engines: Vec<_> = Engine::ALL.iter().map(|engine| engine.name()).collect();
    println!("\n{lords} bots, {} records; battles are {engines:?}", tallies.records);
    for (s, day) in stretches.iter().zip((STRETCH..).step_by(STRETCH as usize)) {
        println!(
            "to day {day}: battles {:?}, most held {} of {}, {} landless, fullest store {}%, \
             largest side {}, garrison median {} largest {}, median gold {}",
            s.battles,
            s.most_held,
            s.villages,
            s.landless,
            s.fullest_store,
            s.largest_side,
            s.median_garrison,
            s.largest_garrison,
            s.median_gold,
        );
    }
    println!("battles, and those won by the attacker: {:?}", tallies.occasions);
    println!("orders: {:?}\nrefused: {:?}", tallies.orders, tallies.refusals);
}

fn check(lords: u32) {
    let (stretches, tallies) = play(lords);
    print(lords, &stretches, &tallies);
    let last = stretches.last().unwrap();
    assert!(last.battles.len() == 4 && !last.battles.contains(&0), "an engine has fallen silent");
    for stretch in &stretches {
        assert!(stretch.fullest_store < 100, "a store has filled up");
        assert!(stretch.most_held * 3 <= stretch.villages, "one lord is running away with it");
        assert!(stretch.largest_side < 1000, "armies have grown too large");
    }
    let [orders, refused] = [tallies.orders.values().sum::<u64>(), tallies.refusals.values().sum()];
    assert!(refused * 50 < orders, "{refused} of {orders} orders were refused");
}

#[test]
#[ignore = "slow without --release"]
fn sixty_bots_keep_a_war_going() {
    check(60);
}

#[test]
#[ignore = "slow without --release"]
fn two_hundred_bots_keep_a_war_going() {
    check(200);
}
