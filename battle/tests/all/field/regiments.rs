//! The four configurations.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::field::{Condition, Replay};

use super::{attacks, first_blow, play};

const LINE: &str = "militia count=6";
const HORDE: &str = "knight count=6";
const BALANCED: &str = "militia count=4 | archer count=2";
const MIXED: &str = "knight | militia count=2 | knight | archer count=2";
/// Four exposed companies of elite in plate, which hold for a round and earn no configuration.
const WALL: &str = "guard xp=101 count=4 | guard xp=101 men=1 | archer men=1";

/// The hit points of the first attack by one of the attacker's companies.
fn blow_by(replay: &Replay, striker: u32) -> u64 {
    attacks(replay, Attacker).iter().find(|it| it.striker == striker).unwrap().hp
}

#[test]
fn only_a_full_regiment_in_the_right_slots_earns_a_configuration() {
    let earned = |companies: &str| {
        let lineup = play(companies, "guard", "rounds=1").attacker;
        let names = lineup.regiments.iter().map(|it| it.as_deref().unwrap_or("-"));
        (names.collect::<Vec<_>>().join(" "), lineup.companies[0].morale)
    };
    assert_eq!(earned(LINE), ("rolling_line".into(), 60));
    assert_eq!(earned(HORDE), ("horde".into(), 55));
    assert_eq!(earned(BALANCED), ("balanced".into(), 55));
    assert_eq!(earned(MIXED), ("mixed".into(), 65));
    assert_eq!(earned("militia count=5"), ("-".into(), 50));
    assert_eq!(earned("archer count=2 | militia count=4"), ("-".into(), 50));
    assert_eq!(earned("militia count=10 | archer count=3").0, "rolling_line balanced -");
}

#[test]
fn a_rolling_line_strikes_harder_and_doubles_its_cover() {
    assert_eq!(first_blow(LINE, "militia", ""), 110); // (960 - 300) / 6
    let dug_in = "terrain='hills'; defender.fortification=2";
    assert_eq!(first_blow("militia", LINE, dug_in), 48); // (800 - (1 + 2 x 0.35) x 300) / 6
}

#[test]
fn a_rolling_line_passes_its_first_failed_check() {
    let replay = play("knight men=30 count=5", "guard count=6 morale_lost=60", "rounds=1");
    let on_slot_a = attacks(&replay, Attacker).into_iter().filter(|it| it.target == 0);
    let results: Vec<_> = on_slot_a.map(|it| (it.check.unwrap().free_pass, it.condition)).collect();
    assert_eq!(results, [(true, Condition::Ready), (false, Condition::Disrupted)]);
}

#[test]
fn a_hordes_first_attack_alone_does_four_more_damage() {
    let replay = play(HORDE, WALL, "rounds=2");
    assert_eq!(blow_by(&replay, 0), 190); // (1.15 x 1600 - 700) / 6
    let by_slot_a = attacks(&replay, Attacker).into_iter().filter(|it| it.striker == 0);
    assert_eq!(by_slot_a.map(|it| it.damage).collect::<Vec<_>>(), [16, 12]);
}

#[test]
fn balanced_archers_pierce_four_with_both_shots_in_round_one() {
    let replay = play(BALANCED, WALL, "rounds=2");
    let by_slot_e = attacks(&replay, Attacker).into_iter().filter(|it| it.striker == 4);
    // 7 - 4, 7 - 4 - 1 token, then 7 - 2 and 7 - 1 token.
    assert_eq!(by_slot_e.map(|it| it.armour).collect::<Vec<_>>(), [3, 2, 5, 6]);
}

#[test]
fn archers_support_the_infantry_of_their_regiment() {
    // Slot C's target is one that the archers in E and F left alone.
    assert_eq!(blow_by(&play(BALANCED, WALL, ""), 2), 43); // (960 - 700) / 6
    assert_eq!(blow_by(&play(MIXED, WALL, ""), 2), 43);
    let against = |regiment| {
        let replay = play(regiment, WALL, "");
        attacks(&replay, Defender).iter().find(|it| it.striker == 2).unwrap().hp
    };
    assert_eq!([against(BALANCED), against(MIXED)], [73; 2]); // (800 - 1.2 x 300) / 6
}

#[test]
fn screened_archers_have_more_armour() {
    // The knights destroy the front; the guards then strike slot E.
    let armour = |defender| {
        let replay = play("knight count=4 | guard", defender, "rounds=1");
        attacks(&replay, Attacker).iter().find(|it| it.target == 4).unwrap().armour
    };
    assert_eq!(armour("militia men=1 count=4 | archer count=2"), 6);
    assert_eq!(armour("knight men=1 | militia men=1 count=2 | knight men=1 | archer count=2"), 4);
}

#[test]
fn mixed_cavalry_gain_a_tenth_and_ignore_bad_ground() {
    // Slot D against guards in a forest, across a river: (1.1 x 1200 - 1.45 x 700) / 6.
    assert_eq!(blow_by(&play(MIXED, WALL, "terrain='forest'; river=true"), 3), 50);
    // Defending there, slot D has no -15%: (1200 - 1.1 x 500) / 6.
    assert_eq!(blow_by(&play("knight count=4", MIXED, "terrain='forest'"), 3), 108);
}
