//! A world of bots, left to itself.

use holdfast_world::{Founding, Game, Record, Ruleset, Span, World, WorldTime};

fn days(days: u64) -> WorldTime {
    WorldTime::ZERO + Span::DAY.times(days)
}

fn found(seed: u64, lords: u32) -> (Game, Vec<Record>) {
    let mut log = Vec::new();
    let game = Game::found(&Founding::generated(seed, Ruleset::default(), lords), &mut log);
    (game.unwrap(), log)
}

#[test]
fn every_record_is_sound_and_decided_the_same_again() {
    let (mut game, mut log) = found(3, 8);
    game.advance(days(6), &mut log);
    let mut world = World::default();
    for record in &log {
        let stored = Record::decode(&record.encode()).unwrap();
        let exported = serde_json::from_str(&serde_json::to_string(record).unwrap()).unwrap();
        assert_eq!((&stored, record), (record, &exported));
        assert_eq!(&world.decide_again(&stored).unwrap(), record);
        world.apply(&stored);
        if let Err(fault) = world.check_invariants() {
            panic!("after record {} ({}): {fault}", record.seq(), record.headline());
        }
    }
    assert_eq!(world.digest(), game.world().digest());
}

#[test]
fn stopping_and_resuming_from_snapshots_changes_nothing() {
    let (mut whole, mut log) = found(5, 6);
    let (mut pieces, mut pieced) = (whole.clone(), log.clone());
    whole.advance(days(3), &mut log);
    for hour in (0..=72).step_by(8) {
        pieces.advance(WorldTime::ZERO + Span::HOUR.times(hour), &mut pieced);
        let restored = World::from_snapshot(&pieces.world().snapshot()).unwrap();
        pieces = Game::resume(restored, pieces.now());
    }
    assert!(log == pieced);
    assert_eq!(whole.world().digest(), pieces.world().digest());
}

#[test]
fn fifty_bots_fight_a_hundred_battles_a_week_and_are_seldom_refused() {
    let (mut game, mut log) = found(1, 50);
    game.advance(days(7), &mut log);
    assert!(game.world().battle_count() >= 100, "{} battles", game.world().battle_count());
    let (accepted, refused): (Vec<_>, Vec<_>) =
        log.iter().filter_map(Record::reply).partition(|reply| reply.is_ok());
    assert!(refused.len() * 20 < accepted.len(), "{} refused: {:?}", refused.len(), refused[0]);
}
