//! Seasons under the latest rules: the war must neither die out nor be won by one simple idea.
//!
//! These are short, to fit in CI. docs/rules/bots.md has the commands for whole seasons.

use std::collections::BTreeMap;

use holdfast_world::battles::Engine;
use holdfast_world::{Founding, Game, Record, Ruleset, Span};
use serde_json::{Value, json};

use crate::conqueror::{Conqueror, LORD, entries, get};

/// A world of bots after some days, and what was done in it.
struct Season {
    game: Game,
    /// The orders that bots gave and that were accepted.
    orders: Vec<Value>,
    refused: usize,
    /// The battles fought between lords, and those won by the attacker, by occasion.
    battles: BTreeMap<String, [u64; 2]>,
}

impl Season {
    fn play(rules: Ruleset, bots: u32, days: u64, player: Option<&Conqueror>) -> Season {
        let (mut log, numbers) = (Vec::new(), rules.to_json());
        let mut game = Game::found(&Founding::generated(1, rules, bots), &mut log).unwrap();
        if player.is_some() {
            Conqueror::join(&mut game, &mut log);
        }
        let mut season = Season { game, orders: Vec::new(), refused: 0, battles: BTreeMap::new() };
        for _ in 0..days * 12 {
            if let Some(player) = player {
                player.play(&mut season.game, &numbers, &mut log);
            }
            season.game.advance(season.game.now() + Span::HOUR.times(2), &mut log);
            log.drain(..).for_each(|record| season.count(&record));
        }
        season.game.world().check_invariants().unwrap();
        season
    }

    fn count(&mut self, record: &Record) {
        if let Some((Ok(order), reply)) = record.order().zip(record.reply())
            && order.by().is_some_and(|lord| lord.as_str() != LORD)
        {
            self.orders.extend(reply.is_ok().then(|| order.to_json()));
            self.refused += usize::from(!reply.is_ok());
        }
        for report in record.battles().map(|battle| battle.report()) {
            if ["attacker", "defender"].iter().all(|side| !report[side]["lord"].is_null()) {
                let occasion = report["occasion"].as_str().unwrap().into();
                let [fought, won] = self.battles.entry(occasion).or_default();
                *fought += 1;
                *won += u64::from(report["winner"] == "attacker");
            }
        }
    }

    /// Whether a bot gave such an order with something at `pointer` in it, or with just `value`.
    fn has_ordered(&self, command: &str, pointer: &str, value: Option<&str>) -> bool {
        let given = self.orders.iter().filter(|order| order["command"] == command);
        let mut found = given.filter_map(|order| order.pointer(pointer));
        found.any(|found| value.is_none_or(|value| found == value))
    }

    fn villages_by_lord(&self) -> BTreeMap<String, usize> {
        let lords = get(&self.game, "lords");
        let held = |lord: &Value| lord["villages"].as_array().unwrap().len();
        entries(&lords).map(|(name, lord)| (name.clone(), held(lord))).collect()
    }
}

/// The script holds its share of the villages on day 18, against 30 bots.
fn against_a_conqueror(rules: Ruleset, unit: &str) -> (Season, usize, usize) {
    let player = Conqueror { unit: unit.into(), host: 800 };
    let season = Season::play(rules, 30, 18, Some(&player));
    let held = season.villages_by_lord();
    (season, held[LORD], held.values().sum())
}

#[test]
fn thirty_bots_hold_off_a_one_unit_script_and_keep_a_war_going() {
    let (season, held, all) = against_a_conqueror(Ruleset::latest(), "militia");
    assert!(held * 4 <= all, "the script holds {held} villages of {all}");
    assert!(all <= 2 * 31, "31 villages have become {all}");

    let most = season.villages_by_lord().into_values().max().unwrap();
    assert!(most > 2 && most * 3 < all, "the leader holds {most} villages of {all}");
    for engine in Engine::ALL {
        assert!(season.game.world().battles_by(*engine) > 0, "no {} battle", engine.name());
    }
    let [fought, won] = season.battles["relief"];
    assert!(won * 2 > fought, "{won} of {fought} reliefs were won");
    assert!(season.has_ordered("place", "/pieces/0/kind", Some("moat")));
    assert!(season.has_ordered("cart", "/goods", None));
    assert!(season.has_ordered("join_house", "/house", None));
    assert!(season.refused * 50 < season.orders.len(), "{} were refused", season.refused);
}

