//! What the set-up files in `tests/cases/fort` cannot show: modifiers, refusals and properties.

use std::collections::BTreeMap;

use holdfast_battle::fort::{self, Body, Condition, Event, Modifiers, Replay, Rules, Setup};
use holdfast_battle::{Dice, Fixed, Invalid, Key, Side};

const KNIGHT: &str = "men = 20\nstrength = 3\ntoughness = 7\nspeed = 3\nmorale = 7\nrange = 0";

fn rules_with(edit: impl FnOnce(String) -> String, knight: &str) -> Result<Rules, Invalid> {
    let mut tables: BTreeMap<String, fort::Tuning> =
        toml::from_str(&edit(fort::DEFAULT_RULES.into())).unwrap();
    let units = BTreeMap::from([(Key::new("knight"), toml::from_str(knight).unwrap())]);
    Rules::new(tables.remove("fort").unwrap(), units)
}

fn rules() -> Rules {
    rules_with(|text| text, KNIGHT).unwrap()
}

fn replay(setup: &str) -> Result<Replay, Invalid> {
    fort::replay(&rules(), &toml::from_str(setup).unwrap(), 0)
}

/// The modifiers of each attack that `striker` makes.
fn attacks(setup: &str, striker: u32) -> Vec<Modifiers> {
    let events = replay(setup).unwrap().events.into_iter();
    events
        .filter_map(|event| match event {
            Event::Attacked { unit, modifiers, .. } if unit == striker => Some(modifiers),
            _ => None,
        })
        .collect()
}

fn totals(setup: &str, striker: u32) -> Vec<i32> {
    attacks(setup, striker).iter().map(Modifiers::total).collect()
}

#[test]
fn the_range_bonus_shrinks_as_the_enemy_closes() {
    let setup = "rounds = 4
        attacker.units = [{ strength = 0, toughness = 9, morale = 50, speed = 2 }]
        defender.units = [{ strength = 0, toughness = 9, morale = 50, range = 5 }]";
    // Range 3, 1, 0, 0 at 5 a point; the attacker strikes only once it has closed.
    assert_eq!(totals(setup, 1), [15, 5, 0, 0]);
    assert_eq!(totals(setup, 0), [0, 0]);
}

#[test]
fn closing_counts_for_one_pair_only() {
    let setup = "rounds = 1
        attacker.units = [
          { strength = 0, toughness = 9, morale = 50, speed = 4 },
          { strength = 0, toughness = 9, morale = 50 },
        ]
        defender.units = [{ strength = 0, toughness = 9, morale = 50, range = 4 }]";
    assert_eq!(totals(setup, 0), [0]);
    assert_eq!(totals(setup, 1), [-40]);
}

#[test]
fn a_fort_has_no_range_of_its_own_and_cannot_close() {
    let setup = "rounds = 2
        attacker.units = [{ strength = 0, toughness = 99, morale = 50, range = 2 }]
        fort = { toughness = 9, garrison = { strength = 1, toughness = 9, morale = 50, range = 6, speed = 6 } }";
    assert_eq!(totals(setup, 0), [10, 10]);
    assert_eq!(totals(setup, 1), [-20, -20]);
}

#[test]
fn the_penalty_for_pressing_on_mounts() {
    let setup = "rounds = 5
        attacker.units = [{ strength = 0, toughness = 2, morale = 50 }]
        attacker.tactics.when_spent = 'press'
        defender.units = [{ strength = 0, toughness = 9, morale = 50 }]";
    assert_eq!(totals(setup, 0), [0, 0, -10, -20, -30]);
}

