//! The clock, attack values, armour, shots and breaking walls.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::castle::Thing::{Piece, Soldier};
use holdfast_battle::castle::*;

use super::scene::*;

#[test]
fn attack_times_are_rounded_to_ticks() {
    let table = [
        ("wolf", 4),
        ("peasant", 5),
        ("swordsman", 5),
        ("pikeman", 6),
        ("archer", 6),
        ("outlaw", 6),
        ("crossbowman", 12),
        ("ram", 16),
        ("catapult", 24),
        ("trebuchet", 40),
    ];
    for (unit, ticks) in table {
        let scene =
            scene().barrier("stone_wall", 7).defender("dummy", [5, 9]).attacker(unit, [6, 9]);
        assert_eq!(scene.led().play_for(41).attacks(Soldier(1))[1].0, ticks, "{unit}");
    }
}

/// What one blow or shot of an attacker's takes from the defender beside him.
fn one_hit(scene: Scene, unit: &str, victim: &str) -> f64 {
    let scene = scene.rule(EVERY_SHOT_HITS).defender(victim, [5, 9]).attacker(unit, [4, 9]);
    scene.led().play_for(2).hp_lost(0)
}

#[test]
fn each_attack_bonus_helps_its_own_soldiers() {
    let attacks = [
        ("peasant", 5.0, "peasant_attack"),
        ("archer", 14.0, "archer_attack"),
        ("crossbowman", 34.0, "archer_attack"),
        ("outlaw", 12.0, "archer_attack"),
        ("swordsman", 20.0, "swordsman_attack"),
        ("knight", 32.0, "cavalry_attack"),
        ("militia", 11.0, ""),
    ];
    for (unit, attack, own) in attacks {
        let mut others = scene();
        for bonus in Bonus::all().map(Bonus::name) {
            others = others.bonus(Defender, bonus, if bonus == "all_armour" { 0.0 } else { 1.0 });
            if bonus != own && bonus != "all_attack" {
                others = others.bonus(Attacker, bonus, 1.0);
            }
        }
        assert_eq!(one_hit(others, unit, "dummy"), attack, "{unit}");
        let boosted = scene().bonus(Attacker, "all_attack", 0.25);
        // Bonuses multiply: 1.25 x 1.5 = 1.875.
        let (boosted, factor) = if own.is_empty() {
            (boosted, 1.25)
        } else {
            (boosted.bonus(Attacker, own, 0.5), 1.875)
        };
        assert_eq!(one_hit(boosted, unit, "dummy"), attack * factor, "{unit}");
    }
}

#[test]
fn the_tower_bonus_is_for_bowmen_on_a_piece() {
    let hit = |unit, at| {
        let scene = scene().rule(EVERY_SHOT_HITS).bonus(Defender, "tower_archer_attack", 0.5);
        let scene = scene.piece("stone_wall", [5, 9]).defender(unit, at).attacker("post", [4, 9]);
        scene.play_for(2).hp_lost(1)
    };
    assert_eq!(
        [hit("archer", [5, 9]), hit("archer", [5, 8]), hit("swordsman", [5, 9])],
        [21.0, 14.0, 20.0]
    );
}

#[test]
fn pikes_and_bolts_hurt_some_roles_more() {
    assert_eq!(one_hit(scene(), "pikeman", "knight"), 17.5); // 14 x 2.5 x 0.5
    assert_eq!(one_hit(scene(), "pikeman", "swordsman"), 8.4); // 14 x 0.6
    assert_eq!(one_hit(scene(), "crossbowman", "knight"), 27.2); // 34 x 1.6 x 0.5
    assert_eq!(one_hit(scene(), "crossbowman", "captain"), 24.31); // 34 x 1.3 x 0.55
}

#[test]
fn armour_bonuses_add_up_to_their_caps() {
    let hit = |victim, pike, all| {
        let scene =
            scene().bonus(Defender, "pikeman_defence", pike).bonus(Defender, "all_armour", all);
        one_hit(scene, "swordsman", victim)
    };
    assert_eq!(hit("pikeman", 0.1, 0.0), 9.0); // 20 x (1 - 0.55)
    assert_eq!(hit("swordsman", 0.1, 0.0), 12.0); // 20 x (1 - 0.4)
    assert_eq!(hit("pikeman", 0.9, 0.0), 3.0); // capped at 0.85
    assert_eq!(hit("pikeman", 0.9, 0.02), 2.6); // 0.85 + 0.02
    assert_eq!(hit("swordsman", 0.0, 0.9), 2.0); // capped at 0.9
    assert_eq!(hit("swordsman", 0.0, -0.9), 20.0); // never under 0
}

