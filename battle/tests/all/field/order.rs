//! Who strikes whom and when, and how a battle ends.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::field::{Condition, Ending, Event};

use super::{RULES, attacks, play};

#[test]
fn archers_strike_before_cavalry_and_cavalry_before_infantry() {
    let replay = play("guard xp=101 | knight xp=101", "archer xp=101 | guard xp=101", "rounds=1");
    let tiers = replay.events.iter().filter_map(|event| match event {
        Event::Tier { initiative } => Some(*initiative),
        _ => None,
    });
    assert_eq!(tiers.collect::<Vec<_>>(), [5, 7, 9]);
}

#[test]
fn losses_count_before_a_slower_company_strikes_but_not_an_equal_one() {
    // The charge takes (1380 - 300) / 36 = 30.
    assert_eq!(attacks(&play("knight", "militia", ""), Defender)[0].striker_men, 70);
    assert_eq!(attacks(&play("militia", "militia men=10", ""), Defender)[0].striker_men, 10);
}

#[test]
fn companies_take_exposed_enemies_in_turn() {
    let replay = play("guard count=9", "guard count=5 | peasant | guard", "rounds=1");
    let targets: Vec<u32> = attacks(&replay, Attacker).iter().map(|it| it.target).collect();
    // Slots A to D of the first regiment, and the one company of the second.
    assert_eq!(targets, [0, 1, 2, 3, 6, 0, 1, 2, 3]);
}

#[test]
fn companies_of_other_tiers_count_in_the_line() {
    let replay = play("guard | archer", "guard count=2", "rounds=1");
    let shots = &attacks(&replay, Attacker)[..2];
    assert!(shots.iter().all(|shot| (shot.striker, shot.target) == (1, 1)));
}

#[test]
fn the_rear_is_exposed_once_the_front_has_left() {
    // The knights destroy the four front companies, and the guards then reach slot E.
    let replay = play("knight count=4 | guard", "peasant men=1 count=4 | guard", "rounds=1");
    assert_eq!(attacks(&replay, Attacker)[4].target, 4);
}

#[test]
fn the_battle_ends_with_the_tier_in_which_a_side_breaks() {
    let replay = play("knight | militia", "militia men=10", "");
    assert_eq!(attacks(&replay, Attacker).len(), 1);
    let outcome = replay.outcome;
    assert_eq!((outcome.winner, outcome.ending, outcome.rounds), (Attacker, Ending::Broken, 1));
    assert_eq!(outcome.defender.companies[0].condition, Condition::Destroyed);
    assert_eq!((outcome.attacker.companies[0].xp, outcome.defender.companies[0].xp), (1, 0));
}

#[test]
fn with_both_sides_standing_the_attacker_needs_twice_the_men() {
    // Nobody dies, (48 - 21) / 36 being 0, and the elite pass the checks that 4 hp of 18 force.
    const STEADY: &str = "guard men=3 xp=101 promotions=['zealous','stubborn']";
    let winner = |attacker, defender| play(attacker, defender, "").outcome;
    let outcome = winner("guard men=6", STEADY);
    assert_eq!((outcome.winner, outcome.ending, outcome.rounds), (Attacker, Ending::TimeUp, 6));
    assert_eq!(winner("guard men=5", STEADY).winner, Defender);
}

#[test]
fn when_both_sides_break_the_defender_wins() {
    // With no morale, each side is disrupted by the second shot and routed by the third.
    let brittle = "archer men=4 morale_lost=50";
    let outcome = play(brittle, brittle, "").outcome;
    assert_eq!((outcome.winner, outcome.ending), (Defender, Ending::Broken));
    assert!(outcome.attacker.companies[0].condition >= Condition::Routed);
    assert!(outcome.defender.companies[0].condition >= Condition::Routed);
}

#[test]
fn a_side_with_no_companies_loses_unopposed_and_nobody_learns() {
    let outcome = play("militia", "", "").outcome;
    assert_eq!((outcome.winner, outcome.ending, outcome.rounds), (Attacker, Ending::Unopposed, 0));
    assert_eq!(outcome.attacker.companies[0].xp, 0);
    assert_eq!(play("", "militia", "").outcome.winner, Defender);
}

#[test]
fn forces_are_named_by_their_size() {
    let names = [
        (0, 0, "retinue"),
        (1, 1, "company"),
        (2, 6, "regiment"),
        (7, 30, "brigade"),    // five regiments
        (31, 120, "division"), // four brigades
        (121, 480, "army"),    // four divisions
        (481, u32::MAX, "army group"),
    ];
    for (fewest, most, name) in names {
        assert_eq!([fewest, most].map(|count| RULES.hierarchy(count).name), [name; 2]);
    }
    let army = RULES.hierarchy(480);
    assert_eq!([army.regiments, army.brigades, army.divisions, army.armies], [80, 16, 4, 1]);
}
