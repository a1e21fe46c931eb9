//! In a world of bots, ledgers and battles are what plain replay shows, whatever state the caches
//! are in.

use std::cell::Cell;
use std::collections::BTreeMap;

use holdfast::history::{BattleFilter, Grouping, History, LedgerOptions, Point};
use holdfast_world::battles::Engine;
use holdfast_world::{Path, Record, Span, World, WorldTime};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::bots::{PLAYED, Stored};
use super::*;

fn check<S: Strategy>(seed: u8, cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config =
        Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]));
    let outcome = runner.run(&strategy, |case| {
        test(case);
        Ok(())
    });
    outcome.unwrap();
}

/// The places of two steps, in order.
fn stretches() -> impl Strategy<Value = [usize; 2]> {
    any::<[Index; 2]>().prop_map(|ends| {
        let [one, other] = ends.map(|end| end.index(PLAYED.steps.len() - 1));
        [one.min(other), one.max(other)]
    })
}

/// Half way from a step to the next record, so that time has done something since.
fn point_after(step: usize) -> Point {
    let record = &PLAYED.steps[step].0;
    let next = PLAYED.records[record.seq() as usize].time();
    Point {
        seq: record.seq(),
        time: WorldTime::from_millis(record.time().millis().midpoint(next.millis())),
    }
}

fn value(step: usize, time: WorldTime, path: &str) -> Value {
    PLAYED.steps[step].1.view(time).get(&path.parse().unwrap()).unwrap_or_default()
}

/// Every amount that `collection/*/key` has after a step, by its path.
fn amounts(step: usize, collection: &str, key: &str) -> BTreeMap<String, i64> {
    let (time, mut amounts) = (point_after(step).time, BTreeMap::new());
    for name in PLAYED.steps[step].1.view(time).keys(&Path::from_iter([collection])).unwrap() {
        let path = format!("{collection}/{name}/{key}");
        match value(step, time, &path) {
            Value::Object(items) => {
                amounts.extend(items.iter().map(|(item, n)| (format!("{path}/{item}"), sum(n))))
            }
            number => drop(amounts.insert(path, sum(&number))),
        }
    }
    amounts.retain(|_, amount| *amount != 0);
    amounts
}

/// What the events of some steps say was moved or killed, by path and reason.
fn logged(steps: &[(Record, World)]) -> BTreeMap<(String, String), i64> {
    let mut logged = BTreeMap::new();
    let events = steps.iter().map(|(record, _)| record.describe(None).unwrap()["events"].take());
    for event in events.flat_map(|events| events.as_array().cloned().unwrap()) {
        let (kind, data) = (event["kind"].as_str().unwrap(), &event["data"]);
        let mut add = |path: String, reason: &Value, amount: i64| {
            *logged.entry((path, reason.as_str().unwrap().to_owned())).or_default() += amount;
        };
        let sides = match kind {
            "goods.moved" => vec![("from", "goods", "reason", -1), ("to", "goods", "reason", 1)],
            "troops.died" => vec![("post", "men", "cause", -1)],
            "lords.renown" => {
                let path = format!("lords/{}/renown", data["lord"].as_str().unwrap());
                add(path, &data["reason"], sum(&data["change"]));
                continue;
            }
            _ => continue,
        };
        for (side, items, reason, sign) in sides {
            let Some((place, name)) = data[side].as_object().and_then(|it| it.iter().next()) else {
                continue;
            };
            let name = name.as_str().unwrap_or_default();
            for (item, amount) in data[items].as_object().unwrap() {
                let path = match (place.as_str(), items) {
                    ("treasury", _) => format!("lords/{name}/gold"),
                    ("village", "goods") => format!("villages/{name}/stores/{item}"),
                    ("army", "goods") => format!("armies/{name}/loot/{item}"),
                    ("village", _) => format!("villages/{name}/troops/{item}"),
                    ("army", _) => format!("armies/{name}/troops/{item}"),
                    _ => continue,
                };
                add(path, &data[reason], sign * sum(amount));
            }
        }
    }
    logged
}

/// The reasons that no one event gives.
const DERIVED: &[&str] = &[
    "production",
    "upkeep",
    "wasted",
    "conquest",
    "trained",
    "raised",
    "start",
    "marched_out",
    "marched_in",
    "split",
    "merge",
    "captured",
    "freed",
];

