//! The shipped engine against the reference, event for event.

use holdfast_battle::castle::*;
use holdfast_battle::{Dice, Fixed, Improvement, Key};

use super::cases::{case, rules_with};
use super::reference;

/// Fights a battle in both engines, and names the first thing that differs.
#[track_caller]
pub fn agreed_replay(rules: &Rules, setup: &Setup, seed: u64) -> Replay {
    let ours = replay(rules, setup, seed).unwrap();
    let plain = reference::replay(rules, setup, seed).unwrap();
    let battle = || format!("seed {seed} of\n{}", toml::to_string(setup).unwrap());
    assert_eq!(ours.pieces, plain.pieces, "{}", battle());
    for (n, (ours, plain)) in ours.events.iter().zip(&plain.events).enumerate() {
        assert_eq!(ours, plain, "event {n}, with {}", battle());
    }
    assert_eq!(ours.soldiers, plain.soldiers, "{}", battle());
    assert_eq!(ours.outcome, plain.outcome, "{}", battle());
    assert!(ours == plain, "{}", battle());
    assert_eq!(fight(rules, setup, seed).unwrap(), ours.outcome, "{}", battle());
    ours
}

fn one_of<T: Clone>(dice: &mut Dice, choices: &[T]) -> T {
    dice.pick(choices).unwrap().clone()
}

fn tile(dice: &mut Dice, size: u32) -> Tile {
    Tile::new(dice.below(size.into()) as u8, dice.below(size.into()) as u8)
}

/// A keep, perhaps some rings round it, and scattered pieces and lines: whatever fits.
fn castle(dice: &mut Dice, rules: &Rules, size: u32) -> Vec<Placement> {
    let kinds: Vec<&Key> = rules.pieces().keys().collect();
    let mut pieces = Vec::new();
    let add = |pieces: &mut Vec<Placement>, piece| {
        pieces.push(piece);
        if check_layout(rules, size, pieces).is_err() {
            pieces.pop();
        }
    };
    while pieces.is_empty() {
        let kind = one_of(dice, &["keep", "command_tent"]);
        add(&mut pieces, Placement::new(kind, tile(dice, size)));
    }
    let keep = pieces[0].at;
    for _ in 0..dice.below(3) {
        let kind = one_of(dice, &["palisade", "palisade", "stone_wall", "moat", "shallow_moat"]);
        let gap = dice.between(1, 6) as u8;
        let [(west, east), (north, south)] =
            [keep.x, keep.y].map(|at| (at.saturating_sub(gap), (at + 3 + gap).min(size as u8 - 1)));
        let sides = [
            (west, north, east, north),
            (west, south, east, south),
            (west, north + 1, west, south - 1),
            (east, north + 1, east, south - 1),
        ];
        for (x, y, to_x, to_y) in sides {
            let to = Some(Tile::new(to_x, to_y));
            add(&mut pieces, Placement { to, ..Placement::new(kind, Tile::new(x, y)) });
        }
    }
    for _ in 0..dice.below(4 * u64::from(size)) {
        let at = tile(dice, size);
        let (dx, dy) = one_of(dice, &[(0, 0), (0, 0), (0, 4), (4, 0), (1, 1)]);
        let hp = one_of(dice, &[None, None, Some(0), Some(25), Some(120)]);
        let to = Some(Tile::new(at.x + dx, at.y + dy));
        add(&mut pieces, Placement { kind: one_of(dice, &kinds).clone(), at, to, hp });
    }
    pieces
}

fn troops(dice: &mut Dice, rules: &Rules, size: u32, posts: &[Placement]) -> Vec<Troops> {
    let units: Vec<&Key> = rules.units().keys().collect();
    let most = one_of(dice, &[1, 4, 4, 12, 30]);
    let group = |dice: &mut Dice| {
        let unit = one_of(dice, &units).clone();
        let unit =
            one_of(dice, &[unit.clone(), unit.clone(), unit, "archer".into(), "peasant".into()]);
        let tiles = [None, Some(tile(dice, size)), dice.pick(posts).map(|post| post.at)];
        Troops { unit, count: dice.between(0, most), at: one_of(dice, &tiles) }
    };
    (0..dice.below(12)).map(|_| group(dice)).collect()
}

fn bonuses(dice: &mut Dice) -> Bonuses {
    let millionths = [0, 0, 0, 0, 0, 0, 150_000, 333_333, 1_000_000, -400_000];
    let mut share = || Fixed::from_millionths(one_of(dice, &millionths));
    let mut bonuses: Bonuses = Bonus::all().map(|bonus| (bonus, share())).collect();
    for unit in ["archer", "peasant"] {
        bonuses.improve(&unit.into(), Improvement { attack: share(), defence: share() });
    }
    bonuses
}

fn setup(dice: &mut Dice, rules: &Rules) -> Setup {
    let size = one_of(dice, &[5, 9, 12, 12, 15, 15, 16, 20, 20, 24, 24, 33, 64]);
    let pieces = castle(dice, rules, size);
    let defender = Defender { bonuses: bonuses(dice), troops: troops(dice, rules, size, &pieces) };
    let from = one_of(dice, &[Edge::North, Edge::East, Edge::South, Edge::West]);
    let mut troops = troops(dice, rules, size, &[]);
    troops.push(Troops::new("marshal", dice.between(0, 5).div_ceil(3)));
    Setup { size, pieces, defender, attacker: Attacker { from, bonuses: bonuses(dice), troops } }
}

