//! Bad set-ups and rules, the largest good ones, and replays.

use holdfast_battle::Fixed;
use holdfast_battle::Side::{self, Attacker, Defender};
use holdfast_battle::castle::*;

use super::cases::{case, rules_with};
use super::scene::*;

#[test]
fn a_bad_set_up_is_refused_with_its_key() {
    let edit = |change: fn(&mut Setup)| {
        let mut scene = scene();
        change(&mut scene.setup);
        scene
    };
    let walled_in =
        scene().pieces("palisade", [11, 7], [16, 7]).pieces("palisade", [11, 12], [16, 12]);
    let walled_in =
        walled_in.pieces("palisade", [11, 8], [11, 11]).pieces("palisade", [16, 8], [16, 11]);
    let table = [
        (edit(|setup| setup.size = 0), "size: 0 is out of range"),
        (edit(|setup| setup.size = u32::MAX), "size: 4294967295 is out of range"),
        (edit(|setup| setup.pieces.clear()), "pieces: there is no keep"),
        (scene().piece("keep", [0, 0]), "pieces: there is more than one keep"),
        (walled_in, "pieces: the keep is walled in"),
        (
            scene().piece("palisad", [0, 0]),
            r#"pieces.1.kind: there is no piece "palisad"; did you mean "palisade"?"#,
        ),
        (scene().piece("palisade", [255, 0]), "pieces.1.at: [255, 0] is off the grid"),
        (
            scene().piece("great_tower", [18, 0]),
            "pieces.1.at: the great tower at [18, 0] is 3 tiles wide",
        ),
        (scene().piece("moat", [13, 9]), "pieces.1.at: the moat at [13, 9] overlaps the keep"),
        (scene().pieces("moat", [5, 5], [4, 5]), "pieces.1.to: [4, 5] is north or west"),
        (scene().piece("palisade", [0, 0]).hp(u32::MAX), "pieces.1.hp: 4294967295 is out of range"),
        (
            scene().attacker("dragon", [0, 0]),
            r#"attacker.troops.0.unit: there is no castle unit "dragon""#,
        ),
        (scene().defender("archer", [20, 0]), "defender.troops.0.at: [20, 0] is off the grid"),
        (scene().troops(Attacker, "ram", u64::MAX, None), "attacker.troops.0.count: "),
        (
            edit(|setup| setup.attacker.troops = vec![Troops::new("ram", 1); 10_001]),
            "attacker.troops: 10001 entries",
        ),
        (
            edit(|setup| setup.defender.bonuses[Bonus::MoatSlow] = -Fixed::ONE),
            "defender.bonuses.moat_slow: -1 is out",
        ),
    ];
    for (scene, expected) in table {
        let refusal = fight(&scene.rules(), &scene.setup, 1).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

#[test]
fn bad_rules_are_refused_with_their_key() {
    let changes = [
        "castle.clock.tick_seconds = 0",
        "castle.clock.limit_seconds = 100000",
        "castle.deployment.per_tile = 0",
        "castle.deployment.rows = []",
        "castle.path.hp_per_cost = 0",
        "castle.path.moat_speed = 0",
        "castle.hit_chance.siege = 1.5",
        "castle.projectiles.arrow = 0",
        "castle.swordsmen = ['nobody']",
        "units.knight.castle.speed = 0",
        "units.knight.castle.hp = -5",
        "units.knight.castle.range = 3",
        "units.archer.castle.projectile = 'dart'",
        "pieces.moat.size = 2",
        "pieces.palisade.hp = 0",
        "pieces.boiling_oil.attack.seconds = 0",
        "layouts.wolf_den.size = 65",
    ];
    for change in changes {
        assert_eq!(rules_with([change]).unwrap_err().key, change.split(' ').next().unwrap());
    }
}

#[test]
fn a_player_may_deploy_only_in_the_zone() {
    let rules = rules_with([""]).unwrap();
    let at =
        |x| check_deployment(&rules, 32, &[Troops::new("ram", 1).at(Tile::new(x, 16))]).is_ok();
    assert_eq!([3, 4, 27, 28].map(at), [true, false, false, true]);
}

#[test]
fn the_largest_armies_on_the_largest_grid_fight_to_an_end() {
    let mut scene = scene().rule("castle.deployment.depth = 4");
    scene.setup.size = MAX_SIZE;
    for unit in ["archer", "swordsman", "catapult"].iter().cycle().take(MAX_GROUPS - 1) {
        scene =
            scene.troops(Defender, unit, MAX_COUNT, None).troops(Attacker, unit, MAX_COUNT, None);
    }
    let scene = scene.troops(Attacker, "captain", MAX_COUNT, None);
    let Replay { soldiers, outcome, .. } = replay(&scene.rules(), &scene.setup, 1).unwrap();
    // Defenders fill all but the keep, and captains the whole zone: 64 x 64 - 56 x 56 tiles.
    let captains = soldiers.iter().filter(|soldier| soldier.role == Role::Commander).count();
    assert_eq!((soldiers.len() - captains, captains), (3 * (4096 - 16), 3 * 960));
    assert_ne!(outcome.ending, Ending::TimeUp);
}

#[test]
fn the_largest_numbers_do_not_overflow() {
    let rules = "castle.path = { piece_cost = 1000, moat_cost = 1000, hp_per_cost = 1000, moat_speed = 1000 }
        castle.clock = { tick_seconds = 1000, limit_seconds = 100000 }
        castle.combat = { siege_splash = 1000, height_range = 100, scatter = 100 }
        castle.fire = { shot_share = 1000, shot_seconds = 100000 }
        pieces.boiling_oil.attack = { damage = 1000000, range = 100 }
        units.archer.castle = { attack = 1000000, range = 100, vs_role = { siege = 1000 } }
        units.post.castle.armour = 1
        units.catapult.castle = { attack = 1000000, armour = 1, speed = 1000, splash = 100, range = 100, vs_structures = 1000, vs_role = { ranged = 1000 } }";
    let mut scene = scene().rule(rules).rule("castle.combat.armour_cap = 1");
    scene.setup.size = MAX_SIZE;
    for (side, bonus) in
        Side::BOTH.into_iter().flat_map(|side| Bonus::all().map(move |bonus| (side, bonus)))
    {
        scene = scene.bonus(side, bonus.name(), 100.0);
    }
    let scene = scene.pieces("stone_wall", [17, 0], [40, 63]).hp(1_000_000).pieces(
        "moat",
        [41, 0],
        [62, 63],
    );
    let scene = scene
        .piece("boiling_oil", [0, 0])
        .defender("archer", [12, 8])
        .attacker("catapult", [63, 63]);
    let outcome = scene.attacker("post", [63, 0]).play().0.outcome;
    assert_eq!((outcome.ending, outcome.ticks), (Ending::TimeUp, 100));
    assert!(outcome.pieces_destroyed > 50);
}

#[test]
fn a_keep_in_the_corner_of_the_smallest_grid() {
    let mut scene =
        scene().troops(Defender, "archer", 1, None).troops(Attacker, "marshal", 1, None);
    (scene.setup.size, scene.setup.pieces[0].at) = (5, Tile::new(0, 0));
    let played = scene.play();
    assert_eq!((played.starts(), played.0.outcome.ticks), (vec![[4, 0], [4, 0]], 20));
}

#[test]
fn a_replay_depends_on_its_seed_alone_and_survives_storage() {
    let (rules, setup) = (rules_with([""]).unwrap(), case("bench-small"));
    let [first, again, other] = [1, 1, 2].map(|seed| replay(&rules, &setup, seed).unwrap());
    assert!(first == again && first.events != other.events);
    assert!(first == bincode::deserialize(&bincode::serialize(&first).unwrap()).unwrap());
    assert!(first == serde_json::from_str(&serde_json::to_string(&first).unwrap()).unwrap());
}

#[test]
fn the_report_tells_losses_causes_and_turning_points() {
    // Militia step every 5 ticks, so the pits spring on ticks 10 and 15; the keep falls on tick 49.
    let report =
        replay(&rules_with([""]).unwrap(), &case("traps-spring-once"), 1).unwrap().report();
    let lines = [
        "The attacker wins after 0:12 (50 ticks): the keep was taken.",
        "The attacker lost 1 of 3 on the field.",
        "  killed by: killing_pit 1",
        "Destroyed: killing_pit 2",
        " 0:02  the killing_pit at [5, 9] springs",
        " 0:03  first blood: the attacker's militia is killed by killing_pit",
        " 0:12  the captain takes the keep",
    ];
    for line in lines {
        assert!(report.lines().any(|told| told == line), "{line}\n{report}");
    }
}