#[test]
fn each_formation_has_its_bonus_and_its_penalty() {
    for (formation, own, foot, fast, ranged) in [
        ("shield_wall", -10, -10, -10, -10),
        ("spearhead", 10, 10, 10, 10),
        ("pike_square", 0, 0, -20, 20),
    ] {
        let setup = format!(
            "rounds = 1
            attacker.units = [
              {{ strength = 0, toughness = 9, morale = 9, speed = 2 }},
              {{ strength = 0, toughness = 9, morale = 9, speed = 3 }},
              {{ strength = 0, toughness = 9, morale = 9, range = 1 }},
            ]
            defender.units = [{{ strength = 0, toughness = 9, morale = 9, formation = '{formation}' }}]"
        );
        let against = [0, 1, 2].map(|unit| attacks(&setup, unit)[0].target_formation);
        assert_eq!(against, [foot, fast, ranged], "{formation}");
        assert_eq!(attacks(&setup, 3)[0].formation, own, "{formation}");
    }
}

#[test]
fn by_default_a_rout_is_tried_only_when_likelier_than_a_hit() {
    let setup = "attacker.units = [{ strength = 0, toughness = 99, morale = 99 }]
        defender.units = [{ strength = 0, toughness = 99, morale = 9 }]";
    let first = replay(setup).unwrap().events.into_iter().find_map(|event| match event {
        Event::ForcedRout { over, .. } => Some(over),
        _ => None,
    });
    // At Morale 5 both need over 50; Morale 4 is the first that is better.
    assert_eq!(first, Some(40));
}

/// Seed 0 rolls 84, then 64.
#[test]
fn the_report_shows_rolls_and_modifiers() {
    let setup = "attacker.units = [{ unit = 'knight', formation = 'shield_wall' }]
        [fort]
        kind = 'stockade'
        artillery = { mangonel = 1 }
        months_starved = 2
        garrison = { men = 10, strength = 2, toughness = 4, morale = 3 }";
    let report = replay(&format!("rounds = 1\n{setup}")).unwrap().report();
    // The fort has Strength 2 + 1 + 2. It leaves 2 / 7 of 20 knights, rounded up.
    let expected = "\
Fort battle, seed 0
  attacker 0 (knight): men 20, Strength 3, Toughness 7, Speed 3, Morale 7, Range 0, in shield_wall
  defender 0: men 10, Strength 2, Toughness 4, Speed 0, Morale 3, Range 0
    in its fort: Strength 5, Toughness 20, Speed 0, Morale 1, Range 5
  defender 0 has been cut off for 2 months: Morale 1
Round 1
  attacker 0 (knight) advances on defender 0, whose Range is now 2
  defender 0 attacks attacker 0 (knight): rolls 84 +10 range -10 target's formation = 84, needs over 50: hit
    5 damage leaves Toughness 2, Morale 6, men 6
The defender wins after 1 round: time ran out.
  attacker: 14 killed, 0 captured
  defender: 0 killed, 0 captured
  fort: Toughness 20 left
";
    assert_eq!(report, expected);
}

#[test]
fn bad_set_ups_are_refused_by_key() {
    const ONE: &str = "attacker.units = [{ unit = 'knight' }]";
    const FORT: &str = "fort.kind = 'stockade'";
    let attacker = |body| format!("attacker.units = [{{ {body} }}]\n{FORT}");
    let garrison = |body| format!("{ONE}\n{FORT}\nfort.garrison = {{ unit = 'knight', {body} }}");
    let thirty = "defender.units = [{ unit = 'knight', count = 30 }]";
    for (setup, key) in [
        (format!("attacker.units = []\n{FORT}"), "attacker.units"),
        (ONE.into(), "defender.units"),
        (attacker("unit = 'knight', count = 31"), "attacker.units"),
        (attacker("unit = 'knight', count = 0"), "attacker.units.0.count"),
        (attacker("unit = 'knigt'"), "attacker.units.0.unit"),
        (attacker("strength = 1"), "attacker.units.0.unit"),
        (attacker("unit = 'knight', men = 0"), "attacker.units.0.men"),
        (attacker("unit = 'knight', toughness = 0"), "attacker.units.0.toughness"),
        (attacker("unit = 'knight', strength = -1"), "attacker.units.0.strength"),
        (attacker("unit = 'knight', formation = 'wedge'"), "attacker.units.0.formation"),
        (attacker("unit = 'knight', target = 0"), "attacker.units.0.target"),
        (garrison("count = 2"), "fort.garrison.count"),
        (garrison("formation = 'spearhead'"), "fort.garrison.formation"),
        (format!("{}\n{thirty}", garrison("men = 5")), "defender.units"),
        (format!("{ONE}\nfort.strength = 1"), "fort.kind"),
        (format!("{ONE}\n{FORT}\nfort.artillery.cannon = 1"), "fort.artillery.cannon"),
        (format!("rounds = 0\n{ONE}\n{FORT}"), "rounds"),
    ] {
        assert_eq!(replay(&setup).unwrap_err().key, key, "{setup}");
    }
    assert_eq!(replay(&format!("{ONE}\n{thirty}")).unwrap().units.len(), 31);
}

