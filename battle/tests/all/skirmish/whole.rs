//! Whole matches: maps, random play and the computer.

use std::collections::BTreeSet;

use holdfast_battle::Dice;
use holdfast_battle::skirmish::{Ending, Player, Site, fight, replay};

use super::*;

fn between(attacker: Player, defender: Player) -> Setup {
    let mut setup = Setup::default();
    (setup.attacker.player, setup.defender.player) = (attacker, defender);
    setup
}

#[test]
fn maps_and_armies_look_the_same_from_either_castle() {
    let (rules, mut maps) = (rules(), BTreeSet::new());
    for seed in 0..100 {
        let game = Match::new(&rules, &Setup::default(), seed).unwrap();
        let board = &game.board;
        for hex in board.hexes() {
            let twin = board.opposite(hex);
            assert_eq!(board.tile(hex), board.tile(twin));
            assert_eq!(hex.distance(board.castles[0]), twin.distance(board.castles[1]));
            assert_eq!(game.unit_at(hex).map(|it| &it.kind), game.unit_at(twin).map(|it| &it.kind));
        }
        let count = |site| board.tiles.iter().filter(|tile| tile.site == Some(site)).count();
        assert_eq!([count(Site::Village), count(Site::Mine)], [4, 2], "seed {seed}");
        maps.insert(format!("{board:?}"));
    }
    assert_eq!(maps.len(), 100);
}

#[test]
fn every_site_and_castle_can_be_walked_to() {
    let rules = rules_with("movement = 4", "movement = 255").unwrap();
    let text = "attacker.units = [{ unit = 'swordsman' }]\n\
                defender.units = [{ unit = 'archer' }]";
    for seed in 0..100 {
        let mut game = Match::new(&rules, &toml::from_str(text).unwrap(), seed).unwrap();
        game.units.pop();
        let sites = game.board.hexes().filter(|hex| game.board.tile(*hex).unwrap().site.is_some());
        for to in sites.chain([game.board.castles[1]]) {
            assert_eq!(game.check(&rules, &Move::Walk { unit: 1, to }), Ok(()), "seed {seed}");
        }
    }
}

fn assert_sound(game: &Match, rules: &Rules) {
    let hexes: BTreeSet<Hex> = game.units.iter().map(|piece| piece.at).collect();
    assert_eq!(hexes.len(), game.units.len(), "two units share a hex");
    for piece in &game.units {
        assert!((1..=piece.max_hp).contains(&piece.hp) && piece.mana <= Some(6), "{piece:?}");
        assert!(rules.terrain.of(game.board.tile(piece.at).unwrap().terrain).cost.is_some());
    }
    for side in Side::BOTH {
        assert_eq!(game.tallies[side.index()].units as usize, game.army(side).count());
    }
}

/// A move made up with no regard to the rules.
fn any_move(game: &Match, rules: &Rules, dice: &mut Dice) -> Move {
    let piece = dice.pick(&game.units).unwrap();
    let mut near = |part: i16| part + dice.below(7) as i16 - 3;
    let (unit, at) = (piece.id, Hex(near(piece.at.0), near(piece.at.1)));
    let mut one_of = |keys: Vec<_>| dice.pick(&keys).cloned().unwrap_or_default();
    let plays = [
        Move::Walk { unit, to: at },
        Move::Attack { unit, at },
        Move::Hold { unit },
        Move::Use { unit, ability: one_of(piece.abilities.keys().cloned().collect()), at },
        Move::Recruit { kind: one_of(rules.units.keys().cloned().collect()), at: Some(at) },
        Move::Build { kind: one_of(rules.structures.keys().cloned().collect()), at },
    ];
    dice.pick(&plays).cloned().unwrap()
}

