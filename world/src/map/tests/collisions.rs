use holdfast_battle::Dice;

use super::*;

/// Of 10,000 meetings, how many end with the armies slipping past, with the first stopped, and with
/// the second stopped. The first comes from the lower id.
fn meetings(rules: &MovementRules, first: u64, second: u64) -> [usize; 3] {
    let (mut dice, mut counts) = (Dice::new(1), [0; 3]);
    for _ in 0..10_000 {
        match rules.collide(&mut dice, [(ProvinceId(1), first), (ProvinceId(2), second)]) {
            Collision::SlipPast => counts[0] += 1,
            Collision::StoppedIn(province) => counts[province.index()] += 1,
        }
    }
    counts
}

#[test]
fn armies_slip_past_only_if_both_are_small() {
    let rules = defaults().movement;
    // 175 of the 350 rolls are over 174: a half for each army, so a quarter for both.
    assert!(meetings(&rules, 174, 174)[0].abs_diff(2500) < 150);
    assert_eq!(meetings(&rules, 1, 349)[0], 0);
}

#[test]
fn the_heavier_army_usually_pushes_the_other_back() {
    // The lighter wins when 40 + d400 beats 400 + d4000: about (40 x 40 / 2) / (400 x 4000) = 0.05%
    // without open ends, and 0.01% more by them.
    let [_, first, second] = meetings(&defaults().movement, 4000, 400);
    assert!(first < 30 && first + second == 10_000, "{first}");
    assert!(meetings(&defaults().movement, 1000, 1000)[1].abs_diff(5000) < 200);
    assert_eq!(meetings(&defaults().movement, u64::MAX, 1), [0, 0, 10_000]);
}

#[test]
fn the_die_is_open_ended_and_a_tie_goes_to_the_higher_id() {
    let rules = MovementRules { slip_roll: 0, ..defaults().movement };
    assert_eq!(meetings(&rules, 1, 1), [0, 10_000, 0]);
    assert_eq!(meetings(&rules, 1, 0), [0, 0, 10_000]);
    // An open-ended d2 is k with chance 2^-k, so two tie a third of the time and each wins a third.
    assert!(meetings(&rules, 2, 2)[2].abs_diff(3333) < 200);
}