#[test]
fn rules_that_would_hang_or_divide_by_zero_are_refused() {
    let key = |from, to| rules_with(|text| text.replace(from, to), KNIGHT).unwrap_err().key;
    assert_eq!(key("rounds = 60", "rounds = 4000000000"), "fort.rounds");
    assert_eq!(key("rest_rounds = 2", "rest_rounds = 0"), "fort.rest_rounds");
    assert_eq!(key("toughness = 20", "toughness = 0"), "fort.kinds.stockade.toughness");
    let nobody = rules_with(|text| text, &KNIGHT.replace("men = 20", "men = 0"));
    assert_eq!(nobody.unwrap_err().key, "units.knight.fort.men");
}

fn any_body(dice: &mut Dice) -> Body {
    let men = *dice.pick(&[1, 7, 100, 5000, u32::MAX]).unwrap();
    Body {
        speed: Some(dice.below(4) as u32),
        range: Some(dice.below(7) as u32),
        morale: Some(dice.between(1, 12) as u32),
        ..Body::of(Key::new("knight"), men)
    }
}

fn any_setup(dice: &mut Dice) -> Setup {
    let mut setup = Setup::default();
    for force in [&mut setup.attacker, &mut setup.defender] {
        for _ in 0..dice.between(1, 6) {
            let formation = dice.pick(&[None, Some("spearhead"), Some("pike_square")]).unwrap();
            force.units.push(Body { formation: formation.map(Key::new), ..any_body(dice) });
        }
        force.tactics.when_spent =
            *dice.pick(&[fort::WhenSpent::Rest, fort::WhenSpent::Press]).unwrap();
    }
    setup.fort = (dice.below(2) == 0).then(|| fort::Fort {
        kind: Some(Key::new("stockade")),
        artillery: BTreeMap::from([(Key::new("ballista"), dice.below(3) as u32)]),
        garrison: Some(any_body(dice)),
        months_starved: dice.below(4) as u32,
        ..Default::default()
    });
    setup
}

#[test]
fn any_battle_accounts_for_every_man_and_survives_storage() {
    let (rules, mut dice) = (rules(), Dice::new(3));
    for seed in 0..500 {
        let setup = any_setup(&mut dice);
        let replay = fort::replay(&rules, &setup, seed).unwrap();
        assert_eq!(fort::fight(&rules, &setup, seed).unwrap(), replay.outcome);
        for began in &replay.units {
            let ended = &replay.outcome.side(began.side).units[began.number as usize];
            assert_eq!(ended.men + ended.killed + ended.captured, began.men);
            assert_eq!(ended.condition == Condition::Destroyed, ended.toughness == Fixed::ZERO);
            assert_eq!(ended.condition == Condition::Destroyed, ended.killed == began.men);
        }
        let stands = |side| {
            replay.outcome.side(side).units.iter().any(|unit| unit.condition == Condition::Standing)
        };
        let won = stands(Side::Attacker) && !stands(Side::Defender);
        assert_eq!(replay.outcome.winner == Side::Attacker, won);

        let both = (setup, replay);
        assert_eq!(both, bincode::deserialize(&bincode::serialize(&both).unwrap()).unwrap());
        assert_eq!(both, serde_json::from_str(&serde_json::to_string(&both).unwrap()).unwrap());
    }
}
