//! Abilities, mana and spells.

use holdfast_battle::skirmish::Ending;

use super::*;

#[test]
fn a_taunted_unit_can_only_attack_its_taunter_for_one_turn() {
    let mut table = table(&OPEN, "shieldbearer 1,0; archer 3,0", "swordsman 2,0; archer 7,0");
    table.play(cast(1, "taunt", 1, 0));
    table.pass(1);
    for other in [attack(3, 3, 0), walk(3, 2, 1), Move::Hold { unit: 3 }] {
        table.refuses(other, "taunted");
    }
    assert!(table.allows(attack(3, 1, 0)) && table.allows(cast(3, "double_strike", 1, 0)));
    assert!(table.allows(walk(4, 6, 0)), "only neighbours are taunted");
    table.pass(1);
    assert_eq!(table.unit(1).hp, 13 - (5 - 2), "ending the turn makes the attack");
    table.pass(1);
    assert!(table.allows(attack(3, 3, 0)));
}

#[test]
fn the_latest_taunt_wins_and_ends_with_its_taunter() {
    let taunters = "shieldbearer 1,0; shieldbearer 3,0 hp=1";
    let mut table = table(&OPEN, taunters, "swordsman 2,0; swordsman 4,0");
    table.play(cast(1, "taunt", 1, 0));
    table.play(cast(2, "taunt", 3, 0));
    table.pass(1);
    table.refuses(attack(3, 1, 0), "taunted");
    table.play(attack(4, 3, 0));
    assert!(table.allows(attack(3, 1, 0)) && table.allows(walk(3, 2, 1)));
}

#[test]
fn recharges_count_the_owners_turns() {
    for (unit, play, turns) in [
        ("shieldbearer 0,0", cast(1, "taunt", 0, 0), 3),
        ("swordsman 0,0", cast(1, "double_strike", 1, 0), 2),
    ] {
        let mut table = table(&OPEN, unit, "shieldbearer 1,0");
        table.play(play.clone());
        table.pass(2 * (turns - 1));
        table.refuses(play.clone(), "recharging");
        table.pass(2);
        table.play(play);
    }
}

#[test]
fn double_strike_does_half_as_much_again_and_half_the_time_bleeds_once() {
    let table = table(&OPEN, "swordsman 0,0", "shieldbearer 1,0");
    let bled = table.count(|table| {
        assert_eq!(table.damage(cast(1, "double_strike", 1, 0)), 4); // (5 - 2) x 1.5
        table.pass(1);
        let hp = table.unit(2).hp;
        table.pass(2);
        assert_eq!(table.unit(2).hp, hp);
        hp == 13 - 4 - 1
    });
    assert_about(bled, 0.5);
}

#[test]
fn double_strike_rolls_once_to_miss_and_a_miss_draws_no_blood() {
    let table = along("g f g g g g g g", "swordsman 0,0", "swordsman 1,0");
    let misses = table.count(|table| {
        table.damage(cast(1, "double_strike", 1, 0)) == 0 && table.unit(2).bleeding.is_none()
    });
    assert_about(misses, 0.25);
}

#[test]
fn power_shot_doubles_damage_and_range_once_a_battle() {
    let mut table = table(&OPEN, "archer 0,0", "shieldbearer 4,0; shieldbearer 5,0");
    table.refuses(cast(1, "power_shot", 5, 0), "out of range");
    assert_eq!(table.damage(cast(1, "power_shot", 4, 0)), (5 - 2) * 2);
    table.pass(20);
    table.refuses(cast(1, "power_shot", 4, 0), "once a battle");
}

#[test]
fn mana_starts_at_three_and_grows_by_one_to_six() {
    let mut table = table(&OPEN, "warlock 0,0", "cleric 7,0");
    for mana in [3, 4, 5, 6, 6] {
        assert_eq!(table.unit(1).mana, Some(mana));
        table.pass(1);
        assert_eq!(table.unit(2).mana, Some(mana));
        table.pass(1);
    }
}