#[test]
fn ledgers_and_battles_are_those_of_plain_replay_with_and_without_the_caches() {
    let stored = Stored::new();
    assert_eq!(stored.books().len(), 2);
    let shapes = [
        ("lords", "gold"),
        ("lords", "renown"),
        ("villages", "stores"),
        ("villages", "troops"),
        ("armies", "loot"),
        ("armies", "troops"),
    ];
    let engines = select(vec![None, Some(Engine::Castle), Some(Engine::Field)]);
    for (how, shape) in (0..).zip(shapes) {
        let states = Cell::new(how);
        // Each round's first case meets the books in that round's state.
        check(how, 2, (stretches(), any::<Index>()), |(steps, one)| {
            check_ledger(
                &stored.spoiled(states.replace(u8::MAX)),
                &stored.open(),
                shape,
                steps,
                one,
            );
        });
        check(
            how,
            1,
            (stretches(), engines.clone(), any::<Option<Index>>()),
            |(steps, engine, lord)| {
                check_battles([&stored.spoiled(how), &stored.open()], steps, engine, lord);
            },
        );
    }
}

fn check_ledger(
    spoiled: &History,
    stored: &History,
    (collection, key): (&str, &str),
    [first, last]: [usize; 2],
    one: Index,
) {
    let mut options = LedgerOptions::default();
    (options.by_counterparty, options.entries) = (true, Some(usize::MAX));
    let ledger = |history: &History, path: &str| {
        history
            .ledger(&path.parse().unwrap(), point_after(first), point_after(last), &options)
            .unwrap()
    };
    let all = ledger(spoiled, &format!("{collection}/*/{key}"));
    assert_eq!(ledger(stored, &all.path), all);
    let (accounts, logged) = (all.accounts.unwrap(), logged(&PLAYED.steps[first + 1..=last]));
    for (step, is_opening) in [(first, true), (last, false)] {
        let told = accounts.iter().map(|(path, sums)| {
            (path.clone(), if is_opening { sums.opening } else { sums.closing } as i64)
        });
        assert_eq!(
            told.filter(|(_, amount)| *amount != 0).collect::<BTreeMap<_, _>>(),
            amounts(step, collection, key)
        );
    }
    for (path, sums) in &accounts {
        let change = sums.closing - sums.opening;
        assert_eq!(sums.by_reason.values().sum::<i128>(), change, "{path}");
        assert_eq!(
            sums.by_counterparty.iter().flat_map(BTreeMap::values).sum::<i128>(),
            change,
            "{path}"
        );
        let is_told =
            |reason: &String, amount: i64| !DERIVED.contains(&reason.as_str()) && amount != 0;
        let told = sums.by_reason.iter().map(|(reason, amount)| (reason, *amount as i64));
        let events = logged
            .iter()
            .filter(|((of, _), _)| of == path)
            .map(|((_, reason), amount)| (reason, *amount));
        let [told, events] = [told.collect::<Vec<_>>(), events.collect()].map(|all| {
            all.into_iter().filter(|(reason, amount)| is_told(reason, *amount)).collect::<Vec<_>>()
        });
        assert_eq!(told, events, "{path}");
    }
    if let Some((path, sums)) = accounts.iter().nth(one.index(accounts.len().max(1))) {
        assert_eq!(ledger(stored, path).total, *sums, "{path}");
    }
}

