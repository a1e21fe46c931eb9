//! Towers, oil, fire, moats and traps.

use holdfast_battle::Side::{Attacker, Defender};
use holdfast_battle::castle::Thing::{Piece, Soldier};
use holdfast_battle::castle::*;

use super::scene::*;

fn fires(played: &Played) -> Vec<(u32, Point, f64, u32)> {
    let fires = played.0.events.iter().filter_map(|&(tick, event)| match event {
        Event::Fire { at, radius, ticks } => Some((tick, at, radius.to_f64(), ticks)),
        _ => None,
    });
    fires.collect()
}

#[test]
fn towers_and_pots_shoot_as_listed() {
    // From [1, 2]: the last x in range, the ticks between shots, and the damage with its fire.
    // A tower's centre is [1.5, 2.5], so x = 11 is 9.5 away and x = 12 is 10.5.
    let table = [
        ("ballista_tower", 11, 16, 45.0),
        ("old_ballista_tower", 15, 16, 70.0),
        ("boiling_oil", 4, 60, 90.0 + 45.0 * 4.0),
        ("old_boiling_oil", 5, 32, 22.0 + 11.0 * 4.0),
    ];
    for (piece, x, reload, damage) in table {
        let at = |x| {
            let scene = scene().rule(EVERY_SHOT_HITS).bonus(Defender, "all_attack", 1.0);
            scene.piece(piece, [1, 2]).attacker("post", [x, 2]).play_for(reload + 1)
        };
        assert_eq!(at(x).attacks(Piece(1)), [(0, Soldier(0)), (reload, Soldier(0))], "{piece}");
        assert_eq!(at(x).hp_lost(0), damage, "{piece}");
        assert_eq!(at(x + 1).attacks(Piece(1)), [], "{piece}");
    }
}

#[test]
fn only_the_old_ballista_splashes() {
    let second_man = |piece| {
        let scene = scene().rule(EVERY_SHOT_HITS).piece(piece, [1, 2]);
        scene.troops(Attacker, "post", 2, Some([6, 2])).play_for(5).hp_lost(1)
    };
    assert_eq!([second_man("ballista_tower"), second_man("old_ballista_tower")], [0.0, 70.0]);
}

#[test]
fn a_miss_hurts_only_if_it_splashes() {
    let hurt = |piece| {
        let scene = scene().rule(EVERY_SHOT_MISSES).rule("castle.combat.scatter = 0.1");
        scene.piece(piece, [1, 2]).attacker("post", [6, 2]).play_for(5).hp_lost(0)
    };
    assert_eq!([hurt("ballista_tower"), hurt("old_ballista_tower")], [0.0, 70.0]);
}

#[test]
fn a_tower_stays_ready_and_stops_when_it_falls() {
    // The captain comes within 3 of the pot on his second step, on tick 12, after the pot's turn.
    let walking = scene().piece("boiling_oil", [5, 9]).attacker("captain", [0, 9]);
    assert_eq!(walking.play_for(20).attacks(Piece(1)), [(13, Soldier(0))]);
    let bombarded = scene().rule(EVERY_SHOT_HITS).piece("ballista_tower", [5, 2]).hp(1);
    assert_eq!(
        bombarded.attacker("catapult", [0, 2]).led().play_for(40).attacks(Piece(1)).len(),
        1
    );
}

#[test]
fn an_oil_pot_on_a_cluster_of_swordsmen() {
    let after = |ticks| {
        let scene =
            scene().rule(EVERY_SHOT_HITS).bonus(Defender, "oil_damage", 0.4).still("swordsman");
        let scene = scene.rule("units.swordsman.castle.hp = 1000").piece("boiling_oil", [7, 2]);
        let scene = scene.defender("dummy", [4, 0]).attacker("swordsman", [4, 2]);
        scene.attacker("swordsman", [3, 3]).attacker("swordsman", [2, 2]).led().play_for(ticks)
    };
    let lost = |ticks| [1, 2, 3].map(|soldier| after(ticks).hp_lost(soldier));
    // It lands on tick 2, for 90 x 0.6 = 54, and at once burns for 37.8 / 4 = 9.45.
    assert_eq!(lost(2), [0.0; 3]);
    assert_eq!(lost(3), [63.45, 63.45, 0.0]);
    assert_eq!(lost(50), [205.2, 205.2, 0.0]); // 54 + 151.2
    assert_eq!(fires(&after(50)), [(2, Tile::new(4, 2).into(), 1.5, 16)]);
}