#[test]
fn random_play_ends_and_its_steps_rebuild_the_match() {
    let rules = rules();
    let rich = "attacker = { gold = 60, units = [{ unit = 'cleric' }, { unit = 'warlock' }] }\n\
                defender = { gold = 60, units = [{ unit = 'pyromancer' }, { unit = 'archer' }] }\n\
                map = ['g g f v g1 m2 g', 'a g g1 w g g d', 'g s $ g f g g', 'g g g g p g g']";
    let setups = [Setup::default(), toml::from_str(rich).unwrap()];
    for seed in 0..60 {
        let mut game = Match::new(&rules, &setups[seed as usize % 2], seed).unwrap();
        let (mut copy, mut dice) = (game.clone(), Dice::new(seed));
        while game.result.is_none() {
            assert!(game.moves < 40 * 2 * (2 * 12 + 5), "seed {seed} does not end");
            let (legal, guess) = (game.legal_moves(&rules), any_move(&game, &rules, &mut dice));
            assert_eq!(legal.contains(&guess), game.check(&rules, &guess).is_ok(), "{guess:?}");
            assert_eq!(game.check(&rules, &game.computer_move(&rules)), Ok(()));
            let step = game.play(&rules, seed, dice.pick(&legal).cloned().unwrap()).unwrap();
            copy.apply(&bincode::deserialize(&bincode::serialize(&step).unwrap()).unwrap());
            assert_eq!(copy, game);
            assert_sound(&game, &rules);
        }
        assert_eq!(game, bincode::deserialize(&bincode::serialize(&game).unwrap()).unwrap());
        assert_eq!(game, serde_json::from_value(serde_json::to_value(&game).unwrap()).unwrap());
    }
}

#[test]
fn the_computer_beats_random_play_from_either_side() {
    let rules = rules();
    for (setup, side) in [
        (between(Player::Computer, Player::Random), Side::Attacker),
        (between(Player::Random, Player::Computer), Side::Defender),
    ] {
        let wins = (0..100).filter(|seed| fight(&rules, &setup, *seed).unwrap().winner == side);
        let wins = wins.count();
        assert!(wins >= 95, "the {side} won {wins}");
    }
}

#[test]
fn computers_use_the_whole_game_and_neither_side_is_favoured() {
    let (rules, mut used) = (rules(), BTreeSet::new());
    let (mut attacker_wins, mut decided) = (0, 0);
    for seed in 0..100 {
        let replay = replay(&rules, &Setup::default(), seed).unwrap();
        attacker_wins += u32::from(replay.outcome.winner == Side::Attacker);
        decided += u32::from(replay.outcome.ending != Ending::TimeUp);
        used.extend(replay.steps.into_iter().filter_map(|step| match step.play {
            Move::Use { ability: key, .. } => Some(key),
            Move::Recruit { kind: key, .. } | Move::Build { kind: key, .. } => Some(key),
            _ => None,
        }));
    }
    let trained = rules.units.iter().filter(|(_, unit)| unit.trained_at.is_some());
    let all = rules.abilities.keys().chain(rules.structures.keys()).chain(trained.map(|it| it.0));
    assert_eq!(used, all.cloned().collect());
    assert!((35..=65).contains(&attacker_wins), "the attacker won {attacker_wins}");
    assert!(decided >= 70, "only {decided} ended before the turn limit");
}

#[test]
fn a_match_is_replayed_exactly_from_its_moves() {
    let rules = rules();
    let first = replay(&rules, &between(Player::Random, Player::Computer), 7).unwrap();
    let mut scripted = Setup::default();
    scripted.moves = first.steps.iter().map(|step| step.play.clone()).collect();
    assert_eq!(replay(&rules, &scripted, 7).unwrap(), first);
    assert_eq!(fight(&rules, &scripted, 7).unwrap(), first.outcome);
    assert!(first.report().starts_with("The defender wins on turn"), "{}", first.report());
}

/// Lets the computer play the attacker's first turn, with no gold.
fn first_turn(mut table: Table) -> Match {
    table.game.tallies[0].gold = 0;
    while table.game.side == Side::Attacker && table.game.result.is_none() {
        table.play(table.game.computer_move(&table.rules));
    }
    table.game
}

#[test]
fn the_computer_leaves_its_castle_for_a_blow_that_wins() {
    // 5 attack less 0 defense takes the last enemy's 5 hp.
    let game = first_turn(table(&["a g g g g d"], "swordsman 0,0", "archer 3,0 hp=5"));
    assert_eq!(game.result, Some((Side::Attacker, Ending::WipedOut)));
}

#[test]
fn the_computer_leaves_its_castle_to_kill_the_only_threat_but_not_one_of_two() {
    let map = ["a g g g g g g g g g g d"];
    let game = first_turn(table(&map, "swordsman 0,0", "archer 3,0 hp=5; shieldbearer 11,0"));
    assert!(game.unit(2).is_none());
    // The second archer's 4 moves reach the castle.
    let game = first_turn(table(&map, "swordsman 0,0", "archer 3,0 hp=5; archer 4,0"));
    assert!(game.unit(1).unwrap().at.distance(Hex(0, 0)) <= 1);
}
