//! Every key of the default ruleset, given extreme values: each is refused, or can be played.
//!
//! CI tries a sample. For all of them: `cargo test --release extremes:: -- --ignored --nocapture`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use holdfast::fight::SetupFile;
use holdfast::world::battles::Setup;
use holdfast::world::{Founding, Game, Path, Ruleset, Span, WorldTime};
use holdfast::{Value, json};

use crate::binary::in_repository;
use crate::mutation::{extremes, pointers};

/// A small world that takes more instants than this over two days is as good as hung.
const MOST_INSTANTS: usize = 400_000;

/// Tries every `stride`th extreme whose key begins with `HOLDFAST_KEYS`, if that is set.
fn sweep(stride: usize) {
    let default = Ruleset::default().to_json();
    let prefix = std::env::var("HOLDFAST_KEYS").unwrap_or_default();
    let places = pointers(&default).into_iter().filter(|place| place.starts_with(&prefix));
    let trials = places.flat_map(|place| {
        extremes(default.pointer(&place).unwrap())
            .into_iter()
            .map(move |value| (place.clone(), value))
    });
    let setups = setups();
    let (mut tried, mut accepted, mut faults) = (0, 0, Vec::new());
    for (place, value) in trials.step_by(stride) {
        let mut changed = default.clone();
        let trial = format!("{place} = {value:.60}", value = value.to_string());
        *changed.pointer_mut(&place).unwrap() = value;
        println!("{trial}");
        let played = catch_unwind(AssertUnwindSafe(|| {
            Ruleset::default().merged(&changed).map(|rules| play(&rules, &setups, &place))
        }));
        tried += 1;
        match played {
            Ok(merged) => accepted += usize::from(merged.is_ok()),
            Err(_) => faults.push(trial),
        }
    }
    println!("{tried} values, {accepted} accepted");
    assert_eq!(faults, [""; 0]);
    assert!(0 < accepted && accepted < tried);
}

fn setups() -> Vec<Setup> {
    let cases =
        ["castle/bench-small", "field/regiments-odds", "fort/artillery", "fort/starved-out"];
    let load = |case| SetupFile::load(in_repository(&format!("tests/cases/{case}.toml")).as_ref());
    let skirmish = Setup::read(&json!({ "engine": "skirmish" })).unwrap();
    cases.into_iter().map(|case| load(case).unwrap().setup).chain([skirmish]).collect()
}

/// Fights the set-ups that the key at `place` bears on, and plays a world of bots. A set-up or a
/// world that is refused under these rules is no fault.
fn play(rules: &Ruleset, setups: &[Setup], place: &str) {
    for setup in setups.iter().filter(|setup| place.contains(setup.engine().name())) {
        let _ = setup.fight(rules, 1);
    }
    if place.starts_with("/skirmish") {
        return;
    }
    let (end, mut records) = (WorldTime::ZERO + Span::DAY.times(2), Vec::new());
    let Ok(mut game) = Game::found(&Founding::generated(1, rules.clone(), 2), &mut records) else {
        return;
    };
    let mut instants = std::iter::from_fn(|| {
        records.clear();
        game.step(end, &mut records).then_some(())
    });
    assert!(instants.nth(MOST_INSTANTS).is_none(), "time all but stands still");
    game.world().check_invariants().unwrap();
    let whole: Value = game.world().view(end).get(&Path::default()).unwrap();
    assert!(whole["lords"].is_object());
}

#[test]
fn a_sample_of_extreme_values_is_refused_or_playable() {
    sweep(499);
}

#[test]
#[ignore = "takes minutes"]
fn every_extreme_value_is_refused_or_playable() {
    sweep(1);
}
