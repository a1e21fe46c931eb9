//! Levels, morale checks, and what comes of failing them.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::field::{Cause, Condition, Event};

use super::{RULES, attacks, play, plays};

/// A company that fails every check.
const BRITTLE: &str = "guard morale_lost=50";

#[test]
fn experience_sets_level_and_morale() {
    let levels = [
        (0, 10, "levy", 50),
        (11, 30, "green", 60),
        (31, 60, "regular", 75),
        (61, 100, "veteran", 90),
        (101, u32::MAX, "elite", 100),
    ];
    for (rank, (from, to, name, morale)) in (1..).zip(levels) {
        for xp in [from, to] {
            let level = RULES.level(xp);
            assert_eq!((level.name.as_str(), level.rank), (name, rank));
            let replay = play(&format!("militia xp={xp}"), "militia", "");
            assert_eq!(replay.attacker.companies[0].morale, morale);
        }
    }
}

#[test]
fn any_attack_costs_three_morale_and_a_charge_nine_more() {
    let after = |attacker, defender| attacks(&play(attacker, defender, ""), Attacker)[0].morale;
    assert_eq!(after("militia men=50", "guard"), 47); // though it does no damage
    assert_eq!(after("knight", "guard"), 38);
    assert_eq!(after("knight", "knight"), 47);
    assert_eq!(after("knight", "guard morale_lost=45"), 0);
}

#[test]
fn morale_lost_is_carried_in_and_out() {
    let company =
        &play("militia morale_lost=20", "militia", "rounds=1").outcome.attacker.companies[0];
    assert_eq!((company.morale, company.morale_lost), (27, 23));
}

#[test]
fn checks_come_of_heavy_losses_second_attacks_and_charges() {
    let causes = |attacker, defender| {
        let replay = play(attacker, defender, "rounds=1");
        let made = attacks(&replay, Attacker).into_iter();
        made.map(|it| it.check.map(|check| check.cause)).collect::<Vec<_>>()
    };
    // 15% of 600 hp is 90: 68 men do 544 / 6 = 90, and 67 do 89.
    assert_eq!(causes("militia men=68", "peasant"), [Some(Cause::HeavyLosses)]);
    assert_eq!(causes("militia men=67", "peasant"), [None]);
    assert_eq!(causes("militia count=2", "guard"), [None, Some(Cause::AttackedAgain)]);
    assert_eq!(causes("knight men=30", "guard"), [Some(Cause::Charge)]);
    assert_eq!(causes("knight men=30", "knight"), [None]);
}

#[test]
fn a_check_fails_on_a_roll_over_morale_before_the_drop() {
    let mut seen = [false; 2];
    for replay in plays("knight", "guard", "rounds=1") {
        let charge = attacks(&replay, Attacker)[0];
        let check = charge.check.unwrap();
        assert_eq!(check.morale, 50);
        assert_eq!(charge.condition == Condition::Disrupted, check.roll > 50);
        seen[usize::from(check.roll > 50)] = true;
    }
    assert_eq!(seen, [true; 2]);
}

#[test]
fn failed_checks_disrupt_then_rout_then_put_to_flight() {
    let replay = play("militia men=30 count=4", BRITTLE, "");
    let conditions: Vec<_> = attacks(&replay, Attacker).iter().map(|it| it.condition).collect();
    assert_eq!(
        conditions,
        [Condition::Ready, Condition::Disrupted, Condition::Routed, Condition::Fled]
    );
}

#[test]
fn a_disrupted_company_strikes_and_defends_at_three_quarters_and_checks_on_any_attack() {
    // 30 knights do (414 - 700) < 0 and disrupt; the guards answer with (600 - 150) / 6.
    let replay = play("knight men=30", BRITTLE, "rounds=1");
    assert_eq!(attacks(&replay, Defender)[0].hp, 75);

    // The militia come next and find one token: (920 - 0.75 x 600) / 6.
    let replay = play("knight men=30 | militia", BRITTLE, "rounds=1");
    let blow = attacks(&replay, Attacker)[1];
    assert_eq!((blow.hp, blow.check.unwrap().cause), (78, Cause::Shaken));
}

#[test]
fn a_routed_company_does_not_strike_defends_at_half_and_loses_half_as_captives() {
    // The knights' companies 0 and 2 rout the guards in slot A, each doing nothing (414 < 600).
    // Then the militia, fifth in line, find two tokens: (1.3 x 800 - 0.5 x 5 x 100) / 6 = 131 hp.
    let attacker = "knight men=30 count=4 | militia";
    let replay =
        play(attacker, &format!("{BRITTLE} | guard xp=101 promotions=['stubborn']"), "rounds=1");
    let blow = attacks(&replay, Attacker)[4];
    assert_eq!((blow.target, blow.hp, blow.killed, blow.captured), (0, 131, 11, 10));
    assert!(attacks(&replay, Defender).iter().all(|it| it.striker == 1));
}

#[test]
fn a_company_that_flees_keeps_its_men_and_learns() {
    let replay = play("militia men=30 count=4", BRITTLE, "");
    let company = &replay.outcome.defender.companies[0];
    // 240, 276, 312 and 348 never pass armour of 700, 600, 500 and 400.
    assert_eq!((company.condition, company.men, company.xp), (Condition::Fled, 100, 2));
    assert_eq!(replay.outcome.defender.lost, 0);
}

#[test]
fn with_nowhere_to_flee_it_is_captured_whole() {
    let replay = play("militia men=30 count=4", BRITTLE, "defender.cornered=true");
    let side = &replay.outcome.defender;
    assert_eq!((side.killed, side.captured, side.companies[0].men), (0, 100, 0));
    assert_eq!((side.companies[0].condition, side.companies[0].xp), (Condition::Captured, 0));
    assert!(matches!(replay.events.last(), Some(Event::Left { men: 100, .. })));
}

#[test]
fn an_attack_by_under_a_quarter_of_the_targets_men_only_does_damage() {
    let replay = play("knight men=24 count=2", "peasant morale_lost=10", "rounds=1");
    for blow in attacks(&replay, Attacker) {
        // 1.15 x 288 / 6 both times, so the first left no token.
        assert_eq!((blow.hp, blow.check, blow.morale), (55, None, 40));
    }
    let replay = play("knight men=25", "peasant", "rounds=1");
    assert!(attacks(&replay, Attacker)[0].check.is_some());
}
