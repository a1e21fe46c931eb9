//! Who picks whom.

use holdfast_battle::castle::Thing::{Piece, Soldier};

use super::scene::*;

#[test]
fn the_nearest_is_chosen_and_ties_go_to_the_first_created() {
    let target = |tiles: &[[u8; 2]]| {
        let scene = tiles.iter().fold(scene(), |scene, &at| scene.defender("dummy", at));
        scene.attacker("archer", [5, 5]).led().play_for(1).first_target(Soldier(tiles.len() as u32))
    };
    assert_eq!(target(&[[9, 9], [10, 5]]), Some(Soldier(1)), "5.66 against 5, in a straight line");
    assert_eq!(target(&[[8, 9], [10, 5], [5, 0]]), Some(Soldier(0)));
    assert_eq!(target(&[[5, 0], [10, 5], [8, 9]]), Some(Soldier(0)));
}

#[test]
fn ranges_include_their_limit_and_height_adds_two() {
    let shoots = |scene: Scene, at| {
        let played = scene.defender("archer", [0, 2]).attacker("post", at).play_for(1);
        played.first_target(Soldier(0)).is_some()
    };
    assert!(shoots(scene(), [7, 2]) && !shoots(scene(), [7, 3]));
    let wall = || scene().piece("stone_wall", [0, 2]);
    assert!(shoots(wall(), [9, 2]) && !shoots(wall(), [9, 3]));
}

#[test]
fn nothing_needs_a_line_of_sight() {
    let scene =
        scene().piece("stone_wall", [5, 4]).piece("stone_wall", [4, 5]).defender("dummy", [5, 5]);
    let played = scene.attacker("swordsman", [4, 4]).attacker("archer", [2, 5]).led().play_for(1);
    assert_eq!([1, 2].map(|id| played.first_target(Soldier(id))), [Some(Soldier(0)); 2]);
}

#[test]
fn a_walker_counts_as_on_the_tile_he_left() {
    // His step out of reach ends on tick 11, so the swings of ticks 0, 5 and 10 find him.
    let scene = scene().still("swordsman").defender("swordsman", [2, 9]).attacker("ram", [3, 9]);
    let swings = scene.led().play_for(20).attacks(Soldier(0));
    assert_eq!(swings, [0, 5, 10].map(|tick| (tick, Soldier(1))));
}

#[test]
fn engines_prefer_pieces_that_shoot() {
    let target = |scene: Scene| {
        scene.attacker("catapult", [0, 2]).led().play_for(1).first_target(Soldier(0))
    };
    let wall_at = |x| scene().piece("stone_wall", [x, 2]);
    // The tower's centre is 12.5 away, which counts as 6.3.
    assert_eq!(target(wall_at(7).piece("ballista_tower", [12, 2])), Some(Piece(2)));
    assert_eq!(target(wall_at(6).piece("ballista_tower", [12, 2])), Some(Piece(1)));
    assert_eq!(target(wall_at(7).piece("wooden_tower", [12, 2])), Some(Piece(1)));
    assert_eq!(target(wall_at(6).piece("boiling_oil", [12, 2])), Some(Piece(1)), "a tie");
    assert_eq!(target(wall_at(13)), Some(Piece(1)));
    assert_eq!(target(scene().piece("ballista_tower", [13, 2])), None, "13.5 is out of range");
}

#[test]
fn engines_ignore_the_keep_moats_traps_and_soldiers() {
    for engine in ["ram", "catapult", "trebuchet"] {
        let scene =
            scene().piece("moat", [9, 5]).piece("pitfall", [9, 6]).defender("dummy", [8, 9]);
        let played = scene.attacker(engine, [9, 9]).led().play_for(100);
        assert_eq!((played.path(1), played.attacks(Soldier(1))), (vec![[10, 9], [11, 9]], vec![]));
    }
}
