//! Rules that remove, replace and derive, wherever rules go; and bots on a drawn map.

use holdfast::world::battles::Setup;
use holdfast::world::{Founding, Game, Ruleset, Span, WorldTime};
use holdfast::{Harness, Value, json};

use crate::binary::{Sandbox, in_repository};

fn merged(overlay: Value) -> Ruleset {
    Ruleset::default().merged(&overlay).unwrap()
}

fn refusal(overlay: Value) -> String {
    Ruleset::default().merged(&overlay).unwrap_err().to_string()
}

fn own_game() -> Value {
    json!({
        "Remove": ["units.Ranger", "cards.war_drums", "units.knight.recruit.needs"],
        "start": { "replace": ["troops"], "troops": { "peasant": 5 } },
        "units": { "ogre": { "like": "ranger", "remove": ["field"], "castle": { "hp": 400 } } },
    })
}

#[track_caller]
fn assert_is_own_game(rules: &Value) {
    assert_eq!(rules["start"]["troops"], json!({ "peasant": 5 }));
    assert!(rules["units"]["ranger"].is_null() && rules["cards"]["war_drums"].is_null());
    assert!(rules["units"]["knight"]["recruit"]["needs"].is_null());
    let ogre = &rules["units"]["ogre"];
    assert_eq!((&ogre["castle"]["hp"], &ogre["castle"]["range"]), (&json!(400), &json!(7)));
    assert!(ogre["field"].is_null());
}

#[test]
fn what_is_removed_stays_removed_when_stored_written_out_or_moved_on() {
    let rules = merged(own_game());
    assert_is_own_game(&rules.to_json());
    let stored: Ruleset = serde_json::from_value(json!(rules)).unwrap();
    assert_eq!(stored.to_json().to_string(), rules.to_json().to_string());
    assert_eq!(merged(rules.changes()), rules);
    assert_eq!(rules.merged(&own_game()).unwrap(), rules);

    let later = rules.merged(&json!({ "edition": 2 })).unwrap();
    assert_is_own_game(&later.to_json());
    assert_eq!(later.to_json()["siege"], Ruleset::latest().to_json()["siege"]);
    for old in [Ruleset::default(), merged(json!({ "cards": { "horn": { "like": "war_drums" } } }))]
    {
        assert_eq!(old.merged(&later.changes_from(&old).unwrap()).unwrap(), later);
    }
}

#[test]
fn a_stored_ruleset_takes_from_its_edition_only_what_it_does_not_list_as_removed() {
    let stored = json!(r#"{"remove":["units.ranger"],"edition":1,"units":{}}"#);
    let units = &serde_json::from_value::<Ruleset>(stored).unwrap().to_json()["units"];
    assert!(units["ranger"].is_null() && units["warden"].is_object());
}

#[test]
fn a_model_is_copied_as_its_file_leaves_it_in_any_order() {
    let units = json!({
        "troll": { "like": "Ogre", "renown": 9 },
        "ogre": { "like": "militia", "replace": ["upkeep"], "upkeep": { "meat": 2 } },
        "militia": { "carry": 77 },
        "knight": { "like": "troll" },
    });
    let units = &merged(json!({ "units": units })).to_json()["units"];
    assert_eq!(units["troll"]["carry"], 77);
    assert_eq!(units["troll"]["upkeep"], json!({ "meat": 2 }));
    assert_eq!(units["knight"], units["troll"]);
}

#[test]
fn a_slip_in_removing_replacing_or_deriving_is_refused() {
    for (overlay, said) in [
        (
            json!({ "remove": ["units.knigt"] }),
            "remove.0: in units, there is no key \"knigt\"; did you mean \"knight\"?",
        ),
        (json!({ "remove": ["units.ram", 5] }), "remove.1: expected"),
        (json!({ "remove": ["time.turn"] }), "time.turn: this key is missing"),
        (json!({ "remove": ["edition"] }), "all rules have an edition"),
        (json!({ "remove": ["layouts.bare_keep"] }), "cannot be removed"),
        (json!({ "replace": ["start.troops"] }), "give start.troops here too"),
        (
            json!({ "units": { "remove": ["ram"], "ram": { "carry": 1 } } }),
            "units.remove.0: units.ram is given here too",
        ),
        (
            json!({ "units": { "a": { "like": "b" }, "b": { "like": "a" } } }),
            "units.a.like: this leads round",
        ),
        (json!({ "units": { "a": { "like": "milita" } } }), "did you mean \"militia\"?"),
        (
            json!({ "research": { "yew_bows": { "units": { "elf": { "attack": 1 } } } } }),
            "research.yew_bows.units.elf",
        ),
        (
            json!({ "research": { "yew_bows": { "production": { "wood": -1 } } } }),
            "research.yew_bows.production.wood",
        ),
    ] {
        let refusal = refusal(overlay);
        assert!(refusal.contains(said), "{refusal}");
    }
}

#[test]
fn all_that_refers_to_a_removed_thing_is_named_where_it_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("base.json", "{\"sites\": {\"wolf_den\": {\n\"raiders\": {\"archer\": 2}}}}");
    sandbox.write(
        "top.toml",
        "extends = 'base.json'\nremove = [\n'units.archer',\n]\nscouting.unit = 'archer'",
    );
    sandbox.run(&["rules", "top.toml"]).fails(
        2,
        &[
            "top.toml:3: remove.0: these still refer to units.archer",
            "base.json:2: sites.wolf_den.raiders.archer",
            "top.toml:5: scouting.unit",
            "the default rules: start.troops.archer",
            "the default rules: sites.old_castle.garrison.archer",
        ],
    );
}