/// Without this, a script too feeble to beat anyone would pass the test above.
#[test]
fn the_same_script_overruns_the_bots_of_edition_1() {
    let player = Conqueror { unit: "militia".into(), host: 800 };
    let held = Season::play(Ruleset::default(), 8, 12, Some(&player)).villages_by_lord();
    assert!(held[LORD] * 4 > held.values().sum(), "{held:?}");
}

#[test]
fn bots_take_up_new_content_that_is_worth_its_price_and_no_other() {
    let mut unit = Ruleset::latest().to_json()["units"]["swordsman"].clone();
    let mut with_hp = |hp: u32| {
        unit["castle"]["hp"] = hp.into();
        unit["recruit"]["needs"] = json!(if hp > 100 { &["pen"][..] } else { &[] });
        unit.clone()
    };
    let price = json!({ "cost": { "gold": 100 }, "time": "1h" });
    let changes = json!({
        "remove": ["units.knight", "buildings.cottages", "research.levy_drill"],
        "units": { "ogre": with_hp(900), "weakling": with_hp(10) },
        "buildings": {
            "pen": { "build": { "time": "1h", "needs": ["taming"] } },
            "mint": { "build": price, "produces": { "gold": 900 } },
            "folly": { "build": price },
        },
        "research": {
            "taming": { "study": price },
            "coinage": { "study": price, "production": { "gold": 0.2 } },
            "whittling": { "study": price, "units": { "weakling": { "attack": 0.5 } } },
        },
    });
    let season = Season::play(Ruleset::latest().merged(&changes).unwrap(), 3, 8, None);
    let built = |kind| season.has_ordered("build", "/building", Some(kind));
    let studied = |topic| season.has_ordered("research", "/topic", Some(topic));
    let raised = |unit| season.has_ordered("recruit", &format!("/troops/{unit}"), None);
    assert_eq!(["pen", "mint", "folly"].map(built), [true, true, false]);
    assert_eq!(["taming", "coinage", "whittling"].map(studied), [true, true, false]);
    assert_eq!(["ogre", "weakling"].map(raised), [true, false]);
}

#[test]
fn only_the_operator_sees_a_style_and_a_style_changes_play() {
    let idle = json!({ "steward": { "army_share": 0, "officers": 0, "scouts": 0 } });
    let styles = json!({ "bots": { "replace": ["styles"], "styles": { "idle": idle } } });
    let season = Season::play(Ruleset::latest().merged(&styles).unwrap(), 2, 1, None);
    assert!(season.has_ordered("build", "/building", None));
    assert!(!season.has_ordered("recruit", "/troops", None));

    let (world, name) = (season.game.world(), season.villages_by_lord().pop_first().unwrap().0);
    let path = format!("lords/{name}/style");
    assert_eq!(get(&season.game, &path), "idle");
    let lord = world.renown().next().map(|(lord, _)| lord);
    assert!(world.view(season.game.now()).seen_by(lord).get(&path.parse().unwrap()).is_err());
}

#[test]
fn a_fault_in_a_style_is_named() {
    let fault = |style: Value| {
        Ruleset::latest()
            .merged(&json!({ "bots": { "styles": { "odd": style } } }))
            .unwrap_err()
            .key
    };
    assert_eq!(fault(json!({ "war_chance": 2 })), "bots.styles.odd.war_chance");
    assert_eq!(fault(json!({ "every": "1h" })), "bots.styles.odd.every");
    let troops = json!({ "steward": { "troops": { "ogre": 1 } } });
    assert_eq!(fault(troops), "bots.styles.odd.steward.troops.ogre");
}