#[test]
fn fireball_costs_three_and_splashes_only_enemies() {
    let defenders = "swordsman 2,0; swordsman 3,0; swordsman 4,0";
    let mut table = table(&OPEN, "pyromancer 0,0; swordsman 1,0", defenders);
    table.play(cast(1, "fireball", 2, 0));
    // (5 - 1) x 1.5 = 6 to the target, and (5 - 1) x 0.75 = 3 beside it.
    assert_eq!([2, 3, 4, 5].map(|unit| table.unit(unit).hp), [10, 4, 7, 10]);
    assert_eq!(table.unit(1).mana, Some(0));
    table.pass(4);
    table.refuses(cast(1, "fireball", 2, 0), "mana");
}

#[test]
fn poison_does_two_a_turn_for_three_turns() {
    let mut table = table(&OPEN, "warlock 0,0", "shieldbearer 2,0");
    assert_eq!(table.damage(cast(1, "poison", 2, 0)), 4 - 2);
    for hp in [9, 7, 5, 5] {
        table.pass(2);
        assert_eq!(table.unit(2).hp, hp);
    }
}

#[test]
fn poison_refreshes_and_does_not_stack() {
    let mut table = table(&OPEN, "warlock 0,0 mana=6", "shieldbearer 2,0 stars=1");
    for _ in 0..2 {
        table.play(cast(1, "poison", 2, 0));
        table.pass(2);
    }
    table.pass(10);
    assert_eq!(table.unit(2).hp, 16 - 2 * 2 - (1 + 3) * 2); // two bolts; one turn, then three
}

#[test]
fn a_death_by_poison_is_the_poisoners_kill() {
    let mut table = table(&OPEN, "warlock 0,0", "shieldbearer 2,0 hp=3");
    table.play(cast(1, "poison", 2, 0));
    table.pass(1);
    assert_eq!((table.unit(1).xp, table.purses()[0]), (10 + 3, 5 + 2));
    assert_eq!(table.game.result, Some((Side::Attacker, Ending::WipedOut)));
}

#[test]
fn heal_gives_back_up_to_seven() {
    let attackers = "cleric 0,0 hp=8; cleric 0,1; shieldbearer 1,0 hp=2";
    let mut table = table(&OPEN, attackers, "archer 2,0 hp=1");
    table.refuses(cast(1, "heal", 2, 0), "no friend");
    table.refuses(cast(1, "heal", 0, 1), "unhurt");
    table.play(cast(1, "heal", 0, 0));
    table.play(cast(2, "heal", 1, 0));
    assert_eq!([table.unit(1).hp, table.unit(3).hp], [9, 2 + 7]);
}

#[test]
fn revive_costs_five_and_raises_the_most_valuable_dead_at_half_health() {
    let attackers = "cleric 0,0 mana=4; archer 4,0 hp=1 stars=1; swordsman 6,0 hp=1";
    let mut table = table(&OPEN, attackers, "swordsman 3,0; swordsman 7,0");
    table.refuses(cast(1, "revive", 1, 0), "mana");
    table.pass(2);
    table.refuses(cast(1, "revive", 1, 0), "nobody");
    table.pass(1);
    table.play(attack(4, 4, 0));
    table.play(attack(5, 6, 0));
    table.pass(1);
    table.refuses(cast(1, "revive", 2, 0), "beside");
    table.play(cast(1, "revive", 1, 0));
    let archer = table.unit(2);
    assert_eq!((archer.at, archer.hp, archer.stars), (Hex(1, 0), 6, 1)); // 11 / 2, rounded up
    assert_eq!((table.unit(1).mana, table.game.fallen.len()), (Some(6 - 5), 1));
    table.refuses(attack(2, 3, 0), "turn is over");
}

#[test]
fn summon_costs_six_and_leaves_no_body() {
    let mut table = table(&OPEN, "warlock 0,0 mana=5", "archer 4,0");
    table.refuses(cast(1, "summon", 1, 0), "mana");
    table.pass(2);
    table.play(cast(1, "summon", 1, 0));
    assert_eq!((table.unit(3).kind.as_str(), table.unit(1).mana), ("skeleton", Some(0)));
    table.refuses(walk(3, 2, 0), "turn is over");
    table.pass(1);
    table.play(cast(2, "power_shot", 1, 0));
    assert!(table.game.unit(3).is_none() && table.game.fallen.is_empty());
}