/// Values that a designer might give, and the limits of what he may.
const CHANGES: &[(&str, &[&str])] = &[
    ("castle.clock.tick_seconds", &["0.1", "0.3", "1"]),
    ("castle.clock.capture_seconds", &["0.001", "30"]),
    ("castle.clock.fill_seconds", &["0.001", "20"]),
    ("pieces.palisade.engines_only", &["true"]),
    ("pieces.stone_wall.engines_only", &["true"]),
    ("castle.deployment.depth", &["1", "2", "64"]),
    ("castle.deployment.per_tile", &["1", "16"]),
    ("castle.deployment.spacing", &["1", "7", "64"]),
    ("castle.path.ditch_cost", &["0.001", "1", "1000"]),
    ("castle.path.moat_cost", &["0.5", "1", "1000"]),
    ("castle.path.piece_cost", &["0.001", "1", "1000"]),
    ("castle.path.hp_per_cost", &["1", "1000"]),
    ("castle.path.moat_speed", &["0.001", "2"]),
    ("castle.chase.commanders", &["0", "12"]),
    ("castle.chase.attackers", &["0", "1", "64"]),
    ("castle.chase.defenders", &["0", "2", "64"]),
    ("castle.front.share", &["0", "0.9", "1"]),
    ("castle.front.near", &["0", "1000"]),
    ("castle.front.margin", &["0", "20"]),
    ("castle.combat.reach", &["0", "1", "3.2", "100"]),
    ("castle.combat.height_range", &["0", "100"]),
    ("castle.combat.shooter_weight", &["0", "1"]),
    ("castle.combat.scatter", &["0", "100"]),
    ("castle.fire.shot_radius", &["0", "100"]),
    ("castle.projectiles.arrow", &["0.001", "0.7", "1000"]),
    ("units.archer.castle.range", &["0.5", "100"]),
    ("units.archer.castle.vs_structures", &["2"]),
    ("units.peasant.castle.speed", &["0.05", "1000"]),
    ("units.peasant.castle.seconds", &["0.001", "16", "100000"]),
    ("units.knight.castle.attack", &["0", "1000000"]),
    ("units.knight.castle.armour", &["0.999999", "1"]),
    ("units.marshal.castle.hp", &["1000000"]),
    ("units.marshal.castle.vs_structures", &["0", "1000"]),
    ("units.captain.castle.mans_walls", &["true"]),
    ("units.catapult.castle.mans_walls", &["true"]),
    ("units.catapult.castle.splash", &["0", "100"]),
    ("units.catapult.castle.range", &["0.5", "3"]),
    ("units.trebuchet.castle.vs_role", &["{ ranged = 2.5 }"]),
    ("pieces.ballista_tower.attack.burns", &["true"]),
    ("pieces.stone_gatehouse.hp", &["100", "1000000"]),
];

fn changed_rules(dice: &mut Dice) -> Rules {
    let mut text = String::from("castle.clock.limit_seconds = 120\n");
    for (key, values) in CHANGES {
        if dice.below(4) == 0 {
            text += &format!("{key} = {}\n", one_of(dice, values));
        }
    }
    rules_with([text]).unwrap()
}

/// `CASTLE_BATTLES=100000 cargo test -p holdfast-battle equivalence` searches for longer.
#[expect(clippy::disallowed_methods, reason = "it sets how many battles are tried, not a rule")]
fn battles() -> u64 {
    std::env::var("CASTLE_BATTLES").map_or(300, |n| n.parse().unwrap())
}

#[test]
fn random_castles_and_armies() {
    let rules = rules_with(["castle.clock.limit_seconds = 200"]).unwrap();
    let (mut endings, mut events) = (Vec::new(), Vec::new());
    for seed in 0..battles() {
        let replay = agreed_replay(&rules, &setup(&mut Dice::new(seed), &rules), seed);
        let kinds = replay.events.iter().map(|(_, event)| std::mem::discriminant(event));
        for kind in kinds {
            events.extend((!events.contains(&kind)).then_some(kind));
        }
        endings.extend(Some(replay.outcome.ending).filter(|ending| !endings.contains(ending)));
    }
    assert_eq!((endings.len(), events.len()), (5, 12), "every ending and event should come up");
}

#[test]
fn random_rules() {
    for round in 0..battles() / 5 {
        let mut dice = Dice::new(!round);
        let rules = changed_rules(&mut dice);
        for _ in 0..4 {
            agreed_replay(&rules, &setup(&mut dice, &rules), round);
        }
    }
}

#[test]
fn the_benchmark_battles() {
    let rules = rules_with([""]).unwrap();
    for (name, runs) in [("bench-small", 20), ("bench-medium", 3), ("bench-large", 1)] {
        for seed in 1..=runs * battles().div_ceil(1000) {
            agreed_replay(&rules, &case(name), seed);
        }
    }
}

#[test]
fn the_reference_needs_no_recorder() {
    let (rules, setup) = (rules_with([""]).unwrap(), case("bench-small"));
    assert_eq!(reference::fight(&rules, &setup, 1), fight(&rules, &setup, 1));
}
