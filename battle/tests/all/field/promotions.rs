//! The effect of each company promotion.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::field::Condition;

use super::{RULES, attacks, first_blow, play};

fn with(unit: &str, promotion: &str) -> String {
    format!("{unit} xp=11 promotions=['{promotion}']")
}

#[test]
fn every_class_has_enough_promotions_to_fill_its_four_slots() {
    let counts = ["militia", "archer", "knight"].map(|unit| RULES.promotions(&unit.into()).count());
    assert_eq!(counts, [9, 9, 8]);
}

#[test]
fn drilled() {
    assert_eq!(first_blow(&with("militia", "drilled"), "militia", ""), 96); // (880 - 300) / 6
}

#[test]
fn armoured() {
    assert_eq!(first_blow("militia", &with("militia", "armoured"), ""), 66); // (800 - 400) / 6
}

#[test]
fn zealous() {
    assert_eq!(play(&with("militia", "zealous"), "militia", "").attacker.companies[0].morale, 70);
}

#[test]
fn stubborn() {
    let replay = play("knight", &with("guard morale_lost=60", "stubborn"), "");
    let charge = attacks(&replay, Attacker)[0];
    assert_eq!((charge.check.unwrap().free_pass, charge.condition), (true, Condition::Ready));
}

#[test]
fn pathfinders() {
    assert_eq!(first_blow(&with("militia", "pathfinders"), "militia", "river=true"), 83);
    assert_eq!(first_blow("knight", &with("knight", "pathfinders"), "terrain='forest'"), 116);
}

#[test]
fn hardy() {
    assert_eq!(first_blow(&with("militia", "hardy"), "militia", "weather='winter'"), 83);
}

#[test]
fn woodsmen() {
    let woodsmen = with("militia", "woodsmen");
    assert_eq!(first_blow(&woodsmen, "militia", "terrain='forest'"), 87); // (960 - 435) / 6
    assert_eq!(first_blow("militia", &woodsmen, "terrain='forest'"), 50); // (800 - 495) / 6
    assert_eq!(first_blow(&woodsmen, "militia", ""), 83);
}

#[test]
fn sappers() {
    // (800 - (1 + 1.5 x 0.2) x 300) / 6
    assert_eq!(first_blow("militia", &with("militia", "sappers"), "defender.fortification=4"), 68);
}

#[test]
fn braced() {
    assert_eq!(first_blow("knight", &with("militia", "braced"), ""), 155); // (1380 - 450) / 6
    let replay = play("knight men=24", &with("militia", "braced"), "");
    assert_eq!(attacks(&replay, Defender)[0].hp, 146); // (1000 - 120) / 6
    assert_eq!(first_blow("militia", &with("militia", "braced"), ""), 83);
}

#[test]
fn bodkins() {
    assert_eq!(first_blow(&with("archer", "bodkins"), "guard", ""), 16); // (500 - 400) / 6
}

#[test]
fn dreaded() {
    let replay = play(&with("knight", "dreaded"), "guard", "");
    assert_eq!(attacks(&replay, Attacker)[0].morale, 33); // 50 - 3 - 9 - 5
}

#[test]
fn outriders() {
    // At initiative 4 they strike before the bows, and take (1380 - 200) / 36 = 32.
    let replay = play(&with("knight", "outriders"), "archer", "");
    assert_eq!(attacks(&replay, Defender)[0].striker_men, 68);
}