#[test]
fn any_piece_gives_cover_from_arrows_and_keeps_melee_away() {
    for piece in ["stone_wall", "wooden_tower", "stone_gatehouse"] {
        assert_eq!(one_hit(scene().piece(piece, [5, 9]), "archer", "swordsman"), 5.04); // 14 x 0.6 x 0.6
        assert_eq!(one_hit(scene().piece(piece, [5, 9]), "knight", "swordsman"), 0.0);
    }
}

#[test]
fn shots_fly_for_their_distance() {
    // round(distance / speed / 0.25), and at least 1.
    let table = [
        ("crossbowman", 8, 2), // 8 / 15 x 4 = 2.13
        ("archer", 7, 2),      // 2.33
        ("archer", 5, 2),      // 1.67
        ("archer", 4, 1),      // 1.33
        ("archer", 1, 1),      // 0.33
        ("catapult", 5, 3),    // 5 / 8 x 4 = 2.5, and halves round up
        ("trebuchet", 8, 5),   // 8 / 7 x 4 = 4.57
    ];
    for (unit, distance, flight) in table {
        let hurt_after = |ticks| {
            let scene = scene().rule(EVERY_SHOT_HITS).piece("stone_wall", [distance, 9]);
            let scene = scene.defender("dummy", [distance, 9]).attacker(unit, [0, 9]).led();
            scene.play_for(ticks).hp_lost(0) > 0.0
        };
        assert_eq!(
            [hurt_after(flight), hurt_after(flight + 1)],
            [false, true],
            "{unit} at {distance}"
        );
    }
}

#[test]
fn shots_hit_as_often_as_listed_and_misses_scatter_evenly() {
    let wall =
        |scene: Scene| scene.piece("stone_wall", [5, 9]).hp(1_000_000).defender("dummy", [5, 9]);
    let table = [
        (scene().defender("dummy", [5, 9]).attacker("archer", [2, 9]), 0.85),
        (wall(scene()).attacker("archer", [2, 9]), 0.65),
        (wall(scene()).attacker("catapult", [2, 9]), 0.8),
        (scene().piece("ballista_tower", [2, 9]).attacker("dummy", [5, 9]), 0.85),
    ];
    for (scene, chance) in table {
        let every_tick = "units.archer.castle.seconds = 0.25
            units.catapult.castle = { seconds = 0.25, attack = 1 }
            pieces.ballista_tower.attack = { seconds = 0.25, damage = 1 }";
        let played = scene.rule(every_tick).led().play();
        let misses = played.0.events.iter().filter_map(|(_, event)| match event {
            Event::Shot { miss, .. } => *miss,
            _ => None,
        });
        let offsets: Vec<f64> =
            misses.flat_map(|at| [at.0.to_f64() - 5.0, at.1.to_f64() - 9.0]).collect();
        // Of 2400 shots, three standard deviations are under 0.03.
        assert!((1.0 - offsets.len() as f64 / 2.0 / 2400.0 - chance).abs() < 0.03, "{chance}");
        assert!(offsets.iter().all(|offset| offset.abs() <= 1.2));
        for third in [-1.2..-0.4, -0.4..0.4, 0.4..1.2] {
            let inside = offsets.iter().filter(|offset| third.contains(*offset)).count();
            assert!((inside as f64 / offsets.len() as f64 - 1.0 / 3.0).abs() < 0.06);
        }
    }
}

#[test]
fn a_hit_follows_its_target_and_outlives_the_bowman() {
    // The arrow needs 7 / 0.5 x 4 = 56 ticks. The knight rides up and kills him in 18 + 5.
    let scene = scene().rule(EVERY_SHOT_HITS).rule("castle.projectiles.arrow = 0.5");
    let scene = scene.rule("units.archer.castle.seconds = 100").defender("knight", [7, 2]);
    let played = scene.attacker("archer", [0, 2]).led().play_for(57);
    assert_eq!(played.when(|event| matches!(event, Event::Death { soldier: 1, .. })), [23]);
    assert_eq!(played.hp_lost(0), 7.0);
}

#[test]
fn a_shot_at_the_dead_does_nothing() {
    // Three bolts of 34 at a peasant of 40: the second kills, in firing order.
    let scene = scene().rule(EVERY_SHOT_HITS).defender("peasant", [5, 9]).defender("dummy", [5, 9]);
    let played = scene.troops(Attacker, "crossbowman", 3, Some([2, 9])).led().play_for(5);
    assert_eq!(
        played.when(|event| event == Event::Death { soldier: 0, cause: Cause::Soldier(3) }),
        [1]
    );
    assert_eq!((played.0.outcome.defender.lost, played.hp_lost(1)), (1, 0.0));
}

