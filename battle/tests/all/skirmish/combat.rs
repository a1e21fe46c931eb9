//! Damage, luck and experience.

use super::*;

fn blow(row: &str, attacker: &str, defender: &str) -> u32 {
    along(row, &format!("{attacker} 0,0"), &format!("{defender} 1,0")).damage(attack(1, 1, 0))
}

#[test]
fn damage_is_attack_less_defense_and_at_least_one() {
    assert_eq!(blow(OPEN[0], "swordsman", "shieldbearer"), 5 - 2);
    assert_eq!(blow("g g1 g g g g g g", "cleric", "shieldbearer"), 1); // 3 - 1 - 2 = 0
}

#[test]
fn high_ground_is_worth_one_however_high() {
    assert_eq!(blow("g2 g g g g g g g", "swordsman", "swordsman"), 5 + 1 - 1);
    assert_eq!(blow("g g2 g g g g g g", "swordsman", "swordsman"), 5 - 1 - 1);
}

#[test]
fn either_castle_gives_one_defense_to_whoever_is_in_it() {
    let mut own = table(&OPEN, "swordsman 6,3", "swordsman 7,3");
    let mut theirs = table(&OPEN, "swordsman 1,3", "swordsman 0,3");
    assert_eq!([own.damage(attack(1, 7, 3)), theirs.damage(attack(1, 0, 3))], [5 - 1 - 1; 2]);
}

#[test]
fn forest_gives_one_defense_and_a_quarter_of_attacks_miss() {
    let table = along("g f g g g g g g", "swordsman 0,0", "swordsman 1,0");
    let misses = table.count(|table| table.damage(attack(1, 1, 0)) == 0);
    assert_about(misses, 0.25);
    assert_eq!(table.count(|table| table.damage(attack(1, 1, 0)) == 5 - 1 - 1), 2000 - misses);
}

#[test]
fn spells_always_land() {
    let table = along("g f g g g g g g", "pyromancer 0,0", "swordsman 1,0");
    // (5 - 1 - 1) x 1.5 = 4.5
    assert_eq!(table.count(|table| table.damage(cast(1, "fireball", 1, 0)) == 4), 2000);
}

#[test]
fn an_archer_with_an_enemy_beside_it_deals_half() {
    let mut crowded = table(&OPEN, "archer 0,0; pyromancer 1,1", "archer 2,0; archer 0,1");
    assert_eq!(crowded.damage(attack(1, 2, 0)), 2); // 5 x 0.5, even at a distant target
    assert_eq!(crowded.damage(attack(2, 0, 1)), 5);
}

#[test]
fn multipliers_are_rounded_down_once() {
    let mut table = table(&OPEN, "archer 0,0", "shieldbearer 1,0");
    assert_eq!(table.damage(cast(1, "power_shot", 1, 0)), 3); // (5 - 2) x 0.5 x 2
}

#[test]
fn archers_two_levels_up_land_critical_hits() {
    let perch = "g2 g g g g g g g";
    // 5 + 1 - 2 = 4, and 6 at 1.5x. With two stars, 7 + 1 - 2 = 6, and 12 at 2x.
    for (archer, damage, chance) in [("archer 0,0", 6, 0.1), ("archer 0,0 stars=2", 12, 0.2)] {
        let table = along(perch, archer, "shieldbearer 2,0");
        assert_about(table.count(|table| table.damage(attack(1, 2, 0)) == damage), chance);
    }
    for (row, unit) in [("g1 g g g g g g g", "archer 0,0"), (perch, "pyromancer 0,0")] {
        let table = along(row, unit, "shieldbearer 2,0");
        assert_eq!(table.count(|table| table.damage(attack(1, 2, 0)) == 4), 2000);
    }
}

#[test]
fn a_kill_earns_ten_plus_cost_and_an_earlier_wound_five() {
    let attackers = "shieldbearer 0,0; swordsman 2,0; swordsman 0,1";
    let mut table = table(&OPEN, attackers, "archer 1,0; archer 7,0");
    table.play(attack(1, 1, 0));
    table.pass(2);
    table.play(attack(2, 1, 0));
    assert_eq!([1, 2, 3].map(|unit| table.unit(unit).xp), [5, 10 + 4, 0]);
}

#[test]
fn stars_need_15_then_20_then_25_and_give_hp_and_damage() {
    let victims = "cleric 1,0 hp=1; cleric 3,0 hp=1; cleric 1,1 hp=1; cleric 2,1 hp=1; archer 7,0";
    let mut table = table(&OPEN, "swordsman 2,0", victims);
    // Each is worth 15 XP: 15 buys a star; 15; 30 buys one, 10 over; 25 buys the last.
    for (at, stars, xp) in [((1, 0), 1, 0), ((3, 0), 1, 15), ((1, 1), 2, 10), ((2, 1), 3, 0)] {
        table.play(attack(1, at.0, at.1));
        let hero = table.unit(1);
        assert_eq!((hero.stars, hero.xp), (stars, xp));
        let stars = u32::from(stars);
        assert_eq!(
            [hero.hp, hero.max_hp, hero.attack],
            [10 + 3 * stars, 10 + 3 * stars, 5 + stars]
        );
        table.pass(2);
    }
}

#[test]
fn there_is_no_fourth_star() {
    let mut table = table(&OPEN, "swordsman 0,0 stars=3", "cleric 1,0 hp=1; archer 7,0");
    table.play(attack(1, 1, 0));
    assert_eq!((table.unit(1).stars, table.unit(1).xp), (3, 0));
}
