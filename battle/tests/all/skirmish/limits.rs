//! Bad rules and bad set-ups are refused by name.

use holdfast_battle::skirmish::fight;

use super::*;

#[test]
fn bad_rules_name_their_key() {
    for (old, new, key) in [
        ("turn_limit = 40", "turn_limit = 0", "turn_limit"),
        ("[\"shieldbearer\",", "[\"shieldbarer\",", "army.0"),
        ("height = 10", "height = 9", "map.height"),
        ("grass = { cost = 1 }", "grass = { cost = 0 }", "terrain.grass.cost"),
        ("grass = { cost = 1 }", "grass = {}", "terrain.grass"),
        ("hp = 13", "hp = 0", "units.shieldbearer.hp"),
        ("[\"taunt\"]", "[\"heal\"]", "units.shieldbearer.abilities.0"),
        ("trained_at = \"castle\"", "trained_at = \"inn\"", "units.swordsman.trained_at"),
        ("unit = \"skeleton\"", "unit = \"dragon\"", "abilities.summon.unit"),
        ("damage = 2, reach", "damage = -2, reach", "abilities.power_shot.damage"),
    ] {
        assert_eq!(rules_with(old, new).unwrap_err().key, format!("skirmish.{key}"));
    }
}

#[test]
fn bad_set_ups_name_their_key() {
    for (text, key) in [
        ("turn_limit = 501", "turn_limit"),
        ("map = ['a g', 'g']", "map.1"),
        ("map = ['a x d']", "map.0"),
        ("map = ['a g10 d']", "map.0"),
        ("map = ['a g g']", "map"),
        ("map = ['']", "map"),
        ("map = ['a d']", "attacker.units.2.at"),
        ("attacker.units = []", "attacker.units"),
        ("attacker.units = [{ unit = 'archr' }]", "attacker.units.0.unit"),
        ("defender.units = [{ unit = 'archer', at = [-32768, 32767] }]", "defender.units.0.at"),
        ("defender.units = [{ unit = 'archer', hp = 9 }]", "defender.units.0.hp"),
        ("defender.units = [{ unit = 'archer', stars = 4 }]", "defender.units.0.stars"),
        ("defender.units = [{ unit = 'archer', mana = 1 }]", "defender.units.0.mana"),
        ("defender.structures = [{ kind = 'inn', at = [0, 0] }]", "defender.structures.0.kind"),
        ("moves = ['end_turn', { hold = { unit = 1 } }]", "moves.1"),
        ("moves = [{ resign = { side = 'attacker' } }, 'end_turn']", "moves.1"),
    ] {
        let fault = fight(&rules(), &toml::from_str(text).unwrap(), 1).unwrap_err();
        assert_eq!(fault.key, key, "{text}: {fault}");
    }
}

#[test]
fn hexes_far_off_the_map_are_refused() {
    let mut table = table(&OPEN, "cleric 0,0 mana=6", "swordsman 7,0").rich();
    for (x, y) in [(i16::MAX, i16::MIN), (i16::MIN, i16::MAX), (-1, 0)] {
        let plays =
            [walk(1, x, y), attack(1, x, y), cast(1, "heal", x, y), build("barracks", x, y)];
        plays.into_iter().for_each(|play| table.refuses(play, "cannot"));
    }
}

#[test]
fn matches_end_under_extreme_rules() {
    for (old, new) in [
        ("cost = 3, hp = 10, attack = 5", "cost = 0, hp = 65535, attack = 65535"),
        ("cost = 3, hp = 10, attack = 5", "cost = 65535, hp = 1, attack = 0"),
        ("defense = 1, movement = 4", "defense = 65535, movement = 255"),
        ("damage = 2, reach = 2, once = true", "damage = 100, reach = 100"),
        ("levels = [15, 20, 25]", "levels = [0, 0, 0]"),
        ("least_damage = 1", "least_damage = 0"),
        ("lakes = 1", "lakes = 30"),
        ("highest = 3", "highest = 0"),
        ("villages = 2", "villages = 255"),
    ] {
        let mut setup = Setup::default();
        setup.turn_limit = Some(12);
        let outcome = fight(&rules_with(old, new).unwrap(), &setup, 1).unwrap();
        assert!(outcome.turns <= 12, "{new}");
    }
}