/// The keys that a refusal lists can be removed in their turn, until nothing refers to the thing.
#[test]
fn a_game_without_any_one_of_its_parts_can_be_played() {
    let latest = Ruleset::latest();
    for thing in [
        "units.captain",
        "units.swordsman",
        "goods.bread",
        "buildings.stable",
        "research.siegecraft",
        "sites.wolf_den",
        "fort.kinds.stockade",
    ] {
        let rules = latest.merged(&json!({ "remove": [thing] })).unwrap_or_else(|fault| {
            let listed = fault.message.split_once(": ").unwrap().1.split(", ");
            latest.merged(&json!({ "remove": Vec::from_iter(listed.chain([thing])) })).unwrap()
        });
        let mut log = Vec::new();
        let mut game = Game::found(&Founding::generated(1, rules, 2), &mut log).unwrap();
        while game.step(WorldTime::ZERO + Span::DAY.times(3), &mut log) {}
        assert_eq!(game.world().check_invariants(), Ok(()), "{thing}");
    }
}

#[test]
fn a_world_keeps_its_own_game_through_every_tool() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.json", own_game().to_string());
    for (file, flags) in [("whole.toml", &[][..]), ("changed.toml", &["--changed"])] {
        sandbox.write(file, sandbox.run(&[&["rules", "mine.json"], flags].concat()).ok());
        assert_is_own_game(&sandbox.run(&["rules", file, "--json"]).json());
    }
    let rules_of = |world| sandbox.run(&["state", world, "rules", "--json"]).json();
    sandbox.run(&["init", "own", "--lords", "1", "--seed", "1", "--rules", "mine.json"]).ok();
    assert_is_own_game(&rules_of("own"));
    sandbox.run(&["simulate", "own", "--for", "1h", "--no-bots"]).ok();
    let joined = sandbox.feed(&["send", "own"], r#"{"command":"join","lord":"carol"}"#).json();
    let troops = format!("villages/{}/troops", joined["village"].as_str().unwrap());
    sandbox.run(&["extract", "own", &troops, "--out", "story.toml"]).ok();
    let extracted = sandbox.run(&["rules", "story.toml", "--json"]).json();
    assert_eq!(extracted["start"]["troops"], json!({ "peasant": 5 }));

    sandbox.run(&["init", "plain", "--lords", "1", "--seed", "1"]).ok();
    sandbox.run(&["fork", "plain", "forked", "--at", "now", "--rules", "mine.json"]).ok();
    assert_is_own_game(&rules_of("forked"));
    sandbox.run(&["verify", "forked"]).ok();
}

#[test]
fn a_running_world_cannot_lose_what_it_has() {
    let mut world = Harness::new(
        "provinces.Ash = {}
        lords.ranger = { research = ['yew_bows'] }
        sites.Den = { kind = 'wolf_den', province = 'Ash' }
        [villages.Ashford]
        lord = 'ranger'
        province = 'Ash'
        troops = { highlander = 3 }
        buildings = { dairy = 1 }
        stores = { pearl = 2 }
        [rules.goods]
        pearl.class = 'material'
        amber.class = 'material'",
    );
    let remove = |keys: &[&str]| json!({ "command": "set_rules", "rules": { "remove": keys } });
    for (keys, place) in [
        (&["units.highlander"][..], "Ashford"),
        (&["units.highlander.castle"], "Ashford"),
        (&["research.yew_bows"], "ranger"),
        (&["buildings.dairy", "bots.steward.buildings.dairy"], "Ashford"),
        (&["goods.pearl"], "Ashford"),
        (&["sites.wolf_den"], "Den"),
        (&["sites.wolf_den.layout"], "Den"),
    ] {
        let refusal = world.try_send(remove(keys)).refusal().unwrap().to_string();
        assert!(refusal.contains(keys[0]) && refusal.contains(place), "{refusal}");
    }
    world.send(json!({ "by": "ranger", "command": "dismiss", "village": "Ashford", "troops": { "highlander": 3 } }));
    world.send(remove(&["units.highlander", "units.ranger", "goods.amber"]));
    world.wait("1d").expect(
        "rules/units",
        json!({ "count": Ruleset::default().to_json()["units"].as_object().unwrap().len() - 2 }),
    );
}

