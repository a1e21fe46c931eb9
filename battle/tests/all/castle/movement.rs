//! The keep field, steps, chasing, the front and capture.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::castle::Thing::{Piece, Soldier};
use holdfast_battle::castle::*;

use super::scene::*;

/// Checks the keep field's value at `[3, 9]` to a twentieth. A commander goes in only if the front
/// is no farther than `near`, which makes him a gauge.
#[track_caller]
fn assert_value(castle: impl Fn() -> Scene, value: f64) {
    let goes_in = |near| {
        let scene = castle().rule(&format!("castle.front = {{ near = {near}, margin = 1000 }}"));
        !scene
            .attacker("captain", [0, 9])
            .attacker("peasant", [3, 9])
            .play_for(1)
            .path(0)
            .is_empty()
    };
    assert_eq!([goes_in(value - 0.05), goes_in(value + 0.05)], [false, true]);
}

#[test]
fn what_tiles_cost_to_enter() {
    // The goal is 8 tiles east: 7 of open ground and this one.
    let table = [
        ("pitfall", "moat_slow", 0.0, 1.0),
        ("ditch", "moat_slow", 0.5, 2.0),
        ("shallow_moat", "moat_slow", 0.0, 4.0),
        ("shallow_moat", "moat_slow", 0.5, 6.0),
        ("moat", "moat_slow", 0.0, 6.0),
        ("moat", "moat_slow", 0.5, 9.0),
        ("palisade", "wall_strength", 0.0, 7.0),
        ("stone_wall", "wall_strength", 0.0, 15.7),
        ("stone_wall", "wall_strength", 0.6, 22.7),
    ];
    for (piece, bonus, level, cost) in table {
        assert_value(|| scene().bonus(Defender, bonus, level).barrier(piece, 7), 7.0 + cost);
    }
}

#[test]
fn a_deep_piece_is_paid_for_tile_by_tile() {
    for (piece, cost) in [("stone_gatehouse", 54.0), ("great_tower", 4.0 + 3500.0 / 60.0)] {
        let line = || {
            scene().pieces(piece, [6, 0], [6, 15]).pieces("stone_wall", [6, 18], [8, 19]).hp(99_000)
        };
        assert_value(line, 5.0 + 3.0 * cost);
    }
}

#[test]
fn step_times() {
    let table = [
        ("swordsman", "pitfall", 0.0, [3, 9], 7),
        ("knight", "pitfall", 0.0, [3, 9], 3),
        ("knight", "pitfall", 0.0, [4, 0], 4), // diagonally: 1.414 / 1.36 x 4 = 4.16
        ("peasant", "moat", 0.0, [3, 9], 13),  // 4 / (0.87 x 0.35) = 13.1
        ("peasant", "moat", 0.5, [3, 9], 20),  // x 1.5 = 19.7
        ("swordsman", "ditch", 0.5, [3, 9], 12), // 4 / (0.56 x 0.6) = 11.9
    ];
    for (unit, ground, slow, from, ticks) in table {
        let scene =
            scene().bonus(Defender, "moat_slow", slow).barrier(ground, 4).attacker(unit, from);
        assert_eq!(scene.led().play_for(1).steps(0)[0].2, ticks, "{unit} onto {ground}");
    }
}

#[test]
fn ties_go_to_straight_steps_from_the_north_clockwise() {
    // To the corner [11, 7] from [7, 5] is two straight steps and two diagonal, in any order.
    let played = scene().attacker("knight", [7, 5]).led().play_for(40);
    assert_eq!(played.path(0), [[8, 5], [9, 5], [10, 6], [11, 7]]);
    // Either way round these three walls is the same, and no corner is cut.
    let walled = scene().pieces("stone_wall", [7, 8], [7, 10]).attacker("knight", [6, 9]);
    assert_eq!(walled.led().play_for(40).path(0)[..4], [[6, 8], [6, 7], [7, 7], [8, 7]]);
}