#[test]
fn a_splash_lands_where_its_target_has_got_to() {
    // Pitch at 1 tile a second flies 12 ticks, in which the captain makes one step of 6.
    let scene = scene().rule(EVERY_SHOT_HITS).rule("castle.projectiles.pitch = 1");
    let played = scene.piece("boiling_oil", [3, 6]).attacker("captain", [3, 9]).play_for(13);
    assert_eq!(fires(&played), [(12, Tile::new(4, 9).into(), 1.5, 16)]);
}

#[test]
fn fires_stack_and_spare_defenders() {
    let scene = scene().rule(EVERY_SHOT_HITS).pieces("boiling_oil", [6, 2], [6, 3]);
    let played = scene.defender("dummy", [4, 2]).attacker("post", [4, 2]).play_for(30);
    assert_eq!([played.hp_lost(0), played.hp_lost(1)], [0.0, 2.0 * (90.0 + 180.0)]);
}

#[test]
fn traps_hurt_and_burn_as_listed() {
    // A ram, with 0.6 armour, takes 11 ticks a step. It stays within 1.2 of the trap for all 20 ticks
    // of its fire, which does the damage x 1.5 x 5 seconds.
    let table = [
        ("pitfall", 60.0, 0.0),
        ("killing_pit", 70.0, 0.0),
        ("pitch_trap", 45.0, 337.5),
        ("pitch_ditch", 15.0, 112.5),
    ];
    for (trap, damage, fire) in table {
        let after = |ticks| {
            let scene = scene().bonus(Defender, "oil_damage", 0.5).piece(trap, [4, 9]);
            scene.attacker("ram", [3, 9]).led().play_for(ticks)
        };
        assert_eq!(after(12).hp_lost(0), damage * 2.0 / 5.0, "{trap}: no fire until the next tick");
        let played = after(60);
        assert_eq!(played.hp_lost(0), (damage + fire) * 2.0 / 5.0, "{trap}");
        let lit = (fire > 0.0).then_some((11, Tile::new(4, 9).into(), 1.2, 20));
        assert_eq!(fires(&played), Vec::from_iter(lit));
        assert_eq!(played.steps(0)[0].2, 11, "{trap} slows nobody");
        assert!(played.0.pieces[1].hidden && !played.0.pieces[0].hidden);
        assert_eq!(played.0.outcome.damage, [PieceDamage { piece: 1, hp: 0 }]);
    }
}

#[test]
fn neither_defenders_nor_deploying_spring_a_trap() {
    let scene = scene().pieces("pitfall", [3, 9], [6, 9]).defender("knight", [7, 9]);
    let played = scene.attacker("post", [3, 9]).play_for(30);
    assert_eq!((played.path(0).len(), played.0.outcome.pieces_destroyed), (3, 0));
}

fn filled(played: &Played) -> Vec<u32> {
    played.when(|event| matches!(event, Event::MoatFilled { .. }))
}

#[test]
fn each_peasant_counts_his_own_twelve_turns() {
    for moat in ["moat", "shallow_moat"] {
        // Both wade in on tick 13. Two are no quicker than one, and the second walks on at once.
        let scene = scene().barrier(moat, 4).troops(Attacker, "peasant", 2, Some([3, 9]));
        let played = scene.led().play_for(40);
        assert_eq!(played.when(|event| matches!(event, Event::Filling { .. })), [13, 13]);
        assert_eq!(filled(&played), [24]);
        assert_eq!([played.steps(0)[1].0, played.steps(1)[1].0], [25, 24]);
    }
}

#[test]
fn fighting_pauses_the_filling() {
    // He fills on ticks 0 and 1. The wolf comes into reach on tick 2 and dies of a swing of 5 ticks.
    let scene =
        scene().rule("units.wolf.castle = { hp = 5, speed = 2 }").piece("shallow_moat", [4, 9]);
    let played = scene.defender("wolf", [6, 9]).attacker("peasant", [4, 9]).led().play_for(30);
    assert_eq!(filled(&played), [16]);
}

#[test]
fn everyone_wades_a_shallow_moat_and_only_peasants_a_deep_one() {
    for unit in ["swordsman", "knight", "archer", "ram", "catapult", "captain"] {
        let path = |moat| scene().barrier(moat, 4).attacker(unit, [3, 9]).led().play_for(1).path(0);
        assert_eq!((path("shallow_moat"), path("moat")), (vec![[4, 9]], vec![]), "{unit}");
    }
}

#[test]
fn defenders_cross_their_moats_and_ditches_at_full_speed() {
    let scene = scene().barrier("moat", 6).barrier("ditch", 5).defender("swordsman", [7, 9]);
    assert_eq!(
        scene.attacker("post", [3, 9]).play_for(15).steps(0),
        [(0, [6, 9], 7), (7, [5, 9], 7), (14, [4, 9], 7)]
    );
}
