//! Turn order, walking, sight and the castles.

use holdfast_battle::skirmish::Ending;

use super::*;

/// How far a swordsman, with movement 4, gets along a causeway from its west end.
fn reach(causeway: &str) -> i16 {
    let map = [causeway, "w w w w w w", "a g g g g d"];
    let table = table(&map, "swordsman 0,0", "swordsman 5,2");
    (1..6).filter(|column| table.allows(walk(1, *column, 0))).max().unwrap_or(0)
}

#[test]
fn grass_costs_one_and_rough_ground_two() {
    assert_eq!(reach("g g g g g g"), 4);
    for rough in ["g s s g g g", "g f f g g g", "g m m g g g"] {
        assert_eq!(reach(rough), 2, "{rough}");
    }
}

#[test]
fn water_and_peaks_are_impassable() {
    assert_eq!([reach("g g w g g g"), reach("g g p g g g")], [1, 1]);
}

#[test]
fn climbing_costs_one_a_level_and_descending_nothing() {
    assert_eq!(reach("g g1 g1 g1 g1 g1"), 3); // 2 + 1 + 1
    assert_eq!(reach("g g2 g2 g2 g2 g2"), 2); // 3 + 1
    assert_eq!(reach("g4 g2 g g g g"), 4);
}

#[test]
fn a_step_is_at_most_two_levels_either_way() {
    assert_eq!([reach("g g3 g3 g3 g3 g3"), reach("g3 g g g g g")], [0, 0]);
}

#[test]
fn friends_are_walked_through_and_enemies_block() {
    let map = ["g g g g g g", "w w w w w w", "a g g g g d"];
    let mut table = table(&map, "swordsman 0,0; archer 1,0", "swordsman 3,0");
    table.refuses(walk(1, 1, 0), "taken");
    table.refuses(walk(1, 4, 0), "blocked");
    let path = vec![Hex(1, 0), Hex(2, 0)];
    assert_eq!(table.play(walk(1, 2, 0)), [Change::Walked { unit: 1, path }]);
}

#[test]
fn a_unit_walks_once_then_acts_once() {
    let mut table = table(&OPEN, "swordsman 0,0", "shieldbearer 2,0");
    table.play(walk(1, 1, 0));
    table.refuses(walk(1, 0, 0), "already walked");
    table.play(attack(1, 2, 0));
    table.refuses(attack(1, 2, 0), "turn is over");
    table.refuses(attack(2, 1, 0), "other side's");
    table.pass(2);
    assert!(table.allows(walk(1, 0, 0)) && table.allows(attack(1, 2, 0)));
}

#[test]
fn attacking_or_holding_first_ends_a_units_turn() {
    for first in [attack(1, 2, 0), Move::Hold { unit: 1 }] {
        let mut table = table(&OPEN, "swordsman 1,0", "shieldbearer 2,0");
        table.play(first);
        table.refuses(walk(1, 0, 0), "turn is over");
    }
}

#[test]
fn trees_peaks_and_taller_ground_block_sight() {
    let sees = |row| along(row, "archer 0,0", "swordsman 2,0").allows(attack(1, 2, 0));
    for blocked in ["g f g g g g g g", "g g1 g g g g g g", "g p g g g g g g"] {
        assert!(!sees(blocked), "{blocked}");
    }
    for clear in ["g w g g g g g g", "g1 g1 g g g g g g", "g g1 g1 g g g g g", "f g f g g g g g"] {
        assert!(sees(clear), "{clear}");
    }
}

#[test]
fn a_line_along_an_edge_needs_only_one_side_clear() {
    // From 1,0 to 1,2 runs between 0,1 and 1,1.
    let sees = |row| {
        let map = [OPEN[0], row, OPEN[2], OPEN[3]];
        table(&map, "archer 1,0", "swordsman 1,2").allows(attack(1, 1, 2))
    };
    assert!(sees("f g g g g g g g") && sees("g f g g g g g g"));
    assert!(!sees("f f g g g g g g"));
}

#[test]
fn ranged_units_reach_one_farther_downhill() {
    let reaches = |row, unit: &str, column| {
        let (shooter, target) = (format!("{unit} 0,0"), format!("swordsman {column},0"));
        along(row, &shooter, &target).allows(attack(1, column, 0))
    };
    let hill = "g1 g g g g g g g";
    assert!(reaches(OPEN[0], "archer", 2) && !reaches(OPEN[0], "archer", 3));
    assert!(reaches(hill, "archer", 3) && !reaches(hill, "archer", 4));
    assert!(reaches(hill, "longbowman", 4) && !reaches(hill, "swordsman", 2));
}

#[test]
fn the_castle_is_taken_by_ending_the_turn_in_it() {
    let mut table = table(&OPEN, "swordsman 5,3", "swordsman 0,0");
    table.play(walk(1, 7, 3));
    assert_eq!(table.game.result, None);
    table.pass(1);
    assert_eq!(table.game.result, Some((Side::Attacker, Ending::CastleTaken)));
    table.refuses(Move::EndTurn, "over");
    assert_eq!(table.game.legal_moves(&table.rules), []);
}

#[test]
fn a_defender_beside_the_castle_keeps_it() {
    let mut table = table(&OPEN, "swordsman 7,3", "swordsman 6,3");
    table.pass(1);
    table.play(walk(2, 5, 3));
    table.pass(1);
    assert_eq!(table.game.result, None, "it is taken only at the end of the taker's turn");
    table.pass(1);
    assert_eq!(table.game.result, Some((Side::Attacker, Ending::CastleTaken)));
}

#[test]
fn wiping_out_the_army_wins_at_once() {
    let mut table = table(&OPEN, "swordsman 0,0", "archer 1,0 hp=5");
    table.play(attack(1, 1, 0));
    assert_eq!(table.game.result, Some((Side::Attacker, Ending::WipedOut)));
}

#[test]
fn at_the_turn_limit_worth_decides_and_the_defender_wins_a_tie() {
    // Incomes are equal. The defender is worth $6 + 3; the attacker $5 + 4, or $5 + 5.
    for (unit, winner) in [("archer 0,0", Side::Defender), ("longbowman 0,0", Side::Attacker)] {
        let mut table = table(&OPEN, unit, "swordsman 7,0");
        table.pass(2 * 40);
        assert_eq!(table.game.result, Some((winner, Ending::TimeUp)));
    }
}

#[test]
fn either_side_may_resign_at_any_time() {
    let mut table = table(&OPEN, "archer 0,0", "swordsman 7,0");
    table.play(Move::Resign { side: Side::Defender });
    assert_eq!(table.game.result, Some((Side::Attacker, Ending::Resigned)));
}