#[test]
fn an_attacker_lines_up_square_to_a_wall() {
    // Diagonally into the wall costs 1.41, against 2 by way of a tile beside it.
    let cheap = "castle.path = { piece_cost = 0.9, hp_per_cost = 1000 }";
    let corner =
        || scene().rule(cheap).piece("palisade", [8, 4]).hp(50).attacker("swordsman", [7, 3]).led();
    let played = corner().play_for(1);
    assert_eq!((played.path(0), played.attacks(Soldier(0))), (vec![[8, 3]], vec![]));
    let moated = corner().piece("moat", [8, 3]).piece("moat", [7, 4]).play_for(1);
    assert_eq!(moated.attacks(Soldier(0)), [(0, Piece(1))]);
}

#[test]
fn damage_counts_only_once_something_gives_way() {
    // A stone from tick 0 leaves the wall at [7, 5] with 430 hp on tick 1, which saves 4.5. The
    // archer at [6, 7] would go the 2 steps to it, but the field is not rebuilt until the peasant has
    // filled his tile, on tick 11.
    let scene =
        scene().rule(EVERY_SHOT_HITS).barrier("stone_wall", 7).piece("shallow_moat", [0, 19]);
    let scene =
        scene.attacker("archer", [6, 7]).attacker("catapult", [6, 5]).attacker("peasant", [0, 19]);
    assert_eq!(scene.led().play_for(13).steps(0), [(12, [6, 6], 5)]);
}

#[test]
fn bowmen_and_engines_wait_at_a_wall() {
    let scene = scene().rule("units.catapult.castle.range = 0.5").barrier("palisade", 7);
    let played = scene
        .attacker("archer", [6, 9])
        .attacker("catapult", [6, 9])
        .attacker("post", [0, 0])
        .play();
    assert_eq!([played.attacks(Soldier(0)), played.attacks(Soldier(1))], [[], []]);
    assert_eq!((played.0.outcome.ending, played.0.outcome.ticks), (Ending::TimeUp, 2400));
}

#[test]
fn aggro_ranges() {
    for (unit, steps) in [("captain", 2), ("swordsman", 5), ("peasant", 5), ("knight", 5)] {
        let first_step = |gap: u8| {
            let scene = scene().rule("castle.front.near = 1000").defender("dummy", [7 - gap, 9]);
            scene.attacker(unit, [7, 9]).led().play_for(1).path(1)
        };
        assert_eq!([first_step(steps), first_step(steps + 1)], [[[6, 9]], [[8, 9]]], "{unit}");
    }
    for unit in ["swordsman", "archer", "captain"] {
        let path = |x| scene().defender(unit, [x, 2]).attacker("post", [0, 2]).play_for(1).path(0);
        assert_eq!((path(9), path(10)), (vec![[8, 2]], vec![]), "{unit}");
    }
}

#[test]
fn attackers_do_not_chase_onto_walls_or_over_moats() {
    let first_step = |scene: Scene| {
        scene.defender("dummy", [3, 9]).attacker("knight", [7, 9]).led().play_for(1).path(1)
    };
    assert_eq!(first_step(scene().barrier("shallow_moat", 5)), [[6, 9]]);
    assert_eq!(first_step(scene().barrier("moat", 5)), [[8, 9]]);
    assert_eq!(first_step(scene().piece("stone_wall", [3, 9])), [[8, 9]]);
}

#[test]
fn chase_fields_are_rebuilt_on_even_ticks() {
    // The captain's first step brings him within 9. It ends on tick 6, after that tick's rebuild.
    let scene = scene().defender("swordsman", [10, 9]).attacker("captain", [0, 9]);
    assert_eq!(scene.play_for(9).steps(0), [(8, [9, 9], 7)]);
}

#[test]
fn defenders_go_out_through_their_gate_and_home_again() {
    let scene = scene().pieces("stone_wall", [5, 0], [5, 7]).pieces("stone_wall", [5, 11], [5, 19]);
    let scene = scene.piece("stone_gatehouse", [5, 8]).still("peasant").defender("knight", [8, 11]);
    let path = scene
        .attacker("peasant", [3, 9])
        .attacker("post", [0, 0])
        .rule("castle.chase.defenders = 5")
        .play_for(60)
        .path(0);
    assert_eq!(path[..4], [[7, 11], [6, 10], [5, 10], [4, 10]]);
    assert_eq!(path[4..], [[5, 10], [6, 10], [7, 10], [8, 11]]);
}

