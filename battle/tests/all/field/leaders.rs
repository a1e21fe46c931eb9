//! Command, rallying, and the effect of each trait.

use std::collections::BTreeSet;

use holdfast_battle::Dice;
use holdfast_battle::Side::Attacker;
use holdfast_battle::field::{Condition, Event, Leader, Replay};

use super::{RULES, attacks, first_blow, play, plays};

fn leader(keys: &str) -> Leader {
    toml::from_str(&keys.replace(',', "\n")).unwrap()
}

/// C&C, rally points and loyalty.
fn standing(keys: &str) -> [u32; 3] {
    let standing = RULES.standing(&leader(keys));
    [standing.command, standing.rally, standing.loyalty]
}

fn past_command(replay: &Replay) -> Vec<usize> {
    let companies = replay.attacker.companies.iter().enumerate();
    companies.filter(|(_, it)| it.condition == Condition::Disrupted).map(|(at, _)| at).collect()
}

/// Each rally attempt: the company, its boost, and whether it rallied.
fn rallies(replay: &Replay) -> Vec<(u32, u32, bool)> {
    let attempts = replay.events.iter().filter_map(|event| match *event {
        Event::Rally { company, boost, morale, roll, rallied, .. } => {
            assert_eq!(rallied, roll <= morale);
            Some((company, boost, rallied))
        }
        _ => None,
    });
    attempts.collect()
}

#[test]
fn experience_sets_a_leaders_level() {
    let levels = [
        (0, 20, "novice"),
        (21, 40, "apprentice"),
        (41, 70, "journeyman"),
        (71, 110, "expert"),
        (111, u32::MAX, "master"),
    ];
    for (rank, (from, to, name)) in (1..).zip(levels) {
        for xp in [from, to] {
            let standing = RULES.standing(&Leader { xp, ..Leader::default() });
            assert_eq!((standing.level.as_str(), standing.rank), (name, rank));
        }
    }
}

#[test]
fn a_leader_learns_more_from_defeat() {
    let leaders = "attacker.leader.xp=5; defender.leader.xp=5";
    let outcome = play("militia", "militia", leaders).outcome;
    assert_eq!((outcome.attacker.leader_xp, outcome.defender.leader_xp), (Some(7), Some(6)));
}

#[test]
fn companies_past_command_are_disrupted_the_least_experienced_and_last_listed_first() {
    assert_eq!(past_command(&play("militia count=18", "guard", "")), [0; 0]);
    assert_eq!(past_command(&play("militia count=20", "guard", "")), [18, 19]);
    assert_eq!(past_command(&play("militia count=3 | militia xp=1 count=17", "guard", "")), [1, 2]);
    assert_eq!(past_command(&play("militia count=25", "guard", "attacker.leader={}")), [24]);
}

#[test]
fn companies_past_command_strike_at_three_quarters_and_are_never_rallied() {
    let attacker = "guard xp=1 count=24 | militia";
    let replay =
        play(attacker, "guard xp=101 count=36", "attacker.leader={}; defender.leader.xp=21");
    let blow = attacks(&replay, Attacker)[24];
    assert_eq!((blow.attack.len(), blow.attack[0].source.as_str()), (2, "tokens"));
    assert_eq!(blow.hp, 20); // ((1 + 0.15 - 0.25) x 800 - 600) / 6
    let rallied = |event: &Event| matches!(event, Event::Rally { side: Attacker, company: 24, .. });
    assert!(!replay.events.iter().any(rallied));
}

/// The bows disrupt the defender's second company before the lances disrupt its first.
const TWO_SHOCKS: &str = "knight xp=101 men=60 | archer xp=101";
const BRITTLE: &str = "guard morale_lost=50 count=2";

#[test]
fn rallies_go_to_the_first_shaken_as_far_as_the_leaders_points_reach() {
    let tried =
        |rest| rallies(&play(TWO_SHOCKS, BRITTLE, rest)).iter().map(|it| it.0).collect::<Vec<_>>();
    assert_eq!(tried("rounds=2"), [0; 0]);
    assert_eq!(tried("rounds=2; defender.leader={}"), [1]);
    assert_eq!(tried("rounds=2; defender.leader.xp=111"), [1, 0]);
}

