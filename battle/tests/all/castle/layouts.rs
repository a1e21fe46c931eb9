//! The ready-made castles, and what it takes to storm them.

use holdfast_battle::Side;
use holdfast_battle::castle::*;

use super::cases::{assault, rules_with};
use super::equivalence::agreed_replay;

type Army<'a> = &'a [(&'a str, u64)];

const EDGES: [Edge; 4] = [Edge::North, Edge::East, Edge::South, Edge::West];

/// How many of 20 assaults succeed, five from each edge.
fn wins(layout: &str, garrison: Army, army: Army) -> usize {
    let rules = rules_with([""]).unwrap();
    let mut setup = assault(&rules, layout, garrison, army);
    let won = (0..20).zip(EDGES.iter().cycle()).filter(|&(seed, &edge)| {
        setup.attacker.from = edge;
        fight(&rules, &setup, seed).unwrap().winner == Side::Attacker
    });
    won.count()
}

#[test]
fn layouts_have_the_sizes_of_their_sites() {
    let rules = rules_with([""]).unwrap();
    let names = [
        "village",
        "bare_keep",
        "bandit_camp",
        "outlaw_camp",
        "wolf_den",
        "old_castle",
        "siege_camp",
    ];
    assert_eq!(
        names.map(|name| rules.layout(&name.into()).unwrap().size),
        [32, 32, 24, 24, 20, 36, 24]
    );
}

#[test]
fn every_layout_can_be_taken_from_every_edge_without_peasants() {
    let rules = rules_with([""]).unwrap();
    for name in rules.layouts().keys() {
        let army =
            [("swordsman", 150), ("archer", 30), ("ram", 4), ("trebuchet", 4), ("marshal", 2)];
        let mut setup = assault(&rules, name, &[("archer", 4), ("militia", 4)], &army);
        for edge in EDGES {
            setup.attacker.from = edge;
            assert_eq!(
                agreed_replay(&rules, &setup, 1).outcome.ending,
                Ending::KeepTaken,
                "{name}, {edge:?}"
            );
        }
    }
}

#[test]
fn bowmen_are_posted_on_pieces_with_slots_for_them() {
    let rules = rules_with([""]).unwrap();
    for (name, layout) in rules.layouts() {
        let posts = layout.posts.iter().filter(|post| post.roles.contains(&Role::Ranged));
        let archers = posts.map(|post| u64::from(post.count)).sum();
        let soldiers = replay(&rules, &assault(&rules, name, &[("archer", archers)], &[]), 1)
            .unwrap()
            .soldiers;
        assert_eq!(
            soldiers.iter().filter(|soldier| soldier.on.is_some()).count() as u64,
            archers,
            "{name}"
        );
    }
}

#[test]
fn a_garrison_is_dealt_evenly_and_the_rest_stay_home() {
    let rules = rules_with([""]).unwrap();
    let dealt = |wolves| {
        let troops =
            assault(&rules, "wolf_den", &[("wolf", wolves), ("unknown", 3)], &[]).defender.troops;
        troops.iter().map(|group| (group.count, group.at.is_some())).collect::<Vec<_>>()
    };
    assert_eq!(dealt(10), [(3, true), (3, true), (2, true), (2, true)]);
    assert_eq!(dealt(30), [(6, true), (6, true), (6, true), (6, true), (6, false)]);
}

const BEGINNERS: Army = &[("militia", 12), ("captain", 1)];
const SMALL_ARMY: Army = &[("swordsman", 25), ("archer", 12), ("captain", 1)];

#[test]
fn a_wolf_den_is_a_beginners_target() {
    let wolves = &[("wolf", 12), ("pack_leader", 1)];
    assert_eq!(wins("wolf_den", wolves, BEGINNERS), 20);
    assert_eq!(wins("wolf_den", wolves, &[("captain", 1)]), 0);
}

#[test]
fn a_camp_needs_a_small_army() {
    let camps: [(_, Army); 2] = [
        ("bandit_camp", &[("bandit", 20), ("outlaw", 6), ("bandit_chief", 1)]),
        ("outlaw_camp", &[("bandit", 10), ("outlaw", 16), ("bandit_chief", 1)]),
    ];
    for (camp, garrison) in camps {
        assert_eq!(wins(camp, garrison, BEGINNERS), 0, "{camp}");
        assert!(wins(camp, garrison, SMALL_ARMY) >= 18, "{camp}");
    }
}

#[test]
fn an_old_realm_castle_needs_engines() {
    let garrison =
        &[("swordsman", 25), ("pikeman", 13), ("archer", 24), ("crossbowman", 13), ("marshal", 1)];
    let with = |last| {
        wins("old_castle", garrison, &[("swordsman", 70), ("archer", 30), ("marshal", 3), last])
    };
    assert!(with(("swordsman", 8)) <= 5);
    assert!(with(("trebuchet", 8)) >= 15);
}