#[test]
fn defenders_on_pieces_and_defending_engines_stay_put() {
    let scene = scene().piece("stone_wall", [5, 9]).defender("swordsman", [5, 9]);
    let scene =
        scene.defender("catapult", [3, 9]).defender("ram", [3, 9]).attacker("dummy", [2, 9]);
    assert_eq!(scene.led().play_for(40).0.events.len(), 2, "only the attackers' first steps");
}

#[test]
fn commanders_keep_behind_the_front() {
    // On row 9 a tile's value is 11 - x.
    let holds = |troops: &[u8], x| {
        let scene = scene().attacker("captain", [x, 9]).attacker("ram", [10, 9]);
        let scene = troops.iter().fold(scene, |scene, &x| scene.attacker("archer", [x, 9]));
        scene.play_for(1).path(0).is_empty()
    };
    assert!(!holds(&[], 3), "with no troops the front is 0");
    assert!(!holds(&[5], 3), "a front of 6 is near enough");
    assert!(holds(&[4], 0), "11 is within 7 + 4");
    assert!(holds(&[4], 8), "he waits, too, when he is ahead");
    // Of three the front is index 0, and of four index floor(1.2) = 1.
    assert!(!holds(&[9, 2, 2], 3));
    assert!(holds(&[9, 2, 2, 2], 3));
    let far_behind = scene().attacker("captain", [0, 6]).attacker("archer", [4, 9]);
    assert_eq!(far_behind.play_for(1).path(0).len(), 1, "11.4 is over 7 + 4");
}

#[test]
fn a_wall_against_the_keep_takes_its_goal_tile_for_good() {
    assert_eq!(scene().led().play_for(1).0.goal.len(), 20);
    let scene =
        scene().rule(EVERY_SHOT_HITS).piece("palisade", [11, 9]).attacker("catapult", [9, 9]);
    let played = scene.attacker("captain", [3, 9]).play();
    assert_eq!((played.0.goal.len(), played.0.outcome.pieces_destroyed), (19, 1));
    assert_eq!(played.path(1).last(), Some(&[11, 8]));
}

#[test]
fn fighting_keeps_the_hold_and_walking_loses_it() {
    let ticks = |x| {
        let scene = scene().rule("units.dummy.castle.hp = 100").defender("dummy", [x, 9]);
        scene.attacker("captain", [11, 9]).play().0.outcome.ticks
    };
    assert_eq!(ticks(10), 20);
    // A step out (6), five swings of 22 (25), a step back (6) and the hold.
    assert_eq!(ticks(9), 57);
}

#[test]
fn the_first_commander_created_takes_the_keep() {
    let played = scene().troops(Attacker, "captain", 2, Some([11, 9])).play();
    assert_eq!(played.0.events, [(19, Event::KeepTaken { soldier: 0 })]);
}

#[test]
fn endings() {
    let ending = |scene: Scene, ticks| {
        let Outcome { ending, ticks, .. } = scene.play_for(ticks).0.outcome;
        (ending, ticks)
    };
    let at_the_keep = || scene().attacker("captain", [11, 9]);
    assert_eq!(ending(at_the_keep(), 20), (Ending::KeepTaken, 20));
    assert_eq!(ending(at_the_keep(), 19), (Ending::TimeUp, 19));
    let doomed = || at_the_keep().rule("units.captain.castle.hp = 1").defender("knight", [10, 9]);
    assert_eq!(ending(doomed(), 1), (Ending::WipedOut, 1));
    assert_eq!(ending(doomed().attacker("ram", [0, 0]), 1), (Ending::CommandersFell, 1));
    assert_eq!(ending(doomed().led(), 1), (Ending::TimeUp, 1));
    assert_eq!(ending(scene().troops(Attacker, "captain", 0, None), 9), (Ending::NoCommander, 0));
}
