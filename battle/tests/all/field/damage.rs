//! Weapons, armour, ground, weather and tokens.

use holdfast_battle::Side::{Attacker, Defender};

use super::{attacks, first_blow, first_blows, play};

#[test]
fn damage_is_weapon_times_men_less_armour_times_men_over_six() {
    assert_eq!(first_blow("militia", "peasant", ""), 133); // 800 / 6
    assert_eq!(first_blow("militia", "militia", ""), 83); // (800 - 300) / 6
    assert_eq!(first_blow("militia", "pikeman", ""), 66); // (800 - 400) / 6
    assert_eq!(first_blow("militia", "guard", ""), 16); // (800 - 700) / 6
    assert_eq!(first_blow("militia men=50", "militia men=80", ""), 26); // (400 - 240) / 6
    assert_eq!(first_blow("militia men=50", "guard", ""), 0); // 400 < 700
    assert_eq!(first_blow("knight", "militia", "terrain='mixed'"), 145); // (1200 - 330) / 6
}

#[test]
fn six_hit_points_take_out_a_man_and_a_quarter_of_those_are_captured() {
    let side = play("militia", "militia", "rounds=1").outcome.defender;
    assert_eq!((side.lost, side.killed, side.captured), (13, 10, 3)); // 83 / 6; 13 / 4
}

#[test]
fn casualties_stop_at_the_men_left() {
    // (800 - 30) / 36 = 21 against 10 men, of whom 10 / 4 are captured.
    let side = play("militia", "militia men=10", "").outcome.defender;
    assert_eq!((side.killed, side.captured), (8, 2));
}

#[test]
fn only_the_first_shot_of_each_round_pierces() {
    let replay = play("archer", "guard xp=101", "rounds=2");
    let armour: Vec<u32> = attacks(&replay, Attacker).iter().map(|it| it.armour).collect();
    assert_eq!(armour, [5, 6, 5, 6]); // 7 - 2 pierced, then 7 - 1 token
}

#[test]
fn each_token_adds_fifteen_percent_and_wears_a_point_of_armour_down_to_none() {
    let replay = play("militia count=5", "militia", "rounds=1");
    let hp: Vec<u64> = attacks(&replay, Attacker).iter().map(|it| it.hp).collect();
    // 800 - 300, 920 - 200, 1040 - 100, 1160 - 0 and 1280 - 0, each over 6.
    assert_eq!(hp, [83, 120, 156, 193, 213]);
}

#[test]
fn terrain_shelters_only_the_side_that_was_attacked() {
    let on = |terrain, defender| first_blows("militia", defender, &format!("terrain='{terrain}'"));
    assert_eq!(on("hills", "militia"), [70, 83]); // (800 - 1.25 x 300) / 6
    assert_eq!(on("forest", "militia"), [60, 83]); // (800 - 1.45 x 300) / 6
    assert_eq!(on("mixed", "militia"), [78, 83]); // (800 - 1.1 x 300) / 6
}

#[test]
fn terrain_treats_archers_and_cavalry_by_their_own_numbers() {
    let on = |terrain, unit| first_blows(unit, unit, &format!("terrain='{terrain}'"));
    // A bow meets no armour on an archer, so these have a point more: 3 - 2.
    let archer = "archer xp=11 promotions=['armoured']";
    assert_eq!(on("hills", archer), [64, 66]); // (500 - 115) / 6
    assert_eq!(on("forest", archer), [55, 66]); // (500 - 165) / 6
    assert_eq!(on("mixed", archer), [65, 66]); // (500 - 110) / 6
    assert_eq!(on("hills", "knight"), [116, 116]); // (1200 - 500) / 6
    assert_eq!(on("forest", "knight"), [129, 116]); // (1200 - 0.85 x 500) / 6
    assert_eq!(on("plains", "knight"), [146, 146]); // (1.15 x 1200 - 500) / 6, for both
}

#[test]
fn a_river_hinders_only_the_side_that_crosses_it() {
    assert_eq!(first_blows("militia", "militia", "river=true"), [50, 83]); // (600 - 300) / 6
}

#[test]
fn weather_hinders_both_sides() {
    let under = |weather, unit| first_blows(unit, unit, &format!("weather='{weather}'"));
    assert_eq!(under("windy", "militia"), [83, 83]);
    assert_eq!(under("windy", "archer"), [70, 70]); // 0.85 x 500 / 6
    assert_eq!(under("storming", "militia"), [63, 63]); // (680 - 300) / 6
    assert_eq!(under("storming", "knight"), [116, 116]); // +15% plains - 15%: (1200 - 500) / 6
    assert_eq!(under("winter", "militia"), [56, 56]); // (640 - 300) / 6
    assert_eq!(under("winter", "archer"), [66, 66]); // 400 / 6
}

#[test]
fn each_level_of_fortification_adds_five_percent_for_men_on_foot() {
    let dug = |level, unit| first_blows(unit, unit, &format!("defender.fortification={level}"));
    assert_eq!(dug(1, "militia"), [80, 83]); // (800 - 315) / 6
    assert_eq!(dug(5, "militia"), [70, 83]); // (800 - 375) / 6
    assert_eq!(dug(5, "knight"), [146, 146]);
    assert_eq!(dug(5, "archer xp=11 promotions=['armoured']"), [62, 66]); // (500 - 125) / 6
}

#[test]
fn percentages_are_summed_not_multiplied() {
    let all = "terrain='hills'; river=true; weather='winter'; defender.fortification=2";
    assert_eq!(first_blow("militia", "militia", all), 5); // (0.55 x 800 - 1.35 x 300) / 6
}

#[test]
fn a_unit_can_have_a_bonus_against_one_class() {
    // 24 knights shake nobody, and take (1.15 x 288 - 400) < 0.
    let replay = play("knight men=24", "pikeman", "");
    assert_eq!(attacks(&replay, Defender)[0].hp, 180); // (1.5 x 800 - 120) / 6
    assert_eq!(first_blow("pikeman", "militia", ""), 83);
}