#[test]
fn a_rally_adds_a_d3_times_the_leaders_level_and_the_boost_is_kept() {
    let (mut boosts, mut results) = (BTreeSet::new(), BTreeSet::new());
    for replay in plays(TWO_SHOCKS, BRITTLE, "rounds=2; defender.leader.xp=111") {
        let (_, boost, rallied) = rallies(&replay)[0];
        // Round two's first shot at that company checks only if it is still disrupted.
        let shot = attacks(&replay, Attacker)[3];
        assert_eq!((shot.target, shot.morale, shot.check.is_none()), (1, boost - 3, rallied));
        boosts.insert(boost);
        results.insert(rallied);
    }
    assert_eq!((boosts, results), ([5, 10, 15].into(), [false, true].into()));
}

#[test]
fn traits_add_to_command_rally_points_and_loyalty() {
    assert_eq!(standing(""), [24, 1, 80]);
    assert_eq!(standing("unit='marshal'"), [48, 2, 80]);
    assert_eq!(standing("attributes=['methodical']"), [36, 1, 80]);
    assert_eq!(standing("attributes=['honourable']"), [24, 2, 90]);
    assert_eq!(standing("attributes=['cowardly']"), [24, 0, 60]);
    assert_eq!(standing("attributes=['aloof']"), [12, 1, 80]);
    assert_eq!(standing("attributes=['proud']"), [24, 1, 75]);
    assert_eq!(standing("xp=21, promotions=['staff']"), [96, 2, 80]);
    assert_eq!(standing("xp=21, promotions=['rallying_cry']"), [48, 4, 80]);
    assert_eq!(standing("titles=['constable']"), [48, 1, 95]);
    assert_eq!(standing("titles=['banneret']"), [24, 2, 90]);
    assert_eq!(standing("titles=['warden']"), [24, 1, 90]);
    assert_eq!(standing("titles=['constable'], attributes=['honourable']"), [48, 2, 100]);
    let aloof = play("militia count=13", "guard", "attacker.leader.attributes=['aloof']");
    assert_eq!(past_command(&aloof), [12]);
}

#[test]
fn traits_change_how_the_companies_fight() {
    let led = |side, keys: &str| format!("{side}.leader={{xp=21, {keys}}}");
    let striking = |unit, keys| first_blow(unit, "militia", &led("attacker", keys));
    assert_eq!(striking("militia", "attributes=['tactician']"), 96); // (880 - 300) / 6
    assert_eq!(striking("militia", "promotions=['vanguard']"), 96);
    assert_eq!(striking("archer", "promotions=['bowmaster']"), 79); // (575 - 100) / 6
    assert_eq!(striking("militia", "promotions=['bowmaster']"), 83);
    assert_eq!(striking("knight", "titles=['master_of_horse']"), 200); // (1500 - 300) / 6

    let struck = |keys| first_blow("militia", "militia", &led("defender", keys));
    assert_eq!(struck("attributes=['reckless']"), 90); // (800 - 255) / 6
    assert_eq!(struck("promotions=['bulwark']"), 75); // (800 - 345) / 6
    assert_eq!(struck("titles=['warden']"), 78); // (800 - 330) / 6

    let morale =
        |keys| play("militia", "militia", &led("attacker", keys)).attacker.companies[0].morale;
    assert_eq!([morale("attributes=['inspiring']"), morale("promotions=['beloved']")], [60, 55]);
}

#[test]
fn attributes_say_which_orders_call_for_a_loyalty_check() {
    let balks = |attribute: &str, foe| {
        let leader = leader(&format!("attributes=['{attribute}']"));
        RULES.scruple(&leader, 100, foe).is_some()
    };
    let foes = [None, Some(24), Some(25), Some(100), Some(101)];
    assert_eq!(foes.map(|foe| balks("cowardly", foe)), [false, false, false, false, true]);
    assert_eq!(foes.map(|foe| balks("honourable", foe)), [false, true, false, false, false]);
    assert_eq!(foes.map(|foe| balks("proud", foe)), [true; 5]);
    assert_eq!(foes.map(|foe| balks("reckless", foe)), [false; 5]);
}

#[test]
fn new_leaders_have_up_to_two_virtues_and_two_flaws() {
    let flaws = ["cowardly", "reckless", "aloof", "proud"];
    let (mut counts, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..200 {
        let attributes = RULES.roll_attributes(&mut Dice::new(seed));
        let bad = attributes.iter().filter(|name| flaws.contains(&name.as_str())).count();
        counts.insert((attributes.len() - bad, bad));
        seen.extend(attributes.clone());
        RULES.check_leader(&Leader { attributes, ..Leader::default() }).unwrap();
    }
    assert_eq!((counts.len(), counts.last(), seen.len()), (9, Some(&(2, 2)), 8));
}