fn check_battles(
    histories: [&History; 2],
    [first, last]: [usize; 2],
    engine: Option<Engine>,
    lord: Option<Index>,
) {
    let lords = value(PLAYED.steps.len() - 1, PLAYED.now, "lords");
    let lords: Vec<&String> = lords.as_object().unwrap().keys().collect();
    let mut filter = BattleFilter::default();
    filter.records = PLAYED.steps[first].0.seq()..=PLAYED.steps[last].0.seq();
    (filter.engine, filter.lord) = (engine, lord.map(|lord| lord.get(&lords).to_string()));
    let fought = PLAYED.steps[first..=last].iter().flat_map(|(record, _)| record.battles());
    let reports =
        fought.filter(|it| engine.is_none_or(|only| it.engine() == only)).map(|it| it.report());
    let is_wanted = |report: &Value| {
        filter
            .lord
            .as_ref()
            .is_none_or(|lord| SIDES.iter().any(|side| report[side]["lord"] == **lord))
    };
    let reports: Vec<Value> = reports.filter(is_wanted).collect();
    const SIDES: [&str; 2] = ["attacker", "defender"];
    let mut by_lord = BTreeMap::<String, [i64; 4]>::new();
    for (report, side) in reports.iter().flat_map(|report| SIDES.map(|side| (report, side))) {
        let loot_lost = if side == "defender" { sum(&report["loot"]) } else { 0 };
        let more = [1, (report["winner"] == side).into(), sum(&report[side]["troops"]), loot_lost];
        let total = by_lord.entry(report[side]["lord"].to_string()).or_default();
        total.iter_mut().zip(more).for_each(|(total, more)| *total += more);
    }
    for history in histories {
        let rows: Vec<Value> =
            history.battles(&filter).unwrap().map(|row| json!(row.unwrap())).collect();
        assert_eq!(rows.len(), reports.len());
        for (row, report) in rows.iter().zip(&reports) {
            for key in ["number", "time", "engine", "occasion", "place", "winner", "ending", "loot"]
            {
                assert_eq!(row[key], report[key], "{key}");
            }
            for (side, key) in SIDES
                .iter()
                .flat_map(|side| ["name", "lord", "troops", "renown"].map(|key| (side, key)))
            {
                assert_eq!(row[side][key], report[side][key], "{side} {key}");
            }
        }
        let totals = history.battle_totals(&filter, Grouping::Lord).unwrap().totals.into_iter();
        let told = totals.map(|it| {
            (it.key.to_string(), [it.battles, it.won, it.men, it.loot_lost].map(|n| n as i64))
        });
        assert_eq!(told.collect::<BTreeMap<_, _>>(), by_lord);
    }
}

#[test]
fn production_and_upkeep_are_the_rates_that_the_state_showed_times_how_long_it_showed_them() {
    let last = PLAYED.steps.len() - 2;
    let lords = value(last, PLAYED.now, "lords");
    let (lord, seen) = lords.as_object().unwrap().iter().next().unwrap();
    let (subject, history) =
        (format!("lords/{lord}"), History::in_memory(PLAYED.records.clone(), PLAYED.now));
    assert!(sum(&seen["upkeep"]) > 0);
    let (mut made, mut paid, mut changes, mut rates) = (0, 0, 0, [0; 2]);
    for (step, pair) in PLAYED.steps[..=last + 1].windows(2).enumerate() {
        let (from, to) = (
            pair[0].0.time(),
            if step == last { point_after(last).time } else { pair[1].0.time() },
        );
        if from < to {
            let seen = value(step, from, &subject);
            let now = ["production", "upkeep"].map(|key| sum(&seen[key]["gold"]));
            changes += i64::from(std::mem::replace(&mut rates, now) != now);
            let millis = to.since(from).millis() as i64;
            (made, paid) = (made + now[0] * millis, paid + now[1] * millis);
        }
    }
    let path = format!("{subject}/gold").parse().unwrap();
    let ledger =
        history.ledger(&path, point_after(0), point_after(last), &LedgerOptions::default());
    let by_reason = ledger.unwrap().total.by_reason;
    // Each change of rate may round by one.
    for (reason, parts) in [("production", made), ("upkeep", -paid)] {
        let exact = parts / Span::DAY.millis() as i64;
        assert!(
            (by_reason[reason] as i64 - exact).abs() <= changes + 1,
            "{reason}: {by_reason:?}, not {exact}"
        );
        assert!(exact.abs() > 10 * changes, "the rounding would hide a fault");
    }
}

#[test]
fn a_book_of_another_history_is_not_believed() {
    let worlds = [1, 2].map(|gold| {
        let world = played(FARMING);
        let grant = format!("{}\n", json!({ "command": "grant", "lord": "bob", "gold": gold }));
        world.feed(&["send", "w"], grant.repeat(2100)).ok();
        assert_eq!(ask(&world, "ledger lords/bob/gold")["by_reason"]["grant"], 2100 * gold);
        world
    });
    let [one, other] = worlds.each_ref().map(|world| world.path("w/index/000000000001.books"));
    std::fs::copy(one, other).unwrap();
    assert_eq!(ask(&worlds[1], "ledger lords/bob/gold")["by_reason"]["grant"], 4200);
}