#[test]
fn bots_take_a_drawn_maps_seats_and_play() {
    let (sandbox, isle) = (Sandbox::new(), in_repository("docs/examples/isle.toml"));
    sandbox.run(&["init", "full", "--from", &isle, "--lords", "10"]).fails(2, &["room for 9"]);
    let founded = sandbox.run(&["init", "dice", "--from", &isle, "--lords", "1", "--json"]).json();
    assert_ne!(founded["seed"], 1, "players could foresee the dice");
    sandbox.run(&["init", "isle", "--from", &isle, "--lords", "3", "--seed", "1"]).ok();
    sandbox.feed(&["send", "isle"], r#"{"command":"join","lord":"carol"}"#).ok();
    sandbox.run(&["simulate", "isle", "--for", "6h"]).ok();
    let villages = sandbox.run(&["state", "isle", "villages", "--json"]).json();
    assert_eq!(villages["Westray Keep"]["lord"], "carol");
    for seat in ["Northey Keep", "Easterby Keep", "Southwold Keep"] {
        let log = sandbox.run(&["log", "isle", "--json"]).ok();
        assert!(log.contains(&format!("\"by\":{}", villages[seat]["lord"])), "{seat} is idle");
    }
    sandbox.run(&["verify", "isle"]).ok();
}

#[test]
fn without_seats_bots_are_spread_as_far_as_the_map_allows() {
    let world = Harness::new(
        "bots = 2
        lords.alice = {}
        villages.Ashford = { lord = 'alice', province = 'A' }
        [provinces]
        A.links = ['B']
        B.links = ['C']
        C.links = ['D']
        D.links = ['E']
        E.links = ['Sound']
        Sound.terrain = 'sea'
        Rock = {}",
    );
    let villages = world.get("villages");
    let mut names = Vec::from_iter(villages.as_object().unwrap().keys());
    names.sort();
    assert_eq!(names, ["Ashford", "C Keep", "E Keep"]);
    world.expect("lords/alice/bot", false);
}

#[test]
fn research_on_a_designers_unit_counts_at_a_castle_and_is_stored_with_the_battle() {
    let mut world = Harness::new(
        "provinces.Ash = {}
        lords = { alice = { research = ['clubs'] }, bob = {} }
        [villages]
        Ashford = { lord = 'alice', province = 'Ash', troops = { ogre = 1, captain = 1 } }
        Bobton = { lord = 'bob', province = 'Ash', troops = { ogre = 1 } }
        [rules]
        units.ogre = { like = 'militia', castle = { hp = 100, attack = 10, armour = 0 } }
        units.captain.castle.attack = 0
        research.clubs = { study.time = '1d', units.ogre = { attack = 1.5, defence = 0.5 } }",
    );
    let troops = json!({ "ogre": 1, "captain": 1 });
    world.send(json!({ "by": "alice", "command": "raid", "from": "Ashford", "target": "Bobton", "troops": troops }));
    let battle = world.records().iter().flat_map(|record| record.battles()).next().unwrap();
    let written = Setup::read(&json!(battle.setup())).unwrap();
    assert_eq!(written, battle.setup());
    let replay = json!(written.replay(world.world().rules(), battle.seed()).unwrap());
    let soldiers = replay["soldiers"].as_array().unwrap();
    let hers =
        soldiers.iter().position(|it| it["unit"] == "ogre" && it["side"] == "attacker").unwrap();
    assert_eq!((&soldiers[0]["hp"], &soldiers[hers]["hp"]), (&json!(100), &json!(150)));
    // Four blows of 25 fell his.
    let is_hers = |event: &&Value| event[1]["swing"]["soldier"] == hers;
    assert_eq!(replay["events"].as_array().unwrap().iter().filter(is_hers).count(), 4);
}
