//! Bad set-ups and rule data, and what holds of every battle.

use holdfast_battle::field::{self, Army, Company, Leader, Replay, Setup, Terrain, Weather};
use holdfast_battle::{Fixed, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{RULES, UNITS, attacks, rules_from, setup};

#[test]
fn a_bad_set_up_is_refused_by_key() {
    let faults = [
        (
            "knigth",
            "",
            "attacker.companies.0.unit: there is no field unit \"knigth\"; did you mean \"knight\"?",
        ),
        ("militia men=0", "", "attacker.companies.0.men: 0 is out of range: give 1 to 100"),
        ("militia | militia men=101", "", "attacker.companies.1.men: 101 is out"),
        ("militia count=4000000000", "", "attacker.companies.0.count: 4000000000 is out"),
        ("militia count=20000 | archer", "", "attacker.companies: 20001 companies are too many"),
        (
            "militia promotions=['drilled']",
            "",
            "attacker.companies.0.promotions: the level levy has room for 0",
        ),
        (
            "militia xp=11 promotions=['bodkins']",
            "",
            "attacker.companies.0.promotions.0: there is no militia promotion",
        ),
        (
            "militia xp=99 promotions=['hardy','hardy']",
            "",
            "attacker.companies.0.promotions.1: hardy is listed twice",
        ),
        ("militia", "rounds=0", "rounds: 0 is out of range: give 1 to 6"),
        ("militia", "rounds=7", "rounds: 7 is out"),
        ("militia", "defender.fortification=6", "defender.fortification: 6 is out"),
        (
            "militia",
            "attacker.fortification=1",
            "attacker.fortification: only the side that is attacked",
        ),
        ("militia", "defender.leader.unit='knight'", "defender.leader.unit: there is no commander"),
        (
            "militia",
            "defender.leader.attributes=['prowd']",
            "defender.leader.attributes.0: there is no attribute",
        ),
        (
            "militia",
            "defender.leader.titles=['king']",
            "defender.leader.titles.0: there is no title",
        ),
        (
            "militia",
            "defender.leader.promotions=['staff']",
            "defender.leader.promotions: the level novice",
        ),
    ];
    for (attacker, rest, start) in faults {
        let fault = field::fight(&RULES, &setup(attacker, "militia", rest), 1).unwrap_err();
        assert!(fault.to_string().starts_with(start), "{fault}");
    }
}

#[test]
fn bad_rule_data_is_refused_by_key() {
    let faults = [
        ("hp = 6", "hp = 0", "field.hp"),
        ("damage_divisor = 6", "damage_divisor = 0", "field.damage_divisor"),
        ("rounds = 6", "rounds = 4000000000", "field.rounds"),
        ("regiment = 6", "regiment = 5", "field.regiments.balanced.slots"),
        ("front = 4", "front = 0", "field.hierarchy.front"),
        ("attacks = 2", "attacks = 1000", "field.weapons.bow.attacks"),
        ("levy = { xp = 0", "levy = { xp = 1", "field.levels"),
        ("green = { xp = 11", "green = { xp = 31", "field.levels.regular.xp"),
        ("novice = { xp = 0", "novice = { xp = 1", "field.leaders.levels"),
        ("captured = 0.5", "captured = 1.5", "field.routed.captured"),
        ("shock = 5", "shock = 2000000000", "field.promotions.dreaded.bonus.shock"),
        ("armour = 4,", "armour = 2000000000,", "field.regiments.balanced.only.archer.armour"),
        ("lance =", "pike =", "units.knight.field.weapon"),
        ("plate = 6", "scale = 6", "units.guard.field.armour"),
    ];
    for (good, bad, key) in faults {
        let fault = rules_from(&field::DEFAULT_RULES.replacen(good, bad, 1), UNITS).unwrap_err();
        assert_eq!(fault.key, key);
    }
}

fn any_army(most_fortification: u32) -> impl Strategy<Value = Army> {
    let unit = prop::sample::select(&["peasant", "militia", "guard", "archer", "knight"][..]);
    let company = (unit, 1..=100u32, 0..120u32, 0..80u32, 1..7u32).prop_map(
        |(unit, men, xp, morale_lost, count)| {
            let earned = RULES.level(xp).rank as usize - 1;
            let promotions = RULES.promotions(&unit.into()).skip(men as usize % 6).take(earned);
            let promotions = promotions.cloned().collect();
            Company { xp, morale_lost, count, promotions, ..Company::new(unit.into(), men) }
        },
    );
    let leader = prop::option::of((0..130u32).prop_map(|xp| Leader {
        xp,
        attributes: RULES.roll_attributes(&mut holdfast_battle::Dice::new(xp.into())),
        ..Leader::default()
    }));
    (prop::collection::vec(company, 0..8), leader, 0..=most_fortification, any::<bool>()).prop_map(
        |(companies, leader, fortification, cornered)| Army {
            companies,
            leader,
            fortification,
            cornered,
        },
    )
}

fn any_setup() -> impl Strategy<Value = Setup> {
    let terrain = prop::sample::select(&[Terrain::Plains, Terrain::Hills, Terrain::Forest][..]);
    let weather = prop::sample::select(&[Weather::Clear, Weather::Windy, Weather::Winter][..]);
    (terrain, weather, any::<bool>(), any_army(0), any_army(5)).prop_map(
        |(terrain, weather, river, attacker, defender)| Setup {
            terrain,
            weather,
            river,
            rounds: None,
            attacker,
            defender,
        },
    )
}

/// Works an attack's damage out again from the terms that the replay shows.
fn shown_hp(attack: &field::Attack) -> u64 {
    let side = |terms: &[field::Modifier], each: u32, men: u32| {
        let factor = Fixed::ONE + terms.iter().map(|term| term.amount).sum();
        factor.millionths().max(0) * i64::from(each * men)
    };
    let dealt = side(&attack.attack, attack.damage, attack.striker_men);
    let stopped = side(&attack.defence, attack.armour, attack.target_men);
    ((dealt - stopped).max(0) / Fixed::SCALE / 6) as u64
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_man_is_accounted_for_and_the_replay_tells_the_truth(setup in any_setup(), seed: u64) {
        let replay = field::replay(&RULES, &setup, seed).unwrap();
        prop_assert_eq!(&replay.outcome, &field::fight(&RULES, &setup, seed).unwrap());
        for side in Side::BOTH {
            let outcome = replay.outcome.side(side);
            for (before, after) in replay.lineup(side).companies.iter().zip(&outcome.companies) {
                prop_assert_eq!(before.men, after.men + after.killed + after.captured);
            }
            let suffered = attacks(&replay, side.other());
            prop_assert_eq!(outcome.killed, suffered.iter().map(|it| it.killed).sum::<u32>());
            prop_assert!(suffered.iter().all(|it| it.hp == shown_hp(it)));
        }
        let stored = bincode::serialize(&(&setup, &replay)).unwrap();
        prop_assert_eq!(bincode::deserialize::<(Setup, Replay)>(&stored).unwrap(), (setup, replay));
    }
}
