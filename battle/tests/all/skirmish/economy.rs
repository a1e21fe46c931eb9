//! Gold, recruits and structures.

use super::*;

#[test]
fn purses_start_at_five_and_six_and_income_on_the_second_turn() {
    let mut table = table(&OPEN, "swordsman 0,0", "swordsman 7,0");
    for purses in [[5, 6], [5, 6], [7, 6], [7, 8]] {
        assert_eq!(table.purses(), purses);
        table.pass(1);
    }
}

#[test]
fn villages_and_mines_pay_only_while_stood_on() {
    let mut table = along("v $ v g g g g g", "swordsman 0,0; archer 1,0", "swordsman 7,0");
    table.pass(2);
    assert_eq!(table.purses()[0], 5 + 2 + 1 + 2);
    table.play(walk(2, 1, 1));
    table.pass(2);
    assert_eq!(table.purses()[0], 10 + 2 + 1);
}

#[test]
fn an_occupied_castle_pays_nothing_and_trains_nobody() {
    let mut table = table(&OPEN, "swordsman 7,3", "swordsman 6,3");
    table.pass(3);
    assert_eq!(table.purses()[1], 6);
    table.refuses(recruit("swordsman"), "an enemy stands");
}

#[test]
fn a_kill_pays_half_the_cost_rounded_up_and_one_a_star() {
    for (victim, bounty) in [("archer 1,0 hp=1", 2), ("cleric 1,0 hp=1 stars=2", 3 + 2)] {
        let mut table = table(&OPEN, "swordsman 0,0", victim);
        table.play(attack(1, 1, 0));
        assert_eq!(table.purses()[0], 5 + bounty);
    }
}

#[test]
fn recruits_muster_three_to_a_turn_and_wait_for_the_next() {
    let mut table = table(&OPEN, "swordsman 0,0", "swordsman 7,0").rich();
    for kind in ["swordsman", "shieldbearer", "swordsman"] {
        table.play(recruit(kind));
    }
    assert_eq!([3, 4, 5].map(|unit| table.unit(unit).at.distance(Hex(0, 3))), [0, 1, 1]);
    assert_eq!(table.purses()[0], 100 - 3 * 3);
    table.refuses(recruit("swordsman"), "no more recruits");
    table.refuses(walk(3, 2, 3), "turn is over");
    table.pass(2);
    assert!(table.allows(walk(3, 2, 3)) && table.allows(recruit("swordsman")));
}

#[test]
fn nothing_is_bought_on_credit() {
    let mut table = table(&OPEN, "swordsman 0,0", "swordsman 7,0");
    table.refuses(build("barracks", 1, 3), "gold");
    table.play(recruit("swordsman"));
    table.refuses(recruit("swordsman"), "gold");
}

#[test]
fn each_structure_has_its_price_and_its_pupils() {
    for (structure, cost, pupils) in [
        ("barracks", 6, &[][..]),
        ("archery_range", 6, &["archer", "longbowman"]),
        ("mage_tower", 7, &["cleric", "pyromancer", "warlock"]),
    ] {
        let mut table = table(&OPEN, "swordsman 0,0", "swordsman 7,0").rich();
        table.play(build(structure, 2, 3));
        assert_eq!(table.purses()[0], 100 - cost);
        for kind in table.rules.units.keys().map(|kind| kind.as_str()) {
            let trained = ["swordsman", "shieldbearer"].contains(&kind) || pupils.contains(&kind);
            assert_eq!(table.allows(recruit(kind)), trained, "{structure} and {kind}");
        }
        table.pass(1);
        assert!(pupils.iter().all(|kind| !table.allows(recruit(kind))), "not for the enemy");
    }
}

#[test]
fn one_structure_a_turn_near_the_castle_or_a_held_site() {
    let mut table = along("g g g g v g $ g", "swordsman 4,0", "swordsman 5,0").rich();
    for far in [build("barracks", 3, 3), build("barracks", 2, 0), build("barracks", 7, 0)] {
        table.refuses(far, "build near");
    }
    table.refuses(build("barracks", 0, 3), "not bare");
    table.refuses(build("barracks", 4, 0), "not bare");
    table.refuses(build("barracks", 5, 0), "an enemy");
    table.play(build("barracks", 3, 0));
    table.refuses(build("mage_tower", 2, 3), "no more building");
    table.pass(2);
    table.refuses(build("mage_tower", 3, 0), "not bare");
    table.play(build("mage_tower", 2, 3));
}

#[test]
fn only_a_barracks_is_a_muster_point() {
    let muster = |column| Move::Recruit { kind: "archer".into(), at: Some(Hex(column, 3)) };
    let mut table = table(&OPEN, "swordsman 0,0", "swordsman 7,0").rich();
    table.play(build("archery_range", 1, 3));
    table.pass(2);
    table.play(build("barracks", 2, 3));
    table.refuses(muster(1), "castle or barracks");
    table.play(muster(2));
    assert_eq!(table.unit(3).at, Hex(2, 3));
}

#[test]
fn an_overrun_structure_burns_and_pays_half_its_cost() {
    let mut table = table(&OPEN, "swordsman 0,0", "swordsman 5,3").rich();
    table.play(build("mage_tower", 2, 3));
    table.pass(1);
    table.play(walk(2, 2, 3));
    assert_eq!(table.game.structures.len(), 1);
    table.pass(1);
    assert_eq!((table.game.structures.len(), table.purses()[1]), (0, 100 + 4));
    table.refuses(recruit("cleric"), "build the structure");
}

#[test]
fn an_army_has_a_limit() {
    let mut table = table(&OPEN, "warlock 0,0 mana=6; archer 3,0", "swordsman 7,0");
    table.rules = rules_with("most_units = 12", "most_units = 4").unwrap();
    table = table.rich();
    table.play(recruit("swordsman"));
    table.play(recruit("swordsman"));
    table.refuses(recruit("swordsman"), "limit");
    table.refuses(cast(1, "summon", 1, 0), "limit");
}