#[test]
fn breaking_a_stone_wall_of_805() {
    // The blows, and the ticks from first to last.
    let table = [
        ("swordsman", 0.0, 41, 200), // 805 / 20 = 40.25; 50 s
        ("ram", 0.0, 3, 32),         // 805 / 330 = 2.44
        ("ram", 0.3, 2, 16),         // 805 / 429
        ("catapult", 0.0, 3, 48),    // 805 / 270
        ("trebuchet", 0.0, 2, 40),   // 805 / 800
        ("trebuchet", 0.3, 1, 0),    // 805 / 1040
        ("pikeman", 0.0, 72, 426),   // 805 / 11.2 = 71.9
    ];
    for (unit, bonus, blows, ticks) in table {
        let scene = scene().rule(EVERY_SHOT_HITS).bonus(Defender, "wall_strength", 0.15);
        let scene = scene.bonus(Attacker, "catapult_damage", bonus).barrier("stone_wall", 7);
        let mut attacks = scene.attacker(unit, [6, 9]).led().play_for(500).attacks(Soldier(0));
        attacks.retain(|&(_, target)| target == Piece(10));
        assert_eq!((attacks.len(), attacks.last().unwrap().0), (blows, ticks), "{unit}");
    }
}

#[test]
fn siege_splash_is_half_the_attack_with_armour_and_without_cover() {
    let splash = |unit, odds| {
        let scene = scene().rule(odds).rule("castle.combat.scatter = 0").still("swordsman");
        let scene = scene.piece("stone_wall", [5, 2]).hp(9000).defender("swordsman", [5, 2]);
        let scene =
            scene.defender("dummy", [6, 2]).defender("dummy", [6, 3]).defender("dummy", [7, 2]);
        let played = scene.attacker("dummy", [4, 2]).attacker(unit, [0, 2]).led().play_for(4);
        ([0, 1, 2, 3, 4].map(|soldier| played.hp_lost(soldier)), played.0.outcome.damage)
    };
    // The attackers' own dummy takes only the swordsman's one swing of 20.
    let wall = |hp| vec![PieceDamage { piece: 1, hp }];
    assert_eq!(
        splash("catapult", EVERY_SHOT_HITS),
        ([27.0, 45.0, 0.0, 0.0, 20.0], wall(9000 - 270))
    );
    assert_eq!(
        splash("trebuchet", EVERY_SHOT_HITS),
        ([60.0, 100.0, 100.0, 0.0, 20.0], wall(9000 - 800))
    );
    assert_eq!(splash("catapult", EVERY_SHOT_MISSES), ([27.0, 45.0, 0.0, 0.0, 20.0], vec![]));
}

#[test]
fn a_stone_splashes_where_a_piece_has_already_fallen() {
    let scene = scene().rule(EVERY_SHOT_HITS).piece("palisade", [5, 2]).defender("dummy", [6, 2]);
    let played = scene.troops(Attacker, "catapult", 2, Some([0, 2])).led().play_for(4);
    assert_eq!(played.when(|event| event == Event::PieceFell { piece: 1 }), [3]);
    assert_eq!(played.hp_lost(0), 90.0);
}

#[test]
fn a_falling_piece_kills_only_its_garrison() {
    // The dummy mans the gate. The knight rides into it on tick 3 and fights from there.
    let scene = scene()
        .pieces("stone_gatehouse", [7, 0], [7, 15])
        .hp(400)
        .pieces("stone_wall", [7, 18], [9, 19])
        .hp(9000);
    let scene =
        scene.defender("dummy", [8, 10]).defender("knight", [10, 10]).attacker("ram", [6, 10]);
    let played = scene.led().play_for(18);
    assert_eq!(played.path(1), [[9, 10], [8, 10], [7, 10]]);
    assert_eq!(
        played.when(|event| event == Event::Death { soldier: 0, cause: Cause::Fall(4) }),
        [16]
    );
    assert_eq!(played.hp_lost(1), 0.0);
}

#[test]
fn pieces_are_written_back_without_wall_strength() {
    let after_a_blow = |stored, unit, strength| {
        let scene =
            scene().bonus(Defender, "wall_strength", strength).barrier("stone_wall", 7).hp(stored);
        let played = scene.attacker(unit, [6, 9]).led().play_for(1);
        let ReplayPiece { hp, max_hp, .. } = played.0.pieces[10];
        assert_eq!(played.0.outcome.damage.len(), 1);
        (hp.to_f64(), max_hp.to_f64(), played.0.outcome.damage[0].hp)
    };
    assert_eq!(after_a_blow(700, "ram", 0.15), (805.0, 805.0, 413)); // 475 / 1.15 = 413.04
    assert_eq!(after_a_blow(100, "peasant", 0.0), (100.0, 700.0, 98)); // 97.5
    assert_eq!(after_a_blow(0, "peasant", 2.0), (3.0, 2100.0, 1)); // 0.5 / 3, but it stands
    assert_eq!(after_a_blow(20, "swordsman", 0.0), (20.0, 700.0, 0));
}
