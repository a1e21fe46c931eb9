//! Where everyone starts.

use holdfast_battle::Side::{self, Attacker, Defender};
use holdfast_battle::castle::*;

use super::scene::*;

/// With the default deployment zone.
fn field() -> Scene {
    scene().rule("castle.deployment.depth = 4")
}

fn army(troops: &[(&str, u64)]) -> Scene {
    troops.iter().fold(field(), |scene, &(unit, men)| scene.troops(Attacker, unit, men, None))
}

/// Each run of like soldiers on one tile.
fn stacks(scene: Scene) -> Vec<(String, [u8; 2], usize)> {
    let soldiers = scene.play_for(1).0.soldiers;
    let runs = soldiers.chunk_by(|one, other| (&one.unit, one.at) == (&other.unit, other.at));
    runs.map(|run| (run[0].unit.to_string(), run[0].at.into(), run.len())).collect()
}

#[track_caller]
fn assert_stacks(scene: Scene, expected: &[(&str, [u8; 2], usize)]) {
    let expected: Vec<_> =
        expected.iter().map(|&(unit, at, men)| (unit.to_string(), at, men)).collect();
    assert_eq!(stacks(scene), expected);
}

#[test]
fn a_group_spreads_three_to_a_tile_in_rings_from_the_north_west() {
    let scene = field().piece("palisade", [5, 4]).piece("moat", [4, 5]).piece("ditch", [6, 4]);
    assert_stacks(
        scene.troops(Defender, "militia", 11, Some([5, 5])),
        &[
            ("militia", [5, 5], 3),
            ("militia", [4, 4], 3),
            ("militia", [6, 4], 3),
            ("militia", [6, 5], 2),
        ],
    );
}

#[test]
fn a_piece_takes_its_slots_of_those_who_may_man_it() {
    let scene = field().defender("knight", [12, 8]).troops(Defender, "archer", 5, Some([13, 9]));
    let soldiers = scene.troops(Defender, "pikeman", 4, Some([12, 8])).play_for(1).0.soldiers;
    let places: Vec<([u8; 2], _)> =
        soldiers.iter().map(|soldier| (soldier.at.into(), soldier.on)).collect();
    let (ground, keep) = (([11, 7], None), |at| (at, Some(0)));
    assert_eq!(
        places,
        [vec![ground], vec![keep([13, 9]); 5], vec![keep([12, 8]); 3], vec![ground]].concat()
    );
}

#[test]
fn those_at_home_come_last_and_muster_by_the_keep() {
    let scene = field().troops(Defender, "archer", 4, None).defender("pikeman", [2, 2]);
    assert_stacks(scene, &[("pikeman", [2, 2], 1), ("archer", [11, 7], 3), ("archer", [10, 6], 1)]);
}

#[test]
fn attackers_keep_to_the_zone_and_count_their_own_three() {
    let scene = field().troops(Defender, "militia", 3, Some([3, 8]));
    assert_stacks(
        scene.troops(Attacker, "knight", 4, Some([4, 9])),
        &[("militia", [3, 8], 3), ("knight", [3, 8], 3), ("knight", [3, 9], 1)],
    );
}

#[test]
fn the_default_formation() {
    let troops = [
        ("swordsman", 4),
        ("captain", 1),
        ("ram", 1),
        ("archer", 2),
        ("swordsman", 3),
        ("knight", 1),
        ("catapult", 1),
    ];
    // Group i of n stands at (20 + 3 x (2i - n + 1)) / 2: 10; 8 and 11; 7, 10 and 13.
    assert_stacks(
        army(&troops).attacker("peasant", [19, 0]),
        &[
            ("peasant", [19, 0], 1),
            ("catapult", [0, 8], 1),
            ("ram", [0, 11], 1),
            ("archer", [1, 10], 2),
            ("captain", [2, 10], 1),
            ("knight", [3, 7], 1),
            ("swordsman", [3, 10], 3),
            ("swordsman", [2, 9], 3),
            ("swordsman", [3, 13], 1),
        ],
    );
}

#[test]
fn the_formation_faces_home() {
    let table = [
        ((-5, 4), [2, 10]),
        ((5, 5), [17, 10]),
        ((-5, -5), [2, 10]),
        ((1, -2), [10, 2]),
        ((0, 9), [10, 17]),
    ];
    for ((dx, dy), tile) in table {
        let mut scene = army(&[("captain", 1)]);
        scene.setup.attacker.from = Edge::facing(dx, dy);
        assert_eq!(scene.play_for(1).starts(), [tile]);
    }
}

#[test]
fn a_long_row_goes_in_centred_batches() {
    // ceil(20 / 3) = 7 to a batch.
    let along = [1, 4, 7, 10, 13, 16, 19, 8, 11];
    assert_eq!(army(&[("ram", 9)]).play_for(1).starts(), along.map(|y| [0, y]));
}

#[test]
fn those_who_do_not_fit_stay_in_reserve_but_commanders_get_room() {
    let scene = army(&[("archer", MAX_COUNT), ("captain", 2), ("peasant", MAX_COUNT)]);
    let scene =
        scene.troops(Defender, "dummy", MAX_COUNT, None).troops(Defender, "marshal", 1, None);
    let soldiers = scene.play_for(1).0.soldiers;
    let count =
        |unit: &str| soldiers.iter().filter(|soldier| soldier.unit.as_str() == unit).count();
    // The zone is 400 - 144 tiles, none under the keep; defenders have 400 - 16.
    assert_eq!(["archer", "captain", "peasant"].map(count), [256 * 3 - 2, 2, 0]);
    assert_eq!(["dummy", "marshal"].map(count), [384 * 3 - 1, 1]);
}

#[test]
fn losses_are_told_by_unit_and_by_group() {
    // Listed first, the peasant with no tile is created last.
    let scene = field().rule("units.peasant.castle.hp = 1").defender("knight", [4, 10]);
    let scene = scene.troops(Attacker, "peasant", 1, None).attacker("peasant", [0, 0]).led();
    let outcome = scene.play_for(1).0.outcome;
    let Losses { lost, lost_by_unit, lost_by_group } = outcome.losses(Side::Attacker).clone();
    assert_eq!((lost, lost_by_group), (1, vec![1, 0, 0]));
    assert_eq!(Vec::from_iter(lost_by_unit), [("peasant".into(), 1)]);
}

#[test]
fn a_rectangle_is_laid_row_by_row_a_width_apart() {
    let scene = field().pieces("wooden_tower", [1, 1], [4, 3]);
    let laid = lay_out(&scene.rules(), 20, &scene.setup.pieces).unwrap();
    let corners: Vec<[u8; 2]> = laid.iter().map(|piece| piece.at.into()).collect();
    assert_eq!(corners, [[12, 8], [1, 1], [3, 1], [1, 3], [3, 3]]);
}
